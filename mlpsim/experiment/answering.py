"""A trained model answers data that it was not made with."""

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
from mlpsim.data.columns import Column, encode, matched, some
from mlpsim.data.dataset import Dataset, Report, check_size, no_report, portion
from mlpsim.data.scaling import Floats
from mlpsim.data.table import Table, as_floats, is_missing
from mlpsim.data.tabular import row_name, tabulated
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.model import TABLE_KEYS, Answers, Model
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
    check_width(model, dataset, os.fspath(source))
    if model.scaling.fill is None:
        for row in np.flatnonzero(np.isnan(dataset.inputs[:, model.used_inputs]).any(axis=1))[:1]:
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


def _plain(value: Any) -> Any:
    """A path stays a path, even if a built-in has the same name."""
    return str(Path(value).expanduser().absolute()) if isinstance(value, os.PathLike) else value


def check_width(model: Model, dataset: Dataset, title: str) -> None:
    if dataset.inputs.shape[1] != len(model.input_names):
        raise InputError(
            f"The network takes {counted(len(model.input_names), 'input')}, but the examples in {title} "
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
    spare = _spare(model, columns)
    needed = tuple(column for column in columns if column.width and column.name not in spare)
    dataset = _loaded(experiment, columns, needed, report)
    if (table := dataset.table) is None:
        return replace(dataset, notes=[])  # which are about labels and splits
    by_name = model.header
    if not model.schema:  # a built-in's or a .net's inputs, whose names the user may never have seen
        by_name = all(table.place_of(column.name) is not None for column in needed)
        by_name = table.header and (by_name or len(table.names) < len(columns))
        if not by_name and len(table.names) > len(columns):
            return tabulated(dataset, experiment)
    check_size(len(table), len(model.input_names))
    absent = {name for name in spare if by_name and table.header and table.place_of(name) is None}
    given = [Column(column.name, "ignored") if column.name in absent else column for column in columns]
    inputs, notes = encode(matched(table, given, by_name), given)
    if absent:  # any number will do where no weight reads it
        whole = np.tile(model.scaling.mean.astype(np.float32), (len(table), 1))
        whole[:, np.repeat([c.name not in absent for c in columns], [c.width for c in columns])] = inputs
        inputs = whole
    if model.schema and by_name != table.header:
        lacking = "The training table" if table.header else table.title
        notes.insert(0, f"{lacking} has no header, so the columns are matched by their order.")
    return replace(dataset, inputs=inputs, notes=[*table.notes, *notes])


def _spare(model: Model, columns: Sequence[Column]) -> set[str]:
    """The columns that no weight reads, since C2FS passed them over or pruning cut them off."""
    used = np.split(model.used_inputs, np.cumsum([column.width for column in columns])[:-1])
    return {column.name for column, own in zip(columns, used, strict=True) if column.width and not own.any()}


def _loaded(
    experiment: Experiment, columns: tuple[Column, ...], needed: Sequence[Column], report: Report
) -> Dataset:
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
    named = needed and {column.name.casefold() for column in needed} <= {*map(str.casefold, _top(table))}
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
