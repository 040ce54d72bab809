"""Pictures, the GIF, tables and weights, from the window's menus."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication

from mlpsim.storage.exporters import FORMATS, export_model


@pytest.fixture
def user(user):
    user.start(source="moons", examples=40)
    user.train_for(4)
    return user


def entries(user, title):
    """Of a menu that is filled as it opens."""
    menu = user.action(title).menu()
    menu.aboutToShow.emit()
    return menu.actions()


def pick(user, entry, *answers):
    with user.answering(*answers):
        entry.trigger()
    user.settle()


def save_picture(user, entry, name):
    entry.trigger()
    user.choose("figure-common-size", "window")
    with user.answering(name):
        user.click("figure-save")


def rows(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def begin_gif(user):
    with user.answering("a.gif"):
        user.action("The learning as a GIF").trigger()
    user.wait_until(lambda: user.window.status.progress.value() > 0)


@pytest.mark.parametrize("tab", ["Train tab", "Data tab"])
@pytest.mark.slow
def test_every_view_on_show_is_saved_and_copied(user, tab):
    user.menu(tab)
    saving, copying = entries(user, "A view as a picture"), entries(user, "Copy a view")
    for name, save, copy in zip(user.window.tabs.cards, saving, copying, strict=True):
        save_picture(user, save, name)
        save_picture(user, save, f"{name}.svg")
        pick(user, copy)
        assert ElementTree.parse(f"{name}.svg").findtext("{*}title") == user.heading(name)[0]
        saved, copied = QImage(f"{name}.png"), QApplication.clipboard().image()
        assert saved.width() == copied.width() > 0
        assert saved == copied or name == "counts"  # which is copied as tall as its lines
    assert "clipboard" in user.status


def test_a_right_click_offers_the_view_under_it(user):
    view = user.view("confusion")
    place = view.rect().center()
    QApplication.sendEvent(
        view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.mapToGlobal(place))
    )
    menu = QApplication.activePopupWidget()
    copy, save = (next(a for a in menu.actions() if word in a.text()) for word in ("Copy", "Save"))
    menu.close()
    save_picture(user, save, "a.svg")
    assert ElementTree.parse("a.svg").findtext("{*}title") == "Confusion"
    QApplication.clipboard().clear()
    pick(user, copy)
    assert not QApplication.clipboard().image().isNull()


@pytest.mark.parametrize(("source", "title"), [("xor", "Units"), ("encoder", "Weights")])
@pytest.mark.slow
def test_the_contact_sheet_suits_the_data(user, source, title):
    user.start(source=source)
    pick(user, user.action("Contact sheet of the units"), "a.svg")
    assert ElementTree.parse("a.svg").findtext("{*}title") == title
    assert not user.action("The learning as a GIF").isEnabled()


@pytest.mark.slow
def test_the_gif_is_finished_even_if_other_data_is_opened_meanwhile(user):
    begin_gif(user)
    assert user.status == "Drawing a.gif…"
    user.choose("source", "xor")
    assert user.run.experiment.source == "xor"
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (5, 0)


@pytest.mark.parametrize("ending", ["cancel", "quit"])
@pytest.mark.slow
def test_a_gif_that_is_broken_off_leaves_no_file(user, tmp_path, ending):
    user.train_for(500)
    begin_gif(user)
    if ending == "cancel":
        user.click(user.window.status.cancel)
        assert not user.window.status.progress.isVisible()
        assert not user.notice
    with user.answering("Discard"):
        user.menu("Quit")
    assert user.window.isHidden()
    assert not list(tmp_path.iterdir())


def test_history_and_predictions(user):
    pick(user, user.action("History as CSV"), "history")
    pick(user, user.action("Predictions as CSV"), "predictions")
    errors = [float(row["train_error"]) for row in rows("history.csv")]
    np.testing.assert_allclose(errors, user.run.history.scores[:, 0], rtol=1e-6)
    assert {row["split"] for row in rows("predictions.csv")} == {"train", "validation"}
    right = [row["target"] == row["prediction"] for row in rows("predictions.csv") if row["split"] == "train"]
    assert np.mean(right) == pytest.approx(user.run.score("train").accuracy)


@pytest.mark.slow
def test_every_weight_format(user):
    for suffix in FORMATS:
        pick(user, user.action("Export weights"), f"a{suffix}")
        assert f"a{suffix}" in user.status
        export_model(user.run.model(), Path(f"b{suffix}"))
        assert Path(f"a{suffix}").read_bytes() == Path(f"b{suffix}").read_bytes()


def test_a_name_with_a_dot_gets_its_suffix_and_replaces_nothing_unasked(user):
    Path("rate 0.3.csv").write_bytes(b"mine")
    pick(user, user.action("History as CSV"), "rate 0.3", "No")
    assert (Path("rate 0.3.csv").read_bytes(), user.notice) == (b"mine", "")
    pick(user, user.action("History as CSV"), "rate 0.3", "Yes")
    assert len(rows("rate 0.3.csv")) == 5


@pytest.mark.slow
def test_the_next_export_starts_in_the_same_folder(user):
    Path("lab").mkdir()
    pick(user, user.action("History as CSV"), "lab/a")
    pick(user, user.action("History as CSV"), "b")
    assert Path("lab/b.csv").exists()
