"""The diagram of a network that takes images."""

import itertools

import pytest
from PySide6.QtCore import QPointF, Qt

from mlpsim.experiment.selection import Unit
from mlpsim.gui.numbers import number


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
    assert viewer.hover("network", beside).endswith(f"weight {number(weights[1][0, 0])}")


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
    assert all(0 < len(links.weights) < 20 for links in viewer.view("network").links)
