"""The error surface and the descents on it, against the engine."""

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.error_surface import error_function
from mlpsim.experiment.error_surface.computation import SurfaceRequest, compute_surface
from mlpsim.experiment.error_surface.contour_grid import interpolation
from mlpsim.experiment.error_surface.weight_pairs import WeightAddress, chosen_pair
from mlpsim.experiment.error_surface.weight_path import weight_path_of
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.view_options.display import Display
from mlpsim.learning.pruning import flat
from mlpsim.learning.state import measure
from mlpsim.network import backprop

CASES = {
    "xor": {"source": "xor"},
    "deep": {"source": "moons", "hidden": "4,3", "activation": "relu,gaussian"},
    "softmax": {"source": "blobs", "output_activation": "softmax"},
    "numbers": {"source": "sine"},
    "faces": {"source": "drawn-faces", "examples": 40},
    "adaline": {"source": "separable", "method": "adaline"},
    "perceptron": {"source": "separable", "method": "perceptron"},
    "annealing": {"source": "xor", "method": "anneal"},
}


def surface_of(run, fine=False, **options):
    return compute_surface(SurfaceRequest.of(run, run, run.state.network, Display().updated(options)), fine)


@pytest.mark.parametrize("plane", ["weights", "path"])
@pytest.mark.parametrize("case", CASES)
def test_the_surface_and_its_slopes_are_the_engines(case, plane):
    run = new_run({**CASES[case], "epochs": 8}).finished()
    surface, train, entropy = surface_of(run, plane=plane), run.problem.train, run.experiment.cross_entropy
    assert (surface.plane.pair is None) == (plane == "path")
    errors = surface.contours.errors
    points = surface.contours.extent.grid(len(errors)).reshape(-1, 2)
    for place in np.random.default_rng(0).choice(len(points), 12):
        weights = surface.plane.origin + points[place] @ surface.plane.axes
        network = surface.plane.network.with_weights(flat.matrices(surface.plane.network, weights))
        assert errors.flat[place] == pytest.approx(measure(network, run.problem).train_error, rel=1e-9)
        gradient = flat.joined(backprop.gradients(network, train.inputs, train.targets, entropy)) / len(train)
        slopes = surface.error_function.errors_and_slopes(points[place][None], entropy)[1][0]
        assert slopes == pytest.approx(surface.plane.axes @ gradient, abs=1e-9)
    assert surface.error_function.errors(surface.path[-1:])[0] == pytest.approx(
        run.history.scores[-1, 0], rel=1e-4
    )


def test_a_tables_error_is_in_the_targets_own_units(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{x},{100.5 * x * x}\n" for x in range(30)))
    run = new_run({"source": tmp_path / "t.csv", "epochs": 3}).finished()
    surface = surface_of(run)
    assert surface.error_function.errors(surface.path[-1:])[0] == pytest.approx(
        run.history.scores[-1, 0], rel=1e-4
    )


def test_a_sample_gives_the_engines_error_on_that_sample(monkeypatch):
    monkeypatch.setattr(error_function, "MOST_WORK", 300)
    run = new_run({"source": "moons"})
    surface, train = surface_of(run), run.problem.train
    rows = surface.error_function.rows
    misses = train.targets[rows] - run.state.network.outputs(train.inputs[rows])
    assert len(rows) < len(train)
    assert surface.error_function.errors(surface.path)[0] == pytest.approx((misses**2).mean() / 2)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("plain", {"momentum": 0}),
        ("plain", {"momentum": 0, "batch_gradient": "sum", "rate": 0.01}),
        ("momentum", {}),
        ("momentum", {"momentum_form": "averaged"}),
        ("adaptive", {"rule": "delta-bar-delta", "momentum": 0, "rate": 0.01, "rate_gain": 0.01}),
    ],
)
def test_with_two_weights_a_descent_is_the_run_itself(kind, settings):
    run = new_run({**settings, "epochs": 20}, "ravine").finished()
    path = surface_of(run, fine=True).path
    track = surface_of(run, descent_start=path[0].tolist(), descent_steps="20").tracks[kind]
    assert track.points == pytest.approx(path, abs=1e-4)
    assert track.errors == pytest.approx(run.history.scores[:, 0], rel=1e-4)


def test_the_path_is_what_rewinding_gives_and_its_share_is_what_the_plane_holds():
    run = new_run({"source": "moons", "epochs": 30}).advanced(1000)
    run = changed_run(run, {"rate": 0.2}).finished()
    surface = surface_of(run, fine=True, plane="path")
    weights = surface.weight_path.weights
    assert surface.weight_path.epochs.tolist() == list(range(31))
    for epoch in (0, 5, 6, 17, 30):
        assert np.array_equal(weights[epoch], flat.values(rewound(run, epoch).state.network))
    sizes = np.linalg.svd(weights - weights[-1], compute_uv=False) ** 2
    assert surface.plane.shares == pytest.approx(sizes[:2] / sizes.sum(), rel=1e-4)
    assert weight_path_of(run, most_seconds=-1).epochs.tolist() == sorted(
        {a.state.epoch for a in run.restore_points}
    )


def test_a_path_of_one_step_or_none_still_has_a_plane():
    run = new_run({"source": "xor", "epochs": 1})
    assert surface_of(run, plane="path").plane.pair
    plane = surface_of(run.finished(), plane="path").plane
    assert plane.axes @ plane.axes.T == pytest.approx(np.eye(2))


@pytest.mark.parametrize("plane", ["weights", "path"])
def test_divergence_leaves_the_ravine_in_view(plane):
    run = new_run({"rate": 0.2, "momentum": 0}, "ravine").finished()
    surface = surface_of(run, fine=True, plane=plane, descent_start="1, 1", descent_steps="1000")
    assert run.state.diverged
    assert surface.contours.extent.half < 10
    assert surface.tracks["plain"].diverged
    assert np.isfinite(surface.tracks["plain"].points).all()


def test_standardizing_makes_the_ravine_a_round_bowl():
    run = new_run({"scale": "whiten", "rate": 1, "momentum": 0, "epochs": 1}, "ravine").finished()
    assert run.state.latest.scores.train_error < 0.906


def test_the_pair_is_always_two_weights_that_the_network_has():
    network = new_run({"source": "xor"}).state.network
    assert chosen_pair(network, "2.1.bias", "1.3.2") == (WeightAddress(1, 0, 4), WeightAddress(0, 2, 1))
    assert chosen_pair(network, "3.1.1", "1.1.3") == chosen_pair(network, None, None)
    for across, up in (("1.1.2", None), (None, "1.1.1"), ("1.1.2", "1.1.2")):
        assert len(set(chosen_pair(network, across, up))) == 2
    with pytest.raises(InputError, match="a layer, a unit and a source"):
        Display().updated({"weight_up": "0.1"})


@pytest.mark.parametrize("degree", [1, 3])
def test_the_contours_follow_a_polynomial_exactly_between_the_grids_points(degree):
    curve, middles = np.polynomial.Polynomial([1, -2, 5, -3][: degree + 1]), (np.arange(50) + 0.5) / 50
    between = interpolation(13, 50, cubic=degree == 3) @ curve(np.linspace(0, 1, 13))
    assert between == pytest.approx(curve(middles))
