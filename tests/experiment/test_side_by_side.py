"""Two runs side by side, without the window."""

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.side_by_side import differences, suggestions
from mlpsim.experiment.side_by_side.differences import have_same_first_weights
from mlpsim.experiment.side_by_side.pairing import pair_with_change
from mlpsim.experiment.studies import run_list
from mlpsim.experiment.workspace import Workspace
from mlpsim.network.network import Network
from mlpsim.storage.projects.project_file import open_project, read_document, save_project, write_document
from mlpsim.walkthroughs.actions import Action, perform
from mlpsim.walkthroughs.measures import measure

MOONS = {"source": "moons", "examples": 60, "epochs": 12, "hidden": 3, "momentum": 0.3}


def alone(**settings):
    return Workspace(Project(new_run({**MOONS, **settings})))


def paired(changes, **settings):
    workspace = alone(**settings)
    workspace.start_pair(*pair_with_change(workspace.run, changes))
    return workspace


def epochs(workspace):
    return [run.state.epoch for run in workspace.project.runs]


def settings_of(workspace, key):
    return [getattr(run.experiment, key) for run in workspace.project.runs]


def assert_same_run(run, expected):
    assert run.place == expected.place
    np.testing.assert_array_equal(run.history.scores, expected.history.scores)
    for weights, wanted in zip(run.state.network.weights, expected.state.network.weights, strict=True):
        np.testing.assert_array_equal(weights, wanted)


@pytest.mark.parametrize(
    "change",
    [
        {"momentum": 0.9},
        {"hidden": 30},
        {"batch": "all"},
        {"train_share": 40},
        {"method": "cascade"},
        {"epochs": 5},
    ],
    ids=str,
)
def test_each_side_is_exactly_the_run_that_it_would_be_alone(change):
    workspace = paired(change, noise=0.05)
    second_settings = dict(workspace.run.experiment)
    while workspace.lockstep.going:
        workspace.train(7)
        if len(workspace.lockstep.going) == 2:
            assert abs(np.subtract(*epochs(workspace))) <= 1
    first, second = workspace.project.runs
    assert_same_run(first, alone(noise=0.05).run.finished())
    assert_same_run(second, new_run(second_settings).finished())
    np.testing.assert_array_equal(first.problem.validation.rows, second.problem.validation.rows)


def test_a_side_that_diverges_does_not_stop_the_other():
    workspace = paired({"rate": 900}, source="sine", rate=0.01)
    while workspace.lockstep.going:
        workspace.train(50)
    assert [run.stop_reason for run in workspace.project.runs] == ["epochs", "diverged"]
    assert_same_run(workspace.project.runs[0], alone(source="sine", rate=0.01).run.finished())


def test_a_method_with_a_split_of_its_own_keeps_the_held_out_examples():
    first, second = paired({"method": "c2fs"}).project.runs
    for part in ("validation", "test"):
        np.testing.assert_array_equal(first.problem.parts[part].rows, second.problem.parts[part].rows)
    assert "train on different examples" in differences.data_difference(first.problem, second.problem)


@pytest.mark.parametrize(
    ("change", "are_same"), [({"momentum": 0}, True), ({"activation": "sigmoid"}, True), ({"seed": 5}, False)]
)
@pytest.mark.parametrize("by_hand", [False, True])
def test_both_sides_start_from_the_same_weights_unless_those_are_the_change(change, are_same, by_hand):
    run = alone().run
    if by_hand:
        doubled = [2 * weights for weights in run.state.network.weights]
        run = run.with_network("edited", Network.layered(doubled, run.experiment.activations))
    first, second = pair_with_change(run.finished(), change)
    assert have_same_first_weights(first, run)
    assert have_same_first_weights(first, second) == are_same
    assert [layer.activation for layer in second.state.network.layers] == second.experiment.activations


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"momentum": 0.3}, "already"),
        ({"momentum": 2}, "cannot be '2'"),
        ({"split": "50/25/25"}, "same examples and split"),
        ({"candidates": 3}, "no effect"),
    ],
)
def test_a_change_that_would_compare_nothing_is_refused(change, complaint):
    with pytest.raises(InputError, match=complaint):
        pair_with_change(alone().run, change)


@pytest.mark.parametrize("method", ["backprop", "cascade", "anneal", "committee", "perceptron"])
def test_every_suggestion_makes_a_pair(method):
    run = new_run({"source": "moons", "examples": 60, "method": method})
    offered = suggestions.suggestions(run)
    assert len(offered) >= 2
    for key, value, _ in offered:
        assert key in [
            each.key for each in differences.setting_differences(*pair_with_change(run, {key: value}))
        ]


def test_rewinding_takes_both_sides_back_and_training_on_forks_both():
    workspace = paired({"epochs": 5})
    workspace.train()
    ends = workspace.project.runs
    workspace.rewind(8)
    assert (epochs(workspace), workspace.project.is_rewound) == ([8, 5], True)
    workspace.rewind(3)
    assert epochs(workspace) == [3, 3]
    workspace.train(1)
    assert not workspace.project.is_rewound
    assert [record.state for record in workspace.project.notebook.records] == [ends[1].state, ends[0].state]
    workspace.train()
    for run, end in zip(workspace.project.runs, ends, strict=True):
        assert_same_run(run, end)


def test_a_setting_changes_the_open_side_and_undo_finds_it_after_the_other_is_opened():
    workspace = paired({"momentum": 0.9}, rate=0.3)
    workspace.train(100)
    workspace.change({"rate": 0.1})
    workspace.change({"epochs": 20})
    assert (settings_of(workspace, "rate"), settings_of(workspace, "epochs")) == ([0.3, 0.1], [20, 20])
    workspace.open_side(0)
    workspace.undo()
    workspace.undo()
    assert (settings_of(workspace, "rate"), settings_of(workspace, "epochs")) == ([0.3, 0.3], [12, 12])
    assert settings_of(workspace, "momentum") == [0.3, 0.9]
    assert [run.presented for run in workspace.project.runs] == [100, 100]


def test_new_weights_a_new_shape_and_new_examples_start_both_sides_afresh():
    workspace = paired({"momentum": 0.9})
    workspace.train()
    workspace.new_weights()
    assert epochs(workspace) == [0, 0]
    assert have_same_first_weights(*workspace.project.runs)
    assert len(workspace.project.notebook.records) == 2
    workspace.change({"hidden": 5})
    workspace.change({"examples": 80})
    first, second = workspace.project.runs
    assert (settings_of(workspace, "hidden"), settings_of(workspace, "momentum")) == (
        [(3,), (5,)],
        [0.3, 0.9],
    )
    assert len(first.problem.dataset) == 80
    assert not differences.data_difference(first.problem, second.problem)


def test_painting_adds_the_example_to_both_sides():
    workspace = paired({"hidden": 8})
    workspace.paint("1", 0.5, 0.5)
    first, second = workspace.project.runs
    assert len(first.problem.dataset) == 61
    assert not differences.data_difference(first.problem, second.problem)
    workspace.undo()
    assert [len(run.problem.dataset) for run in workspace.project.runs] == [60, 60]


def test_entering_and_leaving_lose_no_run_and_can_be_undone():
    workspace = alone()
    workspace.train(200)
    before = workspace.run
    workspace.start_pair(*pair_with_change(before, {"hidden": 8}))
    workspace.train()
    first, second = workspace.project.runs
    workspace.keep_side(0)
    assert workspace.project.runs == (first,)
    assert [record.state for record in workspace.project.notebook.records] == [before.state, second.state]
    assert workspace.project.ghost.history is second.history
    workspace.undo()
    assert workspace.project.runs == (first, second)
    workspace.undo()
    assert workspace.project.runs == (before,)
    assert first.state in [record.state for record in workspace.project.notebook.records]
    workspace.redo()
    assert workspace.project.runs == (first, second)


def test_both_sides_are_in_the_list_of_runs_and_either_can_be_named():
    workspace = paired({"hidden": 8})
    workspace.train()
    workspace.show({"selected_run": 2})
    run_list.edit_selected(workspace, name="wide")
    listed = run_list.listed_runs(workspace.project, workspace.display)
    assert [(each.name, each.differences, each.current) for each in listed] == [
        ("wide", "hidden 8", True),
        ("Run 1", "hidden 3", True),
    ]


def test_a_large_network_keeps_its_weights_when_the_other_side_goes_on():
    workspace = paired({"hidden": "400,300"}, epochs=1)
    workspace.train()
    large = workspace.run
    workspace.keep_side(0)
    assert workspace.project.notebook.records[-1].state is large.state


def test_a_look_at_the_test_set_is_for_the_open_side_alone():
    workspace = paired({"momentum": 0.9})
    workspace.train()
    assert (workspace.test_score, workspace.project.test_looks) == (None, 0)
    workspace.look_at_test()
    workspace.show({"split": "test"})
    other = workspace.seen_from_partner()
    assert workspace.test_score is not None
    assert other.test_score is None
    assert {workspace.evaluation.split, other.evaluation.split} == {"validation"}
    assert workspace.project.test_looks == 1


@pytest.mark.parametrize("change", [{"hidden": 8}, {"scale": "standardize"}, {"method": "cascade"}], ids=str)
def test_a_saved_pair_goes_on_exactly(change, tmp_path):
    workspace = paired(change)
    workspace.train(100)
    save_project(workspace.project, tmp_path / "pair.mlpsim")
    opened = Workspace(open_project(tmp_path / "pair.mlpsim"))
    assert opened.project.open_side == 1
    for each in (workspace, opened):
        each.train()
    for run, expected in zip(opened.project.runs, workspace.project.runs, strict=True):
        assert_same_run(run, expected)


def test_a_file_whose_second_side_does_not_fit_is_refused(tmp_path):
    path = tmp_path / "pair.mlpsim"
    save_project(paired({"hidden": 8}).project, path)
    document = read_document(path)
    document["partner"]["state"]["position"] = 10**6
    write_document(document, path)
    with pytest.raises(InputError):
        open_project(path)


def test_earlier_runs_on_other_examples_are_paired_and_saved_with_their_own_data(tmp_path):
    workspace = alone()
    for examples in (90, 40):
        workspace.train()
        workspace.change({"examples": examples})
    workspace.start_pair(*run_list.restored_pair(workspace.project, 1, 2))
    save_project(workspace.project, tmp_path / "pair.mlpsim")
    first, second = open_project(tmp_path / "pair.mlpsim").runs
    assert (first.state.epoch, second.state.epoch) == (12, 12)
    assert (
        differences.data_difference(first.problem, second.problem)
        == "A and B have different examples (60 and 90)."
    )


def test_a_walkthrough_makes_trains_measures_and_ends_a_pair():
    workspace = alone()
    assert not measure("paired", workspace)
    perform([Action.read({"compare-with": {"momentum": "0.9"}}), Action.read({"train": "2"})], workspace)
    names = ("paired", "pair_differs", "a_epoch", "b_epoch", "pair_done", "open_side")
    assert [measure(name, workspace) for name in names] == [True, "momentum", 2, 2, False, "b"]
    perform([Action.read("train")], workspace)
    assert measure("pair_done", workspace)
    error = measure("a_train_error", workspace)
    assert error != measure("b_train_error", workspace)
    perform([Action.read({"keep-side": "a"})], workspace)
    assert (measure("paired", workspace), measure("train_error", workspace)) == (False, error)
    workspace.locked = frozenset({"compare-with"})
    with pytest.raises(InputError, match="locked"):
        perform([Action.read({"compare-runs": ["1", "2"]})], workspace)
