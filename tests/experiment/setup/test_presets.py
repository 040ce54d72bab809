"""Each built-in and preset does what its name and text say, from every one of several seeds."""

import numpy as np
import pytest

import mlpsim
from mlpsim.data.builtins import BUILTINS
from mlpsim.experiment.outcome import safer_rate
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import presets

pytest.importorskip("numba", reason="These runs take minutes on the readable engine.")

# The split that is scored, and the least accuracy or, for numbers, the largest RMSE.
SOLVED = {
    "drawn-faces": ("validation", 0.9),
    "drawn-digits": ("validation", 0.95),
    "xor": ("train", 1),
    **dict.fromkeys(("or", "nand", "and-not", "majority"), ("train", 1)),
    "encoder": ("train", 1),
    "parity-4": ("train", 1),
    "two-spirals": ("train", 0.85),
    "circles": ("validation", 0.95),
    "moons": ("validation", 0.95),
    "blobs": ("validation", 0.9),
    "sine": ("validation", 0.2),
    "jump": ("validation", 0.25),
    "bump": ("validation", 0.1),
}
FACES = {"face-pose": [960, 3, 4], "face-sunglasses": [960, 4, 1], "face-identity": [960, 20, 20]}


def runs(run, seeds=5, **changes):
    return [changed_run(run, {"seed": seed, **changes}).finished() for seed in range(1, seeds + 1)]


def test_nothing_is_left_out():
    """Data and presets that are made for another method are tested with it, roads by driving, the
    ravine by its error surface, and the rare disease by its ROC area."""
    for_others = {each.settings["source"] for each in presets().values() if "method" in each.settings}
    assert BUILTINS.keys() - for_others - {"roads", "ravine-points", "rare-disease"} <= SOLVED.keys()
    lessons = {"undertrained", "overtrained", "too-simple", "too-complex"}
    assert presets().keys() >= {*FACES, "xor", "encoder", *lessons}


@pytest.mark.parametrize("source", SOLVED)
@pytest.mark.slow
def test_a_builtin_brings_settings_that_work(source):
    split, bound = SOLVED[source]
    for run in runs(new_run({"source": source}), seeds=2 if source == "two-spirals" else 5):
        score = run.score(split)
        assert score.rmse <= bound if score.accuracy is None else score.accuracy >= bound


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_rare_disease_is_ranked_about_as_well_as_its_overlap_allows(seed):
    """Guessing "healthy" is right for 95%, so accuracy shows nothing. The best possible ROC area is 0.90."""
    scores = mlpsim.train("rare-disease", seed=seed).summary()["class_scores"]
    assert scores["validation"]["roc_auc"] >= 0.8


@pytest.mark.parametrize("source", ["parity-2", "parity-3", "parity-6", "encoder-4", "encoder-32"])
def test_other_sizes_are_solved_too(source):
    assert all(run.score("train").accuracy == 1 for run in runs(new_run({"source": source})))


@pytest.mark.parametrize("name", FACES)
@pytest.mark.slow
def test_face_presets_learn_the_synthetic_faces(name):
    for run in runs(new_run({}, name), seeds=3):
        assert run.problem.dataset.synthetic
        assert run.state.network.sizes == FACES[name]
        assert run.score("validation").accuracy >= 0.9


def test_xor_needs_a_hidden_layer():
    run = new_run({}, "xor")
    assert all(r.score("train").accuracy == 1 for r in runs(run))
    assert all(r.score("train").accuracy <= 0.75 for r in runs(run, hidden=0))


def test_the_encoder_passes_eight_patterns_through_three_units():
    for run in runs(new_run({}, "encoder")):
        assert (run.state.network.sizes, run.score("train").accuracy) == ([8, 3, 8], 1)


def test_undertrained_could_fit_the_curve_given_time():
    first = new_run({}, "undertrained")
    for run, longer in zip(runs(first), runs(first, epochs=5000), strict=True):
        assert run.state.best.epoch == run.state.epoch
        assert run.score("validation").rmse > 2 * longer.score("validation").rmse


@pytest.mark.slow
def test_overtrained_learns_the_noise():
    for run in runs(new_run({}, "overtrained")):
        best, last = run.state.best.scores, run.state.latest.scores
        assert run.final_network is run.state.network
        assert run.state.best.epoch < run.state.epoch / 5
        assert last.train_error < best.train_error / 2
        assert last.validation_error > 1.25 * best.validation_error


def test_too_simple_fails_however_long_it_trains():
    first = new_run({}, "too-simple")
    assert all(run.score("train").accuracy < 0.8 for run in runs(first) + runs(first, epochs=2000))
    assert all(run.score("train").accuracy > 0.95 for run in runs(first, hidden=4))


@pytest.mark.slow
def test_too_complex_fits_the_noise_and_loses_to_a_small_network():
    first = new_run({}, "too-complex")
    large, small = runs(first), runs(first, hidden=2, weight_range=1)
    for run in large:
        assert run.score("train").rmse < 0.6 * run.experiment.data_noise
        assert run.score("validation").rmse > np.median([r.score("validation").rmse for r in small])


@pytest.mark.parametrize("name", ["too-complex", "undertrained"])
@pytest.mark.parametrize("rate", [2, 50, 1000])
def test_the_rate_offered_after_diverging_works(name, rate):
    run = new_run({"rate": rate}, name).finished()
    assert run.stop_reason == "diverged"
    assert new_run({"rate": safer_rate(run)}, name).finished().stop_reason == "epochs"
