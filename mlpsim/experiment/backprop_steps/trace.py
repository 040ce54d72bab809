"""Runs one example through a network and back, and keeps every number."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.network import backprop
from mlpsim.network.activations import ACTIVATIONS, Floats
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
    kept: Floats | None = None  # dropout's factor for each of the values
    class_weight: float | None = None  # by which the error is multiplied

    @property
    def _kept_row(self) -> Floats | None:
        return None if self.kept is None else self.kept[None]

    def _weighted(self, values: Floats) -> Floats:
        return values if self.class_weight is None else self.class_weight * values

    @cached_property
    def _forward(self) -> tuple[Floats, Floats]:
        return self.network.forward(self.inputs[None], self._kept_row)

    @property
    def nets(self) -> Floats:
        return np.asarray(self._forward[0][0])

    @property
    def values(self) -> Floats:
        return np.asarray(self._forward[1][0])

    @cached_property
    def deltas(self) -> Floats:
        found = backprop.deltas(
            self.network, *self._forward, self.targets[None], self.cross_entropy, self._kept_row
        )
        return self._weighted(found[0])

    @cached_property
    def error(self) -> float:
        return float(self._weighted(self.error_terms(*self._forward)).sum())

    def gradients(self, layer: int, units: slice = slice(None)) -> Floats:
        """Return ∂E/∂w for a layer, with a row for each of the `units`."""
        return -np.outer(self.deltas[self.network.places[layer]][units], self.feeding(layer))

    def before_dropout(self, layer: int) -> Floats:
        """Return the outputs of a layer's activation function."""
        function = ACTIVATIONS[self.network.layers[layer].activation].function
        return function(self.nets[self.network.places[layer]][None]).ravel()

    def dropped(self, layer: int) -> NDArray[np.bool_]:
        """Return which of a layer's units dropout leaves out."""
        if self.kept is None:
            return np.zeros(self.network.layers[layer].units, np.bool_)
        return np.asarray(self.kept[self.network.places[layer]] == 0)

    def place(self, layer: int, unit: int) -> int:
        return int(self.network.places[layer].start) + unit

    def feeding(self, layer: int) -> Floats:
        """Return the input x that each of a unit's weights multiplies. That of the bias is 1."""
        return np.append(self.values[self.network.layers[layer].sources], 1.0)

    def weight(self, at: Weight) -> float:
        return float(self.network.layers[at.layer].weights[at.unit, at.source])

    def slope(self, layer: int, unit: int) -> float:
        units, activation = self.network.places[layer], ACTIVATIONS[self.network.layers[layer].activation]
        return float(activation.slope(self.nets[units], self.before_dropout(layer))[unit])

    def gradient(self, at: Weight) -> float:
        return float(-self.deltas[self.place(at.layer, at.unit)] * self.feeding(at.layer)[at.source])

    def error_terms(self, nets: Floats, values: Floats) -> Floats:
        """Return each output's error before any class weight.

        Logarithms use the net inputs, since an output can round to 1.
        """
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
            if self.kept is not None:
                values[:, units] *= self.kept[places]
        return self._weighted(self.error_terms(nets, values).sum(axis=1))

    def finite_difference(self, at: Weight) -> float:
        below, above = self.errors_along(at, np.array([-NUDGE, NUDGE]))
        return float((above - below) / (2 * NUDGE))
