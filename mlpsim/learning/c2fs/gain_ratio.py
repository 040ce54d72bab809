"""Computes Quinlan's gain ratio, which says how much each input alone tells about the target."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem

_CUTS = np.linspace(0, 1, 17)[:-1]  # the quantiles at which an input is tried


def gain_ratios(problem: Problem) -> NDArray[np.float64]:
    """Return each input's gain ratio in training. It is cut in two where it gains most, as in C4.5."""
    inputs = problem.train.inputs
    classes = problem.train.truth if problem.coding.classes else _quartiles(problem.train.targets[:, 0])
    members = np.asarray(classes[:, None] == np.unique(classes), np.float32)
    totals = members.sum(axis=0, dtype=np.float64)
    gains, ratios = np.zeros(inputs.shape[1]), np.zeros(inputs.shape[1])
    for cut in np.quantile(inputs, _CUTS, axis=0, method="lower"):
        above = np.asarray(inputs > cut, np.float32).T @ members
        sides = np.stack([above, totals - above], axis=1)  # [input, side, class]
        sizes = sides.sum(axis=2)
        gain = _entropy(totals) - (sizes * _entropy(sides)).sum(axis=1) / len(inputs)
        better = gain > gains + 1e-12
        gains[better], ratios[better] = gain[better], gain[better] / _entropy(sizes[better])
    return ratios


def _entropy(counts: NDArray[Any]) -> NDArray[np.float64]:
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _quartiles(numbers: NDArray[Any]) -> NDArray[np.int64]:
    return np.searchsorted(np.quantile(numbers, [0.25, 0.5, 0.75]), numbers)
