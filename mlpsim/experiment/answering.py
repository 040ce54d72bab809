"""A trained model meets data that it was not made with: it answers it, or goes on learning from it."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import loading
from mlpsim.data.coding import Coding, guess_task, sorted_classes
from mlpsim.data.columns import Column, encode, matched, some
from mlpsim.data.dataset import Dataset, Report, check_size, no_report, portion
from mlpsim.data.problem import Problem, prepare
from mlpsim.data.scaling import Floats, Scaling
from mlpsim.data.table import Table, as_floats, is_missing
from mlpsim.data.tabular import row_name, tabulated
from mlpsim.errors import InputError
from mlpsim.experiment.conditions import why_unused
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.model import IMAGE_KEYS, TABLE_KEYS, Answers, Model
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import changed_run, defaults_for
from mlpsim.learning.state import Checkpoint, State, measure
from mlpsim.learning.threads import one_thread
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.settings import Effect


@dataclass(frozen=True, eq=False)
class Prediction:
    examples: list[str]  # file names, or rows from 1
    answers: Answers
    outputs: Floats  # a row for each example, a column for each of `output_names`
    output_names: list[str]
    inputs: NDArray[np.float32]  # as read, before scaling; NaN where missing
    notes: list[str] = field(default_factory=list)  # what was skipped, filled in or assumed


def answer_files(
    model: Model,
    source: str | os.PathLike[str],
    settings: Mapping[str, Any] | None = None,
    report: Report = no_report,
) -> Prediction:
    """For a photo, folder, archive, list, table or built-in. `settings` overrule how the model reads it."""
    chosen = {key: _plain(value) for key, value in (settings or {}).items()}
    dataset, experiment = _read(model, _plain(source), chosen, report)
    _check_width(model, dataset, os.fspath(source))
    if model.scaling.fill is None:
        for row in np.flatnonzero(np.isnan(dataset.inputs).any(axis=1))[:1]:
            raise InputError(
                f"In {dataset.title}, {row_name(dataset, row)} lacks a number, "
                "and this network has no value to put in its place."
            )
    notes = [*(f"Skipped {what}: {reason}." for what, reason in dataset.skipped), *dataset.notes]
    used = {key for key in chosen if Experiment.controls()[key].effect == Effect.READ} - {
        "validation",
        "test",
    }
    used |= {
        "data_seed",
        *(("target", "ignore", "categorical") if dataset.table and not model.schema else ()),
    }
    if model.numbered:
        model, note = _named(model, dataset, experiment)
        notes += filter(None, [note])
        used.add("target")
    notes += idle_settings(model, {key: value for key, value in chosen.items() if key not in used})
    return replace(answer_rows(model, dataset.inputs), examples=dataset.names, notes=notes)


def answer_all(model: Model, paths: Sequence[Path], report: Report = no_report) -> Prediction:
    """One file that cannot be answered costs only a note, unless none can."""
    parts, failures = [], []
    for done, path in enumerate(paths):
        try:
            part = answer_files(
                model, path, None, portion(report, done / len(paths), (done + 1) / len(paths))
            )
        except InputError as error:
            failures.append(error)
            continue
        if len(paths) > 1:  # rows of different tables have the same numbers
            named = [f"{path.name} row {name}" if name.isdecimal() else name for name in part.examples]
            part = replace(part, examples=named)
        parts.append(part)
    if not parts:
        raise failures[0]
    return replace(
        parts[0],
        examples=[name for part in parts for name in part.examples],
        answers=[answer for part in parts for answer in part.answers],  # type: ignore[arg-type]
        outputs=np.concatenate([part.outputs for part in parts]),
        inputs=np.concatenate([part.inputs for part in parts]),
        notes=list(dict.fromkeys([*map(str, failures), *(note for part in parts for note in part.notes)])),
    )


def answer_rows(model: Model, inputs: NDArray[np.float32]) -> Prediction:
    outputs, names = model.outputs(inputs), [str(row + 1) for row in range(len(inputs))]
    return Prediction(names, model.answers(outputs), outputs, list(model.coding.output_names), inputs)


def idle_settings(model: Model, chosen: Mapping[str, Any]) -> list[str]:
    """A note on each of these that the model was not made with."""
    own = Experiment().updated({"target": model.coding.target, **model.settings})
    changed = own.updated({key: _plain(value) for key, value in chosen.items()}).differences(own)
    return [f"'{key}' has no effect on a trained network's answers." for key in changed]


def adopted(model: Model, run: Run, report: Report = no_report) -> Run:
    """The model as a paused run at epoch 0 on `run`'s data, which is read again if the model needs that."""
    if run.experiment.method != "backprop":  # the others need a record of how the network came about
        run = changed_run(run, {"method": "backprop"}, report)
    experiment = run.experiment.updated(_describing(model))
    dataset = run.problem.dataset
    if dataset.table and model.schema:
        dataset = replace(dataset, table=_in_models_order(dataset.table, model))
        experiment = experiment.updated(_column_settings(dataset, model, run))
    elif model.coding.target in dataset.labels and not model.numbered:
        experiment = experiment.updated({"target": model.coding.target})
    if not model.numbered:
        classes = model.coding.classes
        against_rest = len(classes) == 2 and classes[0] == f"not {classes[1]}"
        experiment = experiment.updated({"versus": classes[1] if against_rest else None})
        if experiment.task or not dataset.synthetic:
            experiment = experiment.updated({"task": model.coding.task})
    reading = {k: v for k, v in model.reading.items() if k in IMAGE_KEYS and not why_unused(k, run)}
    if experiment.updated(reading) != experiment or reading.get("size") not in (None, dataset.image_size):
        experiment = experiment.updated(reading)
        dataset = loading.load(experiment, report, exact_size=True)
    problem = _as_the_model_sees(prepare(dataset, experiment.updated({"scale": "none"})), model)
    if problem.coding.task != run.problem.coding.task:
        rate = Experiment().updated(defaults_for(problem)).rate
        experiment = experiment.updated({"rate": rate, "error": "squared"})
    with one_thread():
        start = Checkpoint(0, model.network, measure(model.network, problem))
    state = State(model.network, [np.zeros_like(w) for w in model.network.weights], 0, start, start)
    return Run.start_from(experiment, problem, state)


def _plain(value: Any) -> Any:
    """A path stays a path, even if a built-in has the same name."""
    return str(Path(value).expanduser().absolute()) if isinstance(value, os.PathLike) else value


def _check_width(model: Model, dataset: Dataset, title: str) -> None:
    if dataset.inputs.shape[1] != len(model.input_names):
        raise InputError(
            f"The network takes {len(model.input_names)} inputs, but the examples in {title} "
            f"have {dataset.inputs.shape[1]}."
        )


def _read(model: Model, source: str, chosen: Mapping[str, Any], report: Report) -> tuple[Dataset, Experiment]:
    own = model.settings
    kept = ["pixels", "data_seed", *(["images"] if Path(own.get("images") or "").exists() else [])]
    kept += ["examples", "data_noise"] if source.lower() == own.get("source") else []
    usual = {**{key: own[key] for key in kept if key in own}, **model.reading}
    given = {**chosen, "source": source, "validation": None, "test": None}
    experiment = Experiment().updated({**usual, **given})
    if model.image_size not in (None, experiment.size):
        raise InputError(
            f"The network takes images of {' × '.join(map(str, model.image_size or ()))}, not "
            f"{experiment.text('size')}. Leave the size out, and images of any size are made to fit."
        )
    try:
        return _examples(model, experiment, report), experiment
    except InputError:
        # What the user said of the training file, such as its separator, need not hold for this one.
        guessing = experiment.updated({key: None for key in TABLE_KEYS if key not in chosen})
        if guessing == experiment:
            raise
        return _examples(model, guessing, report), guessing


def _examples(model: Model, experiment: Experiment, report: Report) -> Dataset:
    columns = model.schema or tuple(Column(name, "number") for name in model.input_names)
    dataset = _loaded(experiment, columns, report)
    if (table := dataset.table) is None:
        return replace(dataset, notes=[])  # which are about labels and splits
    by_name = model.header
    if not model.schema:  # a built-in's or a .net's inputs, whose names the user may never have seen
        by_name = all(table.place_of(name) is not None for name in model.input_names)
        if not by_name and len(table.names) > len(columns):
            return tabulated(dataset, experiment)
    check_size(len(table), len(model.input_names))
    inputs, notes = encode(matched(table, columns, by_name), columns)
    if model.schema and by_name != table.header:
        lacking = "The training table" if table.header else table.title
        notes.insert(0, f"{lacking} has no header, so the columns are matched by their order.")
    return replace(dataset, inputs=inputs, notes=[*table.notes, *notes])


def _loaded(experiment: Experiment, columns: tuple[Column, ...], report: Report) -> Dataset:
    """The model knows its columns, so it can tell a header from an example better than the reader can."""

    def under(header: int | None) -> Dataset:
        return loading.load(experiment.updated({"header": header}), report, exact_size=True)

    if experiment.header is not None:
        return under(experiment.header)
    try:
        dataset = under(None)
    except InputError:
        with suppress(InputError):  # a lone row of words is taken for a header with nothing below it
            if (
                (table := (dataset := under(0)).table)
                and len(table) == 1
                and _is_example(_top(table), columns)
            ):
                return dataset
        raise
    if (table := dataset.table) is None:
        return dataset
    if table.header:
        return under(0) if _is_example(table.names, columns) else dataset
    named = {column.name.casefold() for column in columns if column.width} <= {
        *map(str.casefold, _top(table))
    }
    return under(int(table.lines[0])) if named else dataset


def _top(table: Table) -> list[str]:
    return [str(cells[0]) for cells in table.cells]


def _is_example(row: list[str], columns: tuple[Column, ...]) -> bool:
    texts = [text.casefold() for text in row]
    if {column.name.casefold() for column in columns if column.width} & {*texts}:
        return False
    values = [value.casefold() for column in columns for value in column.values]
    known = np.isfinite(as_floats(np.array(texts))) | np.isin(texts, values)
    return bool(known.mean() > 0.5)


def _named(model: Model, dataset: Dataset, experiment: Experiment) -> tuple[Model, str]:
    """Numbered outputs under the names of the data's classes, if it has as many; and what to say of that."""
    if not dataset.labels and (dataset.table or not experiment.target):
        return model, ""
    target = dataset.label_called(None if dataset.table else experiment.target)
    values = dataset.labels[target]
    values = values[~is_missing(values)] if values.ndim == 1 else values[:0, 0]
    classes = sorted_classes(values)[0] if guess_task(values) == "classification" else ()
    if len(classes) != len(model.coding.classes):
        return model, (
            f"The network's file names no classes, and {target} in {dataset.title} has {len(classes)} "
            f"rather than {len(model.coding.classes)}, so the outputs are numbered."
        )
    return replace(model, coding=replace(model.coding, target=target, classes=classes)), (
        f"The network's file names no classes, so its answers are taken to be those of {target} "
        f"in sorted order: {some(classes, 8)}."
    )


def _describing(model: Model) -> dict[str, Any]:
    network, coding = model.network, model.coding
    *hidden, last = [layer.activation for layer in network.layers]
    starts = [0, *(place.start for place in network.places)]
    if any(layer.sources != slice(starts[i], starts[i + 1]) for i, layer in enumerate(network.layers)):
        raise InputError(
            "This network has links that skip a layer, so it cannot be trained here. "
            "`mlpsim predict` can still use it."
        )
    usual = not coding.classes or (coding.low, coding.high) == ACTIVATIONS[last].targets
    return {
        "hidden": network.sizes[1:-1],
        "activation": (hidden if len(set(hidden)) > 1 else hidden[:1]) or ["sigmoid"],
        "output_activation": last,
        "targets": None if usual else (coding.low, coding.high),
        "output_per_class": coding.output_per_class and last != "softmax",
        "scale": _scale_called(model.scaling),
        "components": None if model.scaling.axes is None else network.inputs,
    }


def _scale_called(scaling: Scaling) -> str:
    if scaling.axes is not None:
        return "pca" if np.allclose(np.linalg.norm(scaling.axes, axis=0), 1, atol=1e-4) else "whiten"
    return "none" if scaling.is_identity else "center" if (scaling.spread == 1).all() else "standardize"


def _in_models_order(table: Table, model: Model) -> Table:
    """The model's inputs and targets first, in its order, and then the table's other columns."""
    needed = [column.name for column in model.schema if column.kind != "ignored"]
    if not (model.header and table.header):
        if len(table.names) != len(model.schema):
            raise InputError(
                f"The network learned from a table of {len(model.schema)} columns, "
                f"and {table.title} has {len(table.names)}."
            )
        return table
    if lacking := [name for name in needed if table.place_of(name) is None]:
        raise InputError(f"{table.title} has no column called {some(lacking)}, which the network needs.")
    places = [place for column in model.schema if (place := table.place_of(column.name)) is not None]
    if places == sorted(places):
        return table
    places += [place for place in range(len(table.names)) if place not in places]
    return replace(table, names=[table.names[p] for p in places], cells=[table.cells[p] for p in places])


def _schema_for(table: Table, model: Model) -> list[Column]:
    """What the model makes of each of the table's columns, under the table's names."""
    if not (model.header and table.header):
        return [replace(c, name=name) for c, name in zip(model.schema, table.names, strict=True)]
    own = {column.name.casefold(): column for column in model.schema}
    return [replace(own.get(name.casefold(), Column("", "ignored")), name=name) for name in table.names]


def _column_settings(dataset: Dataset, model: Model, run: Run) -> dict[str, Any]:
    before = run.problem.dataset.table
    assert dataset.table and before
    schema = _schema_for(dataset.table, model)
    kinds = {"target": "target", "ignore": "ignored", "categorical": "category", "use": "sequence"}
    settings = {key: [column.name for column in schema if column.kind == kind] for key, kind in kinds.items()}
    plain = {column.name for column in dataset.schema if column.kind == "number"}
    return {
        **settings,
        "numeric": [column.name for column in schema if column.kind == "number" and column.name not in plain],
        "group_by": [before.names[place] for place in before.places(run.experiment.group_by)],
        "shape": model.image_size,
    }


def _as_the_model_sees(problem: Problem, model: Model) -> Problem:
    dataset, scaling = problem.dataset, model.scaling
    if dataset.table and model.schema:  # its own categories, even those that this table lacks
        schema = _schema_for(dataset.table, model)
        inputs, notes = encode(dataset.table, schema)
        if scaling.fill is not None:
            inputs = np.asarray(np.where(np.isnan(inputs), scaling.fill, inputs), np.float32)
        names = [name for column in schema for name in column.input_names]
        notes = [*dataset.table.notes, *notes]
        dataset = replace(dataset, inputs=inputs, columns=names, schema=tuple(schema), notes=notes)
    elif scaling.fill is None:
        scaling = replace(scaling, fill=problem.scaling.fill)
    _check_width(model, dataset, dataset.title)
    coding, truth = _recoded(problem, model)
    return Problem(dataset, problem.split, truth, scaling, coding)


def _recoded(problem: Problem, model: Model) -> tuple[Coding, NDArray[Any]]:
    """The model's coding, and the data's true answers in its terms."""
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
    places = {name.casefold(): place for place, name in enumerate(ours.classes)}
    if strangers := [name for name in theirs.classes if name.casefold() not in places]:
        raise InputError(
            f"{theirs.target} in {title} has classes that the network does not know: {some(strangers)}. "
            f"It answers {some(ours.classes, 8)}."
        )
    return coding, np.array([places[name.casefold()] for name in theirs.classes], np.int64)[problem.truth]


def _what_it_gives(coding: Coding) -> str:
    if coding.classes:
        return f"one of {len(coding.classes)} classes"
    return f"{len(coding.numbers)} numbers" if coding.numbers else "a number"
