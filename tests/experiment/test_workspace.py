import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Change
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import MOST_UNDOS, Workspace
from tests.learning.support import assert_same, weights

EPOCH = 30


@pytest.fixture
def workspace():
    """Two epochs and five examples into a run of ten epochs."""
    workspace = Workspace(Project(new_run({"source": "moons", "examples": 50, "epochs": 10})))
    workspace.train(2 * EPOCH + 5)
    return workspace


def test_a_live_change_keeps_the_weights_and_is_recorded(workspace):
    before = workspace.run
    workspace.change({"rate": "0,2"})
    assert workspace.run.state is before.state
    assert workspace.run.changes == (Change(2, 5, "rate", 0.05, 0.2),)
    assert workspace.run.first_experiment == before.experiment
    assert workspace.project.ghost is None
    workspace.train()
    assert not np.array_equal(weights(workspace.run), weights(before.finished()))


def test_recorded_changes_are_enough_to_repeat_a_run(workspace):
    for changes in ({"rate": 0.2}, {"batch": 4, "noise": 0.1}, {"rate": 0.01}):
        workspace.change(changes)
        workspace.train(41)
    run = workspace.run
    again = run.start(run.first_experiment, run.problem)
    for change in run.changes:
        again = again.advanced(change.epoch * EPOCH + change.position - again.presented)
        again = again.with_live_settings(again.experiment.updated({change.key: change.new}))
    assert_same(again.finished(), run.finished())


def test_changes_at_one_place_count_as_one(workspace):
    workspace.change({"rate": 0.1})
    workspace.change({"rate": 0.2})
    assert workspace.run.changes == (Change(2, 5, "rate", 0.05, 0.2),)
    workspace.change({"rate": 0.05})
    assert workspace.run.changes == ()


def test_more_epochs_continue_a_finished_run_as_if_it_never_stopped(workspace):
    workspace.train()
    workspace.change({"epochs": 15})
    workspace.train()
    assert workspace.run.changes == ()
    assert_same(workspace.run, new_run({"source": "moons", "examples": 50, "epochs": 15}).finished())


def test_a_new_shape_starts_afresh_and_leaves_a_ghost(workspace):
    before = workspace.run
    workspace.change({"rate": 0.2})
    workspace.change({"hidden": 7})
    workspace.change({"hidden": 8})  # the untrained run between leaves no ghost of its own
    assert not workspace.run.begun
    assert workspace.run.state.network.sizes == [2, 8, 1]
    assert workspace.project.ghost.history is before.history
    assert workspace.project.ghost.experiment == before.experiment


def test_other_data_has_no_ghost(workspace):
    workspace.restart()
    workspace.start(new_run({"source": "xor"}))
    assert workspace.project.ghost is None


def test_restart_repeats_the_run_and_new_weights_do_not(workspace):
    workspace.train()
    first = workspace.run
    workspace.restart()
    assert not workspace.run.begun
    workspace.train()
    assert_same(workspace.run, first)
    workspace.new_weights()
    workspace.train()
    assert not np.array_equal(weights(workspace.run), weights(first))


def test_a_refused_or_empty_change_leaves_no_trace(workspace):
    project = workspace.project
    for bad in ({"rate": -1}, {"raet": 1}, {"hidden": "2000,2000,2000"}, {"target": "colour"}):
        with pytest.raises(InputError):
            workspace.change(bad)
    workspace.change({"rate": 0.05})
    workspace.undo()
    workspace.redo()
    assert workspace.project is project
    assert not workspace.can_undo


def test_undo_brings_back_a_trained_run_and_redo_the_new_one(workspace):
    old = workspace.run
    workspace.change({"hidden": 7})
    workspace.train()
    new = workspace.run
    workspace.undo()
    assert workspace.run is old
    assert workspace.project.ghost is None
    workspace.redo()
    assert workspace.run is new
    assert not workspace.can_redo


def test_undoing_a_live_change_keeps_the_training(workspace):
    workspace.change({"rate": 0.2})
    workspace.train(EPOCH)
    state = workspace.run.state
    workspace.undo()
    assert (workspace.run.experiment.rate, workspace.run.state) == (0.05, state)
    assert workspace.run.changes[-1] == Change(3, 5, "rate", 0.2, 0.05)
    workspace.redo()
    assert (workspace.run.experiment.rate, workspace.run.state) == (0.2, state)


def test_an_edit_ends_redo(workspace):
    workspace.change({"rate": 0.2})
    workspace.undo()
    workspace.change({"momentum": 0.1})
    assert not workspace.can_redo


def test_one_gesture_undoes_as_one(workspace):
    for gesture, rates in (("first drag", (0.1, 0.2)), ("second drag", (0.3, 0.4))):
        for rate in rates:
            workspace.change({"rate": rate}, gesture)
    workspace.undo()
    assert workspace.run.experiment.rate == 0.2
    workspace.undo()
    assert workspace.run.experiment.rate == 0.05
    assert not workspace.can_undo


def test_undo_is_bounded(workspace):
    for epochs in range(100, 100 + MOST_UNDOS + 5):
        workspace.change({"epochs": epochs})
    while workspace.can_undo:
        workspace.undo()
    assert workspace.run.experiment.epochs == 104


@pytest.mark.parametrize("changes", [{"rate": 0.2}, {"hidden": 7}])
def test_training_that_an_edit_overtook_is_dropped(workspace, changes):
    base = workspace.run
    workspace.change(changes)
    edited = workspace.run
    assert not workspace.commit(base, base.advanced(EPOCH))
    assert workspace.run is edited
    assert workspace.commit(edited, edited.advanced(EPOCH))
    assert workspace.run.presented == edited.presented + EPOCH


def test_the_test_score_is_known_from_a_look_until_the_weights_change(workspace):
    workspace.change({"keep": "last"})
    assert workspace.test_score is None
    assert workspace.look_at_test() == workspace.test_score == workspace.run.score("test")
    workspace.train(1)
    assert workspace.test_score is None


def test_looks_at_the_test_set_outlast_new_runs_and_undo(workspace):
    workspace.look_at_test()
    workspace.change({"hidden": 7})
    workspace.look_at_test()
    workspace.undo()
    assert workspace.project.test_looks == 2
    workspace.start(new_run({"source": "xor"}))
    with pytest.raises(InputError, match="no test examples"):
        workspace.look_at_test()
    assert workspace.project.test_looks == 0
    workspace.undo()
    assert workspace.project.test_looks == 2


def test_the_reading_follows_the_display(workspace):
    assert workspace.evaluation is workspace.evaluation
    assert workspace.evaluation.network is workspace.run.state.network
    assert workspace.evaluation.part is workspace.run.problem.validation
    workspace.show({"weights": "best", "split": "train"})
    assert workspace.evaluation.network is workspace.run.state.best.network
    assert workspace.evaluation.confusion.sum() == EPOCH


def test_a_selected_unit_lasts_as_long_as_the_shape(workspace):
    workspace.select_unit(Unit(0, 4))
    workspace.new_weights()
    assert workspace.unit == Unit(0, 4)
    workspace.change({"hidden": 2})
    assert workspace.unit is None


def test_training_makes_a_saved_project_unsaved(workspace, tmp_path):
    workspace.mark_saved(workspace.project, tmp_path / "moons.mlpsim")
    workspace.show({"log_scale": True})
    assert not workspace.unsaved
    workspace.train(1)
    assert workspace.unsaved


def test_other_data_is_not_saved_over_the_open_file(tmp_path):
    workspace = Workspace(Project(new_run({"source": "xor"})))
    workspace.mark_saved(workspace.project, tmp_path / "xor.mlpsim")
    workspace.change({"hidden": 7})
    assert workspace.path == tmp_path / "xor.mlpsim"
    workspace.start(new_run({"source": "sine"}))
    assert workspace.path is None
    workspace.start(new_run({"source": "xor"}))
    assert workspace.path is None
    workspace.undo()
    workspace.undo()
    assert workspace.path == tmp_path / "xor.mlpsim"
