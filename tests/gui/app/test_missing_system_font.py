from types import SimpleNamespace

import pytest
from PySide6.QtGui import QFont

from mlpsim.gui import theme


@pytest.mark.parametrize(("is_typewriter", "expected"), [(True, "DejaVu Sans"), (False, "Missing Sans")])
def test_a_missing_system_font_is_not_replaced_by_a_typewriter_face(
    qapp, font, monkeypatch, is_typewriter, expected
):
    monkeypatch.setattr(theme, "PREFERRED_FAMILY", "A font that is not installed")
    monkeypatch.setattr(theme, "QApplication", SimpleNamespace(font=lambda: QFont("Missing Sans")))
    monkeypatch.setattr(theme, "QFontInfo", lambda _: SimpleNamespace(fixedPitch=lambda: is_typewriter))
    assert theme._family() == expected
