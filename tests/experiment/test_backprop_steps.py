"""The formulas on show add up, and agree with the training engine."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.formulas import working
from mlpsim.experiment.backprop_steps.notations import NOTATIONS
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.project import Project
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning import minimized_error

KINDS = ("sigmoid", "tanh", "linear", "relu", "leaky-relu", "gaussian", "threshold")
CASES = [
    *({"activation": kind} for kind in KINDS),
    *({"output_activation": kind} for kind in (*KINDS, "softmax")),
    {"error": "cross-entropy"},
    *(
        {"momentum_form": form, **shrinking}
        for form in ("classic", "averaged")
        for shrinking in ({"momentum": 0}, {"decay": 0.01}, {"l2": 0.01}, {"decay": 0.01, "l2": 0.02})
    ),
    {"source": "sine"},
    {"hidden": 0},
    {"rule": "adam", "rate": 0.01},
    {"rule": "adam", "rate": 0.01, "l1": 0.01, "l2": 0.01, "decay": 0.01, "dropout": 0.3, "warm_up": 3},
    {"rule": "rmsprop", "rate": 0.01},
    {"momentum_form": "nesterov", "l1": 0.01},
    *({"dropout": 0.4, "activation": kind} for kind in ("sigmoid", "tanh", "gaussian")),
    {"dropout": 0.4, "shuffle": True},
    {"schedule": "step", "schedule_epochs": 1, "warm_up": 4, "momentum_form": "averaged"},
    *({"schedule": "cosine", "schedule_epochs": period} for period in (2, 5)),
    {"class_weights": "2,3,0.5"},
    {"class_weights": "2,3,0.5", "output_activation": "softmax"},
    {"class_weights": "2,3,0.5", "error": "cross-entropy"},
]


def under_way(**settings):
    """With momentum built up, and the example that training takes next selected."""
    usual = {"source": "blobs", "hidden": "7,3", "rate": 0.05, "momentum": 0.6, "shuffle": False}
    workspace = Workspace(Project(new_run(usual | settings)))
    finished_epochs = 3 if "schedule" in settings else 0
    workspace.train(finished_epochs * len(workspace.run.problem.train) + 5)
    workspace.select_example(workspace.run.advanced(1).last_presented())
    return workspace


def calculated(terms):
    """What a student's calculator makes of the text."""
    text = re.sub(r"… \([\d,]+ more: (\S+)\)", r"(\1)", " ".join(terms))
    for sign, python in {"−": "-", "×": "*", "²": "**2", "½": "0.5", "≥": ">=", ", else": " else"}.items():
        text = text.replace(sign, python)
    text = text.replace("^", "**").replace("√", "sqrt").replace("π", str(math.pi))
    return eval(
        text, {"exp": math.exp, "sqrt": math.sqrt, "cos": math.cos, "ln": math.log, "tanh": math.tanh}
    )


@pytest.mark.parametrize("settings", CASES, ids=str)
def test_apply_gives_the_weights_and_momentum_of_training(settings):
    workspace = under_way(**settings)
    trained = workspace.run.advanced(1).state
    current_stage.apply_step(workspace)
    state = workspace.run.state
    for own, wanted in zip(
        [*state.network.weights, *state.last_steps],
        [*trained.network.weights, *trained.last_steps],
        strict=True,
    ):
        np.testing.assert_allclose(own, wanted, rtol=1e-4, atol=1e-6)
    assert state.memory.keys() == minimized_error.forgotten(trained.memory).keys()
    for key, own in state.memory.items():
        np.testing.assert_allclose(own, trained.memory[key], rtol=1e-3, atol=1e-8)


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("settings", CASES, ids=str)
def test_every_line_adds_up_and_ends_in_the_engines_weight(settings, notation):
    workspace = under_way(**settings)
    trained = workspace.run.advanced(1).state.network
    for layer, weights in enumerate(trained.weights):
        for source in (0, weights.shape[1] - 1):
            current_stage.select(workspace, Unit(layer, len(weights) - 1), source)
            for stage in CurrentStage.of(workspace).stages:
                workspace.show({"stage": stage.name, "notation": notation})
                now = CurrentStage.of(workspace)
                lines = working(now).lines
                for line in (line for line in lines if line.terms):
                    assert calculated(line.terms) == pytest.approx(line.value, rel=5e-3, abs=1e-3), line
            assert lines[-1].value == pytest.approx(weights[-1, source], rel=1e-4, abs=1e-6)
            nudged = now.trace.finite_difference(now.weight)
            assert now.trace.gradient(now.weight) == pytest.approx(nudged, rel=1e-4, abs=1e-8)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"batch": 5}, "averages 5 gradients"),
        ({"noise": 0.1}, "noise to the inputs"),
        ({"weight_noise": 0.1}, "noise to the weights"),
        ({"rule": "rprop"}, "Rprop"),
    ],
)
def test_it_says_where_real_training_differs(settings, words):
    workspace = under_way(**settings)
    workspace.show({"stage": "update"})
    assert words in working(CurrentStage.of(workspace)).note
    current_stage.apply_step(workspace)
    workspace.train(500)
    assert not workspace.run.state.diverged


def test_dropout_acts_on_training_examples_only():
    workspace = under_way(dropout=0.5)
    assert CurrentStage.of(workspace).trace.dropped(0).any()
    workspace.select_example(int(workspace.run.problem.validation.rows[0]))
    now = CurrentStage.of(workspace)
    assert not now.trace.dropped(0).any()
    assert "only on training examples" in working(now).note


def test_held_out_examples_are_not_learned_and_sealed_ones_not_shown():
    workspace = under_way()
    workspace.select_example(int(workspace.run.problem.validation.rows[0]))
    with pytest.raises(InputError, match="validation"):
        current_stage.apply_step(workspace)
    workspace.select_example(int(workspace.run.problem.parts["test"].rows[0]))
    assert CurrentStage.of(workspace).split != "test"


def test_apply_spares_frozen_and_cut_weights():
    workspace = under_way(decay=0.1)
    weight_edits.freeze(workspace, Weight(2, 0, 0), True)
    weight_edits.cut(workspace, Weight(2, 0, 1), True)
    before = workspace.run.state.network.weights[2][0]
    current_stage.apply_step(workspace)
    assert (workspace.run.state.network.weights[2][0] == before).tolist() == [True, True, False, False]


@pytest.mark.parametrize("method", ["cascade", "c2fs", "anneal", "perceptron", "adaline", "hebb"])
def test_other_methods_go_forward_and_take_edits(method):
    workspace = Workspace(Project(new_run({"source": "moons", "method": method})))
    workspace.train(40 * len(workspace.run.problem.train))
    now = CurrentStage.of(workspace)
    assert now.stages[-1].kind == "error"
    for stage in now.stages:
        for line in working(replace(now, display=now.display.updated({"stage": stage.name}))).lines:
            assert not line.terms or calculated(line.terms) == pytest.approx(line.value, rel=5e-3, abs=5e-3)
    weight_edits.set_weight(
        workspace, Weight(len(now.network.layers) - 1, 0, now.network.layers[-1].fan_in), 0.25
    )
    assert workspace.evaluation.network.weights[-1][0, -1] == 0.25
    workspace.train(200)
