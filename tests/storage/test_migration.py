"""What version 1 projects need besides opening whole, which test_formats.py checks."""

import pytest

import mlpsim
from mlpsim.errors import InputError
from mlpsim.storage.projects.project_file import open_project, read_document, write_document
from scripts.keep_formats import FORMATS
from tests.cli.test_data_files import REFUSAL, table


def with_settings(name, folder, **settings):
    document = read_document(FORMATS / "v1" / name)
    for part in (document, *document["anchors"]):
        part["settings"].update(settings)
    write_document(document, folder / name)
    return folder / name


@pytest.mark.parametrize(("scale", "shift"), [("none", 1), ("center", 0)])
def test_a_shift_that_had_no_effect_gains_none(tmp_path, scale, shift):
    run = open_project(with_settings("faces.mlpsim", tmp_path, scale=scale, shift=1)).run
    assert {each.experiment.shift for each in (run, *run.restore_points)} == {shift}


def test_data_that_moved_with_the_project_is_found_and_kept(tmp_path):
    mine = table(tmp_path / "mine.csv")
    result = mlpsim.load(with_settings("table.mlpsim", tmp_path, source=r"C:\Users\alice\mine.csv"))
    assert result.settings["source"] == str(mine)
    with pytest.raises(InputError, match=REFUSAL):
        result.export(mine)
