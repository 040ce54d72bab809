"""What the docs and presets claim for the rules. benchmarks/rules.py searches the rates more finely."""

from statistics import median

import pytest

from benchmarks import cmu
from benchmarks.rules import at_best_rate, encoder, epochs_to_encode, epochs_to_the_bottom, ravine
from mlpsim.experiment.setup.new_run import changed_run, new_run
from tests.learning.support import ADAPTIVE

pytest.importorskip("numba", reason="These runs take minutes on the readable engine.")
pytestmark = pytest.mark.slow

IRIS = cmu.FOLDER.parent / "tables" / "iris.data"
# The least median accuracy or, for numbers, the largest RMSE.
SOLVED = {"xor": 1, "encoder": 1, "moons": 0.95, "sine": 0.15, "drawn-faces": 0.9, IRIS: 0.9}


def runs(first, seeds=3, **changes):
    return [changed_run(first, {"seed": seed, **changes}).finished() for seed in range(1, seeds + 1)]


def test_quickprop_needs_a_third_of_the_epochs_on_the_encoder():
    quick = epochs_to_encode(changed_run(encoder("quickprop"), {"rate": 1}))
    for rate in (1, 1.6, 2.5):
        assert epochs_to_encode(changed_run(encoder("momentum"), {"rate": rate}), 3 * quick - 1) is None


def test_delta_bar_delta_beats_the_best_fixed_rate_on_a_ravine():
    fixed = at_best_rate(ravine("momentum"), epochs_to_the_bottom, (1, 1.9, 1.99, 2.1))
    assert fixed.rate == 1.99
    assert epochs_to_the_bottom(ravine("delta-bar-delta")) < fixed.epochs / 3


@pytest.mark.parametrize("source", SOLVED, ids=lambda source: getattr(source, "stem", source))
def test_choosing_the_rule_is_enough(source):
    if source == IRIS and not IRIS.is_file():
        pytest.skip("The iris data is not there; set MLPSIM_TEST_DATA.")
    first = new_run({"source": source})
    for rule in ADAPTIVE:
        scores = [run.score("validation") or run.score("train") for run in runs(first, rule=rule)]
        if source == "sine":
            assert median(score.rmse for score in scores) <= SOLVED[source], rule
        else:
            assert median(score.accuracy for score in scores) >= SOLVED[source], rule


@pytest.mark.parametrize("name", ["delta-bar-delta", "rprop", "quickprop"])
def test_each_preset_leaves_plain_batch_descent_behind(name):
    first = new_run({}, name)
    own, plain = (
        median(run.state.latest.scores.train_error for run in runs(first, **changes))
        for changes in ({}, {"rule": "momentum", "batch": "all"})
    )
    assert own < plain / 2
