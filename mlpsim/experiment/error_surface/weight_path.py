"""Collects the weights that a run has passed through."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.run import Run
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

MOST_POINTS = 160
_MOST_NUMBERS = 4_000_000
_DIVERGED = 30  # times the first error


@dataclass(frozen=True, eq=False)
class WeightPath:
    epochs: NDArray[np.int64]
    weights: Floats  # a row for each epoch; the last is the run's end
    errors: Floats
    complete: bool  # False if it has only the states that the run happened to keep

    @property
    def before_divergence(self) -> NDArray[np.bool_]:
        """Which points are from before the run diverged, if it did."""
        return np.asarray(~(self.errors > _DIVERGED * self.errors[0]))


def weight_path_of(run: Run, most_seconds: float, report: Report = no_report) -> WeightPath:
    """Return the path. Rewinding trains again, so a run of over `most_seconds` gives only restore points."""
    count = min(max(_MOST_NUMBERS // sum(each.size for each in run.state.network.weights), 6), MOST_POINTS)
    known = {point.state.epoch: point.state.latest for point in reversed(run.restore_points)}
    if complete := run.seconds <= most_seconds:
        wanted = _epochs(run.state.epoch, count)
    else:
        kept = sorted(known)
        wanted = [kept[place] for place in np.linspace(0, len(kept) - 1, count).round().astype(int)]
    points, then = [run.restore_points[0].state.latest], None
    for epoch in wanted:
        report(0)
        if (point := known.get(epoch)) is None:
            then = rewound(run, epoch, then)
            point = then.state.latest
        if point.epoch > points[-1].epoch:
            points.append(point)
    if points[-1].network is not run.state.network:
        points.append(replace(run.state.latest, network=run.state.network))
    return WeightPath(
        np.array([point.epoch for point in points]),
        np.array([flat.joined(point.network.weights) for point in points]),
        np.array([point.scores.train_error for point in points]),
        complete,
    )


def _epochs(last: int, count: int) -> list[int]:
    """Return each early epoch, where the steps are long and may zigzag, and then ever fewer."""
    if last <= count:
        return list(range(1, last + 1))
    early = count // 3
    later = np.geomspace(early, last, count - early).round().astype(int).tolist()
    return sorted({*range(1, early), *later})
