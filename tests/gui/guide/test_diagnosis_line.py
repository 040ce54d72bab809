"""The diagnosis in the window, with and without a walkthrough."""

import pytest

from benchmarks.diagnosis import FAULTS, built


def said(user):
    line = user.find("diagnosis")
    return line.title.text(), line.evidence.text(), line.cure.text() * line.cure.isVisible()


def places(user):
    return [card.geometry() for card in user.window.tabs.cards.values()]


def test_it_is_quiet_on_the_first_preset(user):
    user.train()
    assert said(user) == ("Diagnosis", "No fault found.", "")


def test_one_click_cures_one_undo_takes_it_back_and_the_views_stay_put(user):
    user.start(source="sine", rate=0.3)
    before = places(user)
    user.train()
    sick = user.run
    title, evidence, cure = said(user)
    assert (title, cure) == ("Oscillating", "Restart at rate 0.007")
    assert f"{sick.history.curve('train_error')[-60:].max():.3g}" in evidence
    assert places(user) == before
    user.click("cure")
    user.wait()
    assert user.run.state.latest.scores.train_error < sick.state.latest.scores.train_error / 2
    assert (said(user)[1], places(user)) == ("No fault found.", before)
    user.menu("Undo")
    assert (user.run, said(user)[0]) == (sick, title)


def test_it_follows_a_rewind_and_judges_a_fork_from_its_change(user):
    user.start(source="sine", epochs=100)
    user.train()
    user.type("rate", 0.3)
    user.train_for(200)
    assert said(user)[0] == "Oscillating"
    user.workspace.seek(50)
    user.settle()
    assert said(user) == ("Diagnosis", "No fault found up to epoch 50.", "")
    user.workspace.seek(150)
    user.settle()
    assert said(user)[0] == "Oscillating"
    user.type("rate", 0.0001)
    assert said(user)[1] == "Too soon after the change at epoch 150 to judge."
    user.train()
    assert said(user)[1] == "No fault found since the change at epoch 150."


def test_a_cure_that_prepares_the_data_again(user):
    user.workspace.start(built(FAULTS["Table, not scaled"][1]))
    user.train()
    assert said(user)[1].startswith("income is typically 4")
    user.click("cure")
    user.wait()
    assert (user.run.experiment.scale, user.run.stop_reason) == ("standardize", "epochs")
    assert said(user)[1] == "No fault found."


@pytest.mark.slow
def test_keeping_the_best_weights_needs_no_training(user):
    user.choose("preset", "overtrained")
    user.train()
    state = user.run.state
    assert said(user)[2] == f"Keep epoch {state.best.epoch}"
    user.click("cure")
    assert user.run.final_network is state.best.network


def test_it_leaves_divergence_to_the_notice_and_can_be_switched_off(user):
    user.start(source="sine", rate=1)
    user.train()
    assert "diverged" in user.notice
    assert said(user)[::2] == ("Diagnosis", "")
    user.menu("Diagnosis")
    assert not user.window.tabs.diagnosis.isVisible()


@pytest.mark.slow
def test_a_step_that_locks_settings_shows_it_only_if_it_asks(user, tmp_path):
    steps = {
        "Hidden": "only: rate",
        "Asked": "only: rate\nspotlight: diagnosis",
        "Locked": "only: []\nspotlight: diagnosis",
    }
    text = "# Faults\n\nWhy?\n" + "".join(
        f"\n## {title}\n\nLook.\n\n```yaml\nsetup: {{source: sine, rate: 0.3}}\ndo: train\n{keys}\n```\n"
        for title, keys in steps.items()
    )
    (tmp_path / "faults.md").write_text(text, encoding="utf-8")
    user.drop(tmp_path / "faults.md")
    assert not user.window.tabs.diagnosis.isVisible()
    user.click(user.panel.next)
    assert said(user)[::2] == ("Oscillating", "Restart at rate 0.007")
    user.click(user.panel.next)
    assert said(user)[::2] == ("Oscillating", "")


def test_a_run_that_still_guesses_is_not_called_sound(user):
    user.start(source="circles", rate=0.001, epochs=5000)
    user.workspace.start(user.run.advanced(12 * len(user.run.problem.train)))
    user.settle()
    assert said(user)[1].startswith("Too early to name a fault. ")
    assert "always saying" in said(user)[1]
