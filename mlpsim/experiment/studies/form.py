"""Lists what the study form offers, and makes a plan of its entries."""

import math

from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds, why_unused
from mlpsim.experiment.studies.study import Plan
from mlpsim.experiment.studies.varied_runs import VARIABLE_DATA_KEYS
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.view_options.studies import NOTHING
from mlpsim.learning.methods import METHODS

_FIRST = (
    *("hidden", "candidates", "rate", "momentum", "decay", "noise", "batch"),
    *("epochs", "method", "rule", "train_share"),
)
_SMALL = "0, 0.00001, 0.0001, 0.001"
_OFFERS = {
    "hidden": "1, 2, 3, 5, 10, 20",
    "candidates": "1, 2, 4, 8, 16",
    "momentum": "0, 0.3, 0.6, 0.9",
    "decay": _SMALL,
    "l1": _SMALL,
    "l2": _SMALL,
    "dropout": "0, 0.1, 0.3, 0.5",
    "class_weights": "equal, balanced",
    "warm_up": "0, 2, 5, 20",
    "noise": "0, 0.05, 0.1, 0.2, 0.4",
    "weight_noise": "0, 0.01, 0.03, 0.1",
    "batch": "1, 8, 32, all",
    "train_share": "10, 20, 40, 60, 80, 100",
    "wrong_labels": "0, 10, 20, 40",
    "components": "1, 2, all",
    "size": "8x8, 16x15, 32x30",
    "shift": "0, 1, 2",
    "patience": "5, 20, 50, off",
    "targets": "0/1, 0.1/0.9, 0.2/0.8",
    "target_error": "0.1, 0.03, 0.01, off",
    "target_accuracy": "0.8, 0.9, 0.95, off",
    "weight_range": "0.03, 0.1, 0.3, 1, 3",
    "first_range": "0.1, 0.3, 1",
}
_USUAL_METHODS = ("backprop", "cascade", "committee")  # which suit any data
_FEWEST_GROUPS = 5


def variable_settings(run: Run) -> dict[str, str]:
    """Return the settings that can be varied in this run, with their labels. The usual ones come first."""
    controls = Experiment.controls()
    keys = [
        key
        for key in dict.fromkeys((*_FIRST, *controls))
        if key != "seed"
        and (key in VARIABLE_DATA_KEYS or key not in DataSettings.controls())
        and not why_unused(key, run)
    ]
    return {key: "Training set size" if key == "train_share" else controls[key].label for key in keys}


def groupings(run: Run) -> dict[str, str]:
    """Return the values of `group_by` that are worth offering. The builder offers a table's columns."""
    dataset, own = run.problem.dataset, run.experiment.group_by
    labels = {} if dataset.table else dataset.labels
    names = [n for n in labels if n != run.problem.coding.target and len(set(labels[n])) >= _FEWEST_GROUPS]
    plain = "stratified" if run.problem.coding.classes else "at random"
    return {NOTHING: plain, **{name: f"grouped by {name}" for name in [*names, *filter(None, [own])]}}


def suggested_values(key: str, run: Run) -> str:
    """Return values of a setting that are worth trying, as they would be typed."""
    experiment, control = run.experiment, Experiment.controls()[key]
    value = getattr(experiment, key)
    if key == "components" and run.problem.dataset.image_size:
        return "5, 10, 20, 50"
    if key in _OFFERS:
        values = _OFFERS[key].split(", ")
    elif key == "method":
        values = [name for name in METHODS if name in (*_USUAL_METHODS, value)]
    elif control.choices:
        needs = control.choice_needs
        values = [name for name in control.choices if name not in needs or holds(needs[name], run)]
    elif isinstance(value, bool):
        values = ["no", "yes"]
    elif isinstance(value, int):
        values = [str(max(round((value or 4) * factor), 1)) for factor in (0.1, 0.25, 0.5, 1, 2)]
    elif isinstance(value, float):
        nearest = round(2 * math.log10(abs(value) or 0.01))  # its place in the series 0.01, 0.03, 0.1, 0.3
        series = [(1, 3)[step % 2] * 10.0 ** (step // 2) for step in range(nearest - 3, nearest + 2)]
        values = [f"{each:.10g}" for each in (*series[:3], value, series[4])]
    else:
        values = [experiment.text(key).replace(", ", "x")]
    return ", ".join(text for text in dict.fromkeys(values) if is_allowed(experiment, key, text))


def varied_settings(display: Display, run: Run) -> list[tuple[str, str]]:
    """Return the form's two settings with their values. One that does not apply to this run is replaced."""
    keys = variable_settings(run)
    first = display.vary if display.vary in (*keys, NOTHING) else next(iter(keys))
    second = display.also_vary if display.also_vary in keys.keys() - {first} and first in keys else NOTHING
    first_values = display.vary_values if first == display.vary else ""
    return [
        (key, "" if key == NOTHING else text.strip() or suggested_values(key, run))
        for key, text in ((first, first_values), (second, display.also_values))
    ]


def plan_of(display: Display, run: Run) -> Plan:
    """Return the plan that the form describes, or raise InputError."""
    vary = {key: _split_values(key, text) for key, text in varied_settings(display, run) if key != NOTHING}
    folds = display.folds if display.score_on == "folds" else 0
    return Plan.of(run.experiment, vary, folds, display.seeds, display.positive_class)


def _split_values(key: str, text: str) -> list[str]:
    """Split at semicolons if there are any, which leaves the comma free for decimals."""
    separator = next((sign for sign in ";," if sign in text), None)
    values = [part.strip() for part in text.split(separator) if part.strip()]
    if not values:
        raise InputError(f"Give {Experiment.controls()[key].label} some values to try, with commas between.")
    return values


def is_allowed(experiment: Experiment, key: str, text: str) -> bool:
    """Return whether the setting can have this value."""
    try:
        experiment.updated({key: text})
    except InputError:
        return False
    return True
