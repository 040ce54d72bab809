"""The test examples and the test curve: exact, counted once, and never shown for other weights."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.restore_points import thinned
from mlpsim.experiment.sealed_test import compute_test_curve
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.methods import METHODS
from mlpsim.storage.projects.project_file import open_project, save_project

SPIRALS = {"source": "two-spirals", "split": "60/20/20", "epochs": 12}


def scored_on_test(run):
    test = run.problem.parts["test"]
    return run.problem.score(test, run.state.latest.network.outputs(test.inputs))


def trained_epoch_by_epoch(run, epochs):
    """Return the run after at most that many more epochs, and the test error after each."""
    errors = []
    while len(errors) < epochs and not run.stop_reason:
        run = run.advanced(len(run.problem.train) - run.state.position)
        errors.append(scored_on_test(run).error)
    return run, errors


def reopened(run, folder):
    save_project(Project(run), folder / "run.mlpsim")
    return open_project(folder / "run.mlpsim").run


@pytest.fixture
def workspace():
    """A finished run whose best weights are not its last."""
    settings = {**SPIRALS, "keep": "best", "rate": 0.1, "momentum": 0, "epochs": 30}
    workspace = Workspace(Project(new_run(settings)))
    workspace.train()
    assert 0 < workspace.run.state.best.epoch < workspace.run.state.epoch
    return workspace


@pytest.mark.parametrize("method", [name for name in METHODS if name != "mcculloch-pitts"])
def test_the_curve_is_what_scoring_each_epoch_while_training_would_give(method, tmp_path):
    settings = {"source": "two-spirals", "method": method, "epochs": 4 if METHODS[method].epochs_each else 40}
    first = new_run({**settings, "split": "40/20/20/20" if method == "c2fs" else "60/20/20"})
    stepped, errors = trained_epoch_by_epoch(first, 40)
    run = reopened(first.advanced(stepped.presented), tmp_path)
    curve = compute_test_curve(run)
    assert len(errors) > 1
    assert curve.epochs.tolist() == list(range(len(errors) + 1))
    assert curve.errors[1:] == pytest.approx(errors, rel=1e-6)


def test_the_curve_follows_a_change_of_setting_in_the_middle_of_an_epoch(tmp_path):
    run, before = trained_epoch_by_epoch(new_run(SPIRALS), 5)
    run = run.advanced(7)
    run, after = trained_epoch_by_epoch(run.with_live_settings(run.experiment.updated({"rate": 1.5})), 7)
    assert compute_test_curve(reopened(run, tmp_path)).errors[1:] == pytest.approx(
        [*before, *after], rel=1e-6
    )


def test_epochs_that_cannot_be_trained_again_are_left_out_and_not_made_up():
    run, before = trained_epoch_by_epoch(new_run({**SPIRALS, "keep": "last"}), 5)
    run, after = trained_epoch_by_epoch(run.with_live_settings(run.experiment.updated({"rate": 1.5})), 7)
    curve = compute_test_curve(replace(run, restore_points=thinned(run.restore_points, 2, 2**30)))
    assert {*range(6), 12} <= set(curve.epochs) <= {*range(6), run.state.best.epoch, 12}
    assert curve.missing_epochs == 13 - len(curve.epochs) > 0
    assert curve.errors[1:] == pytest.approx(np.array([*before, *after])[curve.epochs[1:] - 1], rel=1e-6)


def test_before_reveal_nothing_shows_the_test_set(workspace):
    workspace.show({"split": "test", "test_curve": True})
    workspace.select_example(row := int(workspace.run.problem.parts["test"].rows[3]))
    workspace.look_at_test_curve(compute_test_curve(workspace.run))
    assert (workspace.evaluation.split, workspace.test_curve) == ("validation", None)
    assert workspace.example != row
    workspace.look_at_test()
    assert (workspace.evaluation.split, workspace.test_curve) == ("validation", None)
    assert workspace.project.test_looks == 1


def test_the_examples_count_once_and_are_answered_by_the_revealed_weights_only(workspace):
    score = workspace.look_at_test()
    for split in ("test", "train", "test"):
        workspace.show({"split": split})
    assert workspace.project.test_looks == 2
    assert workspace.evaluation.network is workspace.run.final_network
    assert 1 - workspace.evaluation.wrong.mean() == pytest.approx(score.accuracy)
    workspace.show({"weights": "current"})
    assert workspace.evaluation.split == "validation"
    assert workspace.evaluation.network is workspace.run.state.network


@pytest.mark.parametrize(
    "change",
    [
        lambda workspace: workspace.rewind(0),
        lambda workspace: workspace.change({"keep": "last"}),
        lambda workspace: workspace.change({"data_seed": 5}),
        lambda workspace: workspace.restart(),
    ],
)
def test_other_weights_or_examples_seal_the_test_examples_again(workspace, change):
    workspace.look_at_test()
    workspace.show({"split": "test"})
    workspace.select_example(int(workspace.evaluation.part.rows[3]))
    workspace.alter_example(np.zeros(2))
    change(workspace)
    assert (workspace.evaluation.split, workspace.probe) == ("validation", None)
    assert workspace.example in workspace.run.problem.validation.rows
    assert workspace.project.test_looks == 2


def test_the_curve_counts_once_and_does_not_follow_further_training(workspace):
    workspace.look_at_test()
    workspace.show({"test_curve": True})
    workspace.look_at_test_curve(curve := compute_test_curve(workspace.run))
    workspace.rewind(3)
    workspace.show({"test_curve": False})
    workspace.show({"test_curve": True})
    assert (workspace.test_curve, workspace.project.test_looks) == (curve, 2)
    workspace.rewind(None)
    workspace.change({"epochs": 31})
    workspace.train()
    assert (workspace.test_curve, workspace.wants_test_curve) == (None, False)


@pytest.mark.parametrize("changes", [{"split": "test"}, {"test_curve": True}])
def test_a_walkthrough_that_locks_reveal_locks_further_looks(workspace, changes):
    workspace.look_at_test()
    workspace.locked = frozenset({"reveal"})
    with pytest.raises(InputError, match="Reveal is locked"):
        workspace.show(changes)
    assert "test" not in workspace.splits_on_offer
    assert (workspace.evaluation.split, workspace.wants_test_curve) == ("validation", False)
    assert workspace.project.test_looks == 1
