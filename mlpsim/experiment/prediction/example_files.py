"""Reads new examples from files, in the way that a trained network's own data was read."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import loading
from mlpsim.data.coding import guess_task, sorted_classes
from mlpsim.data.dataset import Dataset, Report, check_size
from mlpsim.data.faces.crops import crop_notes
from mlpsim.data.readers.file_formats import is_photo
from mlpsim.data.readers.labels.from_paths import FOLDER
from mlpsim.data.scaling import Floats
from mlpsim.data.tables.columns import Column, encode, first_few, matched_to_columns
from mlpsim.data.tables.examples import row_name, with_chosen_columns
from mlpsim.data.tables.table import Table, as_floats, is_missing
from mlpsim.data.tables.targets import label_as_in
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import TABLE_KEYS, Model
from mlpsim.experiment.prediction.true_answers import Labels, are_known_classes, label_in_file_names
from mlpsim.experiment.settings import Experiment
from mlpsim.settings import Effect

# No file shows which of its sheets is meant, so the training file's is tried first.
_INHERITED_IN_EACH_ATTEMPT = (("sheet",), (), ("decimal",), ("encoding",), TABLE_KEYS)


@dataclass(frozen=True, eq=False)
class NewExamples:
    model: Model  # with the data's names for its classes, if its own file has none
    names: list[str]
    inputs: Floats  # before scaling; NaN where missing
    labels: Labels  # whatever may hold the true answers
    notes: list[str]
    crop_doubts: Mapping[int, str] = field(default_factory=dict)  # by place, for photos without one face


def read_examples(
    model: Model, source: str | os.PathLike[str], settings: Mapping[str, Any], report: Report
) -> NewExamples:
    """Read a photo, folder, archive, list, table or built-in. `settings` overrule the model's own."""
    chosen = {key: _path_as_text(value) for key, value in settings.items()}
    dataset, experiment = _read(model, _path_as_text(source), chosen, report)
    used = {key for key in chosen if Experiment.controls()[key].effect == Effect.READ}
    used = (used - {"validation", "test"}) | {"data_seed"}
    if dataset.table and not model.schema:
        used |= {"target", "ignore", "categorical"}
    if model.numbered:
        used.add("target")
    examples = examples_in(model, dataset, os.fspath(source), experiment)
    labels = dict(examples.labels)
    if not dataset.table and not dataset.synthetic:
        labels = _with_labels_from_paths(examples, Path(source).expanduser())
    unused = unused_settings(model, {key: value for key, value in chosen.items() if key not in used})
    return replace(examples, labels=labels, notes=examples.notes + unused)


def examples_in(model: Model, dataset: Dataset, title: str, experiment: Experiment) -> NewExamples:
    """Return the examples of a dataset whose inputs are the model's, or raise InputError if they are not."""
    check_width(model, dataset, title)
    if model.scaling.fill is None:
        gaps = np.isnan(dataset.inputs[:, model.used_inputs]).any(axis=1)
        if gaps.any():
            raise InputError(
                f"In {dataset.title}, {row_name(dataset, int(gaps.argmax()))} lacks a number, "
                "and this network has no value to put in its place."
            )
    notes = [*(f"Skipped {what}: {reason}." for what, reason in dataset.skipped), *dataset.notes]
    if model.numbered:
        model, naming = _with_class_names(model, dataset, experiment)
        notes += naming
    doubts = {place: crop.doubt for place, crop in enumerate(dataset.crops) if crop.is_doubtful}
    return NewExamples(model, dataset.names, dataset.inputs, dataset.labels, notes, doubts)


def with_model_inputs(model: Model, dataset: Dataset, experiment: Experiment) -> Dataset:
    """Return a table's dataset with the inputs that the model takes, and its target if the table has it."""
    table, columns = dataset.table, model.columns
    assert table
    unread = _unread_columns(model)
    by_name = model.header or model.names_columns_of(table)
    if not model.schema:  # a built-in's or a .net's inputs, whose names the user may never have seen
        by_name = all(table.place_of(column.name) is not None for column in needed_columns(model))
        by_name = table.header and (by_name or len(table.names) < len(columns))
        if not by_name and len(table.names) > len(columns):
            return with_chosen_columns(dataset, experiment)
        if by_name and table.place_of(model.coding.target) is not None:
            columns = (*columns, Column(model.coding.target, "target"))
    check_size(len(table), len(model.input_names))
    absent = {name for name in unread if by_name and table.header and table.place_of(name) is None}
    given = [Column(column.name, "ignored") if column.name in absent else column for column in columns]
    ordered = matched_to_columns(table, given, by_name)
    inputs, notes = encode(ordered, given)
    if absent:  # any number will do where no weight reads it
        whole = np.tile(model.scaling.mean, (len(table), 1))
        whole[:, np.repeat([c.name not in absent for c in columns], [c.width for c in columns])] = inputs
        inputs = whole
    if model.schema and by_name != table.header:
        lacking = "The training table" if table.header else table.title
        notes.insert(0, f"{lacking} has no header, so the columns are matched by their order.")
    labels = _target_label(model, ordered, given)
    return replace(dataset, inputs=inputs, labels=labels, notes=[*ordered.notes, *notes])


def needed_columns(model: Model) -> list[Column]:
    """Return the columns that the model cannot answer without."""
    unread = _unread_columns(model)
    return [column for column in model.columns if column.width and column.name not in unread]


def unused_settings(model: Model, chosen: Mapping[str, Any]) -> list[str]:
    """Return a note on each of these settings that the model was not made with."""
    own = Experiment().updated({"target": model.coding.target, **model.settings})
    changed = own.updated({key: _path_as_text(value) for key, value in chosen.items()}).differences(own)
    return [f"'{key}' has no effect on a trained network's answers." for key in changed]


def check_width(model: Model, dataset: Dataset, title: str) -> None:
    if dataset.inputs.shape[1] != len(model.input_names):
        raise InputError(
            f"The network takes {counted(len(model.input_names), 'input')}, but the examples in {title} "
            f"have {dataset.inputs.shape[1]}."
        )


def _path_as_text(value: Any) -> Any:
    """Return a path in full, so that it stays a path even if a built-in has the same name."""
    return str(Path(value).expanduser().absolute()) if isinstance(value, os.PathLike) else value


def _read(model: Model, source: str, chosen: Mapping[str, Any], report: Report) -> tuple[Dataset, Experiment]:
    own = model.settings
    kept = ["pixels", "crops", "data_seed"]
    if own.get("images") and Path(own["images"]).exists():
        kept.append("images")
    if source.lower() == own.get("source"):
        kept += ["examples", "data_noise"]
    usual = {**{key: own[key] for key in kept if key in own}, **model.reading}
    as_trained = Experiment().updated({**usual, **chosen, "source": source, "validation": None, "test": None})
    if model.image_size not in (None, as_trained.size):
        raise InputError(
            f"The network takes images of {' × '.join(map(str, model.image_size or ()))}, not "
            f"{as_trained.text('size')}. Leave the size out, and images of any size are made to fit."
        )
    # What held for the training file, such as its decimal mark, counts only where this file leaves it open.
    inherited = [key for key in TABLE_KEYS if key not in chosen and getattr(as_trained, key) is not None]
    attempts = dict.fromkeys(
        tuple(key for key in inherited if key in keys) for keys in _INHERITED_IN_EACH_ATTEMPT
    )
    failures = {}
    for keys in attempts:
        experiment = as_trained.updated({key: None for key in inherited if key not in keys})
        try:
            dataset = _dataset_for(model, experiment, report)
        except InputError as error:
            failures[keys] = error
            continue
        if "decimal" in inherited and dataset.table and "decimal" not in dataset.table.form:
            experiment = experiment.updated({"decimal": as_trained.decimal})
            dataset = _with_training_decimal_mark(model, dataset, experiment, report)
        return dataset, experiment
    raise failures[()]


def _with_training_decimal_mark(
    model: Model, guessed: Dataset, experiment: Experiment, report: Report
) -> Dataset:
    """Read again a table whose numbers do not show its decimal mark, with a note if that changes any."""
    dataset = _dataset_for(model, experiment, report)
    changed = np.abs(dataset.inputs - guessed.inputs) > 0
    if not changed.any():
        return dataset
    note = (
        f"{dataset.title} does not show its decimal mark, so it is read with a {experiment.decimal} as in "
        f"training. That gives {dataset.inputs[changed][0]:g} rather than {guessed.inputs[changed][0]:g}. "
        "If that is wrong, set decimal."
    )
    return replace(dataset, notes=[note, *dataset.notes])


def _dataset_for(model: Model, experiment: Experiment, report: Report) -> Dataset:
    dataset = _load_with_right_header(model, experiment, report)
    if dataset.table is None:
        return replace(
            dataset, notes=crop_notes(dataset.names, dataset.crops)
        )  # the others are about labels and splits
    return with_model_inputs(model, dataset, experiment)


def _unread_columns(model: Model) -> set[str]:
    """Return the columns that no weight reads, since C2FS passed them over or pruning cut them off."""
    columns = model.columns
    used = np.split(model.used_inputs, np.cumsum([column.width for column in columns])[:-1])
    return {column.name for column, own in zip(columns, used, strict=True) if column.width and not own.any()}


def _load_with_right_header(model: Model, experiment: Experiment, report: Report) -> Dataset:
    """Load the data. The model knows its columns, so it tells a header from an example best."""

    def with_header(header: int | None) -> Dataset:
        settings = experiment.updated({"header": header})
        return loading.load(settings, report, exact_size=model.image_size is not None, for_answers=True)

    if experiment.header is not None:
        return with_header(experiment.header)
    try:
        dataset = with_header(None)
    except InputError:
        with suppress(InputError):  # a lone row of words is taken for a header with nothing below it
            dataset = with_header(0)
            if dataset.table and len(dataset.table) == 1 and _is_example(_first_row(dataset.table), model):
                return dataset
        raise
    if (table := dataset.table) is None:
        return dataset
    if table.header:
        return with_header(0) if _is_example(table.names, model) else dataset
    needed = {column.name.casefold() for column in needed_columns(model)}
    if needed and needed <= {text.casefold() for text in _first_row(table)}:
        return with_header(int(table.lines[0]))
    return dataset


def _first_row(table: Table) -> list[str]:
    return [str(cells[0]) for cells in table.cells]


def _is_example(row: list[str], model: Model) -> bool:
    texts = [text.casefold() for text in row]
    if {column.name.casefold() for column in model.columns if column.width} & {*texts}:
        return False
    values = [value.casefold() for column in model.columns for value in column.values]
    known = np.isfinite(as_floats(np.array(texts))) | np.isin(texts, values)
    return bool(known.mean() > 0.5)


def _target_label(model: Model, table: Table, columns: Sequence[Column]) -> dict[str, NDArray[Any]]:
    """Return the target in a table that has the model's columns, as training made it of them."""
    if model.coding.reconstructs or not any(column.kind == "target" for column in columns):
        return {}
    return {model.coding.target: label_as_in(model.coding, table, columns)}


def _with_labels_from_paths(examples: NewExamples, path: Path) -> dict[str, NDArray[Any]]:
    """Add the labels that the readers leave out because they are the same for all, or occur only once."""
    labels = dict(examples.labels)
    if path.is_dir():
        labels.setdefault(FOLDER, np.full(len(examples.names), path.resolve().name))
    elif is_photo(path):
        folder = np.full(len(examples.names), path.absolute().parent.name)
        if are_known_classes(examples.model, folder).all():  # or else it may only be Downloads
            labels[FOLDER] = folder
    return label_in_file_names(examples.model, examples.names) | labels


def _with_class_names(model: Model, dataset: Dataset, experiment: Experiment) -> tuple[Model, list[str]]:
    """Return the model with the data's names for its numbered outputs, if there are as many, and a note."""
    if not dataset.labels and (dataset.table or not experiment.target):
        return model, []
    target = dataset.label_called(None if dataset.table else experiment.target)
    values = dataset.labels[target]
    values = values[~is_missing(values)] if values.ndim == 1 else values[:0, 0]
    if dataset.table and not len(values):
        return model, []
    classes = sorted_classes(values)[0] if guess_task(values) == "classification" else ()
    if len(classes) != len(model.coding.classes):
        return model, [
            f"The network's file names no classes, and {target} in {dataset.title} has {len(classes)} "
            f"rather than {len(model.coding.classes)}, so the outputs are numbered."
        ]
    named = replace(model, coding=replace(model.coding, target=target, classes=classes), numbered=False)
    return named, [
        f"The network's file names no classes, so its answers are taken to be those of {target} "
        f"in sorted order: {first_few(classes, 8)}."
    ]
