import json

import numpy as np
import pytest
from click.testing import CliRunner

import mlpsim
from mlpsim.cli import main
from mlpsim.data.generators.roads.car import Car, autopilot, read_steering
from mlpsim.data.generators.roads.road import Road
from mlpsim.experiment.driving.trip import Trip, network_driver
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.state import measure


@pytest.fixture(scope="module")
def alvinn():
    return new_run({}, "alvinn").finished()


@pytest.mark.parametrize("seed", range(1, 11))
def test_the_road_is_a_real_test(seed):
    trip = Trip(seed)
    road = trip.road.stretch(0, 5000)
    assert 1 / np.abs(road.curvature).max() == pytest.approx(60, abs=0.5)
    assert np.mean(np.abs(road.curvature) > 1 / 400) > 0.5
    assert 2 * road.half_width.mean() == pytest.approx(3.5, abs=0.02)
    assert trip.go(0.3, lambda _: 0).departures > 0


def test_a_road_is_the_same_however_far_it_has_been_laid():
    near, far = Road(3), Road(3)
    far.stretch(0, 20_000)
    assert np.array_equal(near.stretch(0, 1700).x, far.stretch(0, 1700).x)


def test_a_car_that_leaves_is_counted_and_put_back():
    trip = Trip(1)
    trip.shove(2.5)
    trip.steer(0)
    assert (trip.tally.departures, trip.car.offset) == (1, 0)


def test_a_view_from_the_right_is_labeled_with_steering_to_the_left():
    road = Road(1)
    car = Car.on(road, 5)
    aim = car.aim_of(autopilot(road, car))
    assert car.curvature_to(*aim) == pytest.approx(autopilot(road, car))
    assert car.moved(1).curvature_to(*aim) == pytest.approx(-2 / 13**2, rel=0.02)


def test_steering_lies_between_units_by_the_center_of_mass():
    hill = np.exp(-((np.arange(30) - 12.4) ** 2) / 4)
    assert (read_steering(hill, False), read_steering(hill, True)) == (12, pytest.approx(12.4, abs=0.02))


def test_the_target_is_a_hill_and_within_two_units_is_right(alvinn):
    problem = alvinn.problem
    assert alvinn.state.network.sizes == [960, 4, 30]
    assert problem.coding.targets(np.array([10]))[0, 10:13] == pytest.approx(
        0.1 + 0.8 * np.exp([0, -0.1, -0.4])
    )
    assert problem.coding.are_right(np.array([8, 12, 13]), np.array(10)).tolist() == [True, True, False]
    assert alvinn.state.latest.scores == pytest.approx(measure(alvinn.state.network, problem), rel=1e-3)


@pytest.mark.parametrize("method", ["cascade", "committee", "adaline"])
def test_other_methods_score_roads_the_same_way(method):
    run = new_run({"source": "roads", "examples": 150, "method": method})
    run = run.advanced(5 * len(run.problem.train))
    assert run.state.latest.scores == pytest.approx(measure(run.state.latest.network, run.problem), rel=1e-3)


def test_the_extra_views_keep_it_on_the_road(alvinn):
    without = new_run({"extra_views": False}, "alvinn").finished()
    departures = [Trip(1).go(3, network_driver(run.model())).departures for run in (alvinn, without)]
    assert departures[0] == 0 < departures[1]


def test_an_exported_network_drives_from_the_command_line(alvinn, tmp_path):
    mlpsim.Result(alvinn.model()).export(tmp_path / "car.npz")
    found = json.loads(
        CliRunner().invoke(main, ["drive", str(tmp_path / "car.npz"), "--km", "0.3", "--json"]).stdout
    )
    assert (found["km"], found["departures"], found["mean_offset_m"] < 0.5) == (0.3, 0, True)
    mlpsim.train("xor", epochs=1).save(tmp_path / "xor.mlpsim")
    refused = CliRunner().invoke(main, ["drive", str(tmp_path / "xor.mlpsim")])
    assert (refused.exit_code, "has not learned to steer" in refused.stderr) == (2, True)
