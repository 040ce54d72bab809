import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlpsim.experiment import pace
from tests.gui.user import LEFT, NO_BUTTON, NO_KEYS


def stroke(user, *shares, between=lambda: None):
    """Through places given as shares of the plot's width and height."""
    view = user.view("output")
    inside = view.inside
    points = [inside.topLeft() + QPointF(x * inside.width(), y * inside.height()) for x, y in shares]
    QTest.mousePress(view, LEFT, pos=points[0].toPoint())
    for point in points[1:]:
        move = QMouseEvent(QEvent.Type.MouseMove, point, view.mapToGlobal(point), NO_BUTTON, LEFT, NO_KEYS)
        QApplication.sendEvent(view, move)
        between()
    QTest.mouseRelease(view, LEFT, pos=points[-1].toPoint())
    user.settle()


def tab_to_the_view(user):
    user.find("show-brush").setFocus()
    user.press("Shift+Tab")
    assert user.view("output").hasFocus()


def count(user):
    return len(user.run.problem.dataset)


def test_strokes_paint_and_erase_while_it_trains_and_undo_one_by_one(user):
    user.start(source="moons", epochs=1_000_000)
    user.slide("speed", pace.USUAL)
    user.click("train")
    user.wait_until(lambda: user.run.state.epoch > 0)
    user.choose("show-brush", "1")
    stroke(user, (0.1, 0.1), (0.9, 0.1))
    painted, epoch = count(user), user.run.state.epoch
    assert painted > 310 and (user.run.problem.truth[300:] == 1).all()
    user.wait_until(lambda: user.run.state.epoch > epoch)

    user.choose("show-brush", "erase")
    stroke(user, (0.05, 0.1), (0.3, 0.1), (0.6, 0.1), (0.95, 0.1))
    assert not any(name.startswith("painted") for name in user.run.problem.dataset.names)
    assert user.session.trainer.running
    user.menu("Undo")
    assert count(user) == painted
    user.menu("Undo")
    assert count(user) == 300


def test_the_keyboard_paints_at_a_visible_cross_and_escape_ends_it(user):
    user.start(source="xor")
    user.choose("show-brush", "1")
    plain = user.picture("output")
    tab_to_the_view(user)
    assert user.picture("output") != plain
    for keys in ("Return", "Right", "Right", "Space"):
        user.press(keys)
    first, second = user.run.problem.dataset.inputs[4:]
    assert first == pytest.approx([0.5, 0.5], abs=0.02) and second[0] > first[0]
    user.choose("show-brush", "erase")
    tab_to_the_view(user)
    user.press("Return")
    assert count(user) < 6, "The first point lies under the eraser."
    user.press("Esc")
    assert user.workspace.display.brush == "off"


def test_a_curves_axes_hold_still_under_a_stroke(user):
    user.start(source="sine")
    user.choose("show-brush", "point")
    stroke(user, *((x / 10, 0.02) for x in range(1, 9)), between=user.settle)
    heights = user.run.problem.truth[100:]
    assert len(heights) > 8 and np.ptp(heights) < 0.02


@pytest.mark.parametrize(
    ("target", "brush"),
    [(lambda i: ("<b>", "&x")[i > 20], "paint &x"), (lambda i: i * i / 7, "paint points")],
)
@pytest.mark.slow
def test_points_on_a_table_survive_other_settings_and_a_reopening(user, tmp_path, target, brush):
    rows = [f"{i / 3},{target(i)}" for i in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["x,y", *rows]), encoding="utf-8")
    user.drop(tmp_path / "t.csv")
    user.choose("show-brush", brush)
    stroke(user, (0.2, 0.3), (0.4, 0.3))
    inputs, truth = user.run.problem.dataset.inputs, user.run.problem.truth
    assert len(inputs) > 42
    user.type("split", "80/10/10")
    user.choose("scale", "center")
    with user.answering("Save", tmp_path / "t.mlpsim"):
        user.choose("source", "xor")
        user.wait_until(lambda: user.run.experiment.source == "xor")
    user.drop(tmp_path / "t.mlpsim")
    assert user.run.experiment.scale == "center"
    assert np.array_equal(user.run.problem.dataset.inputs, inputs)
    assert np.array_equal(user.run.problem.truth, truth)
