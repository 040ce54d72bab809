import numpy as np
import pytest

from mlpsim.data.generators.roads.car import autopilot
from mlpsim.errors import InputError
from mlpsim.experiment.driving.buffer import Buffer
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.experiment.driving.trip import FRAME_SECONDS
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.actions import Action


@pytest.fixture(scope="module")
def untrained():
    return new_run({"examples": 150}, "alvinn")


@pytest.fixture
def workspace(untrained):
    return Workspace(Project(untrained))


def test_a_long_bend_does_not_fill_the_buffer():
    buffer, random = Buffer(), np.random.default_rng(0)
    for unit in [*random.integers(8, 22, 200), *random.integers(16, 22, 1000)]:
        buffer.add(np.full(960, unit, np.float32), unit)
    assert len(buffer) == 200
    assert buffer.units.mean() == pytest.approx(14.5, abs=1)
    assert np.mean(buffer.units < 14.5) > 0.4
    assert np.array_equal(buffer.pixels[:, 0], buffer.units)


def test_a_slow_hand_at_the_keys_keeps_the_lane_and_teaches_it(workspace):
    driving, keys = DriveSession(workspace), [0] * 4  # it reacts a quarter of a second late
    trip = driving.drive.trip
    driving.start(workspace, "you")
    for _ in range(450):
        lack = autopilot(trip.road, trip.car) - driving.drive.curvature
        keys.append(int(np.sign(lack)) * (abs(lack) > 0.004))
        driving.advance(FRAME_SECONDS, keys.pop(0))
    driving.stop(workspace)
    assert trip.tally.departures == 0
    Action.read("hand-over").perform(workspace)
    assert workspace.display.drive.trip.tally.departures == 0


def test_the_help_alone_does_not_keep_the_lane(workspace):
    driving = DriveSession(workspace)
    driving.start(workspace, "you")
    while not driving.drive.departures:
        driving.advance(FRAME_SECONDS)
        assert driving.drive.trip.tally.km < 0.4


def test_a_copy_of_the_workspace_drives_by_itself(workspace):
    Action.read({"hand-over": "20"}).perform(workspace)
    before = workspace.display.drive.trip.tally
    Action.read({"hand-over": "20"}).perform(workspace.copy())
    assert workspace.display.drive.trip.tally == before


@pytest.mark.parametrize(
    "settings", [{"hidden": 0}, {"hidden": "5,3"}, {"rule": "rprop"}, {"scale": "pca"}, {"patience": 1}]
)
def test_a_lesson_follows_the_settings(workspace, settings):
    workspace.change(settings)
    before = workspace.run.state.latest.scores.train_error
    Action.read({"teach": "4"}).perform(workspace)
    assert workspace.run.state.latest.scores.train_error < before


def test_actions_say_why_they_cannot_be_done(workspace):
    workspace.change({"method": "cascade"})
    with pytest.raises(InputError, match="Only backpropagation"):
        Action.read("teach").perform(workspace)
    with pytest.raises(InputError, match="needs the simulated roads"):
        Action.read("shove").perform(Workspace(Project(new_run({"source": "xor"}))))
    with pytest.raises(InputError, match="at most 600"):
        Action.read({"teach": "601"})
