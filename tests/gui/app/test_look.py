"""Dark colors, zoom, and small windows."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.app.preferences import Preferences
from tests.gui.user import User


def lightness(user, view):
    picture = user.picture(view).scaled(9, 9)
    return sorted(picture.pixelColor(x, y).lightness() for x in range(9) for y in range(9))[40]


@pytest.mark.slow
def test_every_view_follows_light_and_dark(user):
    user.choose("source", "moons")
    user.menu("Dark")
    assert all(lightness(user, view) < 100 for view in user.window.tabs.cards)
    user.menu("Light")
    assert all(lightness(user, view) > 155 for view in user.window.tabs.cards)


@pytest.mark.slow
def test_zoom_enlarges_everything_and_clicks_still_land(user):
    width, height = user.window.builder.width(), user.find("train").height()
    user.press("Ctrl+=")
    user.press("Ctrl+=")
    assert theme.zoom == 1.3
    assert user.window.builder.width() > 1.2 * width
    assert user.find("train").height() > 1.2 * height
    assert user.window.size().toTuple() == (1366, 768)
    user.click_spot("network", Unit(0, 2))
    assert user.workspace.unit == Unit(0, 2)
    user.press("Ctrl+0")
    assert (user.window.builder.width(), user.find("train").height()) == (width, height)


@pytest.mark.slow
def test_the_look_is_remembered(user, launch):
    user.menu("Dark")
    user.menu("Zoom out")
    user.window.close()
    theme.apply(False, 1.0)
    assert User(launch()).action("Dark").isChecked()
    assert (theme.colors, theme.zoom) == (theme.DARK, 0.9)


@pytest.mark.parametrize("source", ["drawn-faces", "sine", "blobs", "encoder"])
@pytest.mark.slow
def test_every_view_draws_in_the_smallest_window(user, source):
    user.choose("source", source)
    user.window.resize(1, 1)
    user.settle()
    for tab in ("Data tab", "Train tab"):
        user.menu(tab)
        for name, card in user.window.tabs.cards.items():
            user.hover(name, user.view(name).area.center())
            assert card.mapTo(user.window, QPoint(card.width(), 0)).x() <= user.window.width()
    user.workspace.select_unit(Unit(0, 0))
    user.settle()
    assert user.spot("network", "back")


@pytest.mark.parametrize("zoom", [1.0, 1.3, 1.75])
def test_the_run_bar_wraps_rather_than_cut_a_figure(user, zoom):
    user.train_for(3)
    user.window.set_look(zoom=zoom)
    for _ in range(3):
        user.settle()
    assert user.window.size().toTuple() == (1366, 768)
    for name in ("epoch", "training-error", "validation-error", "accuracy-figure"):
        figure = user.find(name)
        assert (figure.title.shown, figure.value.shown) == user.figure(name)
    assert user.find("reveal").width() >= user.find("reveal").sizeHint().width()
    below = user.find("epoch").mapTo(user.window.run_bar, QPoint()).y() > user.find("train").height()
    assert below == (zoom > 1)
    assert sum(int(word) for word in user.words("confusion") if word.isdecimal()) == 128


def test_controls_and_drawn_views_share_one_typeface(user):
    user.unfold()
    assert {each.font().family() for each in user.window.findChildren(QWidget)} == {theme.font().family()}


@pytest.mark.slow
def test_the_look_is_remembered_at_once_and_so_outlives_a_crash(user):
    user.window.set_look(dark=True)
    assert Preferences.load().dark


def test_a_view_without_parts_still_shows_the_keyboard_focus(user):
    user.workspace.show({"tab": "data"})
    user.settle()
    before = user.picture("skipped")
    user.view("skipped").setFocus(Qt.FocusReason.TabFocusReason)
    assert user.picture("skipped") != before


def test_a_caption_without_room_keeps_its_first_clause_whole(user):
    user.start(source="circles")
    caption = user.window.tabs.cards["output"].caption
    caption.setFixedWidth(caption.fontMetrics().horizontalAdvance("the answer at every point; hollow"))
    assert caption.shown == "the answer at every point"
    assert "hollow points are validation" in caption.toolTip()
