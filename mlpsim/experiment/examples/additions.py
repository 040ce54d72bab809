"""Training examples that join a run from a file or a generator, scaled and coded as its own are."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.builtins import builtin
from mlpsim.data.coding import as_numbers
from mlpsim.data.dataset import Dataset, Report, check_size, no_report
from mlpsim.data.loading import load
from mlpsim.data.problem import Problem
from mlpsim.data.spelling import places_among
from mlpsim.data.tables.columns import Column, encode, matched, some
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text, is_missing
from mlpsim.data.tables.targets import label_as_in
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import TABLE_KEYS
from mlpsim.experiment.run import Run

_FEWEST_DRAWN, _MOST_DRAWN = 8, 5000


class Addition(NamedTuple):
    problem: Problem
    news: str


def can_generate(run: Run) -> bool:
    own = builtin(run.experiment.source)
    return own is not None and own.sampled


def generated(run: Run, report: Report = no_report) -> Addition:
    """About as many again as there are in training."""
    if not can_generate(run):
        raise InputError(f"{run.problem.dataset.title} has no more examples to generate.")
    dataset, wanted = run.problem.dataset, len(run.problem.train)

    def drawn(count: int) -> Dataset:
        seed = (run.experiment.data_seed + 1000 * len(dataset)) % 2**32
        count = min(max(count, _FEWEST_DRAWN), _MOST_DRAWN)
        return load(run.experiment.updated({"examples": count, "data_seed": seed}), report)

    more = drawn(wanted)
    if run.experiment.source == "two-spirals":  # its points have fixed places, so take those halfway between
        more = drawn(2 * len(dataset) - 2) if not run.experiment.data_noise else more
    return _joined(run.problem, more, fresh_only=True)


def from_file(run: Run, path: Path, report: Report = no_report) -> Addition:
    """A table with the same columns, or images with the same label."""
    ours = run.problem.dataset
    reading: dict[str, Any] = {"source": str(path), "validation": None, "test": None}
    reading |= dict.fromkeys(TABLE_KEYS)  # what was said of the first file need not hold for this one
    if ours.image_size and not ours.table:
        reading["size"] = ours.image_size
    more = load(run.experiment.updated(reading), report, exact_size=True)
    if (more.table is None) != (ours.image_size is not None and ours.table is None):
        kind = "images" if more.table else "a table"
        raise InputError(f"{path.name} cannot be added to {ours.title}. Choose {kind}.")
    if more.table:
        more = _as_ours(more, more.table, run.problem)
    return _joined(run.problem, more, fresh_only=False)


def _as_ours(more: Dataset, table: Table, problem: Problem) -> Dataset:
    ours, target = problem.dataset, problem.coding.target
    columns = ours.schema or (*(Column(name, "number") for name in ours.columns), Column(target, "target"))
    table = matched(table, columns, ours.table is None or ours.table.header)
    inputs = encode(table, columns)[0]
    fill = problem.scaling.fill
    inputs = np.where(
        np.isnan(inputs), ours.inputs[problem.train.rows].mean(0) if fill is None else fill, inputs
    )
    label = label_as_in(problem.coding, table, columns)
    return replace(more, inputs=inputs.astype(ours.inputs.dtype), labels={target: label}, table=table)


def _truth(problem: Problem, more: Dataset) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Which examples have the target, and its value in the run's terms."""
    coding = problem.coding
    values = more.labels.get(coding.target, np.full(len(more), ""))
    if not coding.classes:
        numbers = as_floats(values)
        return np.asarray(np.isfinite(numbers).reshape(len(more), -1).all(axis=1)), numbers
    known, names = ~is_missing(values), [_plain(name) for name in as_text(values).tolist()]
    places = {_plain(name): place for place, name in enumerate(coding.classes)}
    against_rest = coding.classes[0] == f"not {coding.classes[1]}"
    truth = np.array([places.get(name, 0 if against_rest else -1) for name in names], np.int64)
    exact = places_among(coding.classes, values, "exact")  # a and A may both be classes
    truth = np.where(exact < 0, truth, exact)
    if strangers := np.unique(as_text(values)[known & (truth < 0)]).tolist():
        raise InputError(
            f"{more.title} has classes that the network has no output for: {some(strangers)}. "
            f"It answers {some(coding.classes, 8)}."
        )
    return known, truth


def _plain(name: str) -> object:
    number = as_numbers(np.array([name]))
    return name.strip().casefold() if number is None else float(number[0])


def _joined(problem: Problem, more: Dataset, fresh_only: bool) -> Addition:
    ours, target = problem.dataset, problem.coding.target
    labeled, truth = _truth(problem, more)
    if not labeled.any():
        raise InputError(f"No example in {more.title} has a value for {target}, so none can be learned.")
    # A copy of a held-out example would flatter its score. Adding 0 makes −0 the same bytes as 0.
    seen = {(row + 0).tobytes() for row in ours.inputs[(problem.split > 0) | fresh_only]}
    kept = labeled & np.array([(row + 0).tobytes() not in seen for row in more.inputs])
    count = int(kept.sum())
    if not count:
        raise InputError(f"{more.title} has no examples that are new.")
    check_size(len(ours) + count, ours.inputs.shape[1])

    names = np.array(more.names)[kept].tolist()
    if not ours.image_size or ours.table:
        names = [str(len(ours) + row + 1) for row in range(count)]
    labels = {
        name: _stacked(values, more.labels.get(name, np.full(len(more), np.nan))[kept])
        for name, values in ours.labels.items()
    }
    training, table = np.zeros(count, np.int8), ours.table
    if table and more.table:
        cells = [_stacked(old, new[kept]) for old, new in zip(table.cells, more.table.cells, strict=True)]
        table = replace(
            table, cells=cells, lines=np.append(table.lines, table.lines.max() + 1 + np.arange(count))
        )
    dataset = replace(
        ours,
        inputs=np.concatenate([ours.inputs, more.inputs[kept]]),
        names=[*ours.names, *names],
        labels=labels,
        given_split=None if ours.given_split is None else np.append(ours.given_split, training),
        table=table,
        files=ours.files.joined_with(more.files),
    )
    split, truth = np.append(problem.split, training), np.concatenate([problem.truth, truth[kept]])
    news = f"Added {count:,} training example{'s' * (count != 1)}."
    if unlabeled := int((~labeled).sum()):
        news += f" Left out {unlabeled:,} without {target}."
    if (copies := int(labeled.sum()) - count) and not fresh_only:
        news += f" Left out {copies:,} already held out for validation or testing."
    return Addition(replace(problem, dataset=dataset, split=split, truth=truth), news)


def _stacked(old: Cells, new: Cells) -> Cells:
    return np.concatenate([old, (as_text if old.dtype.kind == "U" else as_floats)(new)])
