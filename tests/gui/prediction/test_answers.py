"""Labeled and unusual examples in the answers dialog, and imported networks that have seen the open data."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from mlpsim.gui.prediction.answers_dialog import AnswersDialog
from mlpsim.storage.exporters import export_model


def stroke(path, upright, seed, negative=False):
    """A light bar on black, or its negative."""
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 30, (16, 16))
    place = random.integers(6, 9)
    pixels[3:13, place : place + 2] = 230
    pixels = pixels if upright else pixels.T
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray((255 - pixels if negative else pixels).astype(np.uint8)).save(path)
    return path


@pytest.fixture
def strokes(user, tmp_path):
    for seed in range(40):
        stroke(tmp_path / "strokes" / ("flat", "upright")[seed % 2] / f"{seed}.png", seed % 2, seed)
    user.start(source=str(tmp_path / "strokes"), size="16x16", epochs=20)
    user.train()
    return tmp_path / "strokes"


def shown(user):
    user.settle()
    [dialog] = [each for each in user.window.findChildren(AnswersDialog) if each.isVisible()]
    return dialog


def rows(dialog):
    table = dialog.table
    return [[table.item(row, at).text() for at in range(1, 4)] for row in range(table.rowCount())]


def answer_folder(user, folder):
    with user.answering(folder):
        user.menu("Answer a folder")
    return shown(user)


def test_a_labeled_folder_shows_its_accuracy_and_lists_its_mistakes(user, strokes, tmp_path):
    for seed, (name, upright) in enumerate([("flat/a", False), ("flat/b", True), ("upright/c", True)], 100):
        stroke(tmp_path / "new" / f"{name}.png", upright, seed)
    dialog = answer_folder(user, tmp_path / "new")
    assert dialog.score.text() == "The accuracy is 66.7%: 2 of 3 right."
    assert [dialog.table.horizontalHeaderItem(at).text() for at in (1, 2)] == ["Said", "True"]
    assert re.fullmatch(r"upright: 0\.\d\d", dialog.table.item(0, 4).text())
    assert [row[2] for row in rows(dialog)] == ["correct", "mistake", "correct"]
    dialog.mistakes.click()
    assert rows(dialog) == [["upright", "flat", "mistake"]]
    assert not dialog.invert.isVisible()
    assert user.window.session.workspace.project.test_looks == 0


def test_answering_the_test_examples_with_their_labels_is_a_look(user, strokes):
    dialog = answer_folder(user, strokes)
    assert "trained on 24" in dialog.notes.text() and "counts as a look" in dialog.notes.text()
    assert user.window.session.workspace.project.test_looks == 1


def test_one_click_inverts_only_the_negatives(user, strokes, tmp_path):
    paths = [stroke(tmp_path / "upright" / f"{n}.png", True, 100 + n, negative=n > 0) for n in range(3)]
    user.drop(*paths)
    dialog = shown(user)
    assert "2 pictures, such as 1.png, are light where" in dialog.offer.text()
    user.click(dialog.invert)
    dialog = shown(user)
    assert rows(dialog) == [["upright", "upright", "correct"]] * 3
    assert "Inverted 2 pictures" in dialog.notes.text() and not dialog.invert.isVisible()


def test_a_number_shows_its_rmse_and_its_largest_errors(user, tmp_path):
    (tmp_path / "a.csv").write_text(
        "x,y\n" + "".join(f"{x / 9},{x / 3}\n" for x in range(30)), encoding="utf-8"
    )
    (tmp_path / "b.csv").write_text("x,y\n1.05,3\n2.05,100\n0.55,-20\n", encoding="utf-8")
    user.start(source=str(tmp_path / "a.csv"))
    with user.answering(tmp_path / "b.csv"):
        user.menu("Answer new examples")
    dialog = shown(user)
    assert dialog.score.text().startswith("The RMSE is")
    dialog.mistakes.click()
    assert [float(row[1].replace("−", "-")) for row in rows(dialog)] == [100, -20, 3]


@pytest.mark.slow
def test_an_imported_network_is_tested_only_on_what_it_never_saw(user, strokes, tmp_path):
    sealed = user.run.problem.parts["test"].rows.tolist()
    export_model(user.run.model(), path := tmp_path / "m.json")
    user.start(source=str(strokes), size="16x16", data_seed=7)
    drawn = user.run.problem.parts["test"].rows.tolist()
    user.drop(path)
    assert user.run.problem.parts["test"].rows.tolist() == sealed != drawn
    assert "It has seen 32 of these examples" in user.status

    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"mlpsim_version": 2}), encoding="utf-8")
    user.drop(path)
    assert "does not record" in user.notice and user.run.score("test") is None
    user.click(user.window.notice.cure)
    assert user.run.problem.parts["test"].rows.tolist() == drawn and not user.notice


def test_files_and_folders_can_be_dropped_on_the_answers(user, strokes, tmp_path):
    user.drop(stroke(tmp_path / "first.png", True, 100))
    first = shown(user)
    paths = [stroke(tmp_path / "flat" / "a.png", False, 101).parent, stroke(tmp_path / "b.png", True, 102)]
    user.drop(*paths, on=first)
    first.close()
    assert rows(shown(user)) == [["flat", "flat", "correct"], ["upright", "", ""]]
