"""The Grow tab for C2FS."""

import threading

import pytest

from mlpsim.experiment.c2fs import baselines


@pytest.fixture
def chooser(user):
    user.workspace.show({"tab": "grow"})
    user.choose("preset", "c2fs-needles")
    return user


def next_round(user):
    user.click("next-round")
    user.wait()


def test_the_split_is_shown_as_four_sets(chooser):
    assert {"600 training", "300 stopping", "300 selection", "300 test"} <= {*chooser.words("shares")}
    assert "choose each round's winner" in chooser.hover("shares", "selection")
    chooser.type("split", "60/20/20")
    assert "four shares" in chooser.notice + chooser.complaint("split")


def test_a_round_scores_every_input_and_names_the_winner(chooser):
    chooser.click("step")
    chooser.wait()
    assert chooser.heading("scores") == ("Round 1", "epoch 1 of 25: fall in stopping RMSE")
    next_round(chooser)
    assert chooser.heading("scores") == ("Round 1", "x4 wins: fall in selection RMSE")
    assert {f"x{number}" for number in range(1, 25)} <= {*chooser.words("scores")}
    assert chooser.hover("scores", ("input", 3)).startswith("x4, the winner, truly relevant\nselection RMSE")
    assert chooser.hover("scores", ("input", 1)).startswith("x2, a decoy")
    assert (chooser.words("chosen"), chooser.icons("chosen")) == (["1", "x4"], ["star"])


def test_rounds_can_be_looked_back_at_without_losing_any(chooser):
    chooser.train()
    whole = chooser.run
    kept, last = whole.state.best.epoch // 25, whole.state.epoch // 25
    assert chooser.heading("scores")[1].startswith("no winner")
    assert "the winner" not in chooser.hover("scores", ("input", 0))
    assert chooser.words("chosen")[-1].startswith("no gain")
    assert f"Round {kept} is kept, with {len(whole.features)} of 24 inputs" in chooser.status
    assert "Kept" in chooser.hover("chosen", ("round", kept))
    assert not chooser.find("next-round").isEnabled()
    chooser.click_spot("rounds", ("round", 2))
    assert (chooser.heading("scores")[0], chooser.run.state.epoch) == ("Round 2", 50)
    chooser.click("previous-round")
    assert chooser.run.state.epoch == 25
    chooser.click_spot("chosen", ("round", last - 1))
    next_round(chooser)
    assert chooser.run is whole


def test_gain_ratio_shows_its_own_scores(chooser):
    chooser.choose("selection", "gain-ratio")
    assert chooser.heading("scores")[0] == "Gain ratios"
    assert chooser.hover("scores", ("input", 3)).endswith("rank 1")


def test_pixels_are_scored_on_a_map(chooser):
    chooser.choose("preset", "c2fs-sunglasses")
    before = chooser.picture("scores")
    next_round(chooser)
    assert chooser.picture("scores") != before
    assert "selection RMSE" in chooser.hover("scores", "map")
    (pixel,) = chooser.run.method.chosen_inputs(chooser.run.state, chooser.run.state.network)
    assert "the winner" in chooser.hover("scores", ("input", pixel))


@pytest.mark.parametrize("opened", [False, True])
def test_the_baselines_are_shown_side_by_side(chooser, opened):
    chooser.type("max_units", 4)
    run = chooser.run
    if opened:
        chooser.click("show-baselines")
    chooser.click("compare-baselines")
    assert {"C2FS", "Gain ratio", "Wrapper", "All inputs", "work", "1×", "4 of 4"} <= {
        *chooser.words("baselines")
    }
    assert "Uses x4" in chooser.hover("baselines", "c2fs")
    assert (chooser.run, chooser.workspace.project.test_looks) == (run, 0)
    chooser.type("seed", 2)
    assert not chooser.view("baselines").spots
    chooser.click("show-baselines")
    assert "cascade" in chooser.window.tabs.cards


def test_the_baselines_can_be_cancelled(chooser, monkeypatch):
    held, trained = threading.Event(), baselines.trained
    monkeypatch.setattr(baselines, "trained", lambda *given: held.wait(30) and trained(*given))
    chooser.find("compare-baselines").click()
    chooser.session.poll()
    assert not chooser.find("compare-baselines").isEnabled()
    chooser.click(chooser.window.status.cancel)
    held.set()
    assert chooser.find("compare-baselines").isEnabled()
    assert not chooser.workspace.display.baselines


@pytest.mark.parametrize("settings", [{"source": "sine"}, {"source": "needles", "scale": "pca"}])
@pytest.mark.parametrize("selection", ["c2fs", "wrapper"])
def test_other_data_is_drawn_on_every_tab(user, settings, selection):
    user.start(method="c2fs", selection=selection, max_units=3, **settings)
    user.train()
    for tab in ("grow", "train", "data"):
        user.workspace.show({"tab": tab})
        user.settle()
        for name in user.window.tabs.cards:
            user.view(name)
    assert not user.notice
