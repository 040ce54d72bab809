"""Exported networks of every method open in the window, and go on as what they were."""

import numpy as np
import pytest

from mlpsim.experiment import pruning
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.pruning import flat
from mlpsim.storage.exporters import export_model
from tests.storage.models import MODELS

DATA = {"source": "circles", "examples": 80}


@pytest.mark.parametrize(
    ("name", "settings", "method"),
    [
        ("m.npz", {"hidden": 6, "epochs": 20}, "backprop"),
        ("m.json", {"method": "cascade", "max_units": 2, "keep": "last"}, "cascade"),
        ("m.npz", {"method": "c2fs", "max_units": 2, "keep": "last"}, "cascade"),
        ("m.json", {"method": "committee", "members": 2, "hidden": 3, "epochs": 9}, "committee"),
        ("m.npz", {"method": "boosting", "members": 3, "hidden": 3, "epochs": 30}, "boosting"),
    ],
)
@pytest.mark.slow
def test_a_pruned_export_opens_trains_on_and_keeps_its_holes(user, tmp_path, name, settings, method):
    made = pruning.pruned(new_run(DATA | settings).finished(), "magnitude", 0.4, retrain=False)
    export_model(made.model(), tmp_path / name)
    user.start(**DATA, method="c2fs")
    user.drop(tmp_path / name)
    assert "is in place" in user.status and not user.notice
    assert user.run.experiment.method == method
    inputs = made.problem.dataset.inputs
    np.testing.assert_allclose(user.run.model().outputs(inputs), made.model().outputs(inputs), atol=1e-5)
    assert (flat.existing(user.run.final_network) == flat.existing(made.final_network)).all()
    user.menu("Prune tab")
    assert "imported" in user.find("pruned-scores").text()

    if "members" in settings:
        user.type("members", settings["members"] + 1)
    user.click("step")
    user.wait()
    assert user.run.begun
    kept = settings.get("members")  # a new member's layers come after the old ones' first
    for old, new in zip(made.final_network.layers[:kept], user.run.state.network.layers, strict=False):
        assert not new.weights[~old.exists].any()
    user.click("restart")
    np.testing.assert_allclose(user.run.model().outputs(inputs), made.model().outputs(inputs), atol=1e-5)


def test_a_network_that_no_method_trains_is_not_blamed_on_the_data(user, tmp_path):
    export_model(MODELS["odd slices"], tmp_path / "m.json")
    user.drop(tmp_path / "m.json")
    assert "Answer new examples" in user.notice and "data" not in user.notice
