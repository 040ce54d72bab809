"""The window's exports leave the user's data alone."""

import pytest

from tests.cli.test_data_files import REFUSAL, table


@pytest.mark.parametrize("entry", ["History as CSV", "Predictions as CSV"])
def test_an_export_does_not_replace_the_open_table(user, tmp_path, entry):
    mine = table(tmp_path / "mine.csv")
    before = mine.read_bytes()
    user.start(source=str(mine))
    with user.answering(mine, "Yes"):
        user.action(entry).trigger()
    user.settle()
    assert REFUSAL in user.notice
    assert mine.read_bytes() == before
