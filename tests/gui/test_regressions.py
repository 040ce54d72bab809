"""Faults that benchmarks/random_user.py found."""

import pytest

from mlpsim.experiment.setup import new_run
from mlpsim.storage.exporters import export_model


@pytest.mark.parametrize("method", ["c2fs", "cascade", "committee", "anneal", "perceptron"])
def test_an_opened_network_goes_on_by_backpropagation(user, tmp_path, method):
    export_model(new_run({"source": "circles"}).advanced(500).model(), tmp_path / "network.json")
    user.start(source="circles", method=method)
    user.drop(tmp_path / "network.json")
    assert "is in place" in user.status
    assert user.run.experiment.method == "backprop"
    user.click("step")
    user.wait()
    assert user.run.begun


def test_the_pruning_map_draws_with_no_room_beside_the_names(user):
    user.start(source="sine", hidden=20)
    user.train_for(2)
    user.menu("Prune tab")
    view = user.view("holes")
    for width in range(40, 260, 3):
        view.resize(width, 300)
        view.grab()
