"""Turns a project into plain dicts, lists and arrays, and back. The keys here are the file format."""

import io
from collections.abc import Sized
from dataclasses import asdict, fields, replace

import numpy as np

from mlpsim.data.coding import Coding
from mlpsim.data.data_files import DataFile, DataFiles
from mlpsim.data.dataset import Dataset, Skipped
from mlpsim.data.faces.crops import Crop
from mlpsim.data.faces.detector import Box
from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Scaling
from mlpsim.data.tables.columns import Column
from mlpsim.data.tables.table import Table
from mlpsim.experiment.project import Ghost, Partner, Project
from mlpsim.experiment.restore_points import RestorePoint, thinned
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.state import Checkpoint, Scores, State
from mlpsim.network.network import Layer, Network
from mlpsim.storage import Document
from mlpsim.storage.projects.notebook_documents import (
    history_from,
    notebook_document,
    notebook_from,
    training_document,
    training_from,
)

_MOST_RESTORE_POINTS, _RESTORE_POINT_BYTES = 16, 2 * 2**20
# These fields of a dataset are stored as they are.
_PLAIN_DATASET_KEYS = (
    *("title", "inputs", "columns", "image_size", "given_split", "synthetic", "graded"),
    *("notes", "categorical", "draws_validation"),
)


def project_document(project: Project) -> Document:
    return {"data": dataset_document(project.run.problem.dataset), **work_document(project)}


def work_document(project: Project) -> Document:
    """Return everything in the project except its data."""
    run, ghost = project.whole_run, project.ghost
    return {
        **_run_document(run),
        "partner": project.partner and _partner_document(project.partner, run.problem.dataset),
        "ghost": ghost and {"settings": dict(ghost.experiment), "history": asdict(ghost.history)},
        "test_looks": project.test_looks,
        "notebook": notebook_document(project.notebook, _state_document),
    }


def project_from(document: Document) -> Project:
    """Return the project in a validated document.

    Raise ValueError, LookupError or TypeError if its parts do not fit together.
    """
    run = _run_from(document, _dataset_from(document["data"]))
    partner = document["partner"] and _partner_from(document["partner"], run.problem.dataset)
    ghost = document["ghost"]
    ghost = ghost and Ghost(Experiment().updated(ghost["settings"]), history_from(ghost["history"]))
    notebook = notebook_from(document["notebook"], _state_from)
    return Project(run, ghost, document["test_looks"], notebook=notebook, partner=partner)


def _partner_document(partner: Partner, open_dataset: Dataset) -> Document:
    dataset = partner.whole_run.problem.dataset
    data = None if dataset is open_dataset else dataset_document(dataset)
    return {**_run_document(partner.whole_run), "side": partner.side, "data": data}


def _partner_from(document: Document, open_dataset: Dataset) -> Partner:
    dataset = _dataset_from(document["data"]) if document["data"] else open_dataset
    return Partner(_run_from(document, dataset), document["side"])


def _run_document(run: Run) -> Document:
    restore_points = thinned(run.restore_points, _MOST_RESTORE_POINTS, _RESTORE_POINT_BYTES)
    return {
        **training_document(run),
        "problem": _problem_document(run.problem),
        "state": _state_document(run.state),
        "anchors": [_restore_point_document(point, run) for point in restore_points],
    }


def _run_from(document: Document, dataset: Dataset) -> Run:
    problem = _problem_on(dataset, document["problem"])
    run = Run(
        **training_from(document, problem.dataset.image_size),
        problem=problem,
        state=_state_from(document["state"]),
        restore_points=tuple(_restore_point_from(point, problem) for point in document["anchors"]),
    )
    _check_fit(run)
    return run


def _check_fit(run: Run) -> None:
    """Raise ValueError unless the file's arrays agree with each other. The kernels check no bounds."""
    problem, dataset = run.problem, run.problem.dataset
    columns: list[Sized] = [dataset.names, problem.split, problem.truth, *dataset.labels.values()]
    columns += [dataset.table.lines, *dataset.table.cells] if dataset.table else []
    columns += [dataset.crops] if dataset.crops else []
    columns += [] if problem.label_shifts is None else [problem.label_shifts]
    fits = (
        all(len(column) == len(dataset) for column in columns)
        and dataset.inputs.shape[1] == len(dataset.input_names)
        and (not dataset.table or len(dataset.table.names) == len(dataset.table.cells) == len(dataset.schema))
        and (not dataset.table or sum(column.width for column in dataset.schema) == dataset.inputs.shape[1])
        and len(problem.coding.output_names) == run.state.network.layers[-1].units
        and (problem.coding.reconstructs or problem.coding.target in dataset.labels)
        and (not problem.coding.classes or np.isin(problem.truth, range(len(problem.coding.classes))).all())
        and (problem.label_shifts is None or len(problem.coding.classes) > 1)
        and run.state.epoch == run.history.epochs[-1]
        and len(run.restore_points) > 0
        and _state_fits(run.state, run)
        and all(_state_fits(point.state, run) for point in run.restore_points)
    )
    if not fits:
        raise ValueError("the project's parts do not fit together")


def _state_fits(state: State, run: Run) -> bool:
    train = run.problem.train
    networks = (state.network, state.latest.network, state.best.network)
    return (
        all(network.inputs == train.inputs.shape[1] for network in networks)
        and all(network.outputs(train.inputs[:1]).shape == train.targets[:1].shape for network in networks)
        and 0 <= state.position < len(train)
        and 0 <= state.best.epoch <= state.epoch
        and run.method.is_valid_state(state, run.problem, run.experiment)
    )


def dataset_document(dataset: Dataset) -> Document:
    return {
        **{key: getattr(dataset, key) for key in _PLAIN_DATASET_KEYS},
        "names": np.array(dataset.names),
        "labels": list(dataset.labels.items()),
        "skipped": dataset.skipped,
        "table": dataset.table and {each.name: getattr(dataset.table, each.name) for each in fields(Table)},
        "schema": [asdict(column) for column in dataset.schema],
        "crops": [{**crop._asdict(), "thumbnail": len(crop.thumbnail)} for crop in dataset.crops],
        "thumbnails": np.frombuffer(b"".join(crop.thumbnail for crop in dataset.crops), np.uint8),
        "files": files_document(dataset.files),
    }


def files_document(files: DataFiles) -> Document:
    return {
        "named": [file._asdict() for file in files.named],
        "pictures": np.array(sorted(files.pictures), np.int64),
    }


def _dataset_from(document: Document) -> Dataset:
    table, files = document["table"], document["files"]
    if table:
        table = Table(**{**table, "skipped": [Skipped(*item) for item in table["skipped"]]})
    named_files = tuple(DataFile(**file) for file in files["named"])
    return Dataset(
        **{key: document[key] for key in _PLAIN_DATASET_KEYS},
        names=document["names"].tolist(),
        labels=dict(document["labels"]),
        skipped=[Skipped(*item) for item in document["skipped"]],
        table=table,
        schema=tuple(Column(**column) for column in document["schema"]),
        crops=_crops_from(document),
        files=DataFiles(named_files, frozenset(files["pictures"].tolist())),
    )


def _crops_from(document: Document) -> tuple[Crop, ...]:
    """Return the crops. Each stores the length of its thumbnail, and one array holds them all in order."""
    thumbnails = io.BytesIO(document["thumbnails"].tobytes())
    return tuple(
        Crop(
            photo=crop["photo"],
            faces=tuple(Box(*face) for face in crop["faces"]),
            fixed=Box(*crop["fixed"]) if crop["fixed"] else None,
            read_as=crop["read_as"],
            thumbnail=thumbnails.read(crop["thumbnail"]),
        )
        for crop in document["crops"]
    )


def _problem_document(problem: Problem) -> Document:
    return {
        "split": problem.split,
        "truth": problem.truth,
        "label_shifts": problem.label_shifts,
        "scaling": asdict(problem.scaling),
        "coding": asdict(problem.coding),
    }


def problem_from(document: Document) -> Problem:
    """Return the data and its preparation, given the whole document."""
    return _problem_on(_dataset_from(document["data"]), document["problem"])


def _problem_on(dataset: Dataset, own: Document) -> Problem:
    scaling, coding = Scaling(**own["scaling"]), Coding(**own["coding"])
    shifts = own.get("label_shifts")
    return Problem(dataset, own["split"], own["truth"], scaling, coding, label_shifts=shifts)


def _restore_point_document(point: RestorePoint, run: Run) -> Document:
    return {
        "state": _state_document(point.state),
        "settings": dict(point.experiment),
        "forced": point.forced,
        "leads_on": point.leads_on and point.problem is run.problem,  # only the latest examples are stored
    }


def _restore_point_from(document: Document, problem: Problem) -> RestorePoint:
    state, experiment = _state_from(document["state"]), Experiment().updated(document["settings"])
    state = replace(state, position=min(state.position, len(problem.train) - 1))
    return RestorePoint(state, experiment, problem, document["forced"], document["leads_on"])


def _state_document(state: State) -> Document:
    return {
        "network": _network_document(state.network),
        "last_steps": state.last_steps,
        "position": state.position,
        "latest": _checkpoint_document(state.latest),
        "best": _checkpoint_document(state.best),
        "diverged": state.diverged,
        "memory": dict(state.memory),
    }


def _state_from(document: Document) -> State:
    return State(
        network=_network_from(document["network"]),
        last_steps=document["last_steps"],
        position=document["position"],
        latest=_checkpoint_from(document["latest"]),
        best=_checkpoint_from(document["best"]),
        diverged=document["diverged"],
        memory=dict(document["memory"]),
    )


def _checkpoint_document(checkpoint: Checkpoint) -> Document:
    # Scores go in an array because JSON has no NaN.
    return {
        "epoch": checkpoint.epoch,
        "network": _network_document(checkpoint.network),
        "scores": np.array(checkpoint.scores),
    }


def _checkpoint_from(document: Document) -> Checkpoint:
    scores = Scores(*document["scores"].tolist())
    return Checkpoint(document["epoch"], _network_from(document["network"]), scores)


def _network_document(network: Network) -> Document:
    """Return the network's own arrays, not copies, so that the file holds each only once."""
    return {"inputs": network.inputs, "layers": [vars(layer) for layer in network.layers]}


def _network_from(document: Document) -> Network:
    return Network(document["inputs"], tuple(Layer(**layer) for layer in document["layers"]))
