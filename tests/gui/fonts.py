"""Chooses the window's typeface for a test."""

import os

import pytest
from PySide6.QtGui import QFontDatabase

from mlpsim.gui import theme


def use_font(family, monkeypatch):
    """Make the window take this typeface when its look is next set."""
    if not QFontDatabase.hasFamily(family):
        leave = pytest.fail if os.environ.get("MLPSIM_REQUIRE_TEST_DATA") else pytest.skip
        leave(f"The font {family} is not installed. On Debian and Ubuntu, `make test` installs it.")
    monkeypatch.setattr(theme, "PREFERRED_FAMILY", family)
