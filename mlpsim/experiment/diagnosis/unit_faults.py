"""Finds hidden or output units that are identical, dead or saturated."""

import numpy as np

from mlpsim.experiment.diagnosis import cures
from mlpsim.experiment.diagnosis.finding import Diagnosis
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.network.activations import ACTIVATIONS, Floats

_STEEPEST = {"sigmoid": 0.25, "tanh": 1.0}


def _layer_name(facts: RunMeasurements, layer: int) -> str:
    hidden = len(facts.settings.hidden)
    if layer == hidden:
        return "output"
    return "hidden" if hidden == 1 else f"layer {layer + 1}"


def identical(facts: RunMeasurements) -> Diagnosis | None:
    """Name units that began alike. Others merely agree for now, as all do after a start at zero."""
    if not facts.poor or facts.is_pruned_or_frozen:
        return None
    first = facts.first_network.weights
    for place, layer in enumerate(facts.network.layers[:-1]):
        if layer.units == 1 or np.ptp(first[place], axis=0).any():
            continue
        same_out = not np.ptp(first[place + 1][:, :-1], axis=1).any()
        if same_out and np.ptp(layer.weights, axis=0).max() <= 1e-3 * np.abs(layer.weights).max():
            name = _layer_name(facts, place)
            return Diagnosis(
                "identical",
                f"All {layer.units} {name} units have the same weights, so they act as one.",
                "Units that start with the same weights get the same updates, so they always stay equal.",
                cures.fresh_weights("Use random weights"),
            )
    return None


def dead(facts: RunMeasurements) -> Diagnosis | None:
    if not facts.stuck or facts.is_pruned_or_frozen:
        return None
    for place, layer in enumerate(facts.network.layers):
        count = int((facts.values[place] <= 0).all(axis=0).sum()) if layer.activation == "relu" else 0
        if 2 * count < layer.units:
            continue
        dead_at_first = (facts.values_in(facts.first_network)[place] <= 0).all(axis=0).sum()
        steps_are_long = facts.settings.rate > 2 * facts.usual_rate and 2 * dead_at_first < layer.units
        steps_are_long &= layer.units > 3  # fewer may well die at any rate
        name = _layer_name(facts, place)
        other = cures.linear_outputs(facts) if name == "output" else cures.tanh_units(facts)
        return Diagnosis(
            "dead",
            f"{count} of {layer.units} {name} ReLUs gave 0 for every example tried.",
            "A ReLU that always gives 0 has a slope of 0, so its weights cannot change any more.",
            (*(cures.shorter_steps(facts) if steps_are_long else ()), other),
        )
    return None


def _flat_share(activation: str, values: Floats) -> float:
    if activation not in _STEEPEST:
        return 0.0
    return float((ACTIVATIONS[activation].slope(values, values) < 0.04 * _STEEPEST[activation]).mean())


def saturated(facts: RunMeasurements) -> Diagnosis | None:
    if not facts.stuck:
        return None
    layers = facts.network.layers
    for place, layer in enumerate(layers[:-1] if facts.settings.cross_entropy else layers):
        share = _flat_share(layer.activation, facts.values[place])
        if share < 0.75:
            continue
        if _flat_share(layer.activation, facts.values_in(facts.first_network)[place]) > 0.5:
            offered = cures.fresh_weights("Use small first weights")
        elif facts.settings.rate > 3 * facts.usual_rate:
            offered = cures.shorter_steps(facts)
        elif any(c.key == "rate" and c.old > 3 * facts.usual_rate for c in facts.run.changes):
            offered = (cures.at_rate(facts.settings.rate),)  # the rate is mended, but not what it did
        else:
            continue  # sound training made them decisive, so the fault is elsewhere
        return Diagnosis(
            "saturated",
            f"{share:.0%} of {_layer_name(facts, place)} values are on a flat end of the curve.",
            "The change of a weight is multiplied by the slope of the activation function, which is almost "
            "zero there.",
            offered,
        )
    return None
