"""Faults in the units themselves."""

import numpy as np

from mlpsim.experiment.diagnosis import cures
from mlpsim.experiment.diagnosis.finding import Diagnosis
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.network.activations import ACTIVATIONS, Floats

_STEEPEST = {"sigmoid": 0.25, "tanh": 1.0}


def _name(signs: RunMeasurements, layer: int) -> str:
    hidden = len(signs.settings.hidden)
    return "output" if layer == hidden else "hidden" if hidden == 1 else f"layer {layer + 1}"


def identical(signs: RunMeasurements) -> Diagnosis | None:
    """Only twins from birth count. Others merely agree for now, as all do after a start at zero."""
    if not signs.poor or signs.by_hand:
        return None
    first = signs.first_network.weights
    for place, layer in enumerate(signs.network.layers[:-1]):
        if layer.units == 1 or np.ptp(first[place], axis=0).any():
            continue
        same_out = not np.ptp(first[place + 1][:, :-1], axis=1).any()
        if same_out and np.ptp(layer.weights, axis=0).max() <= 1e-3 * np.abs(layer.weights).max():
            return Diagnosis(
                "identical",
                f"All {layer.units} {_name(signs, place)} units have the same weights, so they act as one.",
                "Units that start alike get the same updates, and never come apart.",
                cures.fresh_weights("Use random weights"),
            )
    return None


def dead(signs: RunMeasurements) -> Diagnosis | None:
    if not signs.stuck or signs.by_hand:
        return None
    for place, layer in enumerate(signs.network.layers):
        count = int((signs.values[place] <= 0).all(axis=0).sum()) if layer.activation == "relu" else 0
        if 2 * count < layer.units:
            continue
        born_so = 2 * (signs.values_in(signs.first_network)[place] <= 0).all(axis=0).sum() >= layer.units
        hasty = signs.settings.rate > 2 * signs.usual_rate and not born_so
        hasty &= layer.units > 3  # fewer may well die at any rate
        name = _name(signs, place)
        other = cures.linear_outputs(signs) if name == "output" else cures.tanh_units(signs)
        return Diagnosis(
            "dead",
            f"{count} of {layer.units} {name} ReLUs gave 0 for every example tried.",
            "A ReLU that is never on has no slope, so nothing can bring it back.",
            (*(cures.shorter_steps(signs) if hasty else ()), other),
        )
    return None


def _flat_share(activation: str, values: Floats) -> float:
    if activation not in _STEEPEST:
        return 0.0
    return float((ACTIVATIONS[activation].slope(values, values) < 0.04 * _STEEPEST[activation]).mean())


def saturated(signs: RunMeasurements) -> Diagnosis | None:
    if not signs.stuck:
        return None
    layers = signs.network.layers
    for place, layer in enumerate(layers[:-1] if signs.settings.cross_entropy else layers):
        share = _flat_share(layer.activation, signs.values[place])
        if share < 0.75:
            continue
        if _flat_share(layer.activation, signs.values_in(signs.first_network)[place]) > 0.5:
            offered = cures.fresh_weights("Use small first weights")
        elif signs.settings.rate > 3 * signs.usual_rate:
            offered = cures.shorter_steps(signs)
        elif any(c.key == "rate" and c.old > 3 * signs.usual_rate for c in signs.run.changes):
            offered = (cures.at_rate(signs.settings.rate),)  # the rate is mended, but not what it did
        else:
            continue  # sound training made them decisive, so the fault is elsewhere
        return Diagnosis(
            "saturated",
            f"{share:.0%} of {_name(signs, place)} values are on a flat end of the curve.",
            "A weight's step is in proportion to its unit's slope, and there the slope is almost zero.",
            offered,
        )
    return None
