"""The weights that a run has passed through."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.run import Run
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

MOST_POINTS = 160
_MOST_NUMBERS = 4_000_000
_ASTRAY = 30  # times the first error


@dataclass(frozen=True, eq=False)
class Trail:
    epochs: NDArray[np.int64]
    weights: Floats  # a row for each epoch; the last is the run's end
    errors: Floats
    complete: bool  # False if it has only the states that the run happened to keep

    @property
    def sound(self) -> NDArray[np.bool_]:
        """The points from before the run blew up, if it did."""
        return np.asarray(~(self.errors > _ASTRAY * self.errors[0]))


def trail_of(run: Run, most_seconds: float, report: Report = no_report) -> Trail:
    """Rewinding trains again, so a run that took over `most_seconds` gives only its anchors."""
    count = min(max(_MOST_NUMBERS // sum(each.size for each in run.state.network.weights), 6), MOST_POINTS)
    states, complete = [run.anchors[0].state], run.seconds <= most_seconds
    if complete:
        then = None
        for epoch in _epochs(run.state.epoch, count):
            report(0)
            then = rewound(run, epoch, then)
            states += [then.state] if then.state.epoch > states[-1].epoch else []
    else:
        places = np.unique(np.linspace(0, len(run.anchors) - 1, count).round().astype(int))
        states += [run.anchors[place].state for place in places[1:]]
    if states[-1].network is not run.state.network:
        states.append(run.state)
    return Trail(
        np.array([state.epoch for state in states]),
        np.array([flat.joined(state.network.weights) for state in states]),
        np.array([state.latest.scores.train_error for state in states]),
        complete,
    )


def _epochs(last: int, count: int) -> list[int]:
    """Each of the early ones, where the steps are long and may zigzag, and then ever fewer."""
    if last <= count:
        return list(range(1, last + 1))
    early = count // 3
    later = np.geomspace(early, last, count - early).round().astype(int).tolist()
    return sorted({*range(1, early), *later})
