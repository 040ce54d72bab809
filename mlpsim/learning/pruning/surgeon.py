"""Implements Optimal Brain Surgeon: as each weight goes, the others move to make up for it."""

import numpy as np

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.errors import InputError
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.curvature import Objective, hessian
from mlpsim.learning.pruning.orders import Order
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

MOST_WEIGHTS = 1000
DAMPING = 1e-6
_ONE_BY_ONE = 50  # a fresh Hessian serves for one removal in this many weights left, and at least for one


def why_too_large(network: Network) -> str:
    if network.weight_count <= MOST_WEIGHTS:
        return ""
    return (
        f"Optimal Brain Surgeon inverts a matrix with a row and a column for every weight, so it takes at "
        f"most {MOST_WEIGHTS:,} weights, and this network has {network.weight_count:,}. "
        "Prune it by saliency (obd) first, or use fewer units."
    )


def surgeon_order(
    network: Network, objective: Objective, report: Report = no_report, removable: flat.Mask | None = None
) -> Order:
    if reason := why_too_large(network):
        raise InputError(reason)
    removable = flat.removable(network) if removable is None else removable.copy()
    weights, exists, learns = flat.values(network), flat.existing(network), flat.learning(network)
    total = int(removable.sum())
    places, costs = np.zeros(total, np.intp), np.zeros(total)
    rows = np.zeros((total, len(weights)), np.float32)
    done = 0
    while done < total:
        count = max((total - done) // _ONE_BY_ONE, 1)
        free, frozen = np.flatnonzero(exists & learns), np.flatnonzero(exists & ~learns)
        live = np.concatenate([free, frozen])
        progress = portion(report, done / total, (done + count) / total)
        error = _QuadraticError(
            hessian(flat.with_values(network, weights), objective, live, progress), len(free)
        )
        for _ in range(count):
            weights[live], cheapest, costs[done] = error.remove_cheapest(weights[live], removable[live])
            place = places[done] = live[cheapest]
            exists[place] = removable[place] = False
            rows[done] = weights
            done += 1
    return Order(places, rows, costs)


class _QuadraticError:
    """This models the error as a quadratic. The first `free` weights may move; the rest can only go."""

    def __init__(self, curvature: Floats, free: int) -> None:
        # Relative to the largest entry too, or inputs in the millions would round the damping away.
        damping = max(DAMPING, 1e-13 * float(curvature.max()))
        curvature = curvature + damping * np.eye(len(curvature))
        self.free = free
        self.inverse = np.linalg.inv(curvature[:free, :free])
        self.coupling, self.frozen = curvature[:free, free:], np.diag(curvature)[free:]

    def remove_cheapest(self, weights: Floats, removable: flat.Mask) -> tuple[Floats, int, float]:
        """Remove the least salient weight. Return the new weights, which one went, and its saliency."""
        compensation = self.inverse @ self.coupling  # how the free weights stand in for each frozen one
        of_free = 1 / np.maximum(np.diag(self.inverse), 1e-300)
        of_frozen = np.maximum(self.frozen - (self.coupling * compensation).sum(axis=0), 0)
        saliency = np.where(removable, weights, 0) ** 2 * np.concatenate([of_free, of_frozen]) / 2
        q = int(np.where(removable, saliency, np.inf).argmin())
        moved = weights.copy()
        if q < self.free:
            column = self.inverse[:, q].copy()
            moved[: self.free] -= weights[q] / column[q] * column
            self.inverse -= np.outer(column, column / column[q])
            self.inverse[q] = self.inverse[:, q] = 0
        else:
            moved[: self.free] += weights[q] * compensation[:, q - self.free]
        moved[q] = 0
        return moved, q, float(saliency[q])
