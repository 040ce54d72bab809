"""Reads and encodes the open data as a model from a file expects it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import loading
from mlpsim.data.coding import Coding, is_versus
from mlpsim.data.dataset import Dataset, Report
from mlpsim.data.problem import Problem, prepare
from mlpsim.data.scaling import Scaling
from mlpsim.data.tables.columns import Column, encode, first_few, matched_to_columns
from mlpsim.data.tables.table import Table
from mlpsim.data.tables.targets import label_as_in
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.example_files import check_width
from mlpsim.experiment.prediction.model import IMAGE_KEYS, Model
from mlpsim.experiment.prediction.true_answers import UNKNOWN, class_places
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.defaults import suitable_rate

_LARGEST_SCALED = 1e18  # float32 must hold its square


def match_data_to_model(
    model: Model, run: Run, experiment: Experiment, report: Report
) -> tuple[Experiment, Problem]:
    """Return the run's data with the model's inputs, scaling and targets, and the settings that say so."""
    components = None if model.scaling.axes is None else model.network.inputs
    experiment = experiment.updated({"scale": _scale_name(model.scaling), "components": components})
    dataset = run.problem.dataset
    if dataset.table and model.schema:
        dataset = replace(dataset, table=_in_models_order(dataset.table, model))
        experiment = experiment.updated(_column_settings(dataset, model, run))
    elif model.coding.target in dataset.labels and not model.numbered:
        experiment = experiment.updated({"target": model.coding.target})
    if model.coding.reconstructs:
        experiment = experiment.updated({"target": model.coding.target})
    if not model.numbered:
        classes = model.coding.classes
        experiment = experiment.updated({"versus": classes[1] if is_versus(classes) else None})
        if experiment.task or not dataset.synthetic:
            experiment = experiment.updated({"task": model.coding.task})
    reading = {k: v for k, v in model.reading.items() if k in IMAGE_KEYS and not why_unused(k, run)}
    reading.pop("pixel_range", None)  # pictures of any range have been brought to 0 to 1
    if experiment.updated(reading) != experiment or reading.get("size") not in (None, dataset.image_size):
        experiment = experiment.updated(reading)
        dataset = loading.load(experiment, report, exact_size=True)
    problem = _encoded_for_model(prepare(dataset, experiment.updated({"scale": "none"})), model)
    if problem.coding.task != run.problem.coding.task:
        rate = suitable_rate(problem, experiment)
        experiment = experiment.updated({"rate": rate, "error": "squared"})
    return experiment, problem


def _scale_name(scaling: Scaling) -> str:
    if scaling.axes is not None:
        lengths = np.linalg.norm(scaling.axes.astype(np.float64), axis=0)
        return "pca" if np.allclose(lengths, 1, atol=1e-4) else "whiten"
    if (scaling.spread == 1).all():
        return "none" if scaling.is_identity else "center"
    shared = len(scaling.spread) > 1 and (scaling.spread == scaling.spread[0]).all()
    return "normalize" if shared else "standardize"


def _in_models_order(table: Table, model: Model) -> Table:
    """Return the table with the model's inputs and targets first, in its order, and then the others."""
    needed = [column.name for column in model.schema if column.kind != "ignored"]
    if not model.names_columns_of(table):
        if len(table.names) != len(model.schema):
            raise InputError(
                f"The network learned from a table of {len(model.schema)} columns, "
                f"and {table.title} has {len(table.names)}."
            )
        return table
    if lacking := [name for name in needed if table.place_of(name) is None]:
        raise InputError(f"{table.title} has no column called {first_few(lacking)}, which the network needs.")
    places = [place for column in model.schema if (place := table.place_of(column.name)) is not None]
    if places == sorted(places):
        return table
    places += [place for place in range(len(table.names)) if place not in places]
    return replace(table, names=[table.names[p] for p in places], cells=[table.cells[p] for p in places])


def _schema_for(table: Table, model: Model) -> list[Column]:
    """Return what the model makes of each of the table's columns, under the table's names."""
    if not model.names_columns_of(table):
        return [replace(c, name=name) for c, name in zip(model.schema, table.names, strict=True)]
    own = {column.name.casefold(): column for column in model.schema}
    return [replace(own.get(name.casefold(), Column("", "ignored")), name=name) for name in table.names]


def _column_settings(dataset: Dataset, model: Model, run: Run) -> dict[str, Any]:
    before = run.problem.dataset.table
    assert dataset.table and before
    schema = _schema_for(dataset.table, model)
    kinds = {"target": "target", "ignore": "ignored", "categorical": "category", "use": "sequence"}
    settings = {key: [column.name for column in schema if column.kind == kind] for key, kind in kinds.items()}
    targets = [column for column in schema if column.kind == "target"]
    plain = {column.name for column in dataset.schema if column.kind == "number"}
    return {
        **settings,
        "numeric": [column.name for column in schema if column.kind == "number" and column.name not in plain],
        "spelling": "exact" if any(c.spelling == "exact" for c in targets) else run.experiment.spelling,
        "missing": [f"{c.name}:{mark}" for c in schema for mark in c.missing] or run.experiment.missing,
        "group_by": [before.names[place] for place in before.places(run.experiment.group_by)],
        "shape": model.image_size,
    }


def _encoded_for_model(problem: Problem, model: Model) -> Problem:
    dataset, scaling = problem.dataset, model.scaling
    if dataset.table and model.schema:  # its own categories, even those that this table lacks
        schema = _schema_for(dataset.table, model)
        table = matched_to_columns(dataset.table, schema, header=True)  # and so in the model's units
        inputs, notes = encode(table, schema)
        inputs = scaling.filled(inputs).astype(scaling.mean.dtype)
        if problem.coding.reconstructs:
            problem = replace(problem, truth=inputs)
        elif not problem.coding.classes:
            problem = replace(problem, truth=np.nan_to_num(label_as_in(problem.coding, table, schema)))
        names = [name for column in schema for name in column.input_names]
        notes = [*table.notes, *notes]
        dataset = replace(dataset, inputs=inputs, columns=names, schema=tuple(schema), notes=notes)
    elif scaling.fill is None:
        scaling = replace(scaling, fill=problem.scaling.fill)
    check_width(model, dataset, dataset.title)
    coding, truth = _recoded(problem, model)
    problem = replace(problem, dataset=dataset, truth=truth, scaling=scaling, coding=coding)
    _check_range(problem)
    return problem


def _check_range(problem: Problem) -> None:
    """Refuse examples that the model's scaling makes so large that training would overflow."""
    with np.errstate(all="ignore"):
        arrays = [array for part in problem.parts.values() for array in (part.inputs, part.targets)]
    if not all(np.abs(array).max(initial=0) < _LARGEST_SCALED for array in arrays):
        raise InputError(f"Some numbers in {problem.dataset.title} are far outside the network's range.")


def _recoded(problem: Problem, model: Model) -> tuple[Coding, NDArray[Any]]:
    """Return the model's coding, and the data's true answers in its terms."""
    ours, theirs, title = model.coding, problem.coding, problem.dataset.title
    coding = replace(ours, target=theirs.target)
    if model.numbered and len(ours.classes) == len(theirs.classes):
        return replace(coding, classes=theirs.classes), problem.truth
    if model.numbered or ours.task != theirs.task or len(ours.mean) != len(theirs.mean):
        raise InputError(
            f"The network gives {_what_it_gives(ours)}, but {theirs.target} in {title} is "
            f"{_what_it_gives(theirs)}. Choose the target that it learned."
        )
    if not ours.classes:  # the same targets may have been listed in another order
        folded = [name.casefold() for name in theirs.numbers]
        same = ours.numbers and sorted(folded) == sorted(name.casefold() for name in ours.numbers)
        order = [folded.index(name.casefold()) for name in ours.numbers] if same else None
        return coding, problem.truth[:, order] if order else problem.truth
    places = class_places(model, np.array(theirs.classes))
    if unknown := np.array(theirs.classes)[places == UNKNOWN].tolist():
        raise InputError(
            f"{theirs.target} in {title} has classes that the network does not know: {first_few(unknown)}. "
            f"It answers {first_few(ours.classes, 8)}."
        )
    return coding, places[problem.truth]


def _what_it_gives(coding: Coding) -> str:
    if coding.classes:
        return f"one of {len(coding.classes)} classes"
    return f"{len(coding.numbers)} numbers" if coding.numbers else "a number"
