"""Turns the position of the speed slider into examples a second."""

import math

from mlpsim.experiment.run import Run

SLOWEST, USUAL, FLAT_OUT = 0, 50, 100
USUAL_SECONDS = 7  # for a whole run
_SLOWEST_EXAMPLES = 1.5  # a second
FOLLOWED_EXAMPLES = 12  # a second: up to here the eye can follow them one by one


def examples_per_second(speed: int, run: Run) -> float:
    if speed >= FLAT_OUT:
        return math.inf
    epochs = min(run.expected_epochs, run.method.epochs_to_solve(run.problem) or math.inf)
    usual = max(epochs * len(run.problem.train) / USUAL_SECONDS, 2 * FOLLOWED_EXAMPLES)
    if speed >= USUAL:
        return usual * math.pow(50, (speed - USUAL) / (FLAT_OUT - USUAL))
    return _SLOWEST_EXAMPLES * math.pow(usual / _SLOWEST_EXAMPLES, speed / USUAL)


def goes_by_example(speed: int, run: Run) -> bool:
    return examples_per_second(speed, run) <= FOLLOWED_EXAMPLES


def describe(speed: int, run: Run) -> str:
    examples = examples_per_second(speed, run)
    epochs = examples / len(run.problem.train)
    if examples == math.inf:
        return "Flat out"
    if goes_by_example(speed, run):
        return "One example at a time"
    if epochs >= 2:  # the computer may well be slower than the slider allows
        return f"Up to {epochs:,.0f} epochs a second"
    return f"Up to {examples:,.0f} examples a second"
