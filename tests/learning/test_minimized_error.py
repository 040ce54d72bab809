"""The error that training minimizes is recorded beside the squared error, and can decide the best epoch."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_class_weight

from mlpsim.errors import InputError
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning import minimized_error
from tests.learning.support import EPOCH, on_both_engines, start, table, train, weights

OVERFITTING = {"output_activation": "softmax", "rate": 0.05, "epochs": 60, "scale": "standardize"}


@on_both_engines
@pytest.mark.parametrize(
    "outputs",
    [{"output_activation": "softmax"}, {"target": "two", "error": "cross-entropy", "targets": "0,1"}],
)
@pytest.mark.parametrize("class_weights", [None, "balanced"])
def test_the_recorded_loss_is_scikit_learns(engine, outputs, class_weights):
    first = start(class_weights=class_weights, **outputs)
    run, classes = train(first, engine), np.arange(len(first.problem.coding.classes))
    by_class = compute_class_weight(class_weights, classes=classes, y=run.problem.train.truth)
    for moment, place in ((first, 0), (run, -1)):
        for split in ("train", "validation"):
            shown = Evaluation(moment, False, split)
            truth = shown.part.truth
            total = log_loss(
                truth, shown.outputs, sample_weight=by_class[truth], normalize=False, labels=classes
            )
            assert run.history.curve(f"{split}_loss")[place] == pytest.approx(total / len(truth), rel=1e-5)
            assert shown.loss == pytest.approx(total / len(truth), rel=1e-5)
    assert run.loss_name == ("weighted cross-entropy" if class_weights else "cross-entropy")


@on_both_engines
def test_the_plain_squared_error_is_not_recorded_twice(engine):
    run = train(start(), engine)
    assert (run.history.losses, run.loss_name) == (None, "squared error")
    assert Evaluation(run, False, "train").loss == pytest.approx(
        run.state.latest.scores.train_error, rel=1e-5
    )


@on_both_engines
def test_the_best_epoch_and_patience_follow_the_chosen_error(engine):
    best = {}
    for best_by, curve in (("minimized", "validation_loss"), ("squared", "validation_error")):
        run = train(start(**OVERFITTING, best_by=best_by), engine, [EPOCH] * 60)
        best[best_by] = run.state.best.epoch
        assert best[best_by] == run.history.curve(curve).argmin()
    assert best["minimized"] != best["squared"]
    stopped = train(start(**OVERFITTING, best_by="minimized", patience=20), engine)
    assert (stopped.stop_reason, stopped.state.epoch) == ("patience", best["minimized"] + 20)


def test_the_lowest_loss_is_measured_again_on_other_examples():
    run = start(**OVERFITTING, best_by="minimized").advanced(5 * EPOCH)
    split = run.problem.split.copy()
    split[np.flatnonzero(split == 1)[:5]] = 2
    run = run.with_examples(replace(run.problem, split=split))
    lowest = minimized_error.lowest_so_far(run.state, run.problem, run.experiment)
    assert lowest == pytest.approx(Evaluation(run, True, "validation").loss)


def test_new_runs_stop_by_the_minimized_error():
    assert new_run({"source": "moons"}).experiment.best_by == "minimized"


@on_both_engines
def test_a_class_weight_of_two_is_each_of_its_examples_twice(engine):
    inputs, settings = [[0, 1], [1, 0], [1, 1]], {"batch": "all", "batch_gradient": "sum"}
    weighted = start(table(inputs, list("aab")), class_weights="1,2", **settings)
    repeated = start(table([*inputs, inputs[2]], list("aabb")), **settings)
    assert weights(train(weighted, engine)) == pytest.approx(weights(train(repeated, engine)), abs=1e-6)


@pytest.mark.parametrize(
    ("given", "message"), [("1,2", "2 class weights, but three has 3 classes"), ("1,0,1", "greater than 0")]
)
def test_class_weights_that_do_not_fit_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        start(class_weights=given)
