"""The Grow tab for C2FS."""

import threading

import pytest

from mlpsim.experiment.c2fs import baselines


@pytest.fixture
def c2fs_user(user):
    user.workspace.show({"tab": "grow"})
    user.choose("preset", "c2fs-needles")
    return user


def next_round(user):
    user.click("next-round")
    user.wait()


def test_the_split_is_shown_as_four_sets(c2fs_user):
    assert {"600 training", "300 stopping", "300 selection", "300 test"} <= {*c2fs_user.words("shares")}
    assert "choose each round's winner" in c2fs_user.hover("shares", "selection")
    c2fs_user.type("split", "60/20/20")
    assert "four shares" in c2fs_user.notice + c2fs_user.complaint("split")


def test_a_round_scores_every_input_and_names_the_winner(c2fs_user):
    c2fs_user.click("step")
    c2fs_user.wait()
    assert c2fs_user.heading("scores") == ("Round 1", "epoch 1 of 25: fall in stopping RMSE")
    next_round(c2fs_user)
    assert c2fs_user.heading("scores") == ("Round 1", "x4 wins: fall in selection RMSE")
    assert {f"x{number}" for number in range(1, 25)} <= {*c2fs_user.words("scores")}
    assert c2fs_user.hover("scores", ("input", 3)).startswith(
        "x4, the winner, truly relevant\nselection RMSE"
    )
    assert c2fs_user.hover("scores", ("input", 1)).startswith("x2, a decoy")
    assert (c2fs_user.words("chosen"), c2fs_user.icons("chosen")) == (["1", "x4"], ["star"])


def test_rounds_can_be_looked_back_at_without_losing_any(c2fs_user):
    c2fs_user.train()
    whole = c2fs_user.run
    kept, last = whole.state.best.epoch // 25, whole.state.epoch // 25
    assert c2fs_user.heading("scores")[1].startswith("no winner")
    assert "the winner" not in c2fs_user.hover("scores", ("input", 0))
    assert c2fs_user.words("chosen")[-1].startswith("no gain")
    assert f"Round {kept} is kept, with {len(whole.features)} of 24 inputs" in c2fs_user.status
    assert "Kept" in c2fs_user.hover("chosen", ("round", kept))
    assert not c2fs_user.find("next-round").isEnabled()
    c2fs_user.click_spot("rounds", ("round", 2))
    assert (c2fs_user.heading("scores")[0], c2fs_user.run.state.epoch) == ("Round 2", 50)
    c2fs_user.click("previous-round")
    assert c2fs_user.run.state.epoch == 25
    c2fs_user.click_spot("chosen", ("round", last - 1))
    next_round(c2fs_user)
    assert c2fs_user.run is whole


def test_gain_ratio_shows_its_own_scores(c2fs_user):
    c2fs_user.choose("selection", "gain-ratio")
    assert c2fs_user.heading("scores")[0] == "Gain ratios"
    assert c2fs_user.hover("scores", ("input", 3)).endswith("rank 1")


def test_pixels_are_scored_on_a_map(c2fs_user):
    c2fs_user.choose("preset", "c2fs-sunglasses")
    before = c2fs_user.picture("scores")
    next_round(c2fs_user)
    assert c2fs_user.picture("scores") != before
    assert "selection RMSE" in c2fs_user.hover("scores", "map")
    (pixel,) = c2fs_user.run.method.chosen_inputs(c2fs_user.run.state, c2fs_user.run.state.network)
    assert "the winner" in c2fs_user.hover("scores", ("input", pixel))


@pytest.mark.parametrize("opened", [pytest.param(False, marks=pytest.mark.slow), True])
def test_the_baselines_are_shown_side_by_side(c2fs_user, opened):
    c2fs_user.type("max_units", 4)
    run = c2fs_user.run
    if opened:
        c2fs_user.click("show-baselines")
    c2fs_user.click("compare-baselines")
    assert {"C2FS", "Gain ratio", "Wrapper", "All inputs", "work", "1×", "4 of 4"} <= {
        *c2fs_user.words("baselines")
    }
    assert "Uses x4" in c2fs_user.hover("baselines", "c2fs")
    assert (c2fs_user.run, c2fs_user.workspace.project.test_looks) == (run, 0)
    c2fs_user.type("seed", 2)
    assert not c2fs_user.view("baselines").spots
    c2fs_user.click("show-baselines")
    assert "cascade" in c2fs_user.window.tabs.cards


def test_the_baselines_can_be_cancelled(c2fs_user, monkeypatch):
    held, trained = threading.Event(), baselines.trained
    monkeypatch.setattr(baselines, "trained", lambda *given: held.wait(30) and trained(*given))
    c2fs_user.find("compare-baselines").click()
    c2fs_user.session.poll()
    assert not c2fs_user.find("compare-baselines").isEnabled()
    c2fs_user.click(c2fs_user.window.status.cancel)
    held.set()
    assert c2fs_user.find("compare-baselines").isEnabled()
    assert not c2fs_user.workspace.display.baselines


@pytest.mark.parametrize("settings", [{"source": "sine"}, {"source": "needles", "scale": "pca"}])
@pytest.mark.parametrize("selection", ["c2fs", "wrapper"])
@pytest.mark.slow
def test_other_data_is_drawn_on_every_tab(user, settings, selection):
    user.start(method="c2fs", selection=selection, max_units=3, **settings)
    user.train()
    for tab in ("grow", "train", "data"):
        user.workspace.show({"tab": tab})
        user.settle()
        for name in user.window.tabs.cards:
            user.view(name)
    assert not user.notice
