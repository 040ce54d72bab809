"""C2FS and its baselines, without a window."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from mlpsim.api import training
from mlpsim.cli import main
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.c2fs.baselines import compare, known_comparison
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.c2fs import batch, wiring
from mlpsim.learning.c2fs.gain_ratio import gain_ratios
from mlpsim.learning.c2fs.record import SelectionRecord
from mlpsim.network.network import Network
from mlpsim.storage.projects.project_file import open_project, save_project

NEEDLES = {"x4", "x9", "x17", "x21"}
each_selection = pytest.mark.parametrize("selection", ["c2fs", "gain-ratio", "wrapper"])


def c2fs(source="needles", **settings):
    return new_run({"source": source, "method": "c2fs", **settings})


def epochs(run, count):
    return run.advanced(count * len(run.problem.train))


def assert_same(one, other):
    np.testing.assert_array_equal(one.history.scores, other.history.scores)
    for a, b in ((one.state.network, other.state.network), (one.final_network, other.final_network)):
        for mine, theirs in zip(a.weights, b.weights, strict=True):
            np.testing.assert_array_equal(mine, theirs)


@pytest.mark.parametrize("units", [1, 3])
@pytest.mark.parametrize(("classes", "cross_entropy"), [(True, False), (True, True), (False, False)])
def test_slopes_agree_with_finite_differences(units, classes, cross_entropy):
    random = np.random.default_rng(0)
    own, shared, frozen = (random.normal(size=(rows, 20)).astype(np.float32) for rows in (3, 4, 2))
    examples = batch.CandidateExamples(
        own, shared, frozen, random.integers(0, 2, (2, 20)).astype(np.float32), classes
    )
    shape = examples.shape(units)
    weights = random.normal(0, 0.5, (3, shape.size)).astype(np.float32)

    def error(row, candidate):
        (into_units,), (into_outputs,) = shape.split(row[None])
        y = into_outputs @ np.vstack([frozen, np.tanh(into_units @ np.vstack([shared, own[candidate]]))])
        y, t = 1 / (1 + np.exp(-y)) if classes else y, examples.targets
        return (-t * np.log(y) - (1 - t) * np.log(1 - y) if cross_entropy else (y - t) ** 2 / 2).sum() / 20

    steps = 1e-6 * np.eye(shape.size)
    expected = [[(error(w + d, c) - error(w - d, c)) / 2e-6 for d in steps] for c, w in enumerate(weights)]
    np.testing.assert_allclose(batch.slopes(weights, shape, examples, cross_entropy), expected, atol=1e-5)


@pytest.mark.slow
def test_every_needle_is_found_for_nine_seeds_of_ten():
    found = [c2fs(data_seed=seed, seed=seed + 1).finished().features for seed in range(10)]
    assert sum({*each} >= NEEDLES for each in found) >= 9
    assert np.mean([len(each) for each in found]) < 5.5


@pytest.mark.slow
def test_splice_needs_few_inputs(real_data):
    run = c2fs(real_data / "tables" / "splice.data", target=1, ignore=2, max_units=12).finished()
    assert [len(part) for part in run.problem.parts.values()] == [1276, 638, 638, 638]
    assert run.score("validation").accuracy > 0.92


@each_selection
@pytest.mark.parametrize("source", ["needles", "blobs", "bump"])
def test_the_installed_network_is_the_candidate_that_won(source, selection):
    run = c2fs(source, selection=selection, max_units=3, round_epochs=15).finished()
    record = SelectionRecord.of(run.state)
    for each in record.rounds[1:]:
        assert each.winner == np.nanargmin(each.scores)
        assert each.rmse == pytest.approx(each.scores[each.winner], rel=1e-4)
    assert record.rounds[-1].rmse < record.rounds[0].rmse
    assert run.stop_reason == "max_units"


@pytest.mark.parametrize("alone", [False, True])
def test_units_are_frozen_and_see_only_chosen_inputs(alone):
    early = epochs(c2fs(own_input_only=alone), 50)
    late = epochs(early, 50)
    np.testing.assert_array_equal(early.state.network.weights[1], late.state.network.weights[1])
    winners = [each.winner for each in SelectionRecord.of(late.state).rounds[1:]]
    for unit, layer in enumerate(late.state.network.layers[:-1]):
        seen = {winners[unit]} if alone else {*winners[: unit + 1]}
        assert {*np.flatnonzero(layer.exists[0, :24])} == seen
        assert layer.exists[0, 24:].all()
        assert not layer.weights[~layer.exists].any()
        assert not layer.learns.any()


@pytest.mark.slow
def test_the_smallest_network_within_one_standard_error_is_kept():
    run = c2fs(idle_rounds=None, max_units=12).finished()
    part = run.problem.parts["selection"]
    networks = [rewound(run, 25 * number).state.network for number in range(13)]
    squares = np.array([(each.outputs(part.inputs) - part.targets)[:, 0] ** 2 for each in networks])
    lowest = squares[squares.mean(axis=1).argmin()]
    kept = np.argmax(squares.mean(axis=1) <= lowest.mean() + lowest.std(ddof=1) / len(part) ** 0.5)
    assert 0 < kept < 12
    assert run.state.best.epoch == 25 * kept
    np.testing.assert_array_equal(run.final_network.outputs(part.inputs), networks[kept].outputs(part.inputs))


def test_the_test_set_decides_nothing():
    run = c2fs(max_units=3)
    truth = np.where(run.problem.split == 2, 1 - run.problem.truth, run.problem.truth)
    assert_same(run.finished(), Run.start(run.experiment, replace(run.problem, truth=truth)).finished())


@pytest.mark.slow
@each_selection
def test_cutting_saving_and_rewinding_change_nothing(selection, tmp_path):
    first = c2fs(selection=selection, max_units=4, round_epochs=10)
    whole, run = first.finished(), first
    for count in (1, 9, 14):  # in a race, between two, and in one again
        save_project(Project(epochs(run, count)), tmp_path / "run.mlpsim")
        run = open_project(tmp_path / "run.mlpsim").run
    assert_same(run.finished(), whole)
    assert_same(rewound(whole, 24), run)


def test_a_state_that_does_not_fit_is_refused():
    run = epochs(c2fs(), 45)
    memory, race = run.state.memory, run.state.memory["race"]
    damaged = [{}, {**memory, "first": 7}, {**memory, "race": {**race, "best": race["best"][:3]}}]
    damaged.append({**memory, "rounds": [{**each, "inputs": np.array([99])} for each in memory["rounds"]]})
    fits = [
        run.method.is_valid_state(replace(run.state, memory=m), run.problem, run.experiment) for m in damaged
    ]
    assert run.method.is_valid_state(run.state, run.problem, run.experiment)
    assert fits == [False] * 4


@pytest.mark.slow
def test_pruned_weights_stay_at_zero_as_it_grows_on():
    run = c2fs().finished()
    *hidden, outputs = run.final_network.layers
    exists = outputs.exists.copy()
    exists[0, 24] = False
    pruned = replace(outputs, weights=outputs.weights * exists, exists=exists, learns=exists)
    edited = run.with_network("pruned", Network(24, (*hidden, pruned)))
    assert edited.final_network.layers[-1] is pruned
    grown = epochs(edited, 50).state.network
    assert len(grown.layers) == len(hidden) + 3
    assert (grown.weights[-1][0, 24], grown.layers[-1].exists[0, 24]) == (0, False)
    with pytest.raises(InputError, match="that it has grown"):
        run.with_network("edited", new_run({"source": "needles"}).state.network)


def test_new_examples_rescore_the_rounds_and_start_the_race_again():
    run = epochs(c2fs(), 30)
    split = run.problem.split.copy()
    split[np.flatnonzero(split == 3)[:100]] = 0
    changed = run.with_examples(replace(run.problem, split=split))
    assert SelectionRecord.of(changed.state).rounds[1].error != SelectionRecord.of(run.state).rounds[1].error
    assert [epoch for epoch, _ in run.method.milestones(epochs(changed, 25).state)] == [25, 55]


def test_gain_ratio_is_that_of_the_textbook():
    problem = new_run({"source": "xor"}).problem
    inputs = np.array([[0, 0], [0, 0], [1, 0], [1, 1]], np.float32)
    problem = replace(problem, dataset=replace(problem.dataset, inputs=inputs))
    ratios = gain_ratios(replace(problem, truth=np.array([0, 0, 1, 1])))
    np.testing.assert_allclose(ratios, [1, 0.3113 / 0.8113], atol=1e-3)


@pytest.mark.parametrize("split", ["60/20/20", "50/0/25/25", "50/25/0/25"])
def test_a_split_without_its_sets_is_explained(split):
    with pytest.raises(InputError, match="four shares, such as 40/20/20/20"):
        c2fs(split=split)


def test_the_split_follows_the_method():
    run = changed_run(new_run({"source": "needles"}), {"method": "c2fs"})
    assert run.experiment.split == (40, 20, 20, 20)
    assert wiring.used_inputs(run.state.network).size == 0
    assert changed_run(run, {"method": "backprop"}).experiment.split == (60, 20, 20)


@pytest.mark.slow
def test_an_export_agrees_in_onnxruntime(tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    training.train("needles", method="c2fs").export(tmp_path / "model.onnx")
    run = c2fs().finished()
    session, inputs = runtime.InferenceSession(tmp_path / "model.onnx"), run.problem.dataset.inputs
    (outputs,) = session.run(None, {session.get_inputs()[0].name: inputs})
    np.testing.assert_allclose(outputs, run.model().outputs(inputs), atol=1e-4)


@pytest.mark.slow
@each_selection
def test_the_command_line_names_the_inputs(selection):
    words = f"train needles --method c2fs --set selection={selection} --set idle_rounds=off --json"
    summary = json.loads(CliRunner().invoke(main, words.split()).stdout)
    assert ({*summary["features"]} >= NEEDLES, summary["stop_reason"]) == (True, "max_units")


@pytest.mark.slow
def test_the_comparison_is_kept_for_its_own_settings_and_can_be_cancelled():
    def cancel(fraction):
        raise Cancelled

    run, seen = c2fs(), []
    with pytest.raises(Cancelled):
        compare(run, cancel)
    assert known_comparison(run) is None
    found = compare(run, seen.append)
    assert seen == sorted(seen)
    assert [f"x{place + 1}" for place in found["c2fs"].inputs] == run.finished().features
    assert found["gain-ratio"].work < found["c2fs"].work < found["wrapper"].work
    assert len(found["c2fs"].inputs) < len(found["gain-ratio"].inputs) <= len(found["cascade"].inputs) == 24
    assert known_comparison(changed_run(run, {"selection": "wrapper"})) is found
    assert known_comparison(changed_run(run, {"seed": 2})) is None
