"""Compares C2FS with other ways of choosing inputs, and with choosing none. The test set stays sealed."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.data.problem import Problem, Score
from mlpsim.errors import InputError
from mlpsim.experiment.c2fs.rounds import record_of, relevant_inputs, used_inputs
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.c2fs.record import SelectionRecord
from mlpsim.learning.cascade.growth import CANDIDATES, Growth
from mlpsim.learning.methods import METHODS
from mlpsim.memo import memo


class Baseline(NamedTuple):
    title: str
    about: str
    settings: Mapping[str, Any]  # over the run's own; those that did best on the splice data
    progress_share: int  # its share of the progress bar


BASELINES = {
    "c2fs": Baseline("C2FS", "Tries every input on one new unit, with the earlier units frozen.", {}, 25),
    "gain-ratio": Baseline(
        "Gain ratio",
        "Ranks each input alone, once, and grows in that order for 60 rounds.",
        {"selection": "gain-ratio", "max_units": 60, "idle_rounds": None, "round_epochs": 40},
        5,
    ),
    "wrapper": Baseline(
        "Wrapper",
        "Trains a whole new network for every subset that it tries.",
        {"selection": "wrapper", "round_epochs": 100},
        65,
    ),
    "cascade": Baseline(
        "All inputs", "Cascade correlation, which chooses no inputs.", {"method": "cascade"}, 5
    ),
}


class Outcome(NamedTuple):
    """The inputs, scores and cost of the network that a method keeps."""

    inputs: tuple[int, ...]
    relevant: int | None  # how many of the truly relevant inputs it uses, where those are known
    selection: Score
    stopping: Score
    work: float  # learning weights × training examples, summed over the epochs


Comparison = Mapping[str, Outcome]


@memo
def _comparisons(problem: Problem) -> dict[tuple[Experiment, ...], Comparison]:
    """Return the comparisons made so far. They follow from the examples and the settings alone."""
    return {}


def baseline_settings(name: str, run: Run) -> Experiment:
    """Return the baseline's settings, with the run's own split and seed."""
    own, method = BASELINES[name].settings, METHODS[BASELINES[name].settings.get("method", "c2fs")]
    usual: dict[str, Any] = {"selection": "c2fs", "keep": "best", "epochs": method.defaults["epochs"]}
    if "method" in own:
        usual |= {key: value for key, value in Experiment() if key in method.uses - {"seed"}}
        usual |= {**method.defaults, **method.defaults_for(run.problem, run.experiment.source)}
    return run.experiment.updated({**usual, **own})


def trained(name: str, run: Run, report: Report = no_report) -> tuple[Run, float]:
    """Return the baseline's finished run, and the work that it cost."""
    other, examples = Run.start(baseline_settings(name, run), run.problem), len(run.problem.train)
    state, expected, work, curves = other.state, other.expected_epochs, 0.0, []
    given, is_cascade = (other.problem, other.experiment), other.method.views == "cascade"
    # The method is advanced directly, since a Run would keep every epoch's candidates to rewind to.
    while not other.method.stop_reason(state, *given):
        state, curve = other.method.advance(state, *given, examples)
        curves.append(curve)
        if is_cascade:
            growth = Growth.of(state)
            work += examples * (growth.pool if growth.phase == CANDIDATES else growth.outputs).size
        report(float(np.tanh(state.epoch / max(expected, 1))))  # no run knows its length beforehand
    history = other.history.extended(np.concatenate(curves)) if curves else other.history
    finished = Run(other.experiment, other.problem, state, history, (), (), other.restore_points)
    return finished, work if is_cascade else SelectionRecord.of(state).work


def outcome_of(run: Run, work: float) -> Outcome:
    inputs, relevant = used_inputs(run), relevant_inputs(run)
    selection, stopping = run.score("selection"), run.score("validation")
    assert selection and stopping
    return Outcome(inputs, len({*relevant} & {*inputs}) if relevant else None, selection, stopping, work)


def compare(run: Run, report: Report = no_report) -> Comparison:
    if not record_of(run):
        raise InputError("The baselines are those of C2FS. Choose it under Method.")
    if known := known_comparison(run):
        return known
    found, start, total = {}, 0, sum(each.progress_share for each in BASELINES.values())
    for name, baseline in BASELINES.items():
        part = portion(report, start / total, (start + baseline.progress_share) / total)
        found[name] = outcome_of(*trained(name, run, part))
        start += baseline.progress_share
    _comparisons(run.problem)[_key(run)] = found
    return found


def known_comparison(run: Run) -> Comparison | None:
    """Return what `compare` found for these examples and settings, if it has been run."""
    known = _comparisons(run.problem)
    return known.get(_key(run)) if known else None


def _key(run: Run) -> tuple[Experiment, ...]:
    return tuple(baseline_settings(name, run) for name in BASELINES)
