"""Keeps a project's columns, task and classes when it was saved under other rules for guessing them."""

from collections import defaultdict
from typing import Any

from mlpsim.data.problem import Problem, classes_and_truth
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.examples import with_chosen_columns
from mlpsim.errors import InputError


def settings_that_keep(problem: Problem, settings: DataSettings) -> dict[str, Any]:
    """Return the fewest settings under which the data is prepared as it was. Usually that is none."""
    if problem.dataset.synthetic or _is_kept(problem, settings):
        return {}
    names = defaultdict[str, list[str]](list)
    for column in problem.dataset.schema:
        names[column.kind].append(column.name)
    needed: dict[str, Any] = {
        "target": problem.coding.target,
        "numeric": names["number"],
        "categorical": names["category"],
        "use": names["number"] + names["category"] + names["sequence"],
        "ignore": names["ignored"],
        "task": problem.coding.task,
        "spelling": "any-case",
        "missing": "?",
    }
    attempts = [
        needed,
        {**needed, "categorical": names["category"] + names["target"]},
        {**needed, "numeric": names["number"] + names["target"], "task": None},
    ]
    needed = next((each for each in attempts if _is_kept(problem, settings.updated(each))), {})
    for key in list(needed):
        fewer = {other: value for other, value in needed.items() if other != key}
        if _is_kept(problem, settings.updated(fewer)):
            needed = fewer
    return needed


def _is_kept(problem: Problem, settings: DataSettings) -> bool:
    before = problem.dataset
    try:
        dataset = with_chosen_columns(before, settings) if before.table else before
        classes = classes_and_truth(dataset, problem.coding.target, settings)[0]
    except (InputError, KeyError):
        return False
    return dataset.columns == before.columns and sorted(classes) == sorted(problem.coding.classes)
