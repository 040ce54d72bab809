"""Defines a network as layers of units, each of which reads a slice of the values before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlpsim.network.activations import ACTIVATIONS, Floats


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # a row for each unit, a column for each source, and the bias last
    activation: str
    first_source: int  # among the inputs followed by all units
    learns: NDArray[np.bool_] | None = None  # the weights that training may change; None for all
    exists: NDArray[np.bool_] | None = None  # None for all; the others are zero, and do not learn

    @property
    def units(self) -> int:
        return len(self.weights)

    @property
    def fan_in(self) -> int:
        return int(self.weights.shape[1]) - 1

    @property
    def sources(self) -> slice:
        return slice(self.first_source, self.first_source + self.fan_in)

    @property
    def existing(self) -> NDArray[np.bool_]:
        """Return the mask of the weights that exist, even where `exists` is None."""
        return np.ones(self.weights.shape, np.bool_) if self.exists is None else self.exists

    @property
    def learning(self) -> NDArray[np.bool_]:
        """Return the mask of the weights that exist and may learn."""
        return self.existing if self.learns is None else np.logical_and(self.learns, self.existing)


@dataclass(frozen=True, eq=False)
class Network:
    """A network is never changed in place, so any thread may read one while training makes the next."""

    inputs: int
    layers: tuple[Layer, ...]

    @classmethod
    def layered(cls, weights: Sequence[Floats], activations: Sequence[str]) -> "Network":
        """Return the usual kind of network, in which each layer reads the one before it."""
        layers, first_source = [], 0
        for matrix, activation in zip(weights, activations, strict=True):
            layers.append(Layer(matrix, activation, first_source))
            first_source += layers[-1].fan_in
        return cls(layers[0].fan_in, tuple(layers))

    @cached_property
    def places(self) -> list[slice]:
        """Return where each layer's units stand in a row of `forward`'s results."""
        ends = np.cumsum([self.inputs, *(layer.units for layer in self.layers)]).tolist()
        return [slice(ends[i], ends[i + 1]) for i in range(len(self.layers))]

    @property
    def sizes(self) -> list[int]:
        return [self.inputs, *(layer.units for layer in self.layers)]

    @property
    def weights(self) -> list[Floats]:
        return [layer.weights for layer in self.layers]

    @property
    def weight_count(self) -> int:
        """Return the number of weights that exist, biases included."""
        return sum(
            layer.weights.size if layer.exists is None else int(layer.exists.sum()) for layer in self.layers
        )

    @property
    def is_layered(self) -> bool:
        """Return whether each layer reads just the one before it."""
        before = [slice(0, self.inputs), *self.places]
        return all(layer.sources == sources for layer, sources in zip(self.layers, before, strict=False))

    def with_weights(self, weights: Sequence[Floats]) -> "Network":
        layers = (replace(layer, weights=new) for layer, new in zip(self.layers, weights, strict=True))
        return Network(self.inputs, tuple(layers))

    def placed_layers(self) -> Iterator[tuple[Layer, slice]]:
        return zip(self.layers, self.places, strict=True)

    def forward(self, inputs: Floats, kept: Floats | None = None) -> tuple[Floats, Floats]:
        """Return the net inputs and the values, a row for each example: first the inputs, then every unit.

        `kept` has dropout's factor for each of the values.
        """
        values = np.zeros((len(inputs), self.places[-1].stop))
        nets = np.zeros(values.shape)
        values[:, : self.inputs] = inputs
        for layer, units in self.placed_layers():
            nets[:, units] = values[:, layer.sources] @ layer.weights[:, :-1].T + layer.weights[:, -1]
            values[:, units] = ACTIVATIONS[layer.activation].function(nets[:, units])
            if kept is not None:
                values[:, units] *= kept[:, units]
        return nets, values

    def outputs(self, inputs: Floats) -> Floats:
        return self.forward(inputs)[1][:, self.places[-1]].copy()
