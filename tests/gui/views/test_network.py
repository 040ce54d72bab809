"""The network diagram of the Train tab."""

import itertools
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, unit_value
from tests.gui.viewer import LEFT


def units(user):
    return {spot.name: spot.rect for spot in user.view("network").spots if isinstance(spot.name, Unit)}


def build(user, hidden):
    editor = user.find("hidden").editor
    for index, size in enumerate(hidden):
        if index:
            user.click(editor.add)
        user.type(editor.lines[index].units, size)


def test_a_click_enlarges_a_unit_and_escape_goes_back(user):
    user.train_for(3)
    small = user.spot("network", Unit(0, 1)).rect
    user.click_spot("network", Unit(0, 1))
    assert user.spot("network", "picture").rect.width() > 2 * small.width()
    assert {"weights out", *user.run.problem.coding.classes} <= set(user.words("network"))
    user.click_spot("network", Unit(0, 2))
    assert user.workspace.unit == Unit(0, 2)
    user.press("Esc")
    assert user.spot("network", Unit(0, 1)).rect == small
    user.click_spot("network", Unit(1, 0))
    user.click_spot("network", "back")
    assert user.workspace.unit is None


def test_an_enlarged_unit_learns_live_and_goes_with_its_layer(viewer):
    viewer.start(source="drawn-faces")
    viewer.click_spot("network", Unit(0, 2))
    before = viewer.picture("network")
    viewer.train_for(2)
    assert viewer.picture("network") != before
    viewer.workspace.change({"hidden": 2})
    assert len(units(viewer)) == 6


def test_hover_gives_the_weight_of_a_pixel_or_a_link(viewer):
    viewer.start(source="drawn-faces")
    viewer.train_for(3)
    weights = viewer.run.state.network.weights
    rect = viewer.spot("network", Unit(0, 1)).rect
    pixel = rect.topLeft() + QPointF(rect.width() * 4.5 / 32, rect.height() * 9.5 / 30)
    assert viewer.hover("network", pixel).endswith(f"row 10 column 5: {number(weights[0][1, 9 * 32 + 4])}")
    end = viewer.spot("network", Unit(1, 0)).rect
    start, end = viewer.spot("network", Unit(0, 0)).rect, QPointF(end.left(), end.center().y())
    beside = (QPointF(start.right(), start.center().y()) + end) / 2 + QPointF(0, 3)
    assert viewer.hover("network", beside).endswith(f"weight {number(weights[1][0, 0], 4)}")


@pytest.mark.parametrize("hidden", [[200], [12, 8, 5], [200, 200]], ids=str)
@pytest.mark.slow
def test_every_unit_of_a_large_network_can_be_reached(user, hidden):
    build(user, hidden)
    user.train_for(1)
    cells, area = units(user), user.view("network").area
    assert len(cells) == sum(hidden) + 4
    assert all(area.contains(rect) and min(rect.width(), rect.height()) >= 8 for rect in cells.values())
    assert not any(a.intersects(b) for a, b in itertools.combinations(cells.values(), 2))
    for layer, size in enumerate(hidden):
        user.click_spot("network", Unit(layer, size - 1))
        assert user.workspace.unit == Unit(layer, size - 1)
        assert user.spot("network", "picture").rect.width() > 150
        user.press("Esc")


def test_it_can_be_worked_by_keys(user):
    user.view("network").setFocus(Qt.FocusReason.TabFocusReason)
    for key in ("Right", "Return"):
        user.press(key)
    assert user.workspace.unit.layer == 0
    user.press("Esc")
    assert user.workspace.unit is None


def test_links_thin_out_in_a_narrow_gap(viewer):
    viewer.start(source="drawn-faces", hidden="200,200,200")
    viewer.train_for(1)
    counts = Counter(at.layer for at in viewer.view("network").links)
    assert all(0 < counts[layer] < 20 for layer in (1, 2, 3))


def test_the_output_tile_has_each_class_in_that_classes_color(viewer):
    viewer.start(source="or", hidden=2)
    viewer.train_for(300)
    tile, picture = viewer.spot("network", Unit(1, 0)).rect.adjusted(4, 4, -4, -4), viewer.picture("network")
    for corner, color in zip((tile.bottomLeft(), tile.topRight()), theme.CLASS_COLORS, strict=False):
        assert picture.pixelColor(corner.toPoint()).hue() == pytest.approx(QColor(color).hue(), abs=4)


def drag(viewer, at, pixels_up):
    view = viewer.view("network")
    start = view.links[at].pointAt(0.25).toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    for up in (pixels_up // 2, pixels_up):
        QTest.mouseMove(view, start - QPoint(0, up))
        viewer.settle()
    QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, pixels_up))
    viewer.settle()


def test_a_link_is_dragged_and_one_undo_takes_it_back(user):
    user.start(source="xor", hidden=2)
    before = user.run.state.network.weights
    drag(user, Weight(1, 0, 1), 50)
    after = user.run.state.network.weights
    assert after[1][0, 1] == pytest.approx(before[1][0, 1] + 1, abs=0.01)
    assert (after[0] == before[0]).all()
    assert f"h2 → output  {unit_value(after[1][0, 1])}" in user.words("network")
    user.menu("Undo")
    assert (user.run.state.network.weights[1] == before[1]).all()


def test_keys_choose_any_weight_of_a_unit_and_change_it(viewer):
    viewer.start(source="moons", hidden=200)
    view, before = viewer.view("network"), viewer.run.state.network.weights[0]
    view.point_at(viewer.spot("network", Unit(0, 137)).rect.center(), by_keys=True)
    QTest.keyClicks(view, "ww-1.5\r")
    QTest.keyClicks(view, "w")
    QTest.keyClick(view, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    wanted = [before[137, 0], -1.5, before[137, 2] + 0.1]
    assert viewer.run.state.network.weights[0][137] == pytest.approx(wanted, abs=1e-5)
    assert any(text.startswith("bias → h138") for text in viewer.words("network"))
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not any("→" in text for text in viewer.words("network"))


def test_a_locked_weight_is_not_dragged_and_the_diagram_says_why(viewer):
    viewer.start(source="xor", hidden=2)
    viewer.workspace.locked, before = frozenset({"edit-weight"}), viewer.run
    view = viewer.view("network")
    start = view.links[Weight(1, 0, 0)].center().toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, start - QPoint(0, 30))
    assert view.refusal
    QTest.mouseRelease(view, LEFT, pos=start)
    assert viewer.run is before
