"""Browsing the examples, their counts, and what was skipped."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from tests.data.support import POSES, write_faces, write_files
from tests.gui.user import LEFT


def test_it_counts_each_class_in_each_split(user, tmp_path):
    user.drop(write_faces(tmp_path / "faces"))
    bar = user.find("tab", QTabBar)
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
    user.settle()
    classes = [word for pose in POSES for word in (pose, "6", "2", "2")]
    assert user.words("counts") == ["", "training", "validation", "test", "all", "24", "8", "8", *classes]
    assert user.heading("skipped") == ("Skipped", "")
    user.type("split", "50/50/0")
    assert user.hover("counts", 2) == "left: 5 training, 5 validation"


def test_every_example_can_be_browsed_by_split(user):
    user.press("Ctrl+2")
    view = user.view("browser")
    view.bar.setValue(view.bar.maximum())
    assert user.spot("browser", 639)
    user.choose("show-browse", "validation")
    assert "128 examples of 32 × 30 pixels" in user.heading("browser")[1]
    shown = {spot.name for spot in user.view("browser").spots}
    assert shown and shown <= set(user.run.problem.validation.rows)


def test_it_says_what_was_skipped_and_why(user, tmp_path):
    user.drop(write_files(write_faces(tmp_path / "faces"), {"ann/ann_up_sad_open_4.pgm": b"P5\n32 30\n"}))
    assert "skipped: the Data tab says why" in user.status
    user.menu("Data tab")
    ((what, reason),) = user.run.problem.skipped
    assert "ann_up_sad_open_4.pgm" in what
    assert user.words("skipped") == [what, reason]


def test_numbers_are_summed_up_by_their_range(viewer):
    viewer.start(source="sine")
    assert {"lowest", "mean", "highest"} <= set(viewer.words("counts"))


def test_an_empty_split_says_so(viewer):
    viewer.start(source="xor")
    viewer.show(browse="test")
    assert any("no test examples" in word for word in viewer.words("browser"))


def test_the_train_tab_catches_up_with_what_it_missed(user):
    user.menu("Data tab")
    user.train_for(3)
    user.press("Ctrl+1")
    assert user.view("error").curves["training"].getData()[0][-1] == 3
