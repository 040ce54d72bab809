from dataclasses import replace

import numpy as np
import pytest

from mlpsim.data.dataset import Dataset
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.dropped_files import preset_run
from mlpsim.experiment.setup.new_run import changed_run, chosen_settings, new_run, run_on
from mlpsim.learning.methods import METHODS

OWN = {"source": "pictures", "epochs": 30}


def pictures(classes=6, each=10, side=16, brightness=0.5, contrast=1.0, channels=1):
    """Each class is a pattern of 4 × 4 blocks, which every picture shows with some blocks disturbed."""
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), each)
    blocks = random.normal(size=(classes, 4, 4, channels))[labels]
    blocks += random.normal(0, 0.3, blocks.shape)
    pixels = brightness + 0.1 * contrast * blocks.repeat(side // 4, axis=1).repeat(side // 4, axis=2)
    return Dataset(
        "pictures",
        pixels.reshape(len(labels), -1).astype(np.float32),
        [f"{row}.png" for row in range(len(labels))],
        {
            "pose": np.array([f"pose {label}" for label in labels]),
            "half": np.where(labels % 2, "odd", "even"),
            "height": blocks[:, 0, 0, 0],
        },
        image_size=(side, side),
    )


def accuracy(run):
    return run.finished().score("test").accuracy


@pytest.mark.parametrize(
    "kind",
    [
        {"classes": 2},
        {"classes": 100, "each": 5},
        {"side": 128, "brightness": 0.9, "contrast": 0.3},
        {"brightness": 0.03, "contrast": 0.05},
        {"side": 32, "channels": 3},
    ],
    ids=str,
)
def test_any_pictures_learn_with_no_tuning(kind):
    assert accuracy(run_on(pictures(**kind), OWN)) >= 0.95


@pytest.mark.parametrize(
    "chosen",
    [
        {"hidden": 0},
        {"hidden": "12,8"},
        {"rule": "rprop"},
        {"batch": "all"},
        {"batch": 8, "batch_gradient": "sum"},
        {"activation": "relu"},
        {"output_activation": "tanh"},
        {"output_activation": "linear"},
        {"targets": "0.2,0.8"},
        {"error": "squared"},
        {"error": "cross-entropy"},
        {"shift": 0},
    ],
    ids=str,
)
@pytest.mark.slow
def test_one_chosen_setting_has_its_effect_and_still_learns(chosen):
    run = run_on(pictures(), {"source": "pictures", **chosen})
    assert not any(why_unused(key, run) for key in chosen)
    assert accuracy(run) >= 0.9


@pytest.mark.parametrize("asked", [{"targets": "0.2,0.8"}, {"error": "squared"}], ids=str)
def test_the_default_softmax_gives_way_to_targets_or_an_error_asked_for_later(asked):
    run = run_on(pictures(), OWN)
    assert run.experiment.output_activation == "softmax"
    assert not any(why_unused(key, changed_run(run, asked)) for key in asked)


def test_the_defaults_follow_the_target_and_what_was_chosen_stays():
    run = run_on(pictures(), {**OWN, "hidden": 7})
    for target in ("half", "height", "pose"):
        run = changed_run(run, {"target": target})
        assert run.experiment == run_on(pictures(), {**OWN, "hidden": 7, "target": target}).experiment


def test_outputs_chosen_for_classes_do_not_stay_for_a_number():
    run = changed_run(run_on(pictures(), {**OWN, "output_activation": "sigmoid"}), {"target": "height"})
    assert (run.experiment.output_activation, run.experiment.rate) == ("linear", 0.01)


def test_the_rate_falls_for_long_unscaled_inputs():
    run = run_on(pictures(side=64, brightness=0.9), OWN)
    assert changed_run(run, {"scale": "none"}).experiment.rate < run.experiment.rate / 4


def test_pictures_are_shifted_by_their_size_unless_that_could_change_the_answer():
    assert [run_on(pictures(side=side), OWN).experiment.shift for side in (8, 16, 64)] == [0, 1, 2]
    assert run_on(pictures(), {**OWN, "target": "height"}).experiment.shift == 0
    speckles = np.random.default_rng(0).uniform(size=pictures().inputs.shape).astype(np.float32)
    assert run_on(replace(pictures(), inputs=speckles), OWN).experiment.shift == 0


def test_the_hidden_layer_shrinks_to_the_limit_on_weights():
    assert run_on(pictures(classes=2, each=3, side=512), OWN).experiment.hidden == (19,)


def test_the_chosen_settings_give_the_run_again():
    run = changed_run(run_on(pictures(), OWN), {"activation": "tanh", "output_activation": "sigmoid"})
    assert run_on(pictures(), chosen_settings(run)).experiment == run.experiment


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"backprop", "mcculloch-pitts"}))
def test_a_change_of_method_gives_the_settings_of_a_fresh_start(method):
    fresh = run_on(pictures(), {"source": "pictures", "method": method}).experiment
    run = changed_run(run_on(pictures(), {"source": "pictures"}), {"method": method})
    assert run.experiment == fresh
    back = changed_run(run, {"method": "backprop"})
    assert back.experiment == run_on(pictures(), {"source": "pictures"}).experiment


@pytest.mark.slow
def test_a_setting_whose_meaning_differs_does_not_carry_over_to_another_method():
    run = new_run({"source": "xor", "epochs": 5, "rate": 2, "rule": "delta-bar-delta", "seed": 4})
    cascade = changed_run(run, {"method": "cascade"})
    assert cascade.finished().stop_reason == "solved" and cascade.experiment.seed == 4
    assert changed_run(run, {"method": "cascade", "epochs": 5}).experiment.epochs == 5
    assert changed_run(run, {"method": "adaline"}).experiment.rate < 0.1
    assert (
        changed_run(changed_run(cascade, {"epochs": 9000}), {"method": "backprop"}).experiment.epochs == 600
    )
    assert changed_run(changed_run(run, {"rule": "rprop"}), {"method": "committee"}).experiment.epochs == 5


def test_a_presets_epochs_do_not_carry_over_to_another_method():
    run = new_run({"method": "cascade", "examples": 40}, "face-pose")
    assert run.experiment.epochs == METHODS["cascade"].defaults["epochs"]


@pytest.mark.slow
def test_the_face_presets_keep_the_courses_network_on_the_real_faces(faces_folder):
    dropped = new_run({"source": faces_folder, "target": "pose"})
    assert (dropped.state.network.sizes, dropped.experiment.scale) == ([960, 3, 4], "normalize")
    for run in (preset_run("face-pose", dropped), new_run({"source": faces_folder}, "face-pose")):
        settings = changed_run(run, {"target": "eyes"}).experiment
        assert (settings.scale, settings.rate, settings.cross_entropy, settings.shift) == (
            "none",
            0.3,
            False,
            0,
        )


UNRELATED = [{"data_seed": 5}, {"split": "50/25/25"}, {"train_share": 50}, {"hidden": 9}]


@pytest.mark.parametrize("change", UNRELATED, ids=str)
def test_a_run_under_earlier_defaults_keeps_them_after_an_unrelated_change(change):
    earlier = {"scale": "none", "output_activation": "sigmoid", "rate": 0.3, "hidden": 3, "shift": 0}
    run = run_on(pictures(side=64), {**OWN, **earlier})
    assert changed_run(run, change).experiment == run.experiment.updated(change)
