"""The same run in scikit-learn, from the same first weights."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from tests.learning.support import TRAINING, flat, on_both_engines, start, train, weights

CASES = {
    "softmax": {"output_activation": "softmax", "activation": "tanh", "hidden": "6,4", "batch": 1},
    "cross-entropy": {"target": "two", "error": "cross-entropy", "targets": "0,1", "batch": 5},
    "regression": {"target": "number", "output_activation": "linear", "activation": "relu", "batch": 4},
    "adam": {"output_activation": "softmax", "activation": "tanh", "batch": 4, "rule": "adam", "rate": 0.01},
    "nesterov": {"output_activation": "softmax", "batch": 3, "momentum_form": "nesterov"},
    "penalty": {"target": "number", "output_activation": "linear", "batch": TRAINING, "l2": 0.05},
}


@on_both_engines
@pytest.mark.parametrize("case", CASES)
def test_ten_epochs_end_at_the_same_weights(engine, case):
    run = start(**{"rate": 0.05, "momentum": 0.6, "shuffle": False, "epochs": 10, **CASES[case]})
    settings, part, classes = run.experiment, run.problem.train, run.problem.coding.classes
    theirs = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=settings.hidden,
        activation=settings.activation[0].replace("sigmoid", "logistic"),
        solver="adam" if settings.rule == "adam" else "sgd",
        epsilon=1e-9,  # it adds this before Adam's correction, where it counts about ten times as much
        alpha=2 * settings.l2 * settings.batch,  # its penalty is α·Σw² / (2 · batch size)
        batch_size=settings.batch,
        learning_rate_init=settings.rate,
        momentum=settings.momentum,
        nesterovs_momentum=settings.descent.nesterov,
        shuffle=False,
    )
    inputs = part.inputs.astype(np.float64)
    labels = part.truth if classes else part.targets[:, 0].astype(np.float64)

    # It has no weights to replace until it has trained once, which also leaves momentum behind.
    theirs.partial_fit(inputs, labels, **({"classes": range(len(classes))} if classes else {}))
    del theirs._optimizer
    theirs.coefs_ = [w[:, :-1].T.astype(np.float64) for w in run.state.network.weights]
    theirs.intercepts_ = [w[:, -1].astype(np.float64) for w in run.state.network.weights]
    for _ in range(settings.epochs):
        theirs.partial_fit(inputs, labels)

    expected = flat(
        [np.column_stack([w.T, b]) for w, b in zip(theirs.coefs_, theirs.intercepts_, strict=True)]
    )
    assert np.abs(expected - weights(run)).max() > 0.05
    assert weights(train(run, engine)) == pytest.approx(expected, abs=1e-5)
