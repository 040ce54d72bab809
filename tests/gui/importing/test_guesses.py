"""The dialog states each guess about a table's cells, and has the setting that overrules it."""

from tests.data.tables.support import noise, write


def test_a_doubtful_target_is_asked_for_and_marks_and_spelling_can_be_overruled(importer, tmp_path):
    columns = {"class": ["a", "A", "b"] * 20, "x": noise(60), "region": ["EU", "NA", "AS", "AS"] * 15}
    importer.preview(write(tmp_path / "t.csv", **columns))
    assert "could be class or region" in importer.trouble and not importer.dialog.use.isEnabled()

    importer.set("target", "region")
    assert importer.summary == "60 examples of 4 inputs. The target is region: 3 classes (AS, EU, NA)."
    assert "'NA' counts as a value" in importer.dialog.notes.toPlainText()
    importer.set("missing", "NA")
    importer.set("spelling", "loose")
    importer.use()
    problem = importer.user.run.problem
    assert problem.coding.classes == ("AS", "EU") and problem.dataset.inputs.shape[1] == 3
