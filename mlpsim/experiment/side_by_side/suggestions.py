"""Suggests the changes that a run is worth comparing with."""

from typing import NamedTuple

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds
from mlpsim.experiment.studies import form
from mlpsim.learning.methods import METHODS

_USUAL_KEYS = ("momentum", "hidden", "method", "rate", "candidates", "seed")
MOST_SUGGESTIONS = 4
_FEW_UNITS, _MANY_UNITS = 3, 30


class Suggestion(NamedTuple):
    key: str
    value: str  # as it would be typed
    title: str


def changeable_settings(run: Run) -> dict[str, str]:
    """Return the settings in which a second side can differ, with their labels. The usual ones come first."""
    labels = {**form.variable_settings(run), "seed": Experiment.controls()["seed"].label}
    return {key: labels[key] for key in (*_USUAL_KEYS, *labels) if key in labels}


def other_values(key: str, run: Run) -> dict[str, str]:
    """Return values to try in place of the run's own, with their titles. The most telling one is first."""
    experiment, control = run.experiment, Experiment.controls()[key]
    if key == "method":  # units that are wired by hand do not train
        values = [name for name, method in METHODS.items() if method.views != "wiring"]
    elif control.choices:
        needs = control.choice_needs
        values = [name for name in control.choices if name not in needs or holds(needs[name], run)]
    else:
        values = form.suggested_values(key, run).split(", ")
    own = getattr(experiment, key)
    return {
        value: control.choices.get(value, value)
        for value in (*_telling_values(key, experiment), *values)
        if value
        and form.is_allowed(experiment, key, value)
        and getattr(experiment.updated({key: value}), key) != own
    }


def suggestions(run: Run) -> list[Suggestion]:
    """Return the few changes that show the most about this run."""
    labels = changeable_settings(run)
    found = []
    for key in [key for key in _USUAL_KEYS if key in labels][:MOST_SUGGESTIONS]:
        value = next(iter(other_values(key, run)))
        found.append(Suggestion(key, value, _title(key, value, labels[key])))
    return found


def _telling_values(key: str, experiment: Experiment) -> list[str]:
    """Return the values that are far enough from the run's own for the difference to be seen."""
    match key:
        case "momentum":
            return ["0" if experiment.momentum > 0.5 else "0.9"]
        case "hidden":
            is_small = sum(experiment.hidden) <= _MANY_UNITS // 3
            return [str(_MANY_UNITS if is_small else _FEW_UNITS), "0"]
        case "rate":
            return [f"{experiment.rate / 10:.10g}", f"{experiment.rate * 10:.10g}"]
        case "seed":
            return [str((experiment.seed + step) % 2**32) for step in (1, 2, 3)]
        case "decay" | "l1" | "l2":
            return ["0" if getattr(experiment, key) else "0.001"]
        case "noise":
            return ["0" if experiment.noise else "0.2"]
        case "dropout":
            return ["0" if experiment.dropout else "0.3"]
        case "batch":
            return ["all", "1"]
    return []


def _title(key: str, value: str, label: str) -> str:
    if key == "method":
        return METHODS[value].title
    if key == "hidden":
        return f"{value} hidden units"
    if key == "seed":
        return "Other first weights"
    return f"No {label.lower()}" if value == "0" else f"{label} {value}"
