"""Trains one small network for each candidate input, all at once by matrix products.

They share the sources that are already settled, and differ in one input each. A candidate's weights are
one row: for each of its tanh units the shared sources and then its own input, and for each output the
frozen sources and then those units.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
_BLOCK = 48_000  # values in one array of a block of candidates, so that the work stays in the cache


class CandidateShape(NamedTuple):
    units: int
    shared: int
    outputs: int
    frozen: int

    @property
    def size(self) -> int:
        return self.units * (self.shared + 1) + self.outputs * (self.frozen + self.units)

    def split(self, weights: Singles) -> tuple[Singles, Singles]:
        """Return views of the weights by [candidate, unit, source] and by [candidate, output, source]."""
        end = self.units * (self.shared + 1)
        return (
            weights[:, :end].reshape(len(weights), self.units, self.shared + 1),
            weights[:, end:].reshape(len(weights), self.outputs, self.frozen + self.units),
        )


@dataclass(frozen=True, eq=False)
class CandidateExamples:
    """Each array has a column for each example."""

    own: Singles  # a row for each candidate: its input
    shared: Singles  # what every new unit sees besides, the bias last
    frozen: Singles  # what the outputs see besides the new units, the bias last
    targets: Singles
    classes: bool  # sigmoid outputs if so, and linear ones if not

    def shape(self, units: int) -> CandidateShape:
        return CandidateShape(units, len(self.shared), len(self.targets), len(self.frozen))


def errors(
    weights: Singles, shape: CandidateShape, examples: CandidateExamples, spread: Singles
) -> NDArray[np.float64]:
    """Return each candidate's RMSE. `spread` is each output's size in the target's own units."""
    squares = np.empty((len(weights), shape.outputs))
    for block in _blocks(len(weights), shape, examples):
        _, misses = _forward(weights[block], shape, examples, block)
        misses -= examples.targets
        squares[block] = np.einsum("ckn,ckn->ck", misses, misses)
    return np.asarray(np.sqrt((squares * spread**2).mean(axis=1) / examples.targets.shape[1]))


def slopes(
    weights: Singles, shape: CandidateShape, examples: CandidateExamples, cross_entropy: bool
) -> Singles:
    """Return the gradient of each candidate's mean error, shaped like `weights`."""
    found = np.empty(weights.shape, np.float32)
    for block in _blocks(len(weights), shape, examples):
        values, outputs = _forward(weights[block], shape, examples, block)
        deltas = outputs - examples.targets
        if examples.classes and not cross_entropy:
            deltas *= outputs
            deltas *= np.subtract(1, outputs, out=outputs)
        into_units, into_outputs = shape.split(found[block])
        into_outputs[..., : shape.frozen] = _product(deltas, examples.frozen.T)
        into_outputs[..., shape.frozen :] = deltas @ values.transpose(0, 2, 1)
        back = shape.split(weights[block])[1][..., shape.frozen :].transpose(0, 2, 1) @ deltas
        back *= np.subtract(1, np.square(values, out=values), out=values)
        into_units[..., :-1] = _product(back, examples.shared.T)
        into_units[..., -1:] = back @ examples.own[block, :, None]
    found /= examples.targets.shape[1]
    return found


def _forward(
    weights: Singles, shape: CandidateShape, examples: CandidateExamples, block: slice
) -> tuple[Singles, Singles]:
    """Return the new units' values and the outputs."""
    into_units, into_outputs = shape.split(weights)
    values = _product(into_units[..., :-1], examples.shared)
    values += into_units[..., -1:] * examples.own[block, None]
    np.tanh(values, out=values)
    into_outputs = -into_outputs if examples.classes else into_outputs
    outputs = _product(into_outputs[..., : shape.frozen], examples.frozen)
    new = into_outputs[..., shape.frozen :]
    outputs += new * values if shape.units == 1 else new @ values
    return values, _sigmoid_of_minus(outputs) if examples.classes else outputs


def _product(stack: Singles, matrix: Singles) -> Singles:
    """Multiply a stack by a matrix as one large product, which is far faster than one for each candidate."""
    return (stack.reshape(-1, stack.shape[-1]) @ matrix).reshape(*stack.shape[:-1], -1)


def _sigmoid_of_minus(nets: Singles) -> Singles:
    """Compute the sigmoid of −nets in place, since passes over these arrays are most of the work."""
    with np.errstate(over="ignore"):  # infinity gives 0, which is right
        np.exp(nets, out=nets)
    nets += 1
    return np.divide(1, nets, out=nets)


def _blocks(count: int, shape: CandidateShape, examples: CandidateExamples) -> list[slice]:
    step = max(_BLOCK // (max(shape.outputs, shape.units) * examples.targets.shape[1]), 1)
    return [slice(start, start + step) for start in range(0, count, step)]
