"""A setting either changes the run, or `why_unused` explains that it does not. The builder then hides it."""

import pickle

import pytest

from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.method_choice import LearningSettings
from mlpsim.learning.methods import METHODS

# Values far enough apart for a short run to show the difference. A new setting needs a line here.
VALUES = {
    "hidden": (2, 3),
    "activation": ("sigmoid", "tanh"),
    "output_activation": ("sigmoid", "linear"),
    "error": ("squared", "cross-entropy"),
    "targets": ("0/1", "0.2/0.8"),
    "output_per_class": (False, True),
    "first_weights": ("fan-in", "zero-first"),
    "weight_range": (0.1, 1),
    "rule": ("rprop", "quickprop"),
    "rate": (0.01, 0.2),
    "rate_gain": (0.01, 0.5),
    "rate_cut": (0.2, 0.9),
    "slope_averaging": (0, 0.9),
    "beta1": (0, 0.9),
    "beta2": (0.5, 0.999),
    "square_averaging": (0.5, 0.99),
    "l1": (0, 0.05),
    "dropout": (0, 0.5),
    "class_weights": (None, "1,5"),
    "schedule": ("constant", "cosine"),
    "schedule_epochs": (2, 5),
    "step_factor": (0.1, 0.9),
    "warm_up": (0, 3),
    "slope_decay": (0, 0.01),
    "momentum": (0, 0.8),
    "decay": (0, 0.01),
    "noise": (0, 0.3),
    "batch": (1, 4),
    "batch_gradient": ("mean", "sum"),
    "shuffle": (False, True),
    "momentum_form": ("classic", "averaged"),
    "l2": (0, 0.05),
    "weight_noise": (0, 0.1),
    "shift": (0, 1),
    "epochs": (1, 3),
    "target_error": (None, 100),
    "target_accuracy": (None, 0.01),
    "seed": (1, 2),
    "candidates": (1, 4),
    "unit_type": ("sigmoid", "gaussian"),
    "first_range": (0.1, 1),
    "output_rate": (0.05, 1),
    "candidate_rate": (0.05, 1),
    "phase_epochs": (2, 4),
    "output_decay": (0, 10),
    "max_units": (1, 4),
    "selection": ("c2fs", "wrapper"),
    "own_input_only": (False, True),
    "wrapper_units": (2, 3),
    "round_epochs": (1, 3),
    "temperature": (1e-6, 1),
    "cooling": (0.5, 0.99),
    "trial_size": (0.1, 1),
    "trials": (5, 20),
    "backprop_after": (None, 1),
    "members": (2, 3),
    "combine": ("average", "vote"),
}
# Whether these act depends on the course of the errors, so the tests of their methods cover them.
STOPPING = {
    "keep",
    "best_by",
    "patience",
    "output_patience",
    "candidate_patience",
    "tolerance",
    "unit_patience",
    "idle_rounds",
}
CASCADE = {"method": "cascade", "phase_epochs": 3, "epochs": 20}
C2FS = {"method": "c2fs", "round_epochs": 2, "epochs": 12, "source": "needles"}
SHORT = {"mcculloch-pitts": {"method": "mcculloch-pitts", "source": "xor"}, "cascade": CASCADE, "c2fs": C2FS}
SITUATIONS = [
    *(SHORT.get(name, {"method": name}) for name in METHODS),
    *({"rule": rule} for rule in ("adam", "rmsprop", "delta-bar-delta", "rprop", "quickprop")),
    *({**CASCADE, "rule": rule} for rule in ("rprop", "quickprop")),
    *({**C2FS, "selection": selection} for selection in ("gain-ratio", "wrapper")),
    *({"output_activation": kind} for kind in ("linear", "softmax")),
    {"hidden": 0},
    {"schedule": "step"},
    {"batch": "all"},
    {"batch": 4},
    {"momentum": 0},
    {"first_weights": "uniform"},
    {"first_weights": "zero-first", "hidden": 0},
    {"method": "anneal", "backprop_after": 3},
    {"source": "sine"},
]


def outcome(settings):
    run = new_run(settings).finished()
    return pickle.dumps((run.history.scores.tolist(), [w.tolist() for w in run.final_network.weights]))


def test_every_setting_is_tried():
    assert {*VALUES, *STOPPING, "method"} == {*LearningSettings.controls()}


@pytest.mark.parametrize("situation", SITUATIONS, ids=lambda each: " ".join(map(str, each.values())))
def test_a_setting_without_a_warning_has_an_effect(situation):
    base = {"source": "moons", "examples": 40, "hidden": 2, "epochs": 20, "members": 3, **situation}
    run, ignored = new_run(base), []
    for key, values in VALUES.items():
        if not why_unused(key, run) and len({outcome({**base, key: value}) for value in values}) == 1:
            ignored.append(key)
    assert not ignored
