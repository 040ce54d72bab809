"""Reads and writes what the adaptive update rules keep in `State.memory`.

For layer n, `slopes_n`, `rates_n` and `squares_n` are shaped like its weights, and a rule keeps those that it
needs. Delta-bar-delta also notes the `rate` setting that its rates go with, and Adam counts its `updates`.
The memory is empty until the first update, so that a rate chosen before then counts in full.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import State
from mlpsim.network.activations import Floats
from mlpsim.network.update_rules import Remembered


def slopes(state: State) -> list[Floats]:
    """Return each weight's last slope, or the rule's running average of it."""
    return _stored(state, "slopes") or [np.zeros_like(weights) for weights in state.network.weights]


def squares(state: State) -> list[Floats]:
    """Return the running average of the square of each weight's slope."""
    return _stored(state, "squares") or [np.zeros_like(weights) for weights in state.network.weights]


def updates(state: State) -> int:
    """Return how many updates a rule that counts them has made."""
    return int(state.memory["updates"][0]) if "updates" in state.memory else 0


def rates(state: State, settings: BackpropSettings) -> list[Floats]:
    """Return each weight's learning rate, or Rprop's step size, as the next update will find it."""
    stored = _stored(state, "rates")
    if not stored:
        first_rate, layers = settings.update_rule.first_rate, state.network.layers
        return [np.full(layer.weights.shape, first_rate(settings.rate, layer.fan_in)) for layer in layers]
    change = settings.rate / state.memory.get("rate", settings.rate)  # so that the setting stays live
    return [change * each for each in stored]


def recalled(state: State, settings: BackpropSettings) -> list[Remembered]:
    """Return what the last update left for the next, for each layer."""
    return list(map(Remembered, state.last_steps, slopes(state), rates(state, settings), squares(state)))


def remembered(settings: BackpropSettings, updates_made: int, **arrays: Sequence[Floats]) -> dict[str, Any]:
    """Return the memory that holds those of `slopes`, `rates` and `squares` that the rule needs."""
    rule = settings.update_rule
    memory: dict[str, Any] = {
        f"{name}_{n}": each for name in rule.remembers for n, each in enumerate(arrays[name])
    }
    if rule.has_rate and rule.has_own_rates:
        memory["rate"] = settings.rate
    if rule.counts_updates:
        memory["updates"] = np.array([updates_made], np.float64)
    return memory


def is_valid(memory: Mapping[str, Any], weights: Sequence[Floats], settings: BackpropSettings) -> bool:
    """Return whether a memory from a file is empty, or has just what the rule keeps for such weights."""
    model = remembered(settings, 0, slopes=weights, rates=weights, squares=weights)
    if memory.keys() != model.keys() or not all(_alike(memory[key], model[key]) for key in model):
        return not memory
    return "updates" not in memory or bool(0 <= memory["updates"][0] < 2**53)


def _alike(found: object, model: Floats | float) -> bool:
    if isinstance(model, np.ndarray):
        return isinstance(found, np.ndarray) and found.dtype.kind == "f" and found.shape == model.shape
    return isinstance(found, int | float) and 0 < found < np.inf


def _stored(state: State, name: str) -> list[Floats]:
    keys = [f"{name}_{n}" for n in range(len(state.network.layers))]
    return [state.memory[key] for key in keys] if keys[0] in state.memory else []
