"""Analyzes the pruning of one network. Each finding is worked out once, on any thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.data.problem import Problem
from mlpsim.learning.pruning import curvature, flat, orders, surgeon
from mlpsim.learning.pruning.orders import Order
from mlpsim.learning.state import Curves, Scores, measure
from mlpsim.learning.threads import one_thread
from mlpsim.memo import memo
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

Finding = TypeVar("Finding")
_POINTS = 41
_UNASKED_WORK = 2e9  # multiplications for one Hessian; beyond it the Surgeon waits until it is chosen


@memo
def _findings(network: Network) -> dict[object, Any]:
    return {}


class Sweep(NamedTuple):
    """This is the result of following one order to the end, without retraining."""

    shares: NDArray[np.float64]  # of the original weights that are gone
    scores: Curves
    measured: NDArray[np.float64]  # the error that training descends
    predicted: NDArray[np.float64]  # the same, from the saliencies alone


@dataclass(frozen=True, eq=False)
class PruningAnalysis:
    network: Network
    problem: Problem
    cross_entropy: bool
    seed: int  # of the random order
    gone: int  # weights that earlier pruning took

    @property
    def objective(self) -> curvature.Objective:
        return curvature.Objective(self.problem.train.inputs, self.problem.train.targets, self.cross_entropy)

    @cached_property
    def original(self) -> int:
        """Return the number of weights before any pruning, biases aside."""
        return self.gone + int(flat.removable(self.network).sum())

    @property
    def scores(self) -> Scores:
        return self._found(("scores",), lambda: measure(self.network, self.problem))

    def compared(self, chosen: str) -> list[str]:
        """Return the orders that are worth following side by side."""
        work = self.problem.train.targets.size * self.network.weight_count**2
        has_surgeon = not surgeon.why_too_large(self.network) and (chosen == "obs" or work < _UNASKED_WORK)
        return [name for name in orders.ORDERS if name != "obs" or has_surgeon]

    def knows(self, *finding: str) -> bool:
        """Return whether a finding, such as ("saliencies") or ("sweep", "obd"), is worked out already."""
        return self._key(finding) in _findings(self.network)

    def is_complete(self, chosen: str) -> bool:
        return all(self.knows("sweep", name) for name in self.compared(chosen))

    def complete(self, chosen: str, report: Report = no_report) -> None:
        names = self.compared(chosen)
        for place, name in enumerate(names):
            self.sweep(name, portion(report, place / len(names), (place + 1) / len(names)))

    def saliencies(self, report: Report = no_report) -> Floats:
        def work() -> Floats:
            return curvature.saliencies(flat.with_soft_ballots(self.network), self.objective, report)

        return self._found(("saliencies",), work)

    def order(self, name: str, report: Report = no_report) -> Order:
        ways: dict[str, Callable[[], Order]] = {
            "obd": lambda: orders.least_first(self.network, self.saliencies(report)),
            "obs": lambda: surgeon.surgeon_order(
                flat.with_soft_ballots(self.network), self.objective, report, flat.removable(self.network)
            ),
            "magnitude": lambda: orders.by_magnitude(self.network),
            "random": lambda: orders.at_random(self.network, self.seed),
        }
        return self._found(("order", name), ways[name])

    def sweep(self, name: str, report: Report = no_report) -> Sweep:
        return self._found(("sweep", name), lambda: self._sweep(name, report))

    def _sweep(self, name: str, report: Report) -> Sweep:
        ranking = 0.9 if name == "obs" else 0.1
        order, objective = self.order(name, portion(report, 0, ranking)), self.objective
        costs = self.saliencies()[order.places] if order.costs is None else order.costs
        counts = np.unique(np.linspace(0, len(costs), _POINTS).round()).astype(int)
        scores: list[Scores] = []
        measured = []
        for count in counts.tolist():
            report(ranking + (1 - ranking) * len(scores) / len(counts))
            network = order.applied(self.network, count)
            scores.append(measure(network, self.problem))
            if self.cross_entropy or {*self.problem.coding.spread} != {1}:
                measured.append(objective.error(network, network.outputs(objective.inputs)))
            else:
                measured.append(scores[-1].train_error)
        predicted = measured[0] + np.append(0, np.cumsum(costs))[counts]
        shares = (self.gone + counts) / max(self.original, 1)
        return Sweep(shares, np.array(scores), np.array(measured), predicted)

    def _key(self, finding: tuple[str, ...]) -> object:
        return finding, self.problem, self.cross_entropy, self.seed, self.gone

    def _found(self, finding: tuple[str, ...], work: Callable[[], Finding]) -> Finding:
        known, key = _findings(self.network), self._key(finding)
        if key not in known:
            with one_thread(), np.errstate(over="ignore"):
                known[key] = work()
        found: Finding = known[key]
        return found
