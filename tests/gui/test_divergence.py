"""A run that blows up."""

import numpy as np
import pytest


def diverge(user, source, rate):
    user.choose("source", source)
    user.choose("output_activation", "linear")
    user.type("rate", rate)
    user.train()
    assert user.run.stop_reason == "diverged"


def test_it_says_what_to_try_and_one_click_tries_it(user):
    diverge(user, "sine", 1)
    assert "Try a learning rate of 0.005" in user.notice
    assert all(np.isfinite(each).all() for each in user.run.state.network.weights)
    assert user.window.notice.cure.text() == "Restart at rate 0.005"
    user.click(user.window.notice.cure)
    user.wait()
    assert (user.run.experiment.rate, user.run.stop_reason, user.notice) == (0.005, "epochs", "")


@pytest.mark.parametrize(
    ("source", "rate"), [("sine", 0.7), ("moons", 1000), ("encoder", 3), ("drawn-faces", 30)]
)
@pytest.mark.slow
def test_every_view_still_draws(user, source, rate):
    diverge(user, source, rate)
    user.click("show-log_scale")
    for name in user.window.tabs.cards:
        user.hover(name, user.view(name).area.center())
        assert not {"nan", "inf"} & set(user.words(name))
