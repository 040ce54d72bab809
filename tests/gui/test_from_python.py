"""The window as a script meets it: opened on a result, with its own functions or a network from PyTorch."""

import gc
import signal
import sys

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from safetensors.numpy import save_file

import mlpsim
from mlpsim.experiment.view_options.display import TABS, Display
from mlpsim.gui.window import Window
from tests.api.own_functions import registered, softsign
from tests.gui.user import User


@pytest.fixture
def functions():
    with registered():
        yield


@pytest.fixture
def in_window(qapp, font, compiled):
    """Calls a function that opens the window, and lets a user work in that window before it is closed."""

    def in_window(show, work):
        failures = []

        def act():
            window = next(
                w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w.isVisible()
            )
            try:
                window.resize(1366, 768)
                work(User(window))
            except Exception as failure:
                failures.append(failure)
            finally:
                window.close_without_asking()

        QTimer.singleShot(0, act)
        show()
        if failures:
            raise failures[0]

    return in_window


def visit_every_page(user):
    pages = [{"tab": tab} for tab in TABS]
    pages += [{"tab": "inside", "inside": section} for section in Display.controls()["inside"].choices]
    for page in pages:
        user.session.show(page)
        user.settle()
        user.window.grab()
        assert user.notice == "", page


def test_a_result_opens_twice_and_leaves_the_interpreter_as_it_was(in_window):
    def interpreter():
        return gc.isenabled(), sys.getswitchinterval(), sys.excepthook, signal.getsignal(signal.SIGINT)

    pictures = np.random.default_rng(0).integers(0, 256, (30, 6, 6, 3))
    result, before, epochs = mlpsim.train((pictures, np.arange(30) % 3), epochs=3), interpreter(), []

    def work(user):
        epochs.append(user.run.state.epoch)
        user.unfold()
        assert not user.window.builder.rows["size"].isVisible()
        user.type("epochs", 5)
        user.train()
        epochs.append(user.run.state.epoch)

    in_window(result.show, work)
    in_window(result.show, visit_every_page)
    assert epochs == [3, 5] and result.summary()["epochs"] == 3
    assert interpreter() == before


def test_own_functions_are_offered_train_and_are_judged_by_the_gradient_check(in_window, functions):
    def check(user):
        user.session.show({"tab": "inside", "inside": "steps"})
        user.settle()
        return " ".join(user.words("slope"))

    def right_slope(user):
        user.choose("rule", "adagrad")
        assert user.run.experiment.rate == 0.2 and "softsign" in user.choices("hidden")
        user.train()
        assert user.run.state.epoch == 3
        visit_every_page(user)
        assert "They agree" in check(user)

    def wrong_slope(user):
        assert "They differ" in check(user)

    in_window(lambda: mlpsim.show("moons", activation="softsign", epochs=3), right_slope)
    with pytest.warns(UserWarning, match="nudging"):
        mlpsim.register_activation("softsign", softsign, lambda net: 2 + net)
    in_window(lambda: mlpsim.show("moons", activation="softsign"), wrong_slope)


def test_a_rule_that_fails_in_training_pauses_with_its_message(functions, user):
    def tiring(slope, rate, memory):
        return -rate * slope * [1, 1, 1][memory.update - 1]

    mlpsim.register_rule("tiring", tiring)
    user.start(source="xor", rule="tiring")
    user.click("train")
    user.wait_until(lambda: user.notice)
    assert "The rule 'tiring' failed in line" in user.notice and not user.session.trainer.running


def test_a_walkthrough_that_names_a_missing_function_says_so(user, tmp_path):
    text = (
        "# Own units\n\n## Look\n\nPress Train.\n\n```yaml\nsetup: {source: xor, activation: softsign}\n```\n"
    )
    (tmp_path / "own.md").write_text(text, encoding="utf-8")
    user.drop(tmp_path / "own.md")
    user.wait_until(lambda: user.notice)
    assert "'softsign'" in user.notice and "register_activation" in user.notice


def test_a_network_from_pytorch_opens_once_its_activations_are_chosen(user, tmp_path):
    rng = np.random.default_rng(0)
    shapes = {"0.weight": (5, 2), "0.bias": (5,), "2.weight": (2, 5), "2.bias": (2,)}
    tensors = {name: rng.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(tensors, tmp_path / "net.safetensors")
    user.start(source="moons")
    user.drop(tmp_path / "net.safetensors")
    user.wait_until(QApplication.activeModalWidget)
    user.choose("layer-activation-1", "tanh")
    user.click("open-network")
    user.wait_until(lambda: user.run.inherited)
    assert user.run.experiment.activations == ["tanh", "softmax"]
    np.testing.assert_array_equal(user.run.state.network.weights[0][:, :-1], tensors["0.weight"])
    user.session.show({"tab": "prune"})
    user.settle()
    assert user.view("saliency").isVisible()


def test_a_network_from_pytorch_that_fits_poorly_draws_a_notice(user, tmp_path):
    save_file({"0.weight": np.zeros((2, 2), np.float32)}, tmp_path / "net.safetensors")
    user.start(source="moons")
    user.drop(tmp_path / "net.safetensors")
    user.wait_until(QApplication.activeModalWidget)
    user.click("open-network")
    user.wait_until(lambda: user.run.inherited)
    user.settle()
    assert "other activations" in user.notice
