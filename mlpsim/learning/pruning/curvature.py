"""Computes how sharply the training error bends along each weight, in the Gauss-Newton form that drops f″."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Network

_AT_ONCE = 512  # examples, which bounds the memory


class Objective(NamedTuple):
    """This is the error that training descends, as a mean over these examples."""

    inputs: Floats
    targets: Floats
    cross_entropy: bool = False

    def error(self, network: Network, outputs: Floats) -> float:
        if not self.cross_entropy:
            return float(((self.targets - outputs) ** 2).sum() / 2 / len(outputs))
        wanted, given = self.targets.astype(np.float64), outputs
        if network.layers[-1].activation != "softmax":
            wanted, given = np.hstack([wanted, 1 - wanted]), np.hstack([given, 1 - given])
        # Less the targets' own entropy, so that a perfect fit scores zero.
        surprise = np.log(np.maximum(wanted, 1e-300)) - np.log(np.maximum(given, 1e-300))
        return float((wanted * surprise).sum() / len(outputs))


def diagonal(network: Network, objective: Objective, report: Report = no_report) -> Floats:
    """Return h = ∂²E/∂net² · x² for every weight. With one hidden layer this is LeCun's recursion."""
    totals = [np.zeros(each.shape) for each in network.weights]
    for sources, slopes in _blocks(network, objective, report):
        bends = sum((each**2 for each in slopes), np.zeros(1))
        for total, x, units in zip(totals, sources, _among_units(network), strict=True):
            total += bends[:, units].T @ x**2
    return np.asarray(flat.joined(totals) / len(objective.inputs))


def saliencies(network: Network, objective: Objective, report: Report = no_report) -> Floats:
    """Return Optimal Brain Damage's estimate of how far the error would rise without each weight: h·w²/2."""
    return diagonal(network, objective, report) * flat.values(network) ** 2 / 2


def hessian(
    network: Network, objective: Objective, places: flat.Places, report: Report = no_report
) -> Floats:
    """Return the mean of JᵀJ, for the weights at `places`."""
    units, columns, start = [], [], 0
    for layer, own in zip(network.layers, _among_units(network), strict=True):
        units.append(np.repeat(np.arange(own.start, own.stop), layer.fan_in + 1))
        columns.append(np.tile(start + np.arange(layer.fan_in + 1), layer.units))
        start += layer.fan_in + 1
    into, out_of = flat.joined(units)[places], flat.joined(columns)[places]
    total = np.zeros((len(places), len(places)))
    for sources, slopes in _blocks(network, objective, report):
        x = np.hstack(sources)[:, out_of]
        for each in slopes:
            jacobian = each[:, into] * x
            total += jacobian.T @ jacobian
    return total / len(objective.inputs)


def _among_units(network: Network) -> list[slice]:
    return [slice(each.start - network.inputs, each.stop - network.inputs) for each in network.places]


def _blocks(
    network: Network, objective: Objective, report: Report
) -> Iterator[tuple[list[Floats], Iterator[Floats]]]:
    """Yield, for some examples at a time, what each layer's weights multiply, and `_slopes`."""
    for first in range(0, len(objective.inputs), _AT_ONCE):
        report(first / len(objective.inputs))
        nets, values = network.forward(objective.inputs[first : first + _AT_ONCE])
        ones = np.ones((len(values), 1))
        sources: list[Floats] = [np.hstack([values[:, layer.sources], ones]) for layer in network.layers]
        yield sources, _slopes(network, nets, values, objective.cross_entropy)


def _slopes(network: Network, nets: Floats, values: Floats, cross_entropy: bool) -> Iterator[Floats]:
    """Yield each output's slope by every unit's net input, scaled so that the squares add up to ∂²E/∂net².

    One pass back for each output keeps the terms between paths, which in a cascade are most of the sum.
    """
    own = [ACTIVATIONS[x.activation].slope(nets[:, at], values[:, at]) for x, at in network.placed_layers()]
    places, inputs, y = _among_units(network), network.inputs, values[:, network.places[-1]]
    for output in range(y.shape[1]):
        slopes = np.zeros((len(y), places[-1].stop))
        at_outputs = slopes[:, places[-1]]
        if network.layers[-1].activation == "softmax":
            at_outputs[:] = np.sqrt(y[:, [output]]) * ((np.arange(y.shape[1]) == output) - y)
        else:
            at_outputs[:, output] = np.sqrt(own[-1][:, output]) if cross_entropy else own[-1][:, output]
        for index, layer in reversed(list(enumerate(network.layers))):
            if index < len(places) - 1:
                slopes[:, places[index]] *= own[index]
            direct = max(inputs - layer.first_source, 0)
            if direct < layer.fan_in:
                fed_by = slice(layer.first_source + direct - inputs, layer.sources.stop - inputs)
                slopes[:, fed_by] += slopes[:, places[index]] @ layer.weights[:, direct:-1]
        yield slopes
