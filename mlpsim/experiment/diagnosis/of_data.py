"""Faults in how the data meets the network."""

import math

from mlpsim.experiment.diagnosis.cures import linear_outputs
from mlpsim.experiment.diagnosis.finding import Cure, Diagnosis, figure
from mlpsim.experiment.diagnosis.signs import Signs
from mlpsim.network.activations import ACTIVATIONS

_REACH = {"sigmoid": (0, 1), "gaussian": (0, 1), "tanh": (-1, 1), "relu": (0, math.inf)}


def unreachable(signs: Signs) -> Diagnosis | None:
    """Targets at the very ends, such as 0 and 1, are approached closely enough."""
    name, (lowest, highest) = signs.settings.output_activation, signs.data.target_span
    floor, ceiling = _REACH.get(name, (-math.inf, math.inf))
    if max(floor - lowest, highest - ceiling) <= 0.05 * (highest - lowest):
        return None
    label = ACTIVATIONS[name].label
    limit = f"below {figure(floor)}" if floor - lowest > highest - ceiling else f"above {figure(ceiling)}"
    if signs.run.problem.coding.classes:
        low, high = ACTIVATIONS[name].targets
        cure = Cure(f"Use targets {figure(low)}, {figure(high)}", {"targets": None})
    else:
        cure = linear_outputs(signs)
    return Diagnosis(
        "unreachable",
        f"They span {figure(lowest)} to {figure(highest)}, but {label} never goes {limit}.",
        "No weights can close that gap, so training drives the outputs onto a flat end of their curve.",
        (cure,),
    )


def unscaled(signs: Signs) -> Diagnosis | None:
    sizes = signs.data.input_sizes
    largest = float(sizes.max())
    if signs.settings.scale in ("standardize", "whiten") or not signs.poor:
        return None
    if not (largest > 10 or 0 < largest < 0.02):
        return None
    names = signs.run.problem.dataset.input_names
    name = names[int(sizes.argmax())] if names and signs.settings.scale != "pca" else "One input"
    return Diagnosis(
        "unscaled",
        f"{name} is typically {figure(largest)} in size; units work best near 1.",
        "Large inputs saturate units and drown the other inputs, and tiny ones hardly move a weight.",
        (Cure("Standardize them", {"scale": "standardize"}),),
    )
