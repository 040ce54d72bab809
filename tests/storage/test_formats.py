"""Files written by each format version still open. scripts/keep_formats.py writes the current one's."""

import json

import pytest

from mlpsim.storage.projects.project_file import VERSION
from scripts.keep_formats import EXPECTED, FORMATS, facts_in, keep


def assert_holds(found, expected, where):
    """A later version may know more, and another machine may round differently."""
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(found[key], expected[key], f"{where}: {key}")
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_holds(one, other, where)
    else:
        assert found == (pytest.approx(expected, abs=1e-4) if isinstance(expected, float) else expected), (
            where
        )


def assert_opens_whole(folder):
    expected = json.loads((folder / EXPECTED).read_text(encoding="utf-8"))
    assert {path.name for path in folder.glob("[!.]*")} == {EXPECTED, *expected}
    for name, facts in expected.items():
        assert_holds(facts_in(folder / name), facts, name)


def test_every_version_is_kept():
    assert {path.name for path in FORMATS.glob("v*")} == {f"v{n}" for n in range(1, VERSION + 1)}


@pytest.mark.parametrize("folder", sorted(FORMATS.glob("v*")), ids=lambda folder: folder.name)
def test_a_kept_version_opens_whole(folder):
    assert_opens_whole(folder)


def test_the_script_still_writes_what_opens_whole(tmp_path):
    keep(tmp_path)
    assert_opens_whole(tmp_path)
