"""Reads and writes what the adaptive update rules keep in `State.memory`.

For layer n, `slopes_n` and (but for quickprop) `rates_n` are shaped like its weights. Delta-bar-delta also
notes the `rate` setting that its rates go with. The memory is empty until the first update, so that a rate
chosen before then counts in full.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import State
from mlpsim.network.activations import Floats


def slopes(state: State) -> list[Floats]:
    """Return each weight's last slope, or delta-bar-delta's running average of it."""
    return _stored(state, "slopes") or [np.zeros_like(weights) for weights in state.network.weights]


def rates(state: State, settings: BackpropSettings) -> list[Floats]:
    """Return each weight's learning rate, or Rprop's step size, as the next update will find it."""
    stored = _stored(state, "rates")
    if not stored:
        first_rate, layers = settings.update_rule.first_rate, state.network.layers
        return [np.full(layer.weights.shape, first_rate(settings.rate, layer.fan_in)) for layer in layers]
    change = settings.rate / state.memory.get("rate", settings.rate)  # so that the setting stays live
    return [change * each for each in stored]


def remembered(settings: BackpropSettings, **arrays: Sequence[Floats]) -> dict[str, Any]:
    """Return the memory that holds those of `slopes` and `rates` that the rule needs."""
    rule = settings.update_rule
    memory = {f"{name}_{n}": each for name in rule.remembers for n, each in enumerate(arrays[name])}
    if rule.has_rate and rule.has_own_rates:
        return {**memory, "rate": settings.rate}
    return memory


def is_valid(state: State, settings: BackpropSettings) -> bool:
    """Return whether a memory from a file is empty, or has just what the rule keeps."""
    weights, memory = state.network.weights, state.memory
    model = remembered(settings, slopes=weights, rates=weights)
    return not memory or (memory.keys() == model.keys() and all(_alike(memory[k], model[k]) for k in model))


def _alike(found: object, model: Floats | float) -> bool:
    if isinstance(model, np.ndarray):
        return isinstance(found, np.ndarray) and found.dtype.kind == "f" and found.shape == model.shape
    return isinstance(found, int | float) and 0 < found < np.inf


def _stored(state: State, name: str) -> list[Floats]:
    keys = [f"{name}_{n}" for n in range(len(state.network.layers))]
    return [state.memory[key] for key in keys] if keys[0] in state.memory else []
