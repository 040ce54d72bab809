"""The fast gradient sign method, against finite differences and under every scaling."""

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.adversarial import STEPS
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace


def trained(**settings):
    usual = {"source": "drawn-digits", "examples": 200, "size": (8, 8), "hidden": 10, "epochs": 15}
    return Workspace(Project(new_run({**usual, **settings}).finished()))


def answer(workspace):
    return workspace.evaluation.model.predict([workspace.probe.inputs])[0]


@pytest.mark.parametrize("scale", ["none", "center", "normalize", "standardize", "pca", "whiten"])
def test_the_signs_are_those_of_the_cross_entropys_slope_at_the_pixels(scale):
    workspace = trained(scale=scale, components=20, epochs=3)
    attack, model = image_edits.attack_on(workspace), workspace.evaluation.model
    nudges = 1e-3 * np.eye(64)
    up, down = (-np.log(model.outputs(attack.pixels + way * nudges)[:, attack.answer]) for way in (1, -1))
    is_clear = np.abs(up - down) > 1e-5
    assert is_clear.sum() > 25
    assert np.array_equal(attack.signs[is_clear], np.sign(up - down)[is_clear])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"output_activation": "sigmoid", "epochs": 60},
        {"versus": "0"},
        {"hidden": 0, "scale": "whiten", "components": 20},
        {"method": "committee", "members": 2},
        {"method": "cascade", "epochs": 150},
    ],
)
def test_the_smallest_step_flips_the_answer_and_no_smaller_one_does(settings):
    workspace = trained(**settings)
    pixels = workspace.run.problem.dataset.inputs[workspace.example].copy()
    before = workspace.evaluation.model.predict([pixels])[0]
    image_edits.flip_answer(workspace)
    step, result = workspace.probe.edits.step, workspace.probe.inputs
    assert answer(workspace) != before
    assert result.min() >= 0 and result.max() <= 1
    assert np.abs(result - pixels).max() == pytest.approx(step, abs=1e-6)
    for smaller in STEPS[(STEPS > 0) & (step > STEPS)][::-7]:
        image_edits.perturb(workspace, smaller)
        assert answer(workspace) == before
    image_edits.perturb(workspace, 0)
    assert workspace.probe is None
    assert np.array_equal(workspace.run.problem.dataset.inputs[workspace.example], pixels)


def test_a_perturbation_goes_on_top_of_other_edits_and_ends_with_the_next():
    workspace = trained()
    image_edits.mirror(workspace)
    mirrored = workspace.probe.inputs
    image_edits.perturb(workspace, 0.02)
    assert image_edits.described(workspace.probe) == "mirrored, perturbed by 0.020"
    assert np.abs(workspace.probe.inputs - mirrored).max() == pytest.approx(0.02, abs=1e-6)
    image_edits.shift(workspace, 1, 0)
    assert image_edits.described(workspace.probe) == "mirrored, 1 right"


def test_a_network_without_a_gradient_or_without_classes_says_so():
    with pytest.raises(InputError, match="No step up to"):
        image_edits.flip_answer(trained(activation="threshold", epochs=1))
    with pytest.raises(InputError, match="no classes"):
        image_edits.flip_answer(trained(target="itself", epochs=1))
