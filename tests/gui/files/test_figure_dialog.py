"""Choosing a figure's size in the window."""

from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from tests.gui.user import User


def open_dialog(user):
    menu = user.action("A view as a picture").menu()
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if entry.text() == "Error").trigger()
    return QApplication.activeModalWidget()


def test_the_size_is_previewed_saved_and_remembered(user, launch):
    dialog = open_dialog(user)
    user.choose("figure-common-size", "Column")
    usual_text = dialog.preview.image
    assert usual_text.size().toTuple() == (1000, 800)
    user.type("figure-text-size", 30, enter=False)
    user.wait_until(lambda: dialog.preview.image != usual_text)
    with user.answering("a.png"):
        user.click("figure-save")
    with Image.open("a.png") as picture:
        assert picture.size == (1000, 800)

    later = User(launch())
    open_dialog(later)
    assert (later.find("figure-size").text(), later.find("figure-text-size").text()) == ("1000x800", "30")
    with later.answering("a.pdf"):
        later.click("figure-save")
    assert b"/MediaBox [0 0 1000" in Path("a.pdf").read_bytes()


def test_a_bad_size_is_explained_and_cannot_be_saved(user):
    dialog = open_dialog(user)
    user.type("figure-size", "90000x90000")
    assert "at most 8,000" in dialog.complaint.text()
    assert not user.find("figure-save").isEnabled()
    user.type("figure-size", "800 x 600", enter=False)
    assert not dialog.complaint.isVisible()
    user.click("figure-copy")
    assert QApplication.clipboard().image().size().toTuple() == (800, 600)
