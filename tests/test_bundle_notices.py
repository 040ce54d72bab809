"""Tests the license notices that go into the application bundles."""

import runpy
from pathlib import Path

NOTICES = Path(__file__).parents[1] / "bundle" / "notices.py"


def test_each_bundled_font_has_its_copyright_and_license():
    notices = dict(runpy.run_path(str(NOTICES))["font_notices"]())
    assert "Bitstream Vera Fonts Copyright" in notices["DejaVuSans.ttf"]
    assert "The STIX Fonts Project Authors" in notices["STIXTwoMath-Regular.ttf"]
    assert "SIL Open Font License" in notices["STIXTwoMath-Regular.ttf"]
