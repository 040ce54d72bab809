"""The table of an encoder's hidden codes."""

import numpy as np
import pytest

from mlpsim.experiment.hidden_space.codes import hidden_codes
from mlpsim.gui.numbers import unit_value
from mlpsim.walkthroughs.measures import measure


@pytest.fixture
def user(user):
    user.choose("preset", "encoder")
    return user


def test_the_table_follows_training(user):
    assert list(user.window.tabs.cards) == ["network", "codes", "error", "weights"]
    assert "cross" in user.icons("codes")
    user.train()
    weights = user.run.state.network.weights[0]
    values = 1 / (1 + np.exp(-(weights[:, :-1].T + weights[:, -1].astype(float))))
    rounded = ["".join(str(round(value)) for value in row) for row in values.tolist()]
    words = [word for word in user.words("codes") if not word.startswith("like")]
    assert words[:6] == ["pattern", "h1", "h2", "h3", "rounded", "output"]
    for place, row in enumerate(np.reshape(words[6:], (8, 6)).tolist()):
        assert row == [str(place + 1), *map(unit_value, values[place]), rounded[place], str(place + 1)]
    assert measure("distinct_codes", user.workspace) == len(set(rounded))
    assert user.heading("codes")[1] == f"8 patterns round to {len(set(rounded))} codes"


def test_clashes_are_marked_and_named(viewer):
    viewer.start("encoder", hidden=2)
    viewer.train()
    codes = hidden_codes(viewer.workspace.evaluation)
    clashing = [place for place, word in enumerate(codes.words) if codes.words.count(word) > 1]
    assert sum(word.startswith("like") for word in viewer.words("codes")) == len(clashing) >= 5
    first = clashing[0]
    assert f"the same as {codes.words.index(codes.words[first], first + 1) + 1}" in viewer.hover(
        "codes", first
    )


def test_a_click_or_a_key_selects_the_pattern(user):
    user.click_spot("codes", 4)
    assert user.workspace.example == 4
    assert user.hover("codes", 4).startswith("pattern 5: ")
    user.press("Down")
    user.press("Return")
    assert user.workspace.example == 5


def test_without_a_hidden_layer_there_is_no_code(viewer):
    viewer.start("encoder", hidden=0)
    assert viewer.view("codes").spots == []
    assert measure("distinct_codes", viewer.workspace) == 0


def test_the_narrowest_layer_is_cut_in_the_middle_of_its_own_range(viewer):
    viewer.start("encoder", hidden="6,2,5", activation="sigmoid,tanh,sigmoid")
    assert "in layer 2" in viewer.heading("codes")[1]
    assert {"h2.1", "h2.2"} <= set(viewer.words("codes"))
    assert "cut at 0:" in viewer.hover("codes", 0)


def test_many_patterns_scroll(viewer):
    viewer.start(source="encoder-256")
    view = viewer.view("codes")
    assert 8 < len(view.spots) < 256
    view.bar.setValue(view.bar.maximum())
    viewer.click_spot("codes", 255)
    assert viewer.workspace.example == 255


def test_a_narrow_view_keeps_its_numbers(viewer):
    viewer.start("encoder")
    viewer.train()
    roomy, view = viewer.words("codes"), viewer.view("codes")
    view.setFixedSize(340, 230)
    assert viewer.words("codes") == roomy
