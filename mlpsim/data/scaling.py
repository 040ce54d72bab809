"""Scales inputs, with a scaling that is fitted on the training examples alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from mlpsim.errors import InputError

Floats = NDArray[np.floating[Any]]
# The root mean square length of normalized examples. The centered CMU faces have about this at 32 × 30.
NORMALIZED_LENGTH = 6.0


@dataclass(frozen=True, eq=False)
class Scaling:
    """Computes ((x − mean) / spread) · axes, without the last step unless it is PCA or whitening."""

    mean: Floats
    spread: Floats
    axes: Floats | None = None  # a column for each component
    fill: Floats | None = None  # what stands in for a missing (NaN) input, before all that

    @property
    def is_identity(self) -> bool:
        return self.axes is None and not self.mean.any() and bool((self.spread == 1).all())

    def filled(self, inputs: Floats) -> Floats:
        """Return the inputs with `fill` in place of the missing ones, if there is a `fill`."""
        return inputs if self.fill is None else np.where(np.isnan(inputs), self.fill, inputs)

    def apply(self, inputs: Floats) -> NDArray[np.float32]:
        scaled = (self.filled(inputs) - self.mean) / self.spread
        if self.axes is not None:
            with threadpool_limits(1):  # the last bits of a product depend on the number of threads
                scaled = scaled @ self.axes
        return np.ascontiguousarray(scaled, np.float32)

    def on_inputs(self, weights: Floats) -> Floats:
        """Return rows of weights on the components as weights on the inputs that those are made of."""
        return weights if self.axes is None else weights @ self.axes.T


def fit_scaling(
    training: Floats,
    kind: str,
    components: int | None = None,
    one_hot: NDArray[np.bool_] | bool = False,
    mixed_units: bool = False,
) -> Scaling:
    """Return the scaling of this kind, in the precision of `training`.

    Only PCA and whitening change the `one_hot` inputs. They standardize inputs of `mixed_units` first, since
    the axes would otherwise follow the units.
    """
    zeros, ones = np.zeros(training.shape[1], training.dtype), np.ones(training.shape[1], training.dtype)
    if kind == "none":
        return Scaling(zeros, ones)
    mean = training.mean(axis=0, dtype=np.float64).astype(training.dtype)
    spread = ones
    if kind == "normalize":
        length = np.sqrt(np.where(one_hot, 0, training.var(axis=0, dtype=np.float64)).sum())
        if length > 0:
            spread = np.where(one_hot, ones, float(length / NORMALIZED_LENGTH) * ones)
    elif kind == "standardize" or (mixed_units and kind != "center"):
        deviation = training.std(axis=0, dtype=np.float64).astype(training.dtype)
        spread = np.where(one_hot | (deviation == 0) | (np.ptp(training, axis=0) == 0), ones, deviation)
    if kind in ("pca", "whiten"):
        axes = _principal_axes((training - mean) / spread, components, kind == "whiten")
        return Scaling(mean, spread, axes)
    return Scaling(np.where(one_hot, zeros, mean), spread)


def known_means(training: Floats) -> Floats:
    """Return the mean of each input's values that are not NaN, or 0 if all are."""
    known = ~np.isnan(training)
    sums = training.sum(axis=0, dtype=np.float64, where=known)
    return np.asarray(sums / np.maximum(known.sum(axis=0), 1), training.dtype)


def _principal_axes(centered: Floats, components: int | None, whiten: bool) -> Floats:
    with threadpool_limits(1):
        _, singular, axes = np.linalg.svd(centered.astype(np.float64), full_matrices=False)
    spreads = singular / np.sqrt(len(centered))
    kept = int(np.sum(spreads > 1e-4 * spreads[0]))  # whitening would blow the rest up into noise
    if kept == 0:
        raise InputError("All training examples have the same inputs, so they have no principal axes.")
    kept = min(kept, components or kept)
    return np.asarray(axes[:kept].T / (spreads[:kept] if whiten else 1), np.float32)
