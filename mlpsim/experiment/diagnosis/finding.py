"""What a diagnosis says, and what its cure does to a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run

# The names are part of the walkthrough format.
TITLES = {
    "unreachable": "Targets out of reach",
    "unscaled": "Unscaled inputs",
    "uncropped": "Faces too small",
    "colorless": "Color discarded",
    "identical": "Identical units",
    "dead": "Dead units",
    "saturated": "Saturated units",
    "diverging": "Diverging",
    "oscillating": "Oscillating",
    "too-fast": "Rate too high",
    "slow": "Too slow",
    "too-few": "Too few units",
    "overfitting": "Overfitting",
    "guessing": "No better than guessing",
    "behind": "Behind a linear model",
}


@dataclass(frozen=True)
class Cure:
    label: str
    changes: Mapping[str, Any]
    restarts: bool = True  # most faults leave weights that are not worth going on from

    @property
    def needs(self) -> set[str]:
        """Return the settings and buttons that must be unlocked for this cure."""
        names = {"cure", "train", *self.changes}
        return names | {"restart"} if self.restarts else names

    def applied(self, run: Run, report: Report = no_report) -> Run:
        """Return the cured run. It has the same first weights, unless the change draws others."""
        changed = changed_run(run, self.changes, report)
        return changed.restarted() if self.restarts and changed.begun else changed


@dataclass(frozen=True)
class Diagnosis:
    fault: str
    evidence: str  # short enough for one line beside a walkthrough
    reason: str  # why that evidence means this fault
    cures: tuple[Cure, ...] = ()  # the best first; none where no setting would help

    @property
    def title(self) -> str:
        return TITLES[self.fault]

    def cure(self, locked: frozenset[str] = frozenset()) -> Cure | None:
        return next((cure for cure in self.cures if not cure.needs & locked), None)


def figure(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}".replace("-", "−")
