"""A project as plain dicts, lists and arrays, and back. The keys here are the file format."""

import io
from collections.abc import Sized
from dataclasses import asdict, fields, replace
from typing import Any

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
from mlpsim.experiment.project import Ghost, Project
from mlpsim.experiment.restore_points import RestorePoint, thinned
from mlpsim.experiment.run import Change, Intervention, Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.state import Checkpoint, Scores, State
from mlpsim.network.network import Layer, Network
from mlpsim.storage.projects.notebook_documents import history_from, notebook_document, notebook_from
from mlpsim.storage.provenance_document import provenance_document, provenance_from

Document = dict[str, Any]
_MOST_ANCHORS, _ANCHOR_BYTES = 16, 2 * 2**20


def project_document(project: Project) -> Document:
    return {"data": dataset_document(project.run.problem.dataset), **work_document(project)}


def work_document(project: Project) -> Document:
    """All but the data."""
    run, ghost = project.whole_run, project.ghost
    return {
        "settings": dict(run.experiment),
        "problem": _problem_document(run.problem),
        "state": _state_document(run.state),
        "history": asdict(run.history),
        "changes": [change._asdict() for change in run.changes],
        "marks": [mark._asdict() for mark in run.marks],
        "anchors": [
            _anchor_document(each, run) for each in thinned(run.anchors, _MOST_ANCHORS, _ANCHOR_BYTES)
        ],
        "ghost": ghost and {"settings": dict(ghost.experiment), "history": asdict(ghost.history)},
        "test_looks": project.test_looks,
        "seconds": run.seconds,
        "inherited": provenance_document(run.inherited),
        "notebook": notebook_document(project.notebook, _state_document),
    }


def project_from(document: Document) -> Project:
    """Return the project in a validated document.

    Raise ValueError, LookupError or TypeError if its parts do not fit together.
    """
    problem = problem_from(document)
    run = Run(
        Experiment().updated(document["settings"]),
        problem,
        _state_from(document["state"]),
        history_from(document["history"]),
        tuple(Change(**change) for change in document["changes"]),
        tuple(Intervention(**mark) for mark in document["marks"]),
        tuple(_anchor_from(anchor, problem) for anchor in document["anchors"]),
        document["seconds"],
        inherited=provenance_from(document["inherited"], problem.dataset.image_size),
    )
    _check_fit(run)
    ghost = document["ghost"]
    ghost = ghost and Ghost(Experiment().updated(ghost["settings"]), history_from(ghost["history"]))
    return Project(
        run, ghost, document["test_looks"], notebook=notebook_from(document["notebook"], _state_from)
    )


def _check_fit(run: Run) -> None:
    """The kernels check no bounds, so a file's arrays must agree before they get there."""
    problem, dataset = run.problem, run.problem.dataset
    columns: list[Sized] = [dataset.names, problem.split, problem.truth, *dataset.labels.values()]
    columns += [dataset.table.lines, *dataset.table.cells] if dataset.table else []
    columns += [dataset.crops] if dataset.crops else []
    fits = (
        all(len(column) == len(dataset) for column in columns)
        and dataset.inputs.shape[1] == len(dataset.input_names)
        and (not dataset.table or len(dataset.table.names) == len(dataset.table.cells) == len(dataset.schema))
        and (not dataset.table or sum(column.width for column in dataset.schema) == dataset.inputs.shape[1])
        and len(problem.coding.output_names) == run.state.network.layers[-1].units
        and problem.coding.target in dataset.labels
        and (not problem.coding.classes or np.isin(problem.truth, range(len(problem.coding.classes))).all())
        and run.state.epoch == run.history.epochs[-1]
        and len(run.anchors) > 0
        and all(_fits(state, run) for state in (run.state, *(anchor.state for anchor in run.anchors)))
    )
    if not fits:
        raise ValueError("the project's parts do not fit together")


def _fits(state: State, run: Run) -> bool:
    return (
        all(
            _is_sound(each, run.problem) for each in (state.network, state.latest.network, state.best.network)
        )
        and 0 <= state.position < len(run.problem.train)
        and 0 <= state.best.epoch <= state.epoch
        and run.method.is_valid_state(state, run.problem, run.experiment)
    )


def _is_sound(network: Network, problem: Problem) -> bool:
    train = problem.train
    return (
        network.inputs == train.inputs.shape[1]
        and network.outputs(train.inputs[:1]).shape == train.targets[:1].shape
    )


def dataset_document(dataset: Dataset) -> Document:
    return {
        "title": dataset.title,
        "inputs": dataset.inputs,
        "names": np.array(dataset.names),
        "labels": list(dataset.labels.items()),
        "columns": dataset.columns,
        "image_size": dataset.image_size,
        "given_split": dataset.given_split,
        "skipped": dataset.skipped,
        "synthetic": dataset.synthetic,
        "graded": dataset.graded,
        "table": dataset.table and {each.name: getattr(dataset.table, each.name) for each in fields(Table)},
        "schema": [asdict(column) for column in dataset.schema],
        "notes": dataset.notes,
        "categorical": dataset.categorical,
        "draws_validation": dataset.draws_validation,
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
    return Dataset(
        title=document["title"],
        inputs=document["inputs"],
        names=document["names"].tolist(),
        labels=dict(document["labels"]),
        columns=document["columns"],
        image_size=document["image_size"],
        given_split=document["given_split"],
        skipped=[Skipped(*item) for item in document["skipped"]],
        synthetic=document["synthetic"],
        graded=document["graded"],
        table=table and Table(**{**table, "skipped": [Skipped(*item) for item in table["skipped"]]}),
        schema=tuple(Column(**column) for column in document["schema"]),
        notes=document["notes"],
        categorical=document["categorical"],
        draws_validation=document["draws_validation"],
        crops=_crops_from(document),
        files=DataFiles(
            tuple(DataFile(**file) for file in files["named"]), frozenset(files["pictures"].tolist())
        ),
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
        "scaling": asdict(problem.scaling),
        "coding": asdict(problem.coding),
    }


def problem_from(document: Document) -> Problem:
    """Return the data and its preparation, given the whole document."""
    dataset, own = _dataset_from(document["data"]), document["problem"]
    return Problem(dataset, own["split"], own["truth"], Scaling(**own["scaling"]), Coding(**own["coding"]))


def _anchor_document(anchor: RestorePoint, run: Run) -> Document:
    return {
        "state": _state_document(anchor.state),
        "settings": dict(anchor.experiment),
        "forced": anchor.forced,
        "leads_on": anchor.leads_on and anchor.problem is run.problem,  # only the latest examples are stored
    }


def _anchor_from(document: Document, problem: Problem) -> RestorePoint:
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
    return Checkpoint(
        document["epoch"], _network_from(document["network"]), Scores(*document["scores"].tolist())
    )


def _network_document(network: Network) -> Document:
    """Without copies, so that the file holds an array once however often it is used."""
    return {"inputs": network.inputs, "layers": [vars(layer) for layer in network.layers]}


def _network_from(document: Document) -> Network:
    return Network(document["inputs"], tuple(Layer(**layer) for layer in document["layers"]))
