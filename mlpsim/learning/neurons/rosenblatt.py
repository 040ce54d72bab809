"""Defines Rosenblatt's whole perceptron: fixed random association units, and output units that learn."""

from dataclasses import replace
from types import MappingProxyType

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning.backprop import initial_state
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.neurons.learners import Perceptron
from mlpsim.learning.state import State
from mlpsim.network.activations import Floats
from mlpsim.network.network import Layer, Network
from mlpsim.network.settings import first_network

_MOST_EXAMPLES_FOR_THRESHOLDS = 2000


def _association_layer(layer: Layer, sources: Floats, random: np.random.Generator) -> Layer:
    """Return frozen threshold units with random weights.

    Each threshold is drawn from the range of the unit's net inputs, so that the unit is not constant.
    """
    weights = random.uniform(-1, 1, (layer.units, layer.fan_in))
    thresholds = random.uniform(*np.quantile(sources @ weights.T, [0.05, 0.95], axis=0))
    whole = np.column_stack([weights, -thresholds]).astype(np.float32)
    return replace(layer, weights=whole, learns=np.zeros(whole.shape, np.bool_))


class Rosenblatt(Perceptron):
    name_in_messages = "Rosenblatt's perceptron"
    why_no_error_surface = "Its hidden units are fixed, and its error is a count of mistakes."
    uses = Perceptron.uses | {"hidden"}
    own_meanings = Perceptron.own_meanings | {"hidden"}
    defaults = MappingProxyType({**Perceptron.defaults, "hidden": 20})
    why_unsolved = "more hidden units may make the classes separable"

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        inputs, outputs = problem.train.inputs, problem.train.targets.shape[1]
        shape = settings.updated({"activation": "threshold", "output_activation": self.activation(outputs)})
        *hidden, output = first_network(shape, inputs.shape[1], outputs, settings.seed).layers
        random, layers = np.random.default_rng([settings.seed, len(hidden), 1]), []
        values: Floats = inputs[:: 1 + len(inputs) // _MOST_EXAMPLES_FOR_THRESHOLDS]
        for layer in hidden:
            layers.append(_association_layer(layer, values, random))
            values = Network.layered([layers[-1].weights], ["threshold"]).outputs(values)
        return initial_state(Network(inputs.shape[1], (*layers, output)), problem)

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        is_whole = network.layers[-1].exists is None and network.is_layered
        if not is_whole or network.sizes[1:-1] != self.hidden_sizes(settings):
            raise InputError(
                f"{self.name_in_messages} trains one whole output layer behind its association units. "
                "Choose backpropagation as the method."
            )
        return Method.with_network(self, state, network, problem, settings)

    def hidden_sizes(self, settings: MethodSettings) -> list[int]:
        return list(settings.hidden)
