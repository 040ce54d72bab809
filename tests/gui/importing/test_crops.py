import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from tests.data.snapshots import add_hard_photos, scene, write_snapshots
from tests.gui.importing.test_models import answers
from tests.gui.user import LEFT


@pytest.fixture
def folder(tmp_path, portraits):
    return add_hard_photos(write_snapshots(tmp_path / "people", portraits, each=4), portraits)


@pytest.fixture
def review(user, importer, folder):
    user.start(source=folder, fit="face")
    user.unfold()
    user.click("crops")
    importer.settle()
    return importer.dialog.crops


def notice_bar(user):
    return user.find("notice")


def drag(importer, start, end):
    editor = importer.dialog.crops.editor
    QTest.mousePress(editor, LEFT, pos=start.toPoint())
    QTest.mouseMove(editor, end.toPoint())
    QTest.mouseRelease(editor, LEFT, pos=end.toPoint())
    importer.settle()


def on_photo(review, x, y):
    area = review.editor.photo_area
    return area.topLeft() + QPointF(x * area.width(), y * area.height())


def crop_of(dataset, name):
    return dataset.crops[dataset.names.index(name)]


@pytest.mark.slow
def test_dropped_snapshots_are_cropped_in_one_click_and_answer_a_new_photo(user, importer, folder, portraits):
    user.drop(folder)
    assert "one small face" in user.notice and notice_bar(user).other.text() == "Use color"
    user.click(notice_bar(user).cure)
    assert user.run.experiment.fit == "face"
    assert "No face was found in nobody.jpg" in user.notice and "two.jpg" in user.notice
    user.menu("Undo")
    assert user.run.experiment.fit == "stretch" and not user.notice
    user.menu("Redo")
    user.click(notice_bar(user).cure)
    importer.settle()
    assert importer.dialog.focusWidget() is importer.dialog.crops.list
    captions = importer.dialog.crops.list.model()
    assert [captions.index(place).data() for place in range(3)] == ["s3\nno face", "s4\n2 faces", "s3"]
    importer.click("cancel")
    user.train()
    scene((portraits["s4"][8], (220, 100), 90)).save(folder.parent / "new.jpg")
    user.drop(folder.parent / "new.jpg", folder / "s3" / "nobody.jpg")
    dialog, rows = answers(user)
    assert rows[0][:2] == ["new.jpg", "s4"]
    assert rows[1][1].endswith("(no face found)")
    assert "No face was found in nobody.jpg" in dialog.notes.text()


def test_color_is_offered_where_cropping_is_not(user, tmp_path):
    for number in range(8):
        (tmp_path / "things" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        scene(size=(40 + number, 40)).save(tmp_path / "things" / "ab"[number % 2] / f"{number}.png")
    user.drop(tmp_path / "things")
    assert notice_bar(user).cure.text() == "Use color"
    user.click(notice_bar(user).cure)
    assert user.run.problem.dataset.channels == 3


@pytest.mark.slow
def test_a_crop_is_drawn_moved_resized_and_turned_by_dragging(user, importer, review):
    before, editor = user.run.problem.dataset, review.editor
    drag(importer, on_photo(review, 0.33, 0.2), on_photo(review, 0.57, 0.6))
    assert editor.box == pytest.approx((0.45, 0.4, 0.4, 0), abs=0.01)
    drag(importer, on_photo(review, 0.45, 0.4), on_photo(review, 0.55, 0.5))
    assert editor.box == pytest.approx((0.55, 0.5, 0.4, 0), abs=0.01)
    drag(importer, editor.point(editor.box, 1, 1), editor.point(editor.box))
    assert editor.box == pytest.approx((0.49, 0.4, 0.2, 0), abs=0.015)
    drag(importer, editor.knob, editor.point(editor.box) + QPointF(60, -60))
    assert editor.box.tilt == pytest.approx(45, abs=2)
    importer.press("Ctrl+Z")
    assert editor.box.tilt == 0
    box = editor.box
    importer.set("size", "24x24")
    importer.use()
    assert crop_of(user.run.problem.dataset, "nobody.jpg").fixed == box
    user.menu("Undo")
    assert np.array_equal(user.run.problem.dataset.inputs, before.inputs)


@pytest.mark.slow
def test_a_crop_is_fixed_by_keyboard_and_closing_asks_first(user, importer, review):
    user.click(review.confirm)
    importer.settle()
    editor = review.editor
    editor.setFocus()
    importer.keys(" ")
    face = editor.box
    assert face.x == pytest.approx(0.75, abs=0.05)
    importer.keys("+.")
    importer.press("Left")
    assert editor.box.x < face.x and editor.box.side > face.side and editor.box.tilt == face.tilt + 3
    assert crop_of(importer.dialog.shown.dataset, "two.jpg").fixed == editor.box
    assert "0 to check, 2 fixed" in review.tally.text()
    user.click(review.reset)
    importer.settle()
    assert editor.box.x == pytest.approx(0.25, abs=0.05)
    with importer.answering("Cancel"):
        importer.click("cancel")
    assert importer.dialog


def test_a_photo_is_left_out_and_put_back(user, importer, review):
    assert review.title.text() == "s3, nobody.jpg: no face" and not review.put_back.isVisible()
    user.click(review.leave_out)
    importer.settle()
    assert "nobody.jpg" not in importer.dialog.shown.dataset.names
    user.click(review.put_back)
    importer.settle()
    assert "nobody.jpg" in importer.dialog.shown.dataset.names
    user.click(review.leave_out)
    importer.settle()
    importer.use()
    assert "nobody.jpg" not in user.run.problem.dataset.names
    assert user.run.experiment.crops.endswith(" out")
