"""Scaling of inputs, fitted on the training examples alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from mlpsim.errors import InputError

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = ((x − mean) / spread) · axes, without the last step unless it is PCA or whitening."""

    mean: Floats
    spread: Floats
    axes: Floats | None = None  # a column for each component

    @property
    def is_identity(self) -> bool:
        return self.axes is None and not self.mean.any() and bool((self.spread == 1).all())

    def apply(self, inputs: Floats) -> NDArray[np.float32]:
        scaled = (inputs - self.mean) / self.spread
        if self.axes is not None:
            with threadpool_limits(1):  # the last bits of a product depend on the number of threads
                scaled = scaled @ self.axes
        return np.ascontiguousarray(scaled, np.float32)

    def on_inputs(self, weights: Floats) -> Floats:
        """Rows of weights on the components, as weights on the inputs that those are made of."""
        return weights if self.axes is None else weights @ self.axes.T


def fit_scaling(training: Floats, kind: str, components: int | None = None) -> Scaling:
    count = training.shape[1]
    zeros, ones = np.zeros(count, np.float32), np.ones(count, np.float32)
    if kind == "none":
        return Scaling(zeros, ones)
    mean = training.mean(axis=0, dtype=np.float64).astype(np.float32)
    if kind == "center":
        return Scaling(mean, ones)
    if kind == "standardize":
        spread = training.std(axis=0, dtype=np.float64).astype(np.float32)
        return Scaling(mean, np.where(np.ptp(training, axis=0) > 0, spread, ones))
    return Scaling(mean, ones, _principal_axes(training - mean, components, whiten=kind == "whiten"))


def _principal_axes(centered: Floats, components: int | None, whiten: bool) -> Floats:
    with threadpool_limits(1):
        _, singular, axes = np.linalg.svd(centered.astype(np.float64), full_matrices=False)
    spreads = singular / np.sqrt(len(centered))
    kept = int(np.sum(spreads > 1e-4 * spreads[0]))  # whitening would blow the rest up into noise
    if kept == 0:
        raise InputError("All training examples have the same inputs, so they have no principal axes.")
    kept = min(kept, components or kept)
    return np.asarray(axes[:kept].T / (spreads[:kept] if whiten else 1), np.float32)
