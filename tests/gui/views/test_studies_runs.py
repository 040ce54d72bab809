"""The Compare tab's list of runs."""

import numpy as np
import pytest

from mlpsim.storage.projects.project_file import open_project


@pytest.fixture
def user(user):
    """With three runs: rate 0.3, then rate 0.1, then also 3 hidden units."""
    user.start(source="moons", hidden=2, rate=0.3, epochs=6)
    workspace = user.workspace
    workspace.train()
    workspace.change({"rate": 0.1})
    workspace.restart()
    workspace.train()
    workspace.change({"hidden": 3})
    workspace.train()
    user.menu("Compare tab")
    return user


def listed(user):
    return [(entry.name, entry.differences) for entry in user.view("runs").entries]


def curves(user):
    return {line.name: line.curve for line in user.view("runs-curves").lines}


def test_runs_are_listed_with_what_differs_and_can_be_named_pinned_and_deleted(user, tmp_path):
    assert listed(user) == [
        ("Run 3", "hidden 3, rate 0.1"),
        ("Run 2", "hidden 2, rate 0.1"),
        ("Run 1", "hidden 2, rate 0.3"),
    ]
    user.type("run-name", "mine")
    user.click_spot("runs", 1)
    user.type("run-name", "<b>first</b> & best")
    user.click("pin-run")
    assert [name for name, _ in listed(user)] == ["mine", "<b>first</b> & best", "Run 2"]
    assert "<b>first</b> & best" in user.words("runs")

    user.click_spot("runs", 2)
    user.click("delete-run")
    user.click_spot("runs", 3)
    assert len(listed(user)) == len(curves(user)) == 2
    user.click("show-deleted_runs")
    user.click_spot("runs", 2)
    user.click("delete-run")
    user.click("show-deleted_runs")
    assert len(curves(user)) == 3

    before = listed(user)
    with user.answering(tmp_path / "runs.mlpsim"):
        user.menu("Save project")
    user.workspace.open(open_project(tmp_path / "runs.mlpsim"))
    user.settle()
    assert listed(user) == before


def test_a_run_is_restored_with_its_weights_or_else_from_its_settings(user):
    first = user.workspace.project.notebook.records[0]
    user.click_spot("runs", 1)
    user.click("restore-run")
    assert (user.run.state, user.run.experiment.rate) == (first.state, 0.3)
    assert [name for name, _ in listed(user)] == ["Run 1", "Run 3", "Run 2"]
    user.click("restart")
    user.train()
    assert np.array_equal(user.run.history.scores, first.history.scores)

    user.workspace.note(lambda notebook: notebook.with_record(3, state=None))
    user.settle()
    user.click_spot("runs", 3)
    user.click("restore-run")
    assert (user.run.experiment.hidden, user.run.begun) == ((3,), False)
    assert "Press Train" in user.status


def test_curves_are_overlaid_by_epoch_update_or_second(user):
    user.workspace.change({"batch": "all", "epochs": 10})
    user.train()
    assert [curve.x[-1] for curve in curves(user).values()] == [10, 6, 6]
    user.choose("show-curves_by", "update")
    online = 6 * len(user.run.problem.train)
    assert [curve.x[-1] for curve in curves(user).values()] == [online + 4, online, online]
    user.choose("show-curves_by", "second")
    assert curves(user)["Run 3"].x[-1] == pytest.approx(user.run.seconds)
    assert "Run 3: " in user.hover("runs-curves", 0)
    user.click_spot("runs", ("curve", 2))
    assert list(curves(user)) == ["Run 3", "Run 1"]


@pytest.mark.parametrize("width", [pytest.param(1366, marks=pytest.mark.slow), 1230])
def test_looking_back_names_the_weights_under_test_and_one_button_returns(user, width):
    user.window.resize(width, 768)
    user.settle()
    whole, bar = user.run, user.window.run_bar.geometry()
    user.workspace.seek(2)
    user.settle()
    assert user.window.run_bar.geometry() == bar
    assert user.find("evaluate").text() == "Evaluate epoch 2"
    assert user.find("study-notes").text().startswith("Looking back at epoch 2 of 6.")
    user.click("evaluate")
    assert user.find("test-result").text().endswith(" at epoch 2, 1 look")
    assert user.figure("test-figure")[0] == "Test at epoch 2, 1 look"
    user.click("to-end")
    assert (user.run, user.find("evaluate").text()) == (whole, "Evaluate on the test set")
    assert user.find("speed")
