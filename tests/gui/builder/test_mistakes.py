"""A bad value gets a message, and costs the user nothing."""

import pytest
from PySide6.QtWidgets import QLineEdit

BAD_VALUES = [
    ("rate", "fast", "must be a number"),
    ("rate", "-1", "greater than 0"),
    ("rate", "nan", "finite"),
    ("rate", "", "must be a number"),
    ("momentum", "1", "less than 1"),
    ("epochs", "2.5", "whole number"),
    ("seed", "9" * 30, "less than"),
    ("hidden", "many", "be 'many': it must be a whole number"),
    ("hidden", "4,5", "whole number"),
    ("hidden", "", "whole number"),
    ("hidden", "5000", "be '5000': it must be less than or equal to 2000"),
    ("split", "60/60/60", "add up to 100"),
    ("size", "32", "as in 32 × 30"),
    ("targets", "0.9, 0.1", "lower one"),
]


@pytest.mark.slow
def test_it_is_explained_under_its_row(user):
    user.train_for(3)
    project = user.workspace.project
    for key, typed, reason in BAD_VALUES:
        before = user.find(key, QLineEdit).text()
        user.type(key, typed)
        assert reason in user.complaint(key)
        assert user.find(key, QLineEdit).text() == before
        assert user.workspace.project is project


def test_a_good_value_takes_the_message_away(user):
    for good in ("0.1", "0.1"):  # the second changes nothing
        user.type("rate", "fast")
        user.type("rate", good)
        assert not user.complaint("rate")


def test_too_large_a_network_is_refused(user):
    editor = user.find("hidden").editor
    user.type("hidden", 2000)
    user.click(editor.add)
    run = user.run
    user.type(editor.lines[1].units, 2000)
    assert "Use fewer units" in user.complaint("hidden")
    assert user.run is run


def test_a_value_that_the_data_refuses_goes_back(user):
    user.choose("source", "parity-4")
    run, count = user.run, user.find("source").editor.count
    for typed, reason in (("40", "from 2 to 12, not 40"), ("six", "'six'")):
        user.type(count, typed)
        assert reason in user.notice + user.complaint("source")
        assert (user.run, count.text()) == (run, "4")
    user.type(count, 5)
    assert len(user.run.problem.train) == 32
    assert not user.notice + user.complaint("source")


def test_a_mistake_does_not_stop_training(user):
    user.slide("speed", 0)
    user.click("train")
    user.type("rate", "fast")
    presented = user.run.presented
    user.slide("speed", 30)
    user.wait_until(lambda: user.run.presented > presented)
    user.settle()
    assert "must be a number" in user.complaint("rate")


def test_training_takes_the_message_away_unless_it_has_just_come(user):
    user.type("epochs", 2)
    user.type("rate", "fast", enter=False)
    user.train()
    assert user.complaint("rate")
    user.find("rate").complained_at -= 2
    user.train()
    assert not user.complaint("rate")
