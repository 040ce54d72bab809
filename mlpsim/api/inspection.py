"""Describes data without training on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlpsim.api.sources import Data, problem_for
from mlpsim.data.dataset import Dataset
from mlpsim.data.faces.crops import crop_report
from mlpsim.data.tables.columns import is_numeric
from mlpsim.data.tables.table import as_floats, is_missing


def inspect(data: Data, **settings: Any) -> dict[str, Any]:
    """Return what was read and what was skipped, as `mlpsim inspect --json` prints it."""
    problem = problem_for(data, settings)
    classes = problem.coding.classes
    counts = []
    if classes:
        counts = np.sum([problem.class_counts(split) for split in problem.parts], axis=0).tolist()
    return {
        "title": problem.dataset.title,
        "synthetic": problem.dataset.synthetic,
        "examples": sum(len(part) for part in problem.parts.values()),
        "inputs": problem.dataset.inputs.shape[1],
        "task": problem.coding.task,
        "target": problem.coding.target,
        "read_as": problem.reading,
        "labels": list(problem.dataset.labels),
        "classes": dict(zip(classes, counts, strict=True)),
        "splits": {split: len(part) for split, part in problem.parts.items()},
        "columns": list(_columns(problem.dataset)),
        "crops": crop_report(problem.dataset.names, problem.dataset.crops),
        "skipped": [item._asdict() for item in problem.skipped],
        "notes": list(problem.notes),
    }


def _columns(dataset: Dataset) -> Iterator[dict[str, Any]]:
    for column, written in zip(dataset.schema, dataset.table.cells if dataset.table else [], strict=True):
        cells = column.known(written)
        numeric = column.kind == "number" or (column.kind == "target" and is_numeric(cells))
        numbers = as_floats(cells) if numeric else np.empty(0)
        known = numbers[~np.isnan(numbers)]
        yield {
            "name": column.name,
            "kind": column.kind,
            "inputs": column.width,
            "missing": len(cells) - len(known) if numeric else int(is_missing(cells).sum()),
            "mean": float(known.mean()) if len(known) else None,
        }
