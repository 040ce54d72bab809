"""Help shows the manual in the window, with its pictures, links, contents and search."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from mlpsim.gui import theme
from mlpsim.gui.app.help import HelpDialog


@pytest.fixture
def dialog(user):
    user.press("F1")
    return user.window.findChild(HelpDialog)


def click_link(page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())


def first_lines_on_show(page):
    return {page.cursorForPosition(QPoint(40, y)).block().text() for y in range(0, 60, 10)}


def test_f1_opens_the_manual_and_its_links_lead_to_pages_pictures_and_sections(dialog):
    manual, page = dialog.manual, dialog.manual.text
    assert page.toPlainText().startswith("The mlpsim manual")
    assert not manual.back.isEnabled()

    click_link(page, "Your own photos")
    assert manual.contents.currentItem().text(0) == "Your own photos"
    assert "<img" in page.toHtml()
    assert page.horizontalScrollBar().maximum() == 0

    click_link(page, "other ways to label images")
    assert page.page == "reference/data.md"
    assert "Labels" in first_lines_on_show(page)

    manual.back.click()
    assert page.page == "photos.md"
    manual.back.click()
    assert page.page == "README.md"
    assert not manual.back.isEnabled()


def test_the_search_lists_sections_and_enter_opens_them(dialog):
    contents, page = dialog.manual.contents, dialog.manual.text
    QTest.keyClicks(dialog.search, "NESTEROV momentum")
    assert contents.topLevelItem(0).text(0).startswith("Nesterov momentum")
    assert QTest.qWaitForWindowActive(dialog)
    QTest.keyClick(dialog.search, Qt.Key.Key_Return)
    assert "Nesterov momentum" in first_lines_on_show(page)
    assert {each.cursor.selectedText().lower() for each in page.extraSelections()} == {"nesterov", "momentum"}

    QTest.keyClicks(dialog.search, " qqq")
    assert contents.topLevelItem(0).text(0) == "Nothing matches."
    dialog.search.clear()
    assert contents.currentItem().text(0) == "Training"
    assert not page.extraSelections()


def test_the_open_manual_follows_the_theme_and_is_not_opened_twice(user, dialog):
    user.menu("Dark")
    user.wait_until(lambda: theme.DARK.accent in dialog.manual.text.toHtml())
    user.menu("Manual")
    assert user.window.findChildren(HelpDialog) == [dialog]
