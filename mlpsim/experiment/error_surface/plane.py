"""Defines a plane in the space of weights."""

from dataclasses import dataclass

import numpy as np

from mlpsim.experiment.error_surface.weight_pairs import Pair
from mlpsim.experiment.error_surface.weight_path import WeightPath
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network


@dataclass(frozen=True, eq=False)
class WeightPlane:
    """The point (u, v) has the weights origin + u·axes[0] + v·axes[1]. The axes are orthonormal."""

    network: Network  # for its shape
    origin: Floats
    axes: Floats
    pair: Pair | None = None  # None for the plane of a path
    shares: tuple[float, float] = (0, 0)  # of the path's squared distance from the origin, along each axis

    @classmethod
    def of_pair(cls, network: Network, pair: Pair) -> "WeightPlane":
        """Return the plane whose coordinates are the two weights themselves."""
        origin, places = flat.values(network), [weight.place(network) for weight in pair]
        axes = np.zeros((2, len(origin)))
        origin[places], axes[[0, 1], places] = 0, 1
        return cls(network, origin, axes, pair)

    @classmethod
    def of_path(cls, network: Network, weight_path: WeightPath) -> "WeightPlane | None":
        """Return the plane through the path's end along its principal directions, if it has moved at all."""
        weights = weight_path.weights[weight_path.before_divergence].astype(np.float64)
        away = weights - weights[-1]
        sizes, mixes = np.linalg.eigh(away @ away.T)  # there are far fewer points than weights
        if not sizes[-1] > 0:
            return None
        first, second = mixes[:, [-1, -2]].T @ away
        first /= np.linalg.norm(first)
        if sizes[-2] < 1e-12 * sizes[-1]:  # a straight path leaves the second direction open
            second = np.eye(1, len(first), int(np.abs(first).argmin()))[0]
        second -= (second @ first) * first
        axes = np.array([first, second / np.linalg.norm(second)])
        # The start lies left of the end and above it, or the picture would flip as the path grows.
        axes *= np.where((axes @ away[0]) * [-1, 1] < 0, -1, 1)[:, None]
        across, up = (((away @ axes.T) ** 2).sum(axis=0) / (away**2).sum()).tolist()
        return cls(network, weights[-1], axes, None, (across, up))

    def project(self, weights: Floats) -> Floats:
        """Return the nearest point of the plane, for one vector of weights or for rows of them."""
        if self.pair:
            return weights[..., [weight.place(self.network) for weight in self.pair]].astype(np.float64)
        return np.asarray(weights @ self.axes.T - self.axes @ self.origin)
