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
from mlpsim.memo import memo
from mlpsim.network.backprop import deltas
from mlpsim.network.network import Network

_FEWEST_EXAMPLES, _MOST_EXAMPLES = 120, 400
_WORK = 25_000_000  # examples × weights that leave time for the rest of a frame
_GRADIENTS = 4000  # drawn for each layer
_SUBSPACE, _ITERATIONS = 12, 4
_CURVE_STEPS = 80
_BOUNDS = {"tanh": (-1.0, 1.0)} | dict.fromkeys(
    ("sigmoid", "gaussian", "threshold", "softmax", "winner"), (0.0, 1.0)
)


@dataclass(frozen=True, eq=False)
class ExampleSample:
    network: Network
    cross_entropy: bool
    is_complete: bool  # whether it has all training and validation examples
    rows: NDArray[np.int64]  # in the dataset, the training examples first
    targets: Floats  # of those training examples
    nets: Floats
    values: Floats

    @cached_property
    def _deltas(self) -> Floats:
        count = len(self.targets)
        with np.errstate(all="ignore"):
            return deltas(
                self.network, self.nets[:count], self.values[:count], self.targets, self.cross_entropy
            )

    def gradients(self, unit_layer: UnitLayer) -> Floats:
        """Return ∂E/∂w = −δ·x for a sample of pairs of a training example and a weight."""
        network, count, gradients = self.network, len(self.targets), []
        for index in unit_layer.layers:
            layer = network.layers[index]
            existing = None if layer.exists is None else np.flatnonzero(layer.exists)
            size = layer.weights.size if existing is None else len(existing)
            pairs = _fixed_sample(count * size, max(_GRADIENTS // len(unit_layer.layers), 1))
            example, weight = np.divmod(pairs, max(size, 1))
            unit, source = np.divmod(weight if existing is None else existing[weight], layer.fan_in + 1)
            source_values = self.values[example, layer.first_source + source]
            source_values = np.where(source == layer.fan_in, 1.0, source_values)  # a bias reads 1
            gradients.append(-self._deltas[example, network.places[index].start + unit] * source_values)
        return finite(np.concatenate(gradients))


@memo
def sample_of(evaluation: Evaluation) -> ExampleSample:
    """Return a sample that is small enough to run through the network for every frame."""
    run, network = evaluation.run, evaluation.network
    train, validation = run.problem.train, run.problem.validation
    # Halving keeps the sample from changing with each unit that a cascade adds.
    weights, total = sum(matrix.size for matrix in network.weights), len(train) + len(validation)
    count = next((n for n in (_MOST_EXAMPLES, _MOST_EXAMPLES // 2) if n * weights <= _WORK), _FEWEST_EXAMPLES)
    held_out = _fixed_sample(len(validation), count * len(validation) // total)
    trained = _fixed_sample(len(train), count - len(held_out))
    with np.errstate(all="ignore"):  # a diverged network overflows
        nets, values = network.forward(np.vstack([train.inputs[trained], validation.inputs[held_out]]))
    values[:, network.inputs :] = finite(values[:, network.inputs :])
    rows = np.r_[train.rows[trained], validation.rows[held_out]]
    cross_entropy = run.method.follows_gradient and run.experiment.cross_entropy
    return ExampleSample(
        network, cross_entropy, len(rows) == total, rows, train.targets[trained], nets, values
    )


@lru_cache(maxsize=64)
def _fixed_sample(total: int, most: int) -> NDArray[np.int64]:
    """Return at most `most` indices, and the same ones in every frame, so that nothing flickers."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False))


def finite(values: Floats) -> Floats:
    """Return the values, with those of a diverged network limited so that they can be squared."""
    if values.min(initial=0) >= -1e30 and values.max(initial=0) <= 1e30:  # a NaN fails both
        return values
    return np.asarray(np.clip(np.nan_to_num(values), -1e30, 1e30))


def bounds(network: Network, unit_layer: UnitLayer) -> tuple[float, float] | None:
    """Return the range that the layer's activations cannot leave, if there is one."""
    ends = [_BOUNDS.get(network.layers[index].activation) for index in unit_layer.layers]
    known = [each for each in ends if each]
    return (min(low for low, _ in known), max(high for _, high in known)) if known == ends else None


class Projection(NamedTuple):
    center: Floats
    axes: Floats  # a row for each unit, and two columns
    variance_share: float  # the share of the variance that lies in the plane

    def place(self, values: Floats) -> Floats:
        return (values - self.center) @ self.axes


def projection(values: Floats, previous: Projection | None = None) -> Projection:
    """Return the plane to draw in: that of one or two units, or else of two principal components.

    Components have no sign, and two of like variance swap places, so the plane is turned to match `previous`.
    """
    units = values.shape[1]
    center = values.mean(axis=0)
    centered = values - center
    size = float(np.abs(centered).max())
    if units <= 2 or size < 1e-9:
        return Projection(center * (units > 2), np.eye(units, 2), 1.0)
    centered /= size
    axes = _principal_pair(centered)
    if previous is None:
        axes *= np.sign(axes[np.abs(axes).argmax(axis=0), (0, 1)])
    else:
        shared = min(units, len(previous.axes))  # a cascade gains units
        left, _, right = np.linalg.svd(axes[:shared].T @ previous.axes[:shared])
        axes = axes @ left @ right
    return Projection(center, axes, float(np.sum((centered @ axes) ** 2) / np.sum(centered**2)))


def _principal_pair(centered: Floats) -> Floats:
    """Return two principal components. A wide layer gets subspace iteration, to stay within a frame."""
    basis: Floats = np.eye(centered.shape[1])
    if len(basis) > 4 * _SUBSPACE:
        basis = np.random.default_rng(0).standard_normal((len(basis), _SUBSPACE))
        for _ in range(_ITERATIONS):
            basis = np.linalg.qr(centered.T @ (centered @ basis))[0]
    within = centered @ basis
    return np.asarray(basis @ np.linalg.eigh(within.T @ within)[1][:, :-3:-1])


class Shares(NamedTuple):
    """The level and the curves add up to the output's net input, in the target's own units."""

    x: Floats
    columns: NDArray[np.int64]  # what feeds the output
    curves: Floats  # for each of those, weight × value less its mean
    level: float

    @property
    def total(self) -> Floats:
        return np.asarray(self.level + self.curves.sum(axis=0))


def shares(evaluation: Evaluation, output: int = 0) -> Shares:
    """Return what each unit adds to an output, for a problem with one input."""
    problem, layer = evaluation.run.problem, evaluation.network.layers[-1]
    grid = InputPlane.around(problem.dataset).grid(_CURVE_STEPS)[0]
    coding, weights = problem.coding, layer.weights[output]
    mean, spread = (0.0, 1.0) if coding.classes else (coding.mean[output], coding.spread[output])
    with np.errstate(all="ignore"):
        curves = finite(spread * (evaluation.values(grid)[:, layer.sources] * weights[:-1]).T)
    means = curves.mean(axis=1)
    level = mean + spread * float(finite(weights[-1:])[0]) + float(means.sum())
    existing = np.ones(layer.fan_in, bool) if layer.exists is None else layer.exists[output, :-1]
    return Shares(grid[:, 0], np.r_[layer.sources][existing], (curves - means[:, None])[existing], level)
