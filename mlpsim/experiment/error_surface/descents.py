"""Descends from one point in three ways, each held within the plane."""

from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.error_surface.error_function import ErrorFunction
from mlpsim.experiment.run import Run
from mlpsim.network import rule_arithmetic
from mlpsim.network.activations import Floats

KINDS = ("plain", "momentum", "adaptive")
_GAIN = 0.5  # of the rate, where the builder shows no rate gain
_DIVERGED = 1e6  # times the first error


class DescentSettings(NamedTuple):
    """The settings that the descents take from the run."""

    rate: float
    momentum: float
    damping: float  # by averaged momentum
    gain: float
    summed: bool
    cross_entropy: bool

    @classmethod
    def of(cls, run: Run) -> "DescentSettings":
        settings, examples = run.experiment, len(run.problem.train)
        backprop = run.method.follows_gradient
        return cls(
            settings.rate,
            settings.momentum,
            1 - settings.momentum if settings.momentum_form == "averaged" else 1.0,
            settings.rate_gain if backprop and settings.update_rule.has_rate_gain else _GAIN * settings.rate,
            backprop and not settings.batch_mean and settings.batch_size(examples) == examples,
            settings.cross_entropy and "error" in run.method.uses,
        )


class TrialDescent(NamedTuple):
    points: Floats  # the start, and the place after each step
    errors: Floats
    diverged: bool  # and so was cut short


def descents(
    error_function: ErrorFunction,
    start: tuple[float, float],
    stride: DescentSettings,
    steps: int,
    report: Report = no_report,
) -> dict[str, TrialDescent]:
    """Return a descent of each of KINDS. The arrays have a row for each, so that all step together."""
    points, errors = np.empty((steps + 1, 3, 2)), np.empty((steps + 1, 3))
    here, step, average = np.tile(start, (3, 1)).astype(np.float64), np.zeros((3, 2)), np.zeros(2)
    rates = np.full((3, 2), stride.rate) * [[1], [stride.damping], [1]]
    momenta = np.array([[0], [stride.momentum], [0]])
    with np.errstate(all="ignore"):  # overflow is how a descent diverges
        for count in range(steps + 1):
            report(count / (steps + 1))
            points[count] = here
            errors[count], slopes = error_function.errors_and_slopes(here, stride.cross_entropy)
            slopes = slopes * (error_function.available if stride.summed else 1)
            rates[2], average[:] = rule_arithmetic.delta_bar_delta(slopes[2], average, rates[2], stride.gain)
            step = momenta * step - rates * slopes
            here = here + step
    return {kind: _track(points[:, row], errors[:, row]) for row, kind in enumerate(KINDS)}


def _track(points: Floats, errors: Floats) -> TrialDescent:
    """Cut a descent short where its error passes all bounds."""
    lost = np.flatnonzero(~(errors <= _DIVERGED * max(float(errors[0]), 1e-3)))
    end = max(int(lost[0]), 1) if len(lost) else len(errors)
    return TrialDescent(points[:end], errors[:end], bool(len(lost)))
