"""Runs one epoch of annealing: random steps at one temperature, each judged by Metropolis's rule."""

import math
from typing import NamedTuple

import numpy as np

from mlpsim.data.problem import Part
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Network

_STREAM = 1 << 20  # apart from those of the first weights, which are numbered by layer


class Walk(NamedTuple):
    walker: Network  # where it ended
    best: Network
    accepted: int
    uphill: int  # those of the accepted steps that raised the error


class _Position:
    """This holds the weights with every unit's values, so that a step recomputes only what it can reach."""

    def __init__(self, network: Network, examples: Part, l2: float) -> None:
        self.network, self.l2 = network, l2
        self.weights: list[Floats] = [each.astype(np.float32) for each in network.weights]
        self.targets = np.ascontiguousarray(examples.targets.T)
        self.values = np.empty((network.places[-1].stop, len(examples)), np.float32)  # [unit, example]
        self.values[: network.inputs] = examples.inputs.T
        self._compute_from(0)
        self.energy = self._energy()

    def try_step(self, index: int, unit: int, step: Floats, allowed_rise: float) -> float | None:
        """Take the step and return the change of energy, or refuse it and return None."""
        layer, first = self.network.layers[index], self.network.places[index].start
        weights, later = self.weights[index][unit], self.values[self.network.places[index].stop :]
        alone = layer.activation != "softmax"
        own = self.values[first + unit] if alone else self.values[self.network.places[index]]
        before = weights.copy(), own.copy(), later.copy()
        weights += step
        if alone:
            net = weights[:-1] @ self.values[layer.sources] + weights[-1]
            own[:] = ACTIVATIONS[layer.activation].function(net)
        self._compute_from(index + alone)
        energy = self._energy()
        if (rise := energy - self.energy) <= allowed_rise:  # false for NaN, so an overflow is refused
            self.energy = energy
            return rise
        weights[:], own[:], later[:] = before
        return None

    def snapshot(self) -> Network:
        return self.network.with_weights([each.copy() for each in self.weights])

    def _energy(self) -> float:
        squares = sum(float(np.square(each[:, :-1]).sum()) for each in self.weights) if self.l2 else 0.0
        misses = self.values[self.network.places[-1]] - self.targets
        return float(np.vdot(misses, misses)) / 2 / len(misses.T) + self.l2 * squares

    def _compute_from(self, first: int) -> None:
        for index in range(first, len(self.weights)):
            layer, weights = self.network.layers[index], self.weights[index]
            nets = weights[:, :-1] @ self.values[layer.sources] + weights[:, -1:]
            self.values[self.network.places[index]] = ACTIVATIONS[layer.activation].function(nets.T).T


def walk(
    walker: Network, best: Network, examples: Part, settings: MethodSettings, temperature: float, epoch: int
) -> Walk:
    """Try one epoch's steps. The lowest energy is measured afresh, since examples or penalty may change."""
    here, lowest = _Position(walker, examples, settings.l2), _Position(best, examples, settings.l2).energy
    random = np.random.default_rng([settings.seed, _STREAM, epoch])
    units = [(index, unit) for index, layer in enumerate(walker.layers) for unit in range(layer.units)]
    chosen = random.integers(len(units), size=settings.trials).tolist()
    # Long steps cross ridges and short ones settle, so one setting serves a whole run.
    sizes = (settings.trial_size * 0.1 ** random.random(settings.trials)).tolist()
    # An exponential number exceeds ΔE/T with probability exp(−ΔE/T).
    allowed_rises = (temperature * random.standard_exponential(settings.trials)).tolist()
    accepted = uphill = 0
    for place, size, allowed_rise in zip(chosen, sizes, allowed_rises, strict=True):
        index, unit = units[place]
        layer = walker.layers[index]
        step = random.normal(0, size / math.sqrt(layer.fan_in + 1), layer.fan_in + 1)
        if layer.learns is not None or layer.exists is not None:
            step *= layer.learning[unit]
        if (rise := here.try_step(index, unit, step, allowed_rise)) is not None:
            accepted, uphill = accepted + 1, uphill + (rise > 0)
            if here.energy < lowest:
                best, lowest = here.snapshot(), here.energy
    return Walk(here.snapshot(), best, accepted, uphill)
