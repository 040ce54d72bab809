import threading
import zipfile

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel

from mlpsim.experiment.importing import draft


def test_the_target_and_the_columns_kinds_are_changed_by_mouse_and_keyboard(user, importer, pets):
    importer.preview(pets)
    assert importer.summary == "40 examples of 5 inputs. The target is age: a number."
    assert importer.kinds == ["left out", "number", "number", "categories", "target"]
    assert "id is left out" in importer.dialog.notes.toPlainText()

    importer.set("target", "kind")
    assert importer.summary.endswith("kind: 3 classes (&x, <b>, cat).")
    assert all(each.textFormat().name == "PlainText" for each in importer.dialog.findChildren(QLabel))
    importer.set("versus", "<b>")
    importer.give_role(2, "An input: categories")
    importer.dialog.grid.setFocus()
    importer.press("Left", "Space", "Up", "Return")
    assert importer.kinds == ["left out", "left out", "categories", "target", "number"]

    importer.use()
    assert user.run.problem.coding.classes == ("not <b>", "<b>")
    assert user.run.problem.dataset.inputs.shape == (40, 4)
    assert user.run.experiment.source == str(pets)


def test_a_choice_that_fails_stays_in_reach_and_a_refused_one_stops_the_import(importer, pets):
    importer.preview(pets)
    importer.give_role(4, "An input: numbers")
    assert importer.kinds[3:] == ["target", "number"]
    importer.set("task", "regression")
    assert "can only be classes" in importer.trouble and not importer.dialog.use.isEnabled()
    importer.set("task", "")
    assert not importer.trouble

    importer.user.type(importer.dialog.form.fields["split"], "50/20", enter=False)
    importer.click("use")
    assert importer.trouble and importer.field("split") == "60/20/20"
    importer.user.type(importer.dialog.form.fields["split"], "50/25/25", enter=False)
    importer.use()
    assert len(importer.user.run.problem.train) == 20


@pytest.mark.slow
def test_each_guess_about_a_text_file_is_shown_and_can_be_overruled(importer, tmp_path):
    rows = [f"{i},5;{i % 4};{'ab'[i % 2]}" for i in range(12)]
    (tmp_path / "t.csv").write_bytes("\n".join(["größe;n;kind", *rows]).encode("cp1252"))
    importer.preview(tmp_path / "t.csv")
    guesses = [importer.field(key) for key in ("separator", "decimal", "header", "encoding")]
    assert guesses == [f"{guess} (guessed)" for guess in ("semicolon", "comma", "1", "cp1252")]
    assert importer.names[0] == "größe" and importer.rows[1][0] == "1.5"

    importer.set("encoding", "cp1251")
    assert importer.names[0] == "grцЯe"
    importer.set("header", "0")
    assert importer.names[0] == "column 1" and len(importer.rows) == 13
    importer.set("header", "")
    importer.set("decimal", "point")
    assert importer.trouble or importer.rows[1][0] == "1,5"
    importer.set("decimal", "")
    importer.set("separator", "tab")
    assert importer.trouble
    importer.set("separator", "")
    assert importer.summary.startswith("12 examples of 2 inputs")


def write_workbook(path, sheets):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    names = " ".join(f'xmlns:{each}="{space}:{each}:1.0"' for each in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document-content {names}>{body}</office:document-content>")


def test_another_sheet_is_chosen_and_its_columns_become_pictures(user, importer, tmp_path):
    rows = [[i % 2, i % 3, i % 5, i % 7, "ab"[i % 2]] for i in range(10)]
    sheets = {"One": [["x", "y"], *(row[3:] for row in rows)], "Two": [[*"pqrs", "kind"], *rows]}
    write_workbook(tmp_path / "book.ods", sheets)
    importer.preview(tmp_path / "book.ods")
    assert importer.field("sheet") == "One (guessed)"
    importer.set("target", "x")
    importer.set("sheet", "Two")
    importer.set("shape", "3x3")
    assert "takes 9 inputs" in importer.trouble
    importer.set("shape", "2x2")
    assert importer.dialog.pictures.count() == 10
    importer.use()
    assert user.run.problem.dataset.image_size == (2, 2)


@pytest.mark.slow
def test_pictures_get_another_label_size_and_fit(user, importer, tmp_path):
    (tmp_path / "photos").mkdir()
    for i in range(12):
        name = f"{('ann', 'bob', 'cy')[i % 3]}_{('up', 'down')[i % 2]}_{i}.png"
        Image.new("L", (40, 10), 100 + i).save(tmp_path / "photos" / name)
    user.drop(tmp_path / "photos")
    user.click(user.window.notice.cure)
    importer.settle()
    labels = user.choices(importer.dialog.form.fields["target"])
    importer.set("target", labels[1])
    pictures = importer.dialog.pictures
    assert {pictures.item(i).text() for i in range(12)} == {"up", "down"}
    importer.set("size", "8x8")
    importer.set("fit", "pad")
    importer.use()
    first = user.run.problem.dataset.inputs[0].reshape(8, 8)
    assert not first[0].any() and first[4].all()
    assert user.run.problem.coding.classes == ("down", "up")


def test_an_arrays_pictures_show_their_own_size(importer, tmp_path):
    np.savez(tmp_path / "a.npz", X=np.random.default_rng(0).random((10, 6, 5)), y=np.arange(10) % 2)
    importer.preview(tmp_path / "a.npz")
    assert importer.field("size") == "5 × 6"


def test_an_unreadable_file_is_mended_from_the_notice(user, importer, tmp_path):
    rows = [f"{i + 1},250;{'ab'[i % 2]}" for i in range(9)]
    (tmp_path / "t.csv").write_text("\n".join(["x;kind", *rows]), encoding="cp037")
    user.drop(tmp_path / "t.csv")
    assert user.window.notice.cure.text() == "Import options…"
    user.click(user.window.notice.cure)
    importer.settle()
    assert importer.trouble
    importer.set("encoding", "cp037")
    importer.set("decimal", "comma")
    importer.use()
    assert user.run.problem.dataset.inputs[0, 0] == 1.25 and not user.notice


def test_cancel_stops_a_long_read_and_leaves_the_work(user, importer, pets, monkeypatch):
    stopped, before = threading.Event(), user.run

    def endless(settings, report, earlier):
        try:
            while not stopped.wait(0.002):
                report(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(draft, "load", endless)
    with importer.answering(pets):
        user.menu("Import with a preview")
    user.wait_until(lambda: importer.dialog._progress.isVisible())
    assert importer.summary == "Reading…"
    importer.click("cancel")
    user.wait_until(stopped.is_set)
    assert not importer.dialog and user.run is before


@pytest.mark.slow
def test_review_keeps_the_training_unless_the_data_changes_and_the_settings_always(user, importer, pets):
    user.start(source=str(pets), target="kind", rate=0.07, hidden=7, epochs=5, output_activation="softmax")
    user.train()
    trained = user.run
    importer.review()
    importer.set("split", "50/25/25")
    assert "Undo" in importer.dialog.effect.text()
    importer.set("split", "60/20/20")
    assert importer.dialog.effect.text() == "Your training is kept."
    importer.use()
    assert user.run is trained

    importer.review()
    importer.set("target", "age")
    importer.use()
    assert (user.run.experiment.rate, user.run.state.network.sizes[1]) == (0.07, 7)
    assert user.run.experiment.output_activation == "linear"
    user.menu("Undo")
    assert user.run is trained


@pytest.mark.slow
def test_a_built_in_puzzle_becomes_a_table_only_when_it_is_edited(user, importer):
    user.start(source="xor")
    user.train()
    trained = user.run
    importer.review()
    assert importer.kinds == ["number", "number", "target"] and importer.field("size") is None
    importer.use()
    assert user.run is trained

    importer.review()
    importer.click_cell(5, 2)
    importer.keys("1")
    importer.use()
    assert user.run.problem.truth.tolist() == [0, 1, 1, 1]
    assert user.run.experiment.differences(trained.experiment) == {"source": "typed"}
