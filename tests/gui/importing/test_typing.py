import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.importing.importer import XOR

XOR_ROWS = [line.split("\t") for line in XOR.splitlines()]


@pytest.mark.slow
def test_xor_is_typed_trained_saved_and_reopened(user, importer, tmp_path):
    importer.new()
    assert not importer.trouble and importer.kinds == ["number", "number", "target"]
    importer.keys(XOR.rstrip())
    importer.press("Ctrl+Return")  # with the last cell still open
    assert not importer.dialog
    user.train()
    assert user.run.score("train").accuracy == 1

    with user.answering(tmp_path / "xor.mlpsim"):
        user.menu("Save project")
    user.start(source="moons")
    user.drop(tmp_path / "xor.mlpsim")
    importer.review()
    assert (importer.names, importer.rows) == (["a", "b", "answer"], XOR_ROWS)
    importer.use()
    assert user.run.score("train").accuracy == 1

    importer.new()
    importer.keys("1\t2\tx\n3\t4\ty\n")
    importer.use()
    assert user.workspace.path is None, "Save would overwrite the other table's project."
    assert user.workspace.work.unsaved_effort


@pytest.mark.parametrize("previews_arrive", [False, True])
@pytest.mark.slow
def test_fast_typing_loses_no_key(importer, previews_arrive):
    rows = [[f"{i}.25", f"-{i * i}", ("<b>", "&x")[i % 2]] for i in range(1, 7)]

    def between():
        importer.user.session.poll()
        QApplication.processEvents()

    importer.new()
    text = "".join("\t".join(row) + "\n\t"[i % 2] for i, row in enumerate(rows))
    importer.keys(text, between if previews_arrive else lambda: None)
    importer.settle()
    assert importer.rows == rows
    assert importer.summary == "6 examples of 2 inputs. The target is answer: 2 classes (&x, <b>)."


@pytest.mark.slow
def test_columns_are_renamed_added_and_removed_and_the_target_stays(importer):
    importer.new()
    importer.keys(XOR)
    importer.click("add_column")
    importer.keys("c\n5\n3\n4\n9\n")
    importer.click_cell(0, 2)
    importer.keys("odd, or not\n")
    importer.settle()
    assert importer.names == ["a", "b", "odd, or not", "c"]
    assert importer.kinds == ["number", "number", "target", "number"]

    importer.click_cell(0, 0)
    importer.keys("B\n")
    assert importer.trouble == "Each column needs a name of its own." and importer.names[0] == "a"
    importer.click("remove_column")
    importer.click_cell(3, 0)
    importer.click("remove_rows")
    importer.press("Delete")
    assert importer.rows == [["0", "0", "5"], ["", "1", "4"], ["1", "0", "9"]]
    assert importer.field("target") == "odd, or not"
    importer.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [row[:3] for row in importer.rows] == XOR_ROWS
    importer.press("Ctrl+Shift+Z")
    assert importer.names == ["b", "odd, or not", "c"]
    for keys in ("F7", "Shift+F7", "Ctrl+Tab"):
        importer.dialog.grid.setFocus()
        importer.press(keys)
        assert not importer.dialog.grid.isAncestorOf(importer.dialog.focusWidget())


def test_a_table_is_pasted_whole_or_into_cells(user, importer):
    QApplication.clipboard().setText("x\ty\tkind\r\n1,5\t2\t<b>\r\n2,5\t7\t&x\r\n0,5\t3\t&x\r\n")
    importer.open("Paste a table")
    assert importer.names == ["x", "y", "kind"] and importer.rows[0] == ["1.5", "2", "<b>"]
    importer.click_cell(4, 1)
    importer.keys("9")  # a block goes to the table even from an open cell
    importer.paste("8\t<b>\n6\t&x\n")
    assert importer.rows[2:] == [["0.5", "8", "<b>"], ["", "6", "&x"]]
    importer.use()
    assert user.run.problem.coding.classes == ("&x", "<b>")

    importer.new("Discard")
    importer.paste("p,q,r,s\n1,2,3,u\n4,5,6,v\n")
    assert importer.names == [*"pqrs"] and importer.summary.startswith("2 examples of 3 inputs")


def test_cancel_takes_back_a_use_that_still_waits_for_the_preview(user, importer):
    before = user.run
    importer.new()
    importer.keys(XOR)
    dialog = importer.dialog
    dialog.use.click()
    with importer.answering("Cancel"):
        dialog.cancel.click()
    importer.settle()
    assert importer.dialog is dialog and user.run is before


def test_typed_work_is_never_lost_without_a_question(user, importer, pets):
    importer.new()
    importer.press("Esc")
    assert not importer.dialog, "There was nothing to lose."

    importer.new()
    importer.keys("7")
    for leave in (lambda: importer.click("cancel"), lambda: importer.press("Esc"), importer.dialog.close):
        with importer.answering("Cancel"):
            leave()
        assert importer.rows == [["7", "", ""]]
    with importer.answering("Discard"):
        importer.click("cancel")
    assert not importer.dialog

    importer.new()
    importer.keys(XOR)
    importer.use()
    typed = user.run
    for replace in (lambda: user.drop(pets), lambda: user.menu("Type a new table"), user.window.close):
        with importer.answering("Cancel"):
            replace()
        assert user.run is typed and not importer.dialog


def test_a_lock_of_a_walkthrough_does_not_cost_the_typing(user, importer):
    user.workspace.locked = frozenset({"epochs"})
    importer.new()
    importer.keys(XOR)
    importer.click("use")
    assert "locked" in importer.trouble and importer.rows == XOR_ROWS
