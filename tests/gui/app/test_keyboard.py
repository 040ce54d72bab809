"""Getting about by the keyboard alone."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QRadioButton

from mlpsim.gui import theme
from mlpsim.gui.builder.rows import Fold
from tests.walkthroughs.support import write


def tab_through(user, pane):
    """What takes the focus until it leaves `pane`."""
    visited = []
    while pane.isAncestorOf(focused := user.window.focusWidget()):
        visited.append(focused)
        user.press("Tab")
    return visited


@pytest.mark.slow
def test_tab_goes_through_a_page_s_bar_before_its_views(user):
    user.press("Ctrl+3")
    user.find("train").setFocus()
    user.press("F7")
    assert user.window.builder.isAncestorOf(user.window.focusWidget())
    user.press("F7")
    tabs = user.window.tabs
    visited = tab_through(user, tabs)
    assert visited[0].objectName() == "tab"
    views = [card.view for card in tabs.cards.values()]
    assert [each for each in visited if each in views] == views
    assert visited.index(user.find("next-stage")) < visited.index(views[0])


@pytest.mark.slow
def test_tab_goes_down_the_builder_through_unfolded_rows(user):
    user.unfold()
    user.find("train").setFocus()
    user.press("F7")
    builder = user.window.builder
    visited = tab_through(user, builder)
    rows = [key for each in visited for key, row in builder.rows.items() if row.isAncestorOf(each)]
    assert "l2" in rows
    assert list(dict.fromkeys(rows)) == [key for key, row in builder.rows.items() if row.isVisible()]


@pytest.mark.slow
def test_a_walkthrough_takes_the_keyboard_and_has_keys_for_its_steps(user, tmp_path):
    user.drop(write(tmp_path))
    panel, player = user.window.panel, user.window.guide.player
    visited = tab_through(user, panel)
    answer = visited.index(panel.predict.submit)
    assert isinstance(visited[answer - 1], QRadioButton)
    assert answer < visited.index(panel.next)
    user.press("F8")
    assert player.index == 1
    user.press("Shift+F8")
    assert player.index == 0


def test_an_empty_check_box_shows_in_the_dark_and_so_does_its_focus(user):
    user.menu("Dark")
    user.click("shuffle")
    box = user.find("shuffle", QCheckBox)

    def colors():
        picture = box.grab().toImage()
        return {picture.pixelColor(x, box.height() // 2).name() for x in range(20)}

    box.clearFocus()
    assert theme.colors.muted in colors()
    box.setFocus()
    assert theme.colors.text in colors()


def test_every_menu_fits_the_screen(user):
    for menu in user.window.menuBar().findChildren(QMenu):
        assert len(menu.actions()) <= 25, menu.title()
    user.menu("Rprop")
    assert user.session.preset == "rprop"


def test_tab_from_an_edited_field_selects_the_next_one_s_text(user):
    user.start(source="two-spirals", method="cascade")
    user.press("F7")
    user.type("max_units", 80, enter=False)
    user.press("Tab")
    QTest.keyClicks(user.window.focusWidget(), "0.1\r")
    assert (user.run.experiment.max_units, user.run.experiment.tolerance) == (80, 0.1)


def test_undo_in_a_field_takes_back_the_typing_and_then_the_setting(user):
    user.type("epochs", 300)
    user.type("epochs", 7, enter=False)
    user.press("Ctrl+Z")
    assert user.run.experiment.epochs == 300
    user.type("epochs", 300)
    user.press("Ctrl+Z")
    assert (user.run.experiment.epochs, user.find("epochs", QLineEdit).text()) == (100, "100")


def test_a_fold_at_the_bottom_scrolls_its_rows_into_view(user):
    last = user.window.builder.findChildren(Fold)[-1]
    last.toggle.setFocus()
    user.press("Space")
    row = user.window.builder.rows["target_accuracy"]
    user.wait_until(lambda: row.visibleRegion().boundingRect() == row.rect())
    assert not last.toggle.visibleRegion().isEmpty()
