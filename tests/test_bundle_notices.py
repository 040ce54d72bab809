"""Tests the license notices that go into the application bundles."""

import runpy
from pathlib import Path

import pytest

QT_PAGE = """<html><head><title>Packer | Qt Core</title><script>var anchor;</script></head><body>
<ul><li>Qt Core</li></ul><h1 class="title">Packer, version 2</h1>
<div class="descr"><p>It packs.</p>
<pre>Copyright (c) Zoë &lt;Example&gt;\nAll rights reserved.</pre></div>
<div class="footer">The documentation has another license.</div></body></html>"""


@pytest.fixture(scope="module")
def gatherers():
    return runpy.run_path(str(Path(__file__).parents[1] / "bundle" / "notices.py"))


def test_each_bundled_font_has_its_copyright_and_license(gatherers):
    notices = dict(gatherers["font_notices"]())
    assert "Bitstream Vera Fonts Copyright" in notices["DejaVuSans.ttf"]
    assert "The STIX Fonts Project Authors" in notices["STIXTwoMath-Regular.ttf"]
    assert "SIL Open Font License" in notices["STIXTwoMath-Regular.ttf"]


def test_a_notice_in_qts_documentation_is_taken_without_the_page_around_it(gatherers, tmp_path):
    (tmp_path / "qtcore-attribution-packer.html").write_text(QT_PAGE, encoding="utf-8")
    (tmp_path / "ICU.txt").write_text("Copyright © Unicode, Inc.", encoding="utf-8")
    assert dict(gatherers["missing_notices"](tmp_path)) == {
        "In Qt: Packer, version 2": "It packs.\nCopyright (c) Zoë <Example>\nAll rights reserved.",
        "ICU": "Copyright © Unicode, Inc.",
    }


def test_a_build_without_those_notices_says_how_to_get_them(gatherers, tmp_path, capsys):
    assert not list(gatherers["missing_notices"](tmp_path / "missing"))
    assert "bundle/missing-notices.sh" in capsys.readouterr().err
