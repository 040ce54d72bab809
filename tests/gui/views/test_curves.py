"""The learning curves."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRect, Qt

from mlpsim.gui.numbers import error_text
from mlpsim.gui.views.drawing.axis import Axis


def curves(user):
    return {name: item.getData()[1] for name, item in user.view("error").curves.items() if item.isVisible()}


def hover(user, epoch):
    view = user.view("error")
    return user.hover("error", QPointF(view.to_canvas(epoch, 0).x(), view.inside.center().y()))


def test_it_plots_error_its_logarithm_or_accuracy(user):
    user.train_for(10)
    history = user.run.history
    assert np.array_equal(curves(user)["training"], history.curve("train_error"))
    assert np.array_equal(curves(user)["validation"], history.curve("validation_error"))
    user.click("show-log_scale")
    assert np.allclose(10 ** curves(user)["training"], history.curve("train_error"))
    user.click("show-accuracy")
    assert user.heading("error")[0] == "Accuracy"
    assert np.allclose(curves(user)["validation"], 100 * history.curve("validation_accuracy"))
    assert not user.view("error").left.logMode
    assert hover(user, 5).endswith("%")


def test_numbers_have_no_accuracy(user):
    user.click("show-accuracy")
    user.choose("source", "sine")
    assert user.heading("error")[0] == "Error"
    assert not user.window.findChild(object, "show-accuracy").isVisible()
    assert user.figure("accuracy-figure")[0] == "Validation RMSE"


@pytest.mark.slow
def test_the_best_epoch_is_marked_and_its_weights_can_be_shown(user):
    user.choose("preset", "overtrained")
    user.train()
    best = user.run.history.curve("validation_error").argmin()
    assert 0 < best < 3000
    assert f"best: {best:,}" in user.words("error")
    assert len(curves(user)["training"]) < 1000
    assert curves(user)["validation"].min() == user.run.history.curve("validation_error").min()
    last = user.picture("network")
    user.choose("show-weights", "best")
    assert user.figure("epoch") == ("Best epoch", f"{best:,} / 3,000")
    assert user.picture("network") != last


def test_without_validation_there_is_one_curve(user):
    user.choose("preset", "xor")
    user.train()
    assert list(curves(user)) == ["training"]
    assert not any(word.startswith("best") for word in user.words("error"))
    assert user.figure("validation-error")[1] == "–"


def test_the_last_run_stays_as_a_ghost_until_the_problem_changes(viewer):
    viewer.start(source="drawn-faces")
    viewer.train_for(5)
    last = curves(viewer)["validation"]
    viewer.workspace.change({"hidden": 5})
    viewer.workspace.change({"hidden": 6})
    assert np.array_equal(curves(viewer)["previous"], last)
    assert "previous run (hidden 3)" in viewer.words("error")
    viewer.workspace.change({"target": "eyes"})
    assert "previous" not in curves(viewer)


def test_hover_gives_the_values_and_live_changes(viewer):
    viewer.start(source="drawn-faces")
    viewer.train_for(5)
    viewer.workspace.change({"rate": 0.1})
    viewer.train_for(10)
    training, validation = (error_text(curves(viewer)[name][3]) for name in ("training", "validation"))
    assert hover(viewer, 3) == f"epoch 3\ntraining {training}\nvalidation {validation}"
    assert hover(viewer, 5).endswith("rate 0.3 → 0.1")
    assert "rate 0.1" in viewer.words("error")


def test_arrow_keys_walk_along_the_curve(user):
    user.train_for(5)
    view = user.view("error")
    view.setFocus()
    for key in ("Right", "Right", "Right", "Left"):
        user.press(key)
    assert view.accessibleDescription().startswith("epoch 2\n")


def test_a_run_of_no_epochs_can_be_drawn(viewer):
    viewer.start(source="moons", epochs=0)
    viewer.show(log_scale=True)
    assert len(curves(viewer)["training"]) == 1


def test_the_screen_keeps_nothing_of_earlier_frames(user):
    view = user.window.tabs.cards["error"].view
    for _ in range(4):
        user.click("step")
        user.wait()
    for pointer in (view.inside.center(), None):
        view.point_at(pointer, by_keys=False)
        user.settle()
    place = QRect(view.mapTo(user.window, view.rect().topLeft()), view.size())
    shown = view.screen().grabWindow(user.window.winId()).toImage().copy(place)
    assert shown == user.window.grab().toImage().copy(place).convertToFormat(shown.format())


@pytest.mark.parametrize("preset", ["overtrained", "too-complex"])
def test_the_rise_of_the_validation_error_is_plain(viewer, preset):
    viewer.start(preset)
    viewer.train()
    validation, top = curves(viewer)["validation"], viewer.view("error").graph.viewRange()[1][1]
    assert validation[-1] < top
    assert validation[-1] - validation.min() > top / 4
    assert any(word.startswith("↑ from") for word in viewer.words("error")) == (validation[0] > top)


def test_undertrained_is_plainly_still_falling(viewer):
    viewer.start("undertrained")
    viewer.train()
    for curve in curves(viewer).values():
        assert curve[-6] - curve[-1] > curve[0] / 10


@pytest.mark.parametrize("length", [40, 100, 270])
@pytest.mark.parametrize("decades", [1, 1.5, 4, 12])
def test_log_labels_keep_apart(viewer, decades, length):
    axis = Axis("left")
    axis.configure(log=True)
    ((_, ticks),) = axis.tickValues(-decades, 0, length)
    assert len(ticks) >= 2
    assert np.diff(ticks).min() * length / decades >= 14


def test_it_shows_that_it_has_the_focus(user):
    before = user.picture("error")
    user.view("error").setFocus(Qt.FocusReason.TabFocusReason)
    assert user.picture("error") != before
    assert user.view("error").accessibleDescription().startswith("epoch 0")
