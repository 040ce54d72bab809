from functools import cache

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.edited_picture import EditedPicture
from mlpsim.experiment.hidden_space.net_input_terms import terms
from mlpsim.experiment.hidden_space.projection import projection, sample_of, shares
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.threads import one_thread
from mlpsim.network import backprop
from mlpsim.walkthroughs.vocabulary import action_kinds, measures

KINDS = {
    "deep": {"hidden": "5,3", "epochs": 3},
    "cascade": {"method": "cascade", "max_units": 3, "phase_epochs": 3, "tolerance": 0.01, "keep": "last"},
    "committee": {"method": "committee", "members": 3, "hidden": 2, "epochs": 2},
}


@pytest.fixture(autouse=True)
def as_in_the_window():
    with one_thread():
        yield


@cache
def faces():
    return new_run({"source": "drawn-faces", "examples": 40, "size": "8x6", "epochs": 3})


def reading_of(run):
    return Workspace(Project(run.finished())).evaluation


@pytest.mark.parametrize(
    ("kind", "scale"),
    [
        *(("deep", scale) for scale in ("none", "center", "standardize", "pca", "whiten")),
        ("cascade", "standardize"),
        ("committee", "pca"),
    ],
)
def test_pixel_times_weight_sums_with_the_bias_to_the_net_input(kind, scale):
    evaluation = reading_of(changed_run(faces(), {"epochs": 60, **KINDS[kind], "scale": scale}))
    inputs = evaluation.run.problem.dataset.inputs[3]
    nets = evaluation.network.forward(evaluation.run.problem.scaling.apply(inputs[None]))[0][0]
    assert len(unit_layers(evaluation)) > 1
    assert terms(evaluation, inputs, unit_layers(evaluation)[0]).of_inputs.shape[1] == 48
    for unit_layer in unit_layers(evaluation):
        found = terms(evaluation, inputs, unit_layer)
        total = found.of_inputs.sum(axis=1) + found.of_units.sum(axis=1) + found.biases
        assert total == pytest.approx(nets[unit_layer.columns], abs=2e-4, rel=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_the_shares_add_up_to_the_fit(kind):
    evaluation = reading_of(new_run({"source": "sine", **KINDS[kind]}))
    found = shares(evaluation)
    assert found.total == pytest.approx(evaluation.model.outputs(found.x[:, None])[:, 0], abs=1e-5)


def test_the_gradients_are_the_engines_for_single_examples():
    evaluation = reading_of(
        new_run({"source": "xor", "hidden": "3,2", "epochs": 5, "error": "cross-entropy"})
    )
    train = evaluation.run.problem.train
    each = [
        backprop.gradients(evaluation.network, train.inputs[[i]], train.targets[[i]], True) for i in range(4)
    ]
    for layer, unit_layer in enumerate(unit_layers(evaluation)):
        assert sample_of(evaluation).gradients(unit_layer) == pytest.approx(
            np.ravel([own[layer] for own in each])
        )


@pytest.mark.parametrize("units", [5, 200])
def test_the_plane_is_the_principal_one_and_holds_still_where_components_swap(units):
    random = np.random.default_rng(0)
    hidden, turn = (
        random.standard_normal((300, units)),
        np.linalg.qr(random.standard_normal((units, units)))[0],
    )
    before, places = None, None
    for stretch in np.linspace(4, 6, 21):
        values = hidden * np.r_[5, stretch, np.full(units - 2, 0.3)] @ turn
        before = projection(values, before)
        variances = np.linalg.eigvalsh(np.cov(values.T))
        assert before.variance_share == pytest.approx(variances[-2:].sum() / variances.sum(), abs=1e-4)
        assert places is None or np.abs(before.place(values) - places).max() < 0.5
        places = before.place(values)


def test_paint_moves_with_the_picture_and_nothing_is_lost():
    picture = np.random.default_rng(0).uniform(0.1, 0.9, (6, 8)).astype(np.float32)
    altered = EditedPicture.of(picture).painted([(2, 1)], "dark", "fine").shifted(2, 1).flipped()
    assert np.argwhere(altered.pixels == 0).tolist() == [[3, 4]]
    assert altered.description == "painted, mirrored, 2 left, 1 down"
    back = altered.painted([(3, 4)], "erase", "fine").flipped().shifted(-2, -1)
    assert (back.description, back.pixels.tolist()) == ("", picture.tolist())
    assert altered.shifted(99, -99).pixels.shape == picture.shape


def test_a_walkthrough_can_alter_the_picture():
    workspace, shift = Workspace(Project(faces())), action_kinds()["shift-picture"]
    shift.perform(workspace, shift.read(["2", "-1"]))
    assert image_edits.described(workspace.probe) == "2 right, 1 up"
    assert measures()["picture_altered"].read(workspace)
    assert not measures()["answer_changed"].read(workspace)  # untrained, it gives all faces one answer
    with pytest.raises(InputError, match="whole pixels"):
        shift.read("far")
    with pytest.raises(InputError, match="Only a picture"):
        image_edits.mirror(Workspace(Project(new_run({"source": "xor"}))))
