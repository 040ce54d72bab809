"""The project's runs as a list, and what can be done with one of them."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.project import Project
from mlpsim.experiment.restore_points import RestorePoint
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import CONDITIONS
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.methods import METHODS

MOST_CURVES = 8  # as many as there are colors
LONGEST_NAME = 60


class _Setup(NamedTuple):
    """All that a run's description depends on. Training leaves it as it is."""

    experiment: Experiment
    events: tuple[str, ...]

    @classmethod
    def of(cls, record: RunRecord) -> "_Setup":
        changed = dict.fromkeys(f"{each.key.replace('_', ' ')} changed midway" for each in record.changes)
        return cls(record.experiment, (*changed, *[*dict.fromkeys(mark.text for mark in record.marks)][-1:]))


class ListedRun(NamedTuple):
    record: RunRecord
    current: bool
    differences: str
    telling: str  # the same, led by what sets it apart from most runs, for where the end is cut off

    @property
    def name(self) -> str:
        return self.record.name or f"Run {self.record.number}"


def entries(project: Project, display: Display) -> list[ListedRun]:
    """The current run, the pinned ones, then the newest first."""
    run, notebook = project.whole_run, project.notebook
    current = next((each for each in notebook.records if each.is_of(run)), None)
    others = [
        each
        for each in notebook.records
        if each is not current
        and (not each.deleted or display.deleted_runs or each.number == display.selected_run)
    ]
    others.sort(key=lambda each: (not each.pinned, -each.number))
    records = [
        replace(current, deleted=False) if current else RunRecord.of(run, notebook.next_number),
        *others,
    ]
    texts = _descriptions(_Setup.of(records[0]), tuple(others), run.problem)
    return [ListedRun(each, each is records[0], *own) for each, own in zip(records, texts, strict=True)]


def selected(listed: list[ListedRun], display: Display) -> ListedRun:
    return next((each for each in listed if each.record.number == display.selected_run), listed[0])


def overlaid(listed: list[ListedRun], display: Display) -> list[ListedRun]:
    """Those whose curves are drawn. The selected one always finds room."""
    wanted = [e for e in listed if e.record.number not in display.hidden_runs and not e.record.deleted]
    late = [each for each in wanted[MOST_CURVES:] if each.record.number == display.selected_run]
    return wanted[: MOST_CURVES - len(late)] + late


def toggle_curve(workspace: Workspace, number: int) -> None:
    display = workspace.display
    drawn = [each.record.number for each in overlaid(entries(workspace.project, display), display)]
    hidden = {*display.hidden_runs, number} if number in drawn else {*display.hidden_runs} - {number}
    workspace.show({"hidden_runs": sorted(hidden), "selected_run": number})


def edit_selected(workspace: Workspace, **changes: Any) -> None:
    """Renames, pins or deletes. The current run is entered in the notebook as it stands."""
    entry, run = (
        selected(entries(workspace.project, workspace.display), workspace.display),
        workspace.project.whole_run,
    )
    if entry.current and not run.state.epoch:
        raise InputError("This run has not learned anything yet. Train it first.")
    if entry.current:
        workspace.note(lambda notebook: notebook.with_run(run))
    workspace.note(lambda notebook: notebook.with_record(entry.record.number, **changes))
    workspace.show({"selected_run": entry.record.number})


def restored(record: RunRecord, open_run: Run, report: Report = no_report) -> Run:
    """With its weights if they were kept and suit the data as it is now, and otherwise untrained."""
    began = record.experiment.updated({change.key: change.old for change in reversed(record.changes)})
    prepared = open_run
    for _ in range(2):  # other defaults follow a change of method or target, and are then put back
        prepared = changed_run(prepared, began.differences(prepared.experiment), report)
    first, state, experiment = Run.start(began, prepared.problem), record.state, record.experiment
    if not (
        state
        and record.learned_from(first.problem)
        and first.method.is_valid_state(state, first.problem, experiment)
    ):
        return Run.start(experiment, prepared.problem)
    anchors = (*first.anchors, RestorePoint(state, experiment, first.problem, forced=True))
    return Run(
        experiment,
        first.problem,
        state,
        record.history,
        record.changes,
        record.marks,
        anchors,
        record.seconds,
        record.inherited,
    )


def _uses(experiment: Experiment, key: str) -> bool:
    return key not in LearningSettings.controls() or key in (*METHODS[experiment.method].uses, "method")


def _differing(experiments: list[Experiment]) -> list[str]:
    keys = [
        key
        for key in Experiment.controls()
        if len({getattr(each, key) for each in experiments if _uses(each, key)}) > 1
    ]
    return sorted(keys, key=lambda key: key != "method")


@lru_cache(1)
def _descriptions(current: _Setup, others: tuple[RunRecord, ...], problem: Problem) -> list[tuple[str, str]]:
    setups = [current, *map(_Setup.of, others)]
    keys = _differing([each.experiment for each in setups])
    parts = [[*_settings_in_use(each.experiment, keys, problem), *each.events] for each in setups]
    return [(", ".join(own), ", ".join(_most_telling_first(own, parts))) for own in parts]


def _settings_in_use(experiment: Experiment, keys: list[str], problem: Problem) -> list[str]:
    controls = Experiment.controls()
    return [
        experiment.describe([key])
        for key in keys
        if _uses(experiment, key) and all(CONDITIONS[n][1](experiment, problem) for n in controls[key].needs)
    ]


def _most_telling_first(own: list[str], every: list[list[str]]) -> list[str]:
    """Each next part is the one that the fewest of the runs still alike have."""
    left, ordered, alike = list(own), [], every
    while left and len(alike) > 1:
        counts = [sum(part in other for other in alike) for part in left]
        ordered.append(left.pop(counts.index(min(counts))))
        alike = [other for other in alike if ordered[-1] in other]
    return ordered + left
