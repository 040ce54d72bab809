"""Zooming and panning, by wheel, pinch, drag and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlpsim.experiment.examples.painting import brushes
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.gui import theme
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import text_width
from mlpsim.gui.views.network.tiles import cell_at
from tests.gui.test_outdated_input import OPTIONS, RUNS, prepare_run
from tests.gui.viewer import LEFT, NO_BUTTON, NO_KEYS

CONTROL = Qt.KeyboardModifier.ControlModifier
# These are text, or a scene whose size says nothing.
NEVER_ZOOMED = {"FormulaView", "RuleView", "TruthView", "WindshieldView", "MessageView"}


def wheel(view, notches, at=None, held=NO_KEYS):
    at = at or view.zoom.viewport.center() * theme.zoom
    turn = QPoint(), QPoint(0, 120 * notches)
    event = QWheelEvent(at, view.mapToGlobal(at), *turn, NO_BUTTON, held, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view, event)
    view.repaint()


def drag(view, start, end, button=LEFT, held=NO_KEYS):
    for kind, at, changed, down in (
        (QEvent.Type.MouseButtonPress, start, button, button),
        (QEvent.Type.MouseMove, end, NO_BUTTON, button),
        (QEvent.Type.MouseButtonRelease, end, button, NO_BUTTON),
    ):
        QApplication.sendEvent(view, QMouseEvent(kind, at, view.mapToGlobal(at), changed, down, held))
    view.repaint()


def pair(point):
    return point.x(), point.y()


def labels(axis):
    length = axis.geometry().height() if axis.orientation == "left" else axis.geometry().width()
    return axis.tickStrings(axis.tickValues(*axis.range, length)[0][1])


@pytest.fixture
def moons(viewer):
    viewer.start(source="moons", examples=60, hidden=3, epochs=200)
    viewer.train_for(100)
    return viewer


@pytest.mark.parametrize("scale", [1.0, 1.5])
def test_the_wheel_zooms_a_plot_around_the_pointer_and_back(moons, monkeypatch, scale):
    monkeypatch.setattr(theme, "zoom", scale)
    view, at = moons.view("output"), QPointF(200, 120)
    whole, place, ticks = view.graph.viewRange(), view.to_data(at / scale), labels(view.bottom)
    wheel(view, 4, at)
    assert np.ptp(view.graph.viewRange(), axis=1) == pytest.approx(np.ptp(whole, axis=1) / 1.25**4)
    assert pair(view.to_data(at / scale)) == pytest.approx(pair(place), abs=0.02)
    assert labels(view.bottom) != ticks
    assert "Reset zoom (2.4×)" in moons.words("output")
    wheel(view, -5, at)
    assert view.graph.viewRange() == whole
    assert not view.zoom.is_active


def test_the_wheel_over_an_axis_zooms_only_that_axis(moons):
    view = moons.view("error")
    across, up = view.shown_ranges
    wheel(view, 3, view.inside.bottomLeft() + QPointF(100, 8))
    assert view.shown_ranges[0] != across
    assert view.shown_ranges[1] == up


def test_a_pinch_on_a_trackpad_zooms(moons):
    view, at = moons.view("output"), QPointF(200, 120)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        view, QNativeGestureEvent(kind, device, 2, at, at, view.mapToGlobal(at), 0.5, QPointF())
    )
    assert view.zoom.factor == pytest.approx(1.5)


def test_two_fingers_on_a_touch_screen_zoom(moons):
    view, screen = moons.view("output"), QTest.createTouchDevice()
    touch = QTest.touchEvent(view, screen, False)
    touch.press(0, QPoint(200, 150), view).press(1, QPoint(300, 150), view).commit()
    for reach in (50, 51, 75, 100):
        touch.move(0, QPoint(250 - reach, 150), view).move(1, QPoint(250 + reach, 150), view).commit()
    touch.release(0, QPoint(150, 150), view).release(1, QPoint(350, 150), view).commit()
    assert view.zoom.factor == pytest.approx(2, rel=0.03)


def test_keys_zoom_pan_and_reset(moons):
    view = moons.view("output")
    whole = view.shown_ranges
    QTest.keyClick(view, Qt.Key.Key_Plus)
    left = view.shown_ranges[0][0]
    QTest.keyClick(view, Qt.Key.Key_Right, CONTROL)
    assert view.shown_ranges[0][0] > left
    for _ in range(9):
        QTest.keyClick(view, Qt.Key.Key_Right, CONTROL)
    assert view.shown_ranges[0][1] == pytest.approx(whole[0][1])
    QTest.keyClick(view, Qt.Key.Key_0)
    assert view.shown_ranges == whole


def test_a_drag_pans_and_a_click_still_selects_the_example_under_it(moons):
    view = moons.view("output")
    wheel(view, 3)
    start, example = view.inside.center(), moons.workspace.example
    place = view.to_data(start)
    drag(view, start, start + QPointF(30, -20))
    assert pair(view.to_data(start + QPointF(30, -20))) == pytest.approx(pair(place), abs=0.02)
    assert moons.workspace.example == example
    inputs = moons.run.problem.dataset.inputs
    row = next(int(row) for row in view._places()[0] if row != example)
    moons.click_spot("output", view.to_canvas(*map(float, inputs[row])))
    assert moons.workspace.example == row


def test_the_button_resets_without_clicking_what_lies_beneath(moons):
    view = moons.view("error")
    wheel(view, 3)
    QTest.mouseClick(view, LEFT, pos=view.zoom_input.reset_button.center().toPoint())
    assert not view.zoom.is_active
    assert moons.workspace.sought is None


def test_a_zoomed_curve_holds_still_in_training_and_resets_for_other_data(moons):
    view = moons.view("error")
    wheel(view, 3)
    ranges = view.graph.viewRange()
    moons.train_for(400)
    assert moons.view("error").graph.viewRange() == ranges
    moons.show(accuracy=True)
    assert not moons.view("error").zoom.is_active
    wheel(view, 3)
    moons.workspace.start(new_run({"source": "xor"}))
    assert not moons.view("error").zoom.is_active


def test_dragging_a_zoomed_error_curve_rewinds_and_other_drags_pan(moons):
    view = moons.view("error")
    wheel(view, 6, QPointF(view.to_canvas(50, 0).x(), view.inside.center().y()))
    ranges, y = view.shown_ranges, view.inside.center().y()
    start, end = (QPointF(view.to_canvas(epoch, 0).x(), y) for epoch in (55, 48))
    drag(view, start, end)
    assert (moons.workspace.sought, view.shown_ranges) == (48, ranges)
    drag(view, start, end, held=CONTROL)
    drag(view, start, end, button=Qt.MouseButton.MiddleButton)
    assert moons.workspace.sought == 48
    assert view.shown_ranges[0][0] == pytest.approx(ranges[0][0] + 14, abs=0.3)


def test_a_long_curve_shows_every_epoch_when_zoomed(viewer):
    viewer.start(source="moons", examples=20)
    viewer.train_for(3000)
    view = viewer.view("error")
    wheel(view, 15)
    first, last = view.shown_ranges[0]
    recorded = viewer.run.history.epochs
    assert set(recorded[(first <= recorded) & (recorded <= last)]) <= set(view.curves["training"].xData)


def test_painting_on_a_zoomed_plot_lands_under_the_brush(moons):
    view = moons.view("output")
    wheel(view, 5, QPointF(200, 120))
    moons.show(brush=next(iter(set(brushes(moons.run.problem)) - {"off", "erase"})))
    at, ranges = QPointF(300, 200), view.shown_ranges
    place = moons.view("output").to_data(at)
    drag(view, at, at + QPointF(16, 0))
    assert moons.run.problem.dataset.inputs[-2] == pytest.approx(pair(place), abs=1e-3)
    assert moons.view("output").shown_ranges == ranges


def test_a_line_is_dragged_to_the_pointer_while_zoomed(viewer):
    viewer.start(source="moons", examples=40, method="perceptron")
    viewer.train_for(3)
    view = viewer.view("line")
    wheel(view, 3, view.handles(0).center())
    start = view.handles(0).center()
    drag(view, start, start + QPointF(10, 25))
    inputs = viewer.run.problem.scaling.apply(np.array([pair(view.to_data(start + QPointF(10, 25)))]))
    weights = viewer.run.state.network.weights[0][0]
    assert inputs[0] @ weights[:2] + weights[2] == pytest.approx(0, abs=0.01 * float(np.abs(weights).max()))


def test_a_zoomed_picture_is_painted_on_the_pixel_under_the_pointer(viewer):
    viewer.start(source="drawn-faces", examples=40, size="8x8")
    view, at = viewer.view("picture"), QPointF(260, 100)
    rect = viewer.spot("picture", "picture").rect
    row, column = cell_at(rect, at, (8, 8))
    wheel(view, 6, at)
    viewer.show(ink="light")
    viewer.view("picture")
    drag(view, at, at)
    changed = viewer.workspace.probe.inputs != viewer.run.problem.dataset.inputs[viewer.workspace.example]
    assert np.argwhere(changed.reshape(8, 8)).mean(axis=0) == pytest.approx([row, column], abs=0.5)


def test_a_spot_stays_under_the_pointer_and_the_arrow_keys_bring_others_into_view(viewer):
    viewer.start(source="moons", hidden=8, rule="rprop")
    view = viewer.view("rates")
    at = viewer.spot("rates", (0, 2)).rect.center()
    for _ in range(8):
        wheel(view, 1, at)
        assert view.spot_at(view.from_widget(at)).name == (0, 2)
    assert view.magnification > 1  # its cells have a largest size
    QTest.mouseClick(view, LEFT, pos=at.toPoint())
    assert viewer.workspace.unit == (0, 2)
    viewer.hover("rates", (0, 2))
    for _ in range(5):
        QTest.keyClick(view, Qt.Key.Key_Right)
    assert view.spot_at(view.pointer).name == (0, 7)
    assert view.visible.contains(view.pointer)


def test_a_gallery_scrolls_with_the_wheel_and_zooms_with_control(viewer):
    viewer.start(source="drawn-faces")
    view = viewer.view("browser")
    wheel(view, -1)
    assert view.bar.value() and not view.zoom.is_active
    shown = len(view.spots)
    wheel(view, 3, held=CONTROL)
    assert len(view.spots) < shown / 2
    spot = view.spots[1]
    viewer.click_spot("browser", spot.name)
    assert viewer.workspace.example == view.rows[view.first_shown + 1]


@pytest.mark.parametrize("log_scale", [False, True])
def test_ticks_differ_and_fit_beside_the_axis_at_any_zoom(moons, log_scale):
    moons.show(log_scale=log_scale)
    view = moons.view("error")
    for _ in range(8):
        wheel(view, 4)
        for axis in (view.left, view.bottom):
            assert len(set(labels(axis))) == len(labels(axis)) >= 2
        assert max(map(text_width, labels(view.left))) + 4 <= view.left.width()


def test_a_tiny_negative_label_keeps_its_sign_clear_of_the_axis_name(moons):
    view = moons.view("output")
    view.set_ranges((-8.5e-6, 8e-6), (-8.5e-6, 8e-6))
    view.repaint()
    assert any(label.startswith("−") and "e−06" in label for label in labels(view.left))
    assert max(map(text_width, labels(view.left))) + 14 + 4 <= view.left.width()


def zooms_pans_and_resets(view):
    before = view.grab().toImage()
    wheel(view, 4, held=CONTROL)
    if not view.zoom.is_active:
        return False
    assert view.grab().toImage() != before
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down):
        QTest.keyClick(view, key, CONTROL)
    wheel(view, 40, held=CONTROL)
    QTest.keyClick(view, Qt.Key.Key_Right)
    view.repaint()
    QTest.mouseClick(view, LEFT, pos=view.zoom_input.reset_button.center().toPoint())
    assert not view.zoom.is_active
    return True


@pytest.mark.slow
def test_every_view_takes_zoom_input(user):
    tried, zoomed, kinds = set(), set(), set()
    for name, (settings, tabs) in RUNS.items():
        prepare_run(user, name, settings, tabs)
        for tab in tabs:
            for options in OPTIONS.get(tab, [{}]):
                user.workspace.show({"tab": tab, **options})
                user.wait()
                for view_id in user.window.tabs.cards:
                    view = user.view(view_id)
                    tried.add(view_id)
                    kind = type(view).__name__
                    if kind not in zoomed and not (isinstance(view, Plot) and view.empty_text()):
                        kinds.add(kind)
                        project = user.workspace.project
                        if zooms_pans_and_resets(view):
                            zoomed.add(kind)
                        assert user.workspace.project is project, f"Zooming {view_id} changed the project."
    assert kinds - zoomed <= NEVER_ZOOMED
    assert tried >= {name for name, (tab, _) in VIEWS.items() if tab}
