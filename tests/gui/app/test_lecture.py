"""Lecture mode, and pinning controls for it."""

import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

from mlpsim.gui import theme
from mlpsim.gui.app.lecture import lecture_zoom
from mlpsim.gui.app.pins import PinDialog
from mlpsim.gui.app.preferences import Preferences
from tests.gui.app.test_layout import open_lesson


def controls_on_show(user):
    """The names of the controls that can be seen, other than those of the lecture itself."""
    found = set()
    for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
        for widget in user.window.findChildren(kind):
            if not widget.visibleRegion().isEmpty() and widget.window() is user.window:
                while not widget.objectName():
                    widget = widget.parent()
                found.add(widget.objectName())
    own = {"pin-controls", "lecture-views", "leave-lecture", "notice"}
    return {name for name in found - own if not name.startswith("maximize-")}


def pin(user, *names):
    user.click("pin-controls")
    dialog = next(each for each in user.window.findChildren(PinDialog) if each.isVisible())
    for name in names:
        dialog.boxes[name].click()
    dialog.accept()
    user.settle()


def test_one_key_gives_the_screen_to_the_views_and_escape_puts_everything_back(user):
    window, before = user.window, controls_on_show(user)
    place = user.find("train").mapTo(window, QPoint())
    user.press("F11")
    user.settle()
    assert window.isFullScreen() and not window.menuBar().isVisible()
    assert controls_on_show(user) == {"train", "step", "restart"}
    assert theme.line_scale > 1
    user.press("F6")
    user.wait()
    assert user.figure("epoch")[1] == "1 / 100"
    user.press("Ctrl+=")
    assert theme.zoom == window.preferences.lecture_zoom > window.preferences.zoom
    user.press("F9")
    user.press("Escape")
    assert window.isFullScreen()
    user.press("Escape")
    user.settle()
    assert not window.isFullScreen() and (theme.zoom, theme.line_scale) == (1, 1)
    assert controls_on_show(user) == before
    assert user.find("train").mapTo(window, QPoint()) == place


def test_any_setting_option_or_control_of_a_bar_can_be_pinned_and_works(user):
    user.start(source="xor")
    user.press("F11")
    pin(user, "step", "restart", "l2", "speed", "show-log_scale")
    assert controls_on_show(user) == {"train", "l2", "speed", "show-log_scale"}
    user.type("l2", 0.01)
    assert user.run.experiment.l2 == 0.01
    user.press("Ctrl+3")
    stage = user.workspace.display.stage
    pin(user, "next-stage")
    assert controls_on_show(user) == {"train", "l2", "speed", "next-stage"}
    user.click("next-stage")
    assert user.workspace.display.stage != stage
    user.press("Ctrl+1")
    assert "next-stage" not in controls_on_show(user)
    assert "next-stage" in Preferences.load().pinned
    user.press("F11")
    assert user.window.builder.isAncestorOf(user.find("l2"))


def test_a_right_click_pins_a_control(user):
    window, title = user.window, user.find("momentum").title
    window.customContextMenuRequested.emit(title.mapTo(window, title.rect().center()))
    menu = QApplication.activePopupWidget()
    (entry,) = menu.actions()
    entry.trigger()
    menu.close()
    user.press("Ctrl+L")
    assert "momentum" in controls_on_show(user)


@pytest.mark.parametrize(("screen", "zoom"), [((1920, 1080), 1.75), ((1366, 768), 1.3), ((800, 600), 1)])
def test_a_lecture_s_type_is_as_large_as_the_screen_allows(screen, zoom):
    assert lecture_zoom(QSize(*screen)) == zoom


def test_a_clicker_steps_through_a_walkthrough_with_or_without_its_caption(user, tmp_path):
    open_lesson(user, tmp_path, "spotlight: momentum", "only: []")
    window = user.window
    user.press("PgDown")
    assert window.guide.player.index == 0
    user.press("F11")
    assert window.caption.isVisible() and not window.panel.isVisible()
    assert "momentum" in controls_on_show(user)
    pin(user, "caption")
    assert not window.caption.isVisible()
    user.press("PgDown")
    assert window.guide.player.index == 1 and "momentum" not in controls_on_show(user)
    user.press("PgUp")
    user.press("Escape")
    assert window.guide.player.index == 0 and window.panel.isVisible()


def test_no_widget_is_destroyed_while_qt_restyles_them_which_would_crash_it(user):
    user.start(source="xor")
    destroyed_while_restyling = []
    for widget in user.window.findChildren(QWidget):
        widget.destroyed.connect(lambda: destroyed_while_restyling.append(theme.is_restyling))
    user.window.set_zoom(1.5)  # at which the second row of views no longer fits, and wraps
    user.wait_until(lambda: destroyed_while_restyling)
    assert not any(destroyed_while_restyling)
