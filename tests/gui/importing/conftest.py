import pytest
from PySide6.QtWidgets import QDialog

from tests.gui.importing.importer import Importer


@pytest.fixture
def importer(user):
    yield Importer(user)
    for dialog in user.window.findChildren(QDialog):
        dialog.done(0)


@pytest.fixture
def pets(tmp_path):
    """A table whose class names look like markup and a mnemonic."""
    rows = [f"{i},{i % 7}.5,{i % 3},{('<b>', '&x', 'cat')[i % 3]},{i * i / 8}" for i in range(1, 41)]
    path = tmp_path / "pets.csv"
    path.write_text("\n".join(["id,weight,legs,kind,age", *rows]), encoding="utf-8")
    return path
