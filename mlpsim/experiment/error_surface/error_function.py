"""Computes the training error and its slope at many points of a plane at once."""

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem
from mlpsim.experiment.error_surface.plane import WeightPlane
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import ACTIVATIONS, Floats

MOST_WORK = 150_000  # for one point, in activations
_FEWEST_EXAMPLES = 32
_PRODUCTS_AN_ACTIVATION = 50
_WORK_AT_ONCE = 60_000  # so that the arrays stay in the processor's cache


class ErrorFunction:
    """The first layer's net inputs are linear in the plane, so the inputs are multiplied only once."""

    def __init__(self, plane: WeightPlane, problem: Problem) -> None:
        network, train = plane.network, problem.train
        inner = sum(weights.size for weights in network.weights[1:])
        each = sum(network.sizes[1:]) + inner // _PRODUCTS_AN_ACTIVATION
        self.plane, self.available = plane, len(train)
        self.examples = min(max(MOST_WORK // each, _FEWEST_EXAMPLES), len(train))
        self.work = each * self.examples
        self.rows = np.sort(np.random.default_rng(0).permutation(len(train))[: self.examples])
        self._targets, self._spread = train.targets[self.rows], np.array(problem.coding.spread)
        self._activations = [ACTIVATIONS[layer.activation] for layer in network.layers]
        # For each layer, its weights at the origin and then along each axis.
        vectors = [flat.matrices(network, vector) for vector in (plane.origin, *plane.axes)]
        first, *self._later = (np.array(basis) for basis in zip(*vectors, strict=True))
        self._first_nets = _nets(train.inputs[self.rows].astype(np.float64), first)
        self._first_varies = bool(first[1:].any())

    def errors(self, points: Floats, report: Report = no_report) -> Floats:
        """Return the error as the error curve has it, for each row (u, v)."""
        found, points_at_once = [], max(_WORK_AT_ONCE // self.work, 1)
        fixed_layer = None if self._first_varies else self._first_layer(points[:1])
        for start in range(0, len(points), points_at_once):
            report(start / len(points))
            chunk = points[start : start + points_at_once]
            found.append(self._error(self._forward(chunk, fixed_layer or self._first_layer(chunk))[-1][1]))
        return np.concatenate(found)

    def errors_and_slopes(self, points: Floats, cross_entropy: bool) -> tuple[Floats, Floats]:
        """Return the errors, and along each axis the mean gradient that training follows."""
        layers = self._forward(points, self._first_layer(points))
        backward_error, slopes = self._targets - layers[-1][1], np.zeros(points.shape)
        for index, (nets, values) in reversed(list(enumerate(layers))):
            delta = backward_error
            if not (cross_entropy and index == len(layers) - 1):  # there the slope cancels
                delta = delta * self._activations[index].slope(nets, values)
            if index:
                basis = self._later[index - 1]
                sums = delta.swapaxes(1, 2) @ layers[index - 1][1], delta.sum(axis=1)[..., None]
                slopes -= np.tensordot(np.concatenate(sums, axis=2), basis[1:], ((1, 2), (1, 2)))
                backward_error = delta @ _at_points(points, basis)[..., :-1]
            else:
                slopes -= delta.reshape(len(points), -1) @ self._first_nets[1:].reshape(2, -1).T
        return self._error(layers[-1][1]), slopes / self.examples

    def _first_layer(self, points: Floats) -> tuple[Floats, Floats]:
        nets = _at_points(points, self._first_nets)
        return nets, self._activations[0].function(nets)

    def _forward(self, points: Floats, first: tuple[Floats, Floats]) -> list[tuple[Floats, Floats]]:
        """Return each layer's net inputs and values, as [point, example, unit]."""
        layers = [first]
        for basis, activation in zip(self._later, self._activations[1:], strict=True):
            nets = _nets(layers[-1][1], _at_points(points, basis))
            layers.append((nets, activation.function(nets)))
        return layers

    def _error(self, outputs: Floats) -> Floats:
        squares = ((self._targets - outputs) * self._spread) ** 2
        return np.asarray(squares.sum(axis=(1, 2)) / 2 / self.examples)


def _at_points(points: Floats, basis: Floats) -> Floats:
    """Return basis[0] + u·basis[1] + v·basis[2] for each point (u, v)."""
    return np.tensordot(np.column_stack([np.ones(len(points)), points]), basis, 1)


def _nets(values: Floats, weights: Floats) -> Floats:
    return np.asarray(values @ weights[..., :-1].swapaxes(1, 2) + weights[:, None, :, -1])
