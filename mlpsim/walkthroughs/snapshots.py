"""Keeps a student's work as it was when it passed a task, or when a question was answered.

A snapshot is a project's document without the data and its paths, and with what was on show. The data always
comes from the walkthrough, so a snapshot cannot bring examples of its own, or have a file opened.
"""

import io
import math
import secrets
import threading
import time
import zipfile
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from mlpsim.data.builtins import DRAWN_FACES
from mlpsim.data.download import CMU_FACES
from mlpsim.data.loading import load
from mlpsim.data.problem import Problem, prepare
from mlpsim.errors import InputError
from mlpsim.experiment.examples import additions
from mlpsim.experiment.project import Project
from mlpsim.experiment.pruning.cutting import PruningHistory, analysis_of, histories
from mlpsim.experiment.restore_points import MOST_BYTES, thinned
from mlpsim.experiment.run import Run
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.dropped_files import on_real_faces
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.methods import METHODS
from mlpsim.settings import Effect
from mlpsim.storage import Document
from mlpsim.storage.opening import explaining_failure
from mlpsim.storage.projects.documents import dataset_document, project_from, work_document
from mlpsim.storage.projects.project_file import read_document, write_document
from mlpsim.storage.projects.project_schema import validated
from mlpsim.walkthroughs.commands import c2fs, classics, driving
from mlpsim.walkthroughs.measures import Value, measure

# These measures tell of something that happened, and that no project holds. A snapshot has their values.
REPORTED_MEASURES = (
    *driving.MEASURES,
    *classics.MEASURES,
    *(name for name, each in c2fs.MEASURES.items() if each.about.startswith("Baseline")),
    *("compared", "removed_by"),
)
_UNSTORED_OPTIONS = ("drive", "exhibit_states")  # These hold simulations, of which the measures are kept.
_MOST_UNPACKED_BYTES, _MOST_JSON_BYTES = 2**27, 2**22
_MOST_STUDIES = 50
_MOST_RESTORE_POINTS = 4
_MOST_ADDITIONS = 20  # presses of the button that adds generated examples
_MOST_OPERATIONS, _MOST_VALUES = 2 * 10**10, 10**8  # for running all examples through one network
_UNUSED_SECONDS = 86400  # Another window may have written a newer file, and not yet its progress.


class SnapshotTooLargeError(InputError):
    """A snapshot would take more memory or time than one hand-in may."""


class OtherExamplesError(InputError):
    """A snapshot was made with examples that the walkthrough does not have."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Holds a document that may come from anyone. Its methods raise one of `DAMAGE` if it is malformed."""

    document: Document

    @classmethod
    def read(cls, content: bytes) -> "Snapshot":
        stream = io.BytesIO(content)
        with zipfile.ZipFile(stream) as zipped:
            sizes = [(entry.filename, entry.file_size) for entry in zipped.infolist()]
        json_bytes = sum(size for name, size in sizes if name.endswith(".json"))
        if sum(size for _, size in sizes) > _MOST_UNPACKED_BYTES or json_bytes > _MOST_JSON_BYTES:
            raise SnapshotTooLargeError("the stored work is larger than the limit")
        return cls(read_document(cast(Path, stream)))  # ZipFile takes a stream in place of a path.

    @property
    def faces(self) -> str:
        """The source that stood for the usual faces on the student's computer."""
        return CMU_FACES if self.document["real_faces"] else DRAWN_FACES

    @property
    def reported(self) -> dict[str, Value]:
        values = self.document["reported"]
        return {name: values[name] for name in REPORTED_MEASURES if isinstance(values.get(name), Value)}

    def experiments(self, on_data: Run) -> list[Experiment]:
        """Return the settings of each of its runs, without preparing any data."""
        works = filter(None, (self.document[key] for key in ("work", "moment", "uncut")))
        runs = [run for work in works for run in (work, work["partner"]) if run]
        return [Experiment().updated({**run["settings"], **_paths_of(on_data)}) for run in runs]

    def workspace(self, on_data: Run) -> Workspace:
        """Return the work as it was, given a run of the walkthrough on the step's data."""
        document = self.document
        project = _project(document["work"], on_data)
        if document["moment"]:
            project = _rewound_to(project, _project(document["moment"], on_data))
        if document["uncut"]:
            uncut, order = _project(document["uncut"], on_data).run, str(self.reported.get("removed_by"))
            histories(project.run.state).append(PruningHistory(analysis_of(uncut), order=order, uncut=uncut))
        workspace = Workspace(project)
        workspace.display = Display.model_validate(
            {**document["display"], **dict.fromkeys(_UNSTORED_OPTIONS)}
        )
        if document["revealed"]:
            workspace.look_at_test()
            if document["test_listed"]:
                workspace.show({"split": "test"})
            workspace.project = project  # Those looks have been counted already.
        inputs = project.run.problem.dataset.inputs
        if document["example"] is not None:
            workspace.select_example(range(len(inputs))[document["example"]])
        if document["probe"] is not None:
            workspace.alter_example(np.asarray(document["probe"], np.float32).reshape(inputs[0].shape))
        if document["unit"]:
            workspace.select_unit(Unit(*(abs(int(place)) for place in document["unit"])))
        return workspace


class SnapshotStore:
    """Holds one student's snapshots, each under a random name. Any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder  # The checker has none, and writes nothing.
        self._unwritten: dict[str, Workspace] = {}
        self._writing = threading.Lock()

    def add(self, workspace: Workspace) -> str:
        """Keep the work as it is, and return its name. This is quick, since nothing is written yet."""
        name = secrets.token_hex(16)
        self._unwritten[name] = workspace.copy()
        return name

    def write_new(self) -> None:
        with self._writing:
            for name in list(self._unwritten):
                write_document(_document(self._unwritten[name]), self._path(name), make_folder=True)
                del self._unwritten[name]

    def content(self, name: str) -> bytes:
        self.write_new()
        return self._path(name).read_bytes()

    def workspace(self, name: str, run_on_data: Callable[[str], Run]) -> Workspace:
        """Return a snapshot's work. `run_on_data` is told which faces the student had."""
        with explaining_failure("The work that passed an earlier task", "a snapshot"):
            snapshot = Snapshot.read(self.content(name))
            return snapshot.workspace(run_on_data(snapshot.faces))

    def remove_old_files(self, in_use: Collection[str]) -> None:
        with suppress(OSError):
            for path in self._path("any").parent.glob("*.zip"):
                if path.stem not in in_use and time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
                    path.unlink()

    def _path(self, name: str) -> Path:
        assert self._folder
        return self._folder / f"{name}.zip"


def _document(workspace: Workspace) -> Document:
    project, moment = workspace.project, None
    if project.is_rewound:
        partner = project.partner and replace(project.partner, future=None)
        moment = _work_document(Project(project.run, partner=partner))
    reported = {name: measure(name, workspace) for name in REPORTED_MEASURES}
    uncut = next((past.uncut for past in reversed(histories(project.run.state))), None)
    return {
        "work": _work_document(project),
        "moment": moment,  # It is stored, since training again may round otherwise on another processor.
        "uncut": uncut and _work_document(Project(uncut)),  # the run from which weights were just removed
        "real_faces": on_real_faces(project.run),
        "display": {key: value for key, value in workspace.display if key not in _UNSTORED_OPTIONS},
        "revealed": workspace.test_score is not None,
        "test_listed": workspace.evaluation.split == "test",
        "example": int(workspace.example) if workspace.example_chosen else None,
        "probe": workspace.probe and workspace.probe.inputs,
        "unit": workspace.unit and [int(place) for place in workspace.unit],
        "reported": {
            name: value if isinstance(value, str | bool) else float(value)
            for name, value in reported.items()
            if isinstance(value, str) or math.isfinite(value)
        },
    }


def _work_document(project: Project) -> Document:
    """Return the project's document without the data, and without weights that can be trained again."""

    def with_few_restore_points(project: Project) -> Project:
        whole = project.whole_run
        points = thinned(whole.restore_points, _MOST_RESTORE_POINTS, MOST_BYTES)
        return replace(project, run=replace(whole, restore_points=points), future=None)

    project = project.on_each_side(with_few_restore_points)
    records = tuple(
        record if record.has_weights_set_by_hand else replace(record, state=None)
        for record in project.notebook.records
    )
    work = work_document(replace(project, notebook=replace(project.notebook, records=records)))
    for run in filter(None, (work, work["partner"])):
        # The scaling belongs with the weights: principal axes may come out mirrored on another processor.
        run["problem"] = {"scaling": run["problem"]["scaling"], "examples": len(run["problem"]["split"])}
        run["data"] = None
    without_paths: Document = _with_paths(work, dict.fromkeys(PATH_KEYS))
    return without_paths


def _paths_of(run: Run) -> dict[str, str | None]:
    return {key: getattr(run.experiment, key) for key in PATH_KEYS}


def _with_paths(part: Any, paths: Mapping[str, str | None]) -> Any:
    """Return a copy of a document in which all settings have these paths, and nothing else has any."""
    if isinstance(part, list):
        return [_with_paths(each, paths) for each in part]
    if not isinstance(part, dict):
        return part
    copy = {key: _with_paths(value, paths) for key, value in part.items()}
    if "settings" in copy:
        copy["settings"] = {**copy["settings"], **paths}
    if "changes" in copy:
        copy["changes"] = [change for change in copy["changes"] if change["key"] not in PATH_KEYS]
        copy["inherited"] = None
    return copy


def _project(stored: Document, on_data: Run) -> Project:
    """Return the project of a stored document, with the walkthrough's examples put in."""
    if len(stored["notebook"]["studies"]) > _MOST_STUDIES:
        raise SnapshotTooLargeError(f"the stored work has more than {_MOST_STUDIES} studies")
    work = _with_paths(stored, _paths_of(on_data))
    for run in filter(None, (work, work["partner"])):
        problem = _problem(Experiment().updated(run["settings"]), run["problem"]["examples"], on_data)
        for state in (run["state"], *(point["state"] for point in run["anchors"])):
            _check_cost(state, len(problem.split))
        run["data"] = dataset_document(problem.dataset)
        run["problem"] = {
            "split": problem.split,
            "truth": problem.truth,
            "scaling": run["problem"]["scaling"],
            "coding": vars(problem.coding),
        }
    return project_from(validated(work))


def _check_cost(state: Document, examples: int) -> None:
    for network in (state["network"], state["latest"]["network"], state["best"]["network"]):
        matrices = [layer["weights"] for layer in network["layers"]]
        operations, values = sum(each.size for each in matrices), sum(map(len, matrices))
        if operations * examples > _MOST_OPERATIONS or values * examples > _MOST_VALUES:
            raise SnapshotTooLargeError("the stored network is larger than the limit")


def _problem(experiment: Experiment, examples: int, on_data: Run) -> Problem:
    """Return the walkthrough's examples as these settings prepare them, with any that were generated."""
    changed = experiment.differences(on_data.experiment).items()
    data_settings = tuple(item for item in changed if experiment.effect_of([item[0]]) >= Effect.PREPARE)
    problem = METHODS[experiment.method].encode_targets(_prepared(on_data, data_settings), experiment)
    with suppress(InputError):  # These examples are not of a kind that can be generated.
        for _ in range(_MOST_ADDITIONS):
            if len(problem.split) < examples:
                problem = additions.generated(
                    replace(on_data, experiment=experiment, problem=problem)
                ).problem
    if len(problem.split) != examples:
        raise OtherExamplesError("the stored work is on other examples than the lab's")
    return problem


@lru_cache(maxsize=8)  # Many students make the same change.
def _prepared(on_data: Run, changes: tuple[tuple[str, Any], ...]) -> Problem:
    if not changes:
        return on_data.problem
    experiment, dataset = on_data.experiment.updated(dict(changes)), on_data.problem.dataset
    if experiment.effect_of(dict(changes)) == Effect.READ:
        dataset = load(experiment, earlier=dataset)
    return prepare(dataset, experiment, on_data.problem.coding.classes)


def _rewound_to(project: Project, moment: Project) -> Project:
    """Return the project with the runs of `moment` on show, and its own as their future."""
    partner = project.partner
    if partner and moment.partner:
        partner = replace(partner, run=moment.partner.run, future=partner.run)
    return replace(project, run=moment.run, future=project.run, partner=partner)
