"""Tests where the file dialogs begin for a user who has no recent files."""

import sys
from pathlib import Path

from mlpsim.gui.files.dialogs import starting_folder


def test_dialogs_begin_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert starting_folder() == tmp_path


def test_dialogs_do_not_begin_in_the_folder_of_the_application(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "mlpsim-window"))
    assert starting_folder() == Path.home()
