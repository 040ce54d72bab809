"""Runs one example through a network and back, and keeps every number."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlpsim.network import backprop
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.network import Network

NUDGE = 1e-5  # of a finite difference


class Weight(NamedTuple):
    layer: int
    unit: int
    source: int  # its column, so the bias is the last


@dataclass(frozen=True, eq=False)
class Trace:
    """One example's numbers. `nets`, `values` and `deltas` have the inputs first, and then every unit."""

    network: Network
    inputs: Floats  # scaled
    targets: Floats
    cross_entropy: bool
    descent: Descent
    last_steps: list[Floats]

    @cached_property
    def _forward(self) -> tuple[Floats, Floats]:
        return self.network.forward(self.inputs[None])

    @property
    def nets(self) -> Floats:
        return np.asarray(self._forward[0][0])

    @property
    def values(self) -> Floats:
        return np.asarray(self._forward[1][0])

    @cached_property
    def deltas(self) -> Floats:
        found = backprop.deltas(self.network, *self._forward, self.targets[None], self.cross_entropy)
        return np.asarray(found[0])

    @cached_property
    def error(self) -> float:
        return float(self.error_terms(*self._forward).sum())

    @cached_property
    def updated(self) -> tuple[Network, list[Floats]]:
        """The network after the update, and the steps that momentum remembers."""
        with np.errstate(over="ignore"):
            results = [self.descended(layer) for layer in range(len(self.network.layers))]
            weights, steps = (
                [each.astype(np.float32) for each in part] for part in zip(*results, strict=True)
            )
        return self.network.with_weights(weights), steps

    def descended(self, layer: int, units: slice = slice(None)) -> tuple[Floats, Floats]:
        """Return the new weights and the steps, with a row for each of the `units`."""
        own = self.network.layers[layer]
        learns = None if own.learns is None else own.learns[units]
        own = replace(own, weights=own.weights[units], learns=learns)
        gradient = -np.outer(self.deltas[self.network.places[layer]][units], self.feeding(layer))
        return backprop.descend(own, gradient, self.last_steps[layer][units], self.descent)

    def place(self, layer: int, unit: int) -> int:
        return int(self.network.places[layer].start) + unit

    def feeding(self, layer: int) -> Floats:
        """Return the input x that each of a unit's weights multiplies. That of the bias is 1."""
        return np.append(self.values[self.network.layers[layer].sources], 1.0)

    def weight(self, at: Weight) -> float:
        return float(self.network.layers[at.layer].weights[at.unit, at.source])

    def slope(self, layer: int, unit: int) -> float:
        units, activation = self.network.places[layer], ACTIVATIONS[self.network.layers[layer].activation]
        return float(activation.slope(self.nets[units], self.values[units])[unit])

    def gradient(self, at: Weight) -> float:
        return float(-self.deltas[self.place(at.layer, at.unit)] * self.feeding(at.layer)[at.source])

    def error_terms(self, nets: Floats, values: Floats) -> Floats:
        """Return each output's error. Logarithms use the net inputs, since an output can round to 1."""
        outputs, t = slice(-self.network.layers[-1].units, None), self.targets
        net = nets[..., outputs]
        if not self.cross_entropy:
            return np.asarray((t - values[..., outputs]) ** 2 / 2)
        if self.network.layers[-1].activation == "softmax":
            return np.asarray(t * (np.logaddexp.reduce(net, axis=-1, keepdims=True) - net))
        return np.asarray(np.logaddexp(0, net) - t * net)

    def errors_along(self, at: Weight, moves: Floats) -> Floats:
        """Return the error with this weight moved by each amount. It runs forward only, and uses no delta."""
        # Only the units get a row for each move. The inputs stay as they are, and may be very many.
        inputs = self.network.inputs
        nets, values = (np.repeat(each[:, inputs:], len(moves), axis=0) for each in self._forward)
        nets[:, self.place(at.layer, at.unit) - inputs] += moves * self.feeding(at.layer)[at.source]
        for index, (layer, places) in list(enumerate(self.network.placed_layers()))[at.layer :]:
            units = slice(places.start - inputs, places.stop - inputs)
            if index > at.layer:
                from_inputs = self.values[:inputs][layer.sources]
                first, last = max(layer.sources.start - inputs, 0), max(layer.sources.stop - inputs, 0)
                input_weights, unit_weights = np.hsplit(layer.weights[:, :-1], [len(from_inputs)])
                from_units = values[:, first:last] @ unit_weights.T
                nets[:, units] = from_units + input_weights @ from_inputs + layer.weights[:, -1]
            values[:, units] = ACTIVATIONS[layer.activation].function(nets[:, units])
        return np.asarray(self.error_terms(nets, values).sum(axis=1))

    def finite_difference(self, at: Weight) -> float:
        below, above = self.errors_along(at, np.array([-NUDGE, NUDGE]))
        return float((above - below) / (2 * NUDGE))
