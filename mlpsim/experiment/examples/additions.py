"""Training examples that join a run from a file or a generator, scaled and coded as its own are."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import as_numbers, is_versus
from mlpsim.data.dataset import Dataset, Report, check_size, no_report
from mlpsim.data.loading import load
from mlpsim.data.problem import Problem
from mlpsim.data.spelling import places_among
from mlpsim.data.tables.columns import Column, encode, first_few, matched_to_columns
from mlpsim.data.tables.table import Table, as_floats, as_text, is_missing
from mlpsim.data.tables.targets import label_as_in
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.examples.edits import with_training_examples
from mlpsim.experiment.prediction.model import TABLE_KEYS
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.conditions import holds

_FEWEST_DRAWN, _MOST_DRAWN = 8, 5000


class Addition(NamedTuple):
    problem: Problem
    news: str


def can_generate(run: Run) -> bool:
    return holds("sampled", run)


def generated(run: Run, report: Report = no_report) -> Addition:
    """Generate about as many new examples as the training set has."""
    if not can_generate(run):
        raise InputError(f"{run.problem.dataset.title} has no more examples to generate.")
    dataset, wanted = run.problem.dataset, len(run.problem.train)
    if run.experiment.source == "two-spirals" and not run.experiment.data_noise:
        wanted = 2 * len(dataset) - 2  # its points have fixed places, so take those halfway between
    seed = (run.experiment.data_seed + 1000 * len(dataset)) % 2**32
    count = min(max(wanted, _FEWEST_DRAWN), _MOST_DRAWN)
    more = load(run.experiment.updated({"examples": count, "data_seed": seed}), report)
    return _add_examples(run.problem, more, fresh_only=True)


def from_file(run: Run, path: Path, report: Report = no_report) -> Addition:
    """Add a table with the same columns, or images with the same label."""
    ours = run.problem.dataset
    settings: dict[str, Any] = {"source": str(path), "validation": None, "test": None}
    settings |= dict.fromkeys(TABLE_KEYS)  # what was said of the first file need not hold for this one
    if ours.image_size and not ours.table:
        settings["size"] = ours.image_size
    more = load(run.experiment.updated(settings), report, exact_size=True)
    if (more.table is None) != (ours.image_size is not None and ours.table is None):
        kind = "images" if more.table else "a table"
        raise InputError(f"{path.name} cannot be added to {ours.title}. Choose {kind}.")
    if more.table:
        more = _encoded_like(more, more.table, run.problem)
    return _add_examples(run.problem, more, fresh_only=False)


def _encoded_like(more: Dataset, table: Table, problem: Problem) -> Dataset:
    ours, target = problem.dataset, problem.coding.target
    columns = ours.schema or (*(Column(name, "number") for name in ours.columns), Column(target, "target"))
    table = matched_to_columns(table, columns, ours.table is None or ours.table.header)
    inputs = encode(table, columns)[0]
    inputs = problem.scaling.filled(inputs)
    if problem.scaling.fill is None:
        inputs = np.where(np.isnan(inputs), ours.inputs[problem.train.rows].mean(0), inputs)
    if problem.coding.reconstructs:
        labels = {
            name: cells for name, cells in zip(table.names, table.cells, strict=True) if name in ours.labels
        }
    else:
        labels = {target: label_as_in(problem.coding, table, columns)}
    return replace(more, inputs=inputs.astype(ours.inputs.dtype), labels=labels, table=table)


def _truth(problem: Problem, more: Dataset) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Return which examples have a value for the target, and those values as the run codes them."""
    coding = problem.coding
    if coding.reconstructs:
        return np.ones(len(more), np.bool_), more.inputs
    values = more.labels.get(coding.target, np.full(len(more), ""))
    if not coding.classes:
        numbers = as_floats(values)
        return np.asarray(np.isfinite(numbers).reshape(len(more), -1).all(axis=1)), numbers
    known, names = ~is_missing(values), [_comparable(name) for name in as_text(values).tolist()]
    places = {_comparable(name): place for place, name in enumerate(coding.classes)}
    place_of_others = 0 if is_versus(coding.classes) else -1
    truth = np.array([places.get(name, place_of_others) for name in names], np.int64)
    exact = places_among(coding.classes, values, "exact")  # a and A may both be classes
    truth = np.where(exact < 0, truth, exact)
    if unknown := np.unique(as_text(values)[known & (truth < 0)]).tolist():
        raise InputError(
            f"{more.title} has classes that the network has no output for: {first_few(unknown)}. "
            f"It answers {first_few(coding.classes, 8)}."
        )
    return known, truth


def _comparable(name: str) -> object:
    number = as_numbers(np.array([name]))
    return name.strip().casefold() if number is None else float(number[0])


def _add_examples(problem: Problem, more: Dataset, fresh_only: bool) -> Addition:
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
    labels = {name: values[kept] for name, values in more.labels.items()}
    columns = [cells[kept] for cells in more.table.cells] if more.table else []
    problem = with_training_examples(problem, names, more.inputs[kept], truth[kept], labels, columns)
    dataset = replace(problem.dataset, files=ours.files.joined_with(more.files))
    news = f"Added {counted(count, 'training example')}."
    if unlabeled := int((~labeled).sum()):
        news += f" Left out {unlabeled:,} without {target}."
    if (copies := int(labeled.sum()) - count) and not fresh_only:
        news += f" Left out {copies:,} already held out for validation or testing."
    return Addition(replace(problem, dataset=dataset), news)
