import numpy as np
import pytest

from mlpsim.experiment import restore_points
from mlpsim.experiment.examples.painting import painted
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.methods import METHODS
from mlpsim.storage.projects.project_file import open_project, save_project


def assert_same(found, wanted):
    assert found.state.epoch == wanted.state.epoch
    for one, other in zip(found.state.network.weights, wanted.state.network.weights, strict=True):
        assert np.array_equal(one, other)


def by_epoch(run, count):
    stops = [run]
    while len(stops) <= count and not stops[-1].stop_reason:
        stops.append(stops[-1].advanced(len(run.problem.train) - stops[-1].state.position))
    return stops


@pytest.mark.parametrize("method", [name for name in METHODS if name != "mcculloch-pitts"])
def test_any_epoch_is_exactly_the_run_that_stopped_there(method):
    first = new_run(
        {
            "source": "moons",
            "examples": 60,
            "method": method,
            **({"epochs": 12} if METHODS[method].epochs_each else {}),
        }
    )
    stops = by_epoch(first, 50)
    whole = first.advanced((len(stops) - 1) * len(first.problem.train))
    for stop in stops[::7]:
        assert_same(rewound(whole, stop.state.epoch), stop)


def edit_a_weight(run):
    first, *rest = run.state.network.weights
    return run.with_network("edited", run.state.network.with_weights([first * np.float32(0.5), *rest]))


@pytest.mark.parametrize(
    "edit",
    [lambda run: changed_run(run, {"rate": 0.3}), edit_a_weight, lambda run: painted(run, "0", 1, 1)],
    ids=["setting", "weight", "point"],
)
@pytest.mark.parametrize("into_the_epoch", [0, 5])
def test_also_across_an_edit(edit, into_the_epoch):
    first = new_run({"source": "moons", "examples": 60, "noise": 0.1, "epochs": 20})
    edited = edit(first.advanced(8 * len(first.problem.train) + into_the_epoch))
    whole = edited.finished()
    for stop in [*by_epoch(first, 8), *by_epoch(edited, 12)[1:]]:
        assert_same(rewound(whole, stop.state.epoch), stop)


def test_memory_is_bounded_and_the_past_survives_saving(tmp_path):
    stops = by_epoch(new_run({"source": "xor", "epochs": 500}), 500)
    assert len(stops[-1].restore_points) == restore_points.MOST_RESTORE_POINTS
    save_project(Project(stops[-1]).at_epoch(5), tmp_path / "xor.mlpsim")
    opened = open_project(tmp_path / "xor.mlpsim").run
    assert opened.state.epoch == 500
    assert_same(rewound(opened, 123), stops[123])


def test_where_the_stored_curve_disagrees_it_snaps_to_a_kept_state():
    run = new_run({"source": "xor"}).advanced(4 * 100).advanced(4 * 100)
    run.history.scores[90, 0] += 1e-9  # as another machine might have rounded
    assert rewound(run, 90).state.epoch == 100
