"""From dropping the real faces to exporting the weights."""

import numpy as np
import pytest

from mlpsim.experiment.selection import Unit
from tests.gui.user import User


def heatmap(user, unit):
    rect = user.spot("network", Unit(0, unit)).rect
    return user.view("network").grab(rect.toRect()).toImage()


def test_it_opens_one_click_from_learning(user):
    assert user.run.problem.dataset.synthetic
    assert "synthetic" in user.window.windowTitle().lower()
    assert user.figure("epoch") == ("Epoch", "0 / 100")
    assert user.status.endswith("Press Train.")
    assert list(user.window.tabs.cards) == ["network", "error", "examples", "confusion"]
    assert (user.window.width(), user.window.height()) == (1366, 768)


@pytest.mark.slow
def test_the_real_faces_are_learned_saved_reopened_and_exported(user, launch, faces_folder, tmp_path):
    user.drop(faces_folder)
    assert "624 examples" in user.status
    assert user.run.state.network.sizes == [960, 3, 4]
    before = [heatmap(user, unit) for unit in range(3)]

    user.train()
    for name in ("training", "validation"):
        epochs, errors = user.view("error").curves[name].getData()
        assert epochs[-1] == 100
        assert errors[-1] < errors[0] / 3
    assert all(heatmap(user, unit) != before[unit] for unit in range(3))
    user.click("reveal")
    assert float(user.figure("test-figure")[1].rstrip("%")) >= 88

    with user.answering(tmp_path / "pose"):
        user.menu("Save project")
    assert user.window.windowTitle().startswith("pose.mlpsim")

    other = User(launch())
    with other.answering(tmp_path / "pose.mlpsim"):
        other.menu("Open project")
    for figure in ("epoch", "training-error", "validation-error", "accuracy-figure"):
        assert other.figure(figure) == user.figure(figure)
    assert "1 look" in other.figure("test-figure")[0]

    for name in ("weights.npz", "weights.csv"):
        with other.answering(tmp_path / name):
            other.menu("Export weights")
        assert name in other.status
    hidden = user.run.final_network.weights[0][:, :-1]
    with np.load(tmp_path / "weights.npz") as arrays:
        assert any(np.array_equal(array, hidden) for array in arrays.values())
    assert (tmp_path / "weights.csv").stat().st_size > hidden.size
