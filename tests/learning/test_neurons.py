"""Hebb's rule, the perceptron rule and Adaline."""

from itertools import product

import numpy as np
import pytest

import mlpsim
from mlpsim.errors import InputError
from mlpsim.experiment.neurons import decision_line, wiring
from mlpsim.experiment.neurons.last_update import last_calculation
from mlpsim.experiment.setup.new_run import changed_run, new_run

RULES = ("hebb", "perceptron", "adaline")


def seeds(**settings):
    run = new_run(settings)
    return [changed_run(run, {"seed": seed}).finished() for seed in range(1, 11)]


@pytest.mark.parametrize(
    ("method", "decay", "wanted"),
    [
        # The example is x = (0, 1) with the answer no, so net = 0.5·0 + 0.25·1 + 0.5 = 0.75.
        ("hebb", 0, [0.5, 0.25 - 0.1, 0.5 - 0.1]),
        ("perceptron", 0, [0.5, 0.25 - 0.1, 0.5 - 0.1]),
        ("adaline", 0, [0.5, 0.25 - 0.175, 0.5 - 0.175]),
        ("hebb", 0.5, [0.25, 0.125 - 0.1, 0.25 - 0.1]),
        ("adaline", 0.5, [0.25, 0.125 - 0.175, 0.5 - 0.175]),
    ],
)
def test_one_step_by_hand(method, decay, wanted):
    settings = {"source": "and", "method": method, "rate": 0.1, "decay": decay, "shuffle": False}
    run = new_run(settings | {"scale": "none"}).advanced(1)
    run = run.with_network("", run.state.network.with_weights([np.array([[0.5, 0.25, 0.5]], np.float32)]))
    run = run.advanced(1)
    assert run.state.network.weights[0][0] == pytest.approx(wanted)
    assert (last_calculation(run).row, last_calculation(run).net[0]) == (1, 0.75)


@pytest.mark.parametrize("source", ["and", "or", "nand", "and-not", "majority", "separable"])
def test_the_perceptron_converges_on_separable_data(source):
    for run in seeds(source=source, method="perceptron", keep="last"):
        assert (run.stop_reason, run.score("train").accuracy) == ("solved", 1)


def test_the_perceptron_never_converges_on_xor():
    for run in seeds(source="xor", method="perceptron", epochs=200):
        assert run.stop_reason == "epochs"
        assert run.history.curve("train_accuracy").max() <= 0.75


@pytest.mark.parametrize("source", ["moons", "blobs", "sine"])
def test_adaline_approaches_least_squares(source):
    run = new_run({"source": source, "method": "adaline", "rate": 0.001, "epochs": 150}).finished()
    train = run.problem.train
    best = np.linalg.lstsq(np.column_stack([train.inputs, np.ones(len(train))]), train.targets)[0]
    assert run.state.network.weights[0] == pytest.approx(best.T, abs=0.01)


def test_hebbs_weights_grow_unless_they_decay():
    def weights(epochs, decay):
        return mlpsim.train("and", method="hebb", rate=1, epochs=epochs, decay=decay).weights[0][0]

    assert weights(1, 0).tolist() == [2, 2, -2]
    assert weights(300, 0).tolist() == [600, 600, -600]
    assert np.abs(weights(300, 0.05)).max() < 12


@pytest.mark.parametrize("method", RULES)
def test_a_run_is_the_same_however_it_is_cut_and_saved(method, tmp_path):
    settings = {"method": method, "decay": 0.001, "epochs": 4}
    whole, cut = (new_run({"source": "blobs", **settings}) for _ in range(2))
    whole = whole.finished()
    while not cut.stop_reason:
        cut = cut.advanced(7)
    mlpsim.train("blobs", **settings | {"epochs": 2}).save(tmp_path / "run.mlpsim")
    resumed = mlpsim.train(tmp_path / "run.mlpsim", epochs=4)
    assert np.array_equal(cut.state.network.weights, whole.state.network.weights)
    assert np.array_equal(cut.history.scores, whole.history.scores)
    assert np.array_equal(resumed.weights, whole.final_network.weights)


@pytest.mark.slow
@pytest.mark.parametrize("method", RULES)
def test_the_defaults_learn_faces_and_export(method, tmp_path):
    result = mlpsim.train("drawn-faces", method=method, examples=320)
    assert result.summary()["layers"] == [960, 4]
    assert result.score()["accuracy"] > 0.75
    result.export(tmp_path / "model.json")
    assert np.allclose(mlpsim.load(tmp_path / "model.json").weights, result.weights)


def test_adaline_diverges_gracefully():
    run = new_run({"source": "moons", "method": "adaline", "rate": 50}).finished()
    assert run.stop_reason == "diverged"
    assert np.isfinite(run.state.network.weights).all()


@pytest.mark.parametrize(
    ("source", "method", "words"),
    [
        ("sine", "hebb", "classes"),
        ("sine", "perceptron", "classes"),
        ("moons", "mcculloch-pitts", "truth table"),
    ],
)
def test_unsuitable_data_is_refused(source, method, words):
    with pytest.raises(InputError, match=words):
        new_run({"source": source, "method": method})


@pytest.mark.parametrize("scale", ["none", "standardize", "whiten"])
def test_a_line_is_placed_in_the_datas_own_units(scale):
    run = new_run({"source": "separable", "method": "adaline", "scale": scale})
    run = decision_line.with_line(run, 0, decision_line.DecisionLine(np.array([-0.6, 0.8]), -0.14))
    normal, offset = decision_line.DecisionLine.of(run.state.network.weights[0][0], run.problem.scaling)
    assert np.append(normal, offset) / np.linalg.norm(normal) == pytest.approx([-0.6, 0.8, -0.14], abs=1e-5)
    assert (run.score("train").accuracy, decision_line.flipped(run, 0).score("train").accuracy) == (1, 0)


def test_a_wired_unit_fires_at_its_threshold_unless_inhibited():
    run = new_run({"source": "majority", "method": "mcculloch-pitts"})
    for links, threshold in product(product(wiring.NEXT_LINK, repeat=3), range(5)):
        for case in wiring.truth_table(wiring.rewired(run, 0, 0, wiring.Wires(links, threshold))):
            on = [link for link, value in zip(links, case.values, strict=False) if value]
            assert case.values[-1] == (on.count(1) >= threshold and min(on, default=0) >= 0)


def test_no_single_wired_unit_gets_more_than_three_rows_of_xor():
    run = new_run({"source": "xor", "method": "mcculloch-pitts"})
    every = product(product(wiring.NEXT_LINK, repeat=2), range(4))
    assert (
        max(wiring.rewired(run, 0, 0, wiring.Wires(*each)).score("train").accuracy for each in every) == 0.75
    )
