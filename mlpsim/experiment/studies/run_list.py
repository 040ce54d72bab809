"""The project's runs as a list, and what can be done with one of them."""

from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.experiment.notebook import Notebook, RunRecord
from mlpsim.experiment.outcome import check_learns
from mlpsim.experiment.project import Project
from mlpsim.experiment.restore_points import RestorePoint
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import CONDITIONS, method_reads
from mlpsim.experiment.studies.rows import run_with_settings
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace

MOST_CURVES = 8  # as many as there are colors
LONGEST_NAME = 60


class _Setup(NamedTuple):
    """This is all that a run's description depends on. Training leaves it as it is."""

    experiment: Experiment
    events: tuple[str, ...]

    @classmethod
    def of(cls, record: RunRecord) -> "_Setup":
        changed = dict.fromkeys(f"{each.key.replace('_', ' ')} changed midway" for each in record.changes)
        edits = list(dict.fromkeys(edit.text for edit in record.interventions))
        return cls(record.experiment, (*changed, *edits[-1:]))


class ListedRun(NamedTuple):
    record: RunRecord
    side: int | None  # its place among the project's runs, or None for an earlier run
    differences: str  # the settings in which the listed runs differ
    rarest_first: str  # the same in another order, for places where the end is cut off

    @property
    def current(self) -> bool:
        return self.side is not None

    @property
    def name(self) -> str:
        return self.record.name or f"Run {self.record.number}"


def listed_runs(project: Project, display: Display) -> list[ListedRun]:
    """Return the open run, any run beside it, the pinned ones, and then the others from the newest."""
    notebook, current = project.notebook, _current_records(project)
    others = [
        each
        for each in notebook.records
        if all(each.number != own.number for own in current)
        and (not each.deleted or display.deleted_runs or each.number == display.selected_run)
    ]
    others.sort(key=lambda each: (not each.pinned, -each.number))
    texts = _descriptions(tuple(map(_Setup.of, current)), tuple(others), project.whole_run.problem)
    listed = [
        ListedRun(record, place if place < len(current) else None, *texts[place])
        for place, record in enumerate([*current, *others])
    ]
    return [listed.pop(project.open_side), *listed]


def _current_records(project: Project) -> list[RunRecord]:
    """Return a record of each of the project's runs, with the number that it has or would be given."""
    records, next_number = [], project.notebook.next_number
    for run in project.whole_runs:
        if entered := next((each for each in project.notebook.records if each.is_of(run)), None):
            records.append(replace(entered, deleted=False))
        else:
            records.append(RunRecord.of(run, next_number))
            next_number += 1
    return records


def selected_run(listed: list[ListedRun], display: Display) -> ListedRun:
    return next((each for each in listed if each.record.number == display.selected_run), listed[0])


def curve_colors(listed: list[ListedRun], display: Display) -> dict[int, int]:
    """Return the color of each run whose curve is drawn, by its number. The selected run always finds room.

    A color follows from the number, so that a run keeps it as others come and go, unless two would clash.
    """
    numbers = [each.record.number for each in listed if not each.record.deleted]
    shown = [number for number in numbers if number not in display.hidden_runs]
    if display.selected_run in shown[MOST_CURVES:]:
        shown[MOST_CURVES - 1] = display.selected_run
    colors: dict[int, int] = {}
    for number in sorted(shown[:MOST_CURVES]):
        choices = ((number - 1 + step) % MOST_CURVES for step in range(MOST_CURVES))
        colors[number] = next(color for color in choices if color not in colors.values())
    return colors


def toggle_curve(workspace: Workspace, number: int) -> None:
    display = workspace.display
    is_drawn = number in curve_colors(listed_runs(workspace.project, display), display)
    hidden = {*display.hidden_runs, number} if is_drawn else {*display.hidden_runs} - {number}
    workspace.show({"hidden_runs": sorted(hidden), "selected_run": number})


def edit_selected(workspace: Workspace, **changes: Any) -> None:
    """Rename, pin or delete the selected run. Current runs are first entered in the notebook."""
    runs, display = workspace.project.whole_runs, workspace.display
    entry = selected_run(listed_runs(workspace.project, display), display)
    number = entry.record.number
    if entry.side is not None:
        if not runs[entry.side].state.epoch:
            raise InputError("This run has not learned anything yet. Train it first.")
        workspace.note(lambda notebook: reduce(Notebook.with_run, runs, notebook))
        number = _current_records(workspace.project)[entry.side].number
    workspace.note(lambda notebook: notebook.with_record(number, **changes))
    workspace.show({"selected_run": number})


def restored_run(record: RunRecord, open_run: Run, report: Report = no_report) -> Run:
    """Return the run with its weights if they were kept and suit the open data, and otherwise untrained."""
    began = record.experiment.updated({change.key: change.old for change in reversed(record.changes)})
    problem = run_with_settings(open_run, began, report).problem
    first, state, experiment = Run.start(began, problem), record.state, record.experiment
    if not (
        state
        and record.learned_from(first.problem)
        and first.method.is_valid_state(state, first.problem, experiment)
    ):
        return Run.start(experiment, problem)
    points = (*first.restore_points, RestorePoint(state, experiment, first.problem, forced=True))
    past = record.history, record.changes, record.interventions
    return Run(experiment, first.problem, state, *past, points, record.seconds, record.inherited)


def restored_pair(project: Project, first: int, second: int, report: Report = no_report) -> tuple[Run, Run]:
    """Return the two listed runs that have these numbers, to put side by side."""
    if first == second:
        raise InputError("A run cannot be put beside itself. Choose two different runs.")
    listed = {each.record.number: each for each in listed_runs(project, Display(deleted_runs=True))}
    runs = []
    for number in (first, second):
        if number not in listed:
            raise InputError(f"The project has no run {number}.")
        entry = listed[number]
        if entry.side is None:
            runs.append(restored_run(entry.record, project.run, report))
        else:
            runs.append(project.whole_runs[entry.side])
        check_learns(runs[-1])
    return runs[0], runs[1]


def _differing(experiments: list[Experiment]) -> list[str]:
    keys = [
        key
        for key in Experiment.controls()
        if len({getattr(each, key) for each in experiments if method_reads(key, each)}) > 1
    ]
    return sorted(keys, key=lambda key: key != "method")


@lru_cache(1)
def _descriptions(
    current: tuple[_Setup, ...], others: tuple[RunRecord, ...], problem: Problem
) -> list[tuple[str, str]]:
    setups = [*current, *map(_Setup.of, others)]
    keys = _differing([each.experiment for each in setups])
    parts = [[*_settings_in_use(each.experiment, keys, problem), *each.events] for each in setups]
    return [(", ".join(own), ", ".join(_rarest_first(own, parts))) for own in parts]


def _settings_in_use(experiment: Experiment, keys: list[str], problem: Problem) -> list[str]:
    controls = Experiment.controls()
    return [
        experiment.describe([key])
        for key in keys
        if method_reads(key, experiment)
        and all(CONDITIONS[n][1](experiment, problem) for n in controls[key].needs)
    ]


def _rarest_first(own: list[str], every: list[list[str]]) -> list[str]:
    """Order a run's settings so that each sets it apart from as many of the remaining runs as possible."""
    left, ordered, alike = list(own), [], every
    while left and len(alike) > 1:
        counts = [sum(part in other for other in alike) for part in left]
        ordered.append(left.pop(counts.index(min(counts))))
        alike = [other for other in alike if ordered[-1] in other]
    return ordered + left
