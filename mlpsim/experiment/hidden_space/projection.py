"""What the hidden layers make of a sample of the examples. The test set is never among them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer
from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.network.backprop import deltas
from mlpsim.network.network import Network

FEWEST, MOST = 120, 400  # examples in a sample
_WORK = 25_000_000  # examples × weights that leave time for the rest of a frame
_GRADIENTS = 4000  # drawn for each tier
_SUBSPACE, _ITERATIONS = 12, 4
_CURVE_STEPS = 80
_BOUNDS = {"tanh": (-1.0, 1.0)} | dict.fromkeys(
    ("sigmoid", "gaussian", "threshold", "softmax", "winner"), (0.0, 1.0)
)


@dataclass(frozen=True, eq=False)
class ExampleSample:
    evaluation: Evaluation
    rows: NDArray[np.int64]  # in the dataset, the training examples first
    targets: Floats  # of those training examples
    nets: Floats
    values: Floats

    @property
    def whole(self) -> bool:
        problem = self.evaluation.run.problem
        return len(self.rows) == len(problem.train) + len(problem.validation)

    @cached_property
    def _deltas(self) -> Floats:
        experiment, count = self.evaluation.run.experiment, len(self.targets)
        cross_entropy = experiment.method == "backprop" and experiment.cross_entropy
        with np.errstate(all="ignore"):
            return deltas(
                self.evaluation.network, self.nets[:count], self.values[:count], self.targets, cross_entropy
            )

    def gradients(self, tier: UnitLayer) -> Floats:
        """∂E/∂w = −δ·x for single training examples, at pairs of an example and a weight that exists."""
        network, count, found = self.evaluation.network, len(self.targets), []
        for index in tier.layers:
            layer = network.layers[index]
            there = None if layer.exists is None else np.flatnonzero(layer.exists)
            size = layer.weights.size if there is None else len(there)
            pairs = _drawn(count * size, max(_GRADIENTS // len(tier.layers), 1))
            example, weight = np.divmod(pairs, max(size, 1))
            unit, source = np.divmod(weight if there is None else there[weight], layer.fan_in + 1)
            fed = np.where(source == layer.fan_in, 1.0, self.values[example, layer.first_source + source])
            found.append(-self._deltas[example, network.places[index].start + unit] * fed)
        return finite(np.concatenate(found))


@lru_cache(maxsize=1)  # the views of one frame share it
def sample_of(evaluation: Evaluation) -> ExampleSample:
    train, validation = evaluation.run.problem.train, evaluation.run.problem.validation
    # Halving keeps the sample from changing with each unit that a cascade adds.
    work = sum(matrix.size for matrix in evaluation.network.weights)
    count = next((n for n in (MOST, MOST // 2) if n * work <= _WORK), FEWEST)
    held = _drawn(len(validation), count * len(validation) // (len(train) + len(validation)))
    own = _drawn(len(train), count - len(held))
    with np.errstate(all="ignore"):  # a diverged network overflows
        nets, values = evaluation.network.forward(np.vstack([train.inputs[own], validation.inputs[held]]))
    values[:, evaluation.network.inputs :] = finite(values[:, evaluation.network.inputs :])
    return ExampleSample(
        evaluation, np.r_[train.rows[own], validation.rows[held]], train.targets[own], nets, values
    )


@lru_cache(maxsize=64)
def _drawn(total: int, most: int) -> NDArray[np.int64]:
    """The same places in every frame, so that nothing flickers."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False))


def finite(values: Floats) -> Floats:
    """A diverged network's numbers, brought to where they can be squared and drawn."""
    if values.min(initial=0) >= -1e30 and values.max(initial=0) <= 1e30:  # a NaN fails both
        return values
    return np.asarray(np.clip(np.nan_to_num(values), -1e30, 1e30))


def bounds(network: Network, tier: UnitLayer) -> tuple[float, float] | None:
    """What the tier's activations cannot leave, if there is such a range."""
    ends = [_BOUNDS.get(network.layers[index].activation) for index in tier.layers]
    known = [each for each in ends if each]
    return (min(low for low, _ in known), max(high for _, high in known)) if known == ends else None


class Projection(NamedTuple):
    center: Floats
    axes: Floats  # a row for each unit, and two columns
    kept: float  # the share of the variance that lies in the plane

    def place(self, values: Floats) -> Floats:
        return (values - self.center) @ self.axes


def projection(values: Floats, before: Projection | None = None) -> Projection:
    """One or two units are the axes themselves. More are seen in the plane of two principal components.

    Components have no sign, and two of like variance swap places, so the plane is turned to match `before`.
    """
    units = values.shape[1]
    center = values.mean(axis=0)
    centered = values - center
    size = float(np.abs(centered).max())
    if units <= 2 or size < 1e-9:
        return Projection(center * (units > 2), np.eye(units, 2), 1.0)
    centered /= size
    axes = _principal_pair(centered)
    if before is None:
        axes *= np.sign(axes[np.abs(axes).argmax(axis=0), (0, 1)])
    else:
        shared = min(units, len(before.axes))  # a cascade gains units
        left, _, right = np.linalg.svd(axes[:shared].T @ before.axes[:shared])
        axes = axes @ left @ right
    return Projection(center, axes, float(np.sum((centered @ axes) ** 2) / np.sum(centered**2)))


def _principal_pair(centered: Floats) -> Floats:
    """By subspace iteration for a wide layer, where a full decomposition would take a whole frame."""
    basis: Floats = np.eye(centered.shape[1])
    if len(basis) > 4 * _SUBSPACE:
        basis = np.random.default_rng(0).standard_normal((len(basis), _SUBSPACE))
        for _ in range(_ITERATIONS):
            basis = np.linalg.qr(centered.T @ (centered @ basis))[0]
    within = centered @ basis
    return np.asarray(basis @ np.linalg.eigh(within.T @ within)[1][:, :-3:-1])


class Shares(NamedTuple):
    """level + the sum of the curves = the output's net input, in the target's own units."""

    x: Floats
    columns: NDArray[np.int64]  # what feeds the output
    curves: Floats  # for each of those, weight × value less its mean
    level: float

    @property
    def total(self) -> Floats:
        return np.asarray(self.level + self.curves.sum(axis=0))


def shares(evaluation: Evaluation, output: int = 0) -> Shares:
    """For a problem with one input."""
    problem, layer = evaluation.run.problem, evaluation.network.layers[-1]
    grid = InputPlane.around(problem.dataset).grid(_CURVE_STEPS)[0]
    coding, weights = problem.coding, layer.weights[output]
    mean, spread = (0.0, 1.0) if coding.classes else (coding.mean[output], coding.spread[output])
    with np.errstate(all="ignore"):
        curves = finite(spread * (evaluation.values(grid)[:, layer.sources] * weights[:-1]).T)
    means = curves.mean(axis=1)
    level = mean + spread * float(finite(weights[-1:])[0]) + float(means.sum())
    there = np.ones(layer.fan_in, bool) if layer.exists is None else layer.exists[output, :-1]
    return Shares(grid[:, 0], np.r_[layer.sources][there], (curves - means[:, None])[there], level)
