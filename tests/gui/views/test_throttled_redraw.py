"""Views that are read rather than watched follow training less often, and are exact when it rests."""

from mlpsim.gui import view_grid


def lagging(window):
    return {name for name, card in window.tabs.cards.items() if card.view.frame is not window.session.frame}


def train_with_calm_views_held(user, window, qtbot, monkeypatch):
    monkeypatch.setattr(view_grid, "CALM_SECONDS", 1e9)
    window.session.change({"epochs": 10**6})
    window.session.poll()
    user.click("train")
    qtbot.waitUntil(lambda: window.session.frame.run.state.epoch > 0)


def test_only_the_calm_ones_wait_and_a_pause_brings_them_up(user, window, qtbot, monkeypatch):
    train_with_calm_views_held(user, window, qtbot, monkeypatch)
    assert lagging(window) == {"examples", "confusion"}
    user.click("train")
    window.session.poll()
    assert not lagging(window)


def test_they_answer_the_user_at_once(user, window, qtbot, monkeypatch):
    train_with_calm_views_held(user, window, qtbot, monkeypatch)
    window.session.workspace.show({"split": "train"})
    window.session.poll()
    assert window.session.trainer.running
    assert not lagging(window)


def test_they_do_follow_training(user, window, qtbot, monkeypatch):
    train_with_calm_views_held(user, window, qtbot, monkeypatch)
    monkeypatch.setattr(view_grid, "CALM_SECONDS", 0.01)
    qtbot.waitUntil(lambda: all(card.view.frame.run.state.epoch for card in window.tabs.cards.values()))
    assert window.session.trainer.running
