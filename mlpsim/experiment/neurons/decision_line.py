"""A single neuron on two inputs as a line in the data's own units, which can be moved by hand."""

from typing import NamedTuple

import numpy as np

from mlpsim.data.scaling import Floats, Scaling
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run


class DecisionLine(NamedTuple):
    """The line where normal·x + offset is zero. The unit says yes on the side that the normal points to."""

    normal: Floats
    offset: float

    @classmethod
    def through(cls, start: Floats, end: Floats) -> "DecisionLine":
        """Return the line that has yes on the left of the way from `start` to `end`."""
        normal = np.array([start[1] - end[1], end[0] - start[0]])
        return cls(normal, -float(normal @ start))

    @classmethod
    def of(cls, weights: Floats, scaling: Scaling) -> "DecisionLine":
        normal = _scaling_matrix(scaling) @ weights[:-1]
        return cls(normal, float(weights[-1] - np.sum(normal * scaling.mean)))

    @property
    def flipped(self) -> "DecisionLine":
        return DecisionLine(-self.normal, -self.offset)


def has_single_neurons(run: Run) -> bool:
    """Return whether a neuron's rule trains units that read the inputs, with no association layer between."""
    return run.method.neuron_rule is not None and len(run.state.network.layers) == 1


def has_lines(run: Run) -> bool:
    dataset = run.problem.dataset
    plane = dataset.inputs.shape[1] == run.state.network.inputs == 2 and not dataset.image_size
    return has_single_neurons(run) and plane and bool(run.problem.coding.classes)


def with_line(run: Run, unit: int, line: DecisionLine) -> Run:
    """Move a unit's line. The weights keep their length, so that the rule's steps move it as far as ever."""
    if not has_lines(run):
        raise InputError("Only a single neuron that learns classes from two inputs has a line to move.")
    scaling, weights = run.problem.scaling, run.state.network.weights[0].copy()
    slopes = np.linalg.lstsq(_scaling_matrix(scaling), line.normal)[0]
    if not slopes.any():
        return run
    length = np.linalg.norm(weights[unit, :-1]) or 1.0
    bias = line.offset + np.sum(line.normal * scaling.mean)
    weights[unit] = np.append(slopes, bias) * length / np.linalg.norm(slopes)
    return run.with_network("line moved", run.state.network.with_weights([weights]))


def flipped(run: Run, unit: int) -> Run:
    """Exchange the sides of yes and no of a unit's line."""
    if not has_lines(run):
        raise InputError("Only a single neuron that learns classes from two inputs has a line to flip.")
    line = DecisionLine.of(run.state.network.weights[0][unit], run.problem.scaling)
    return with_line(run, unit, line.flipped)


def _scaling_matrix(scaling: Scaling) -> Floats:
    """Return the linear part of the scaling, with a row for each input."""
    axes = np.eye(2) if scaling.axes is None else scaling.axes
    return np.asarray((np.eye(2) / scaling.spread) @ axes, float)
