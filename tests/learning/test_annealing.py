from dataclasses import replace

import numpy as np
import pytest

import mlpsim
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.annealing import memory
from mlpsim.learning.annealing.walk import _Position, walk


def annealing(source="moons", **settings):
    return new_run({"source": source, "method": "anneal", **settings})


def short(**settings):
    return annealing(**{"epochs": 12, "trials": 15, **settings})


def same(one, other):
    arrays = [
        (*run.state.network.weights, *memory.walker(run.state).weights, memory.trace(run.state))
        for run in (one, other)
    ]
    curves = np.array_equal(one.history.scores, other.history.scores, equal_nan=True)
    return curves and all(map(np.array_equal, *arrays))


@pytest.mark.parametrize(("source", "error"), [("xor", 0.001), ("moons", 0.01), ("sine", 0.01)])
def test_the_defaults_learn(source, error):
    assert annealing(source).finished().score("train").error < error


def test_it_trains_threshold_units():
    assert annealing("xor", activation="threshold", hidden=6).finished().score("train").accuracy == 1


@pytest.mark.parametrize("backprop_after", [None, 7])
def test_cutting_saving_and_rewinding_change_nothing(backprop_after, tmp_path):
    whole, cut = short(backprop_after=backprop_after).finished(), short(backprop_after=backprop_after)
    while not cut.stop_reason:
        cut = cut.advanced(77)
    assert same(whole, cut)
    for epoch in (5, 9):
        assert same(rewound(whole, epoch), short(backprop_after=backprop_after, epochs=epoch).finished())
        path = tmp_path / f"{epoch}.mlpsim"
        mlpsim.train("moons", method="anneal", trials=15, epochs=epoch, backprop_after=backprop_after).save(
            path
        )
        assert all(map(np.array_equal, mlpsim.train(path, epochs=12).weights, whole.final_network.weights))
        assert np.array_equal(
            mlpsim.train(path, epochs=12).history["train_error"], whole.history.scores[:, 0]
        )


def test_the_walk_climbs_while_the_best_is_kept():
    _, heat, _, uphill, walker, best = memory.trace(short(temperature=0.05, cooling=0.9).finished().state).T
    assert heat == pytest.approx(0.05 * 0.9 ** np.arange(12))
    assert uphill.mean() > 0.1
    assert (np.diff(walker) > 0).any()
    assert (np.diff(best) < 1e-7).all()
    assert (best <= walker + 1e-7).all()


def test_a_steady_temperature_gives_boltzmanns_distribution():
    """In a quadratic bowl, that puts the mean error T/2 above the bottom for each weight."""
    run = annealing("sine", hidden=0, trials=10, trial_size=0.5)
    train, walker, errors = run.problem.train, run.state.network, []
    for epoch in range(800):
        walker = walk(walker, walker, train, run.experiment, 0.01, epoch).walker
        errors.append(run.problem.score(train, walker.outputs(train.inputs)).error)
    assert np.mean(errors[50:]) - min(errors) == pytest.approx(0.01, rel=0.2)


@pytest.mark.parametrize("outputs", ["sigmoid", "softmax"])
def test_a_step_recomputes_all_that_it_changes(outputs):
    run = annealing("blobs", hidden="4,3", output_activation=outputs)
    here = _Position(run.state.network, run.problem.train, 0)
    for layer, allowed in [(0, 9), (1, -9), (1, 9), (2, -9), (2, 9), (0, -9), (2, 9)]:
        here.try_step(layer, 1, np.ones(here.weights[layer].shape[1]), allowed)
        found = run.problem.score(run.problem.train, here.snapshot().outputs(run.problem.train.inputs))
        assert here.energy == pytest.approx(found.error, rel=1e-4)


def test_removed_weights_stay_removed():
    run = short().advanced(500)
    first, last = run.state.network.layers
    exists = np.arange(first.weights.size).reshape(first.weights.shape) % 2 == 0
    pruned = replace(first, weights=first.weights * exists, exists=exists, learns=exists)
    state = run.with_network("pruned", replace(run.state.network, layers=(pruned, last))).finished().state
    assert not state.network.weights[0][~exists].any()
    assert not memory.walker(state).weights[0][~exists].any()


def test_hidden_settings_do_not_reach_the_finish():
    plain = short(backprop_after=5).finished()
    assert same(plain, short(backprop_after=5, rule="rprop", noise=1, batch="all", decay=0.1).finished())
    assert plain.history.scores[-1, 0] < plain.history.scores[5, 0]


def test_raising_the_temperature_reheats():
    run = changed_run(short(cooling=0.5).finished(), {"temperature": 0.1, "epochs": 13}).finished()
    assert memory.trace(run.state)[-1, 1] == pytest.approx(0.1 * 0.5**12)


def test_a_long_trace_is_thinned(monkeypatch):
    monkeypatch.setattr(memory, "MOST_ROWS", 4)
    assert memory.trace(short(epochs=13).finished().state)[:, 0].tolist() == [4, 8, 12, 13]


@pytest.mark.parametrize(
    "damage", [{"walker_1": np.zeros((1, 2))}, {"cooled": "hot"}, {"trace": "x"}, {"trace": np.zeros((2, 6))}]
)
def test_a_damaged_memory_does_not_fit(damage):
    run = short(epochs=2).finished()
    damaged = replace(run.state, memory={**run.state.memory, **damage})
    assert run.method.is_valid_state(run.state, run.problem, run.experiment)
    assert not run.method.is_valid_state(damaged, run.problem, run.experiment)
