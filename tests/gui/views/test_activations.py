"""The plots of the activation functions."""

import numpy as np
import pytest

from mlpsim.experiment.activations import net_inputs
from mlpsim.experiment.selection import Unit
from mlpsim.network.activations import ACTIVATIONS

FUNCTION, SLOPE = "activation-function", "activation-slope"


def test_the_plots_give_values_and_slopes_and_compare_functions(user):
    user.start(source="xor")
    user.workspace.show({"tab": "inside", "inside": "activation"})
    user.settle()
    said = user.hover(FUNCTION, user.view(FUNCTION).to_canvas(1, 0.5))
    assert said.startswith("net input = 1\nsigmoid: value 0.731, slope 0.197\n")
    run = user.run
    user.choose("show-compare_activation", "tanh")
    assert "tanh: value 0.762, slope 0.42" in user.hover(SLOPE, user.view(SLOPE).to_canvas(1, 0.5))
    nets, slopes = user.view(SLOPE).curves["tanh"].getData()
    assert slopes == pytest.approx(1 / np.cosh(nets) ** 2)
    user.choose("show-compare_activation", "all")
    assert {each.label for each in ACTIVATIONS.values()} <= set(user.words(FUNCTION))
    assert user.run is run


def test_the_net_inputs_are_those_of_the_chosen_layer_or_unit_as_training_goes_on(user):
    user.start(source="xor", epochs=600)
    user.workspace.show({"tab": "inside", "inside": "activation"})
    user.settle()
    assert user.heading(SLOPE)[1].startswith("0% of net inputs on a flat part")
    user.train()
    assert not user.heading(SLOPE)[1].startswith("0%")
    network = user.run.state.network
    nets, _ = network.forward(user.run.problem.train.inputs)
    assert user.view(FUNCTION).nets == pytest.approx(nets[:, network.places[0]].ravel())
    user.workspace.select_unit(Unit(0, 1))
    user.settle()
    assert user.view(FUNCTION).nets == pytest.approx(nets[:, 3])
    user.choose("show-activation_layer", "2")
    assert user.view(FUNCTION).nets == pytest.approx(nets[:, -1])


@pytest.mark.parametrize(
    "settings",
    [
        {"source": "blobs", "output_activation": "softmax", "error": "cross-entropy"},
        {"source": "blobs", "method": "boosting", "members": 3},
        {"source": "two-spirals", "method": "cascade", "max_units": 2},
        {"source": "and", "method": "perceptron"},
    ],
)
def test_every_units_true_value_lies_on_its_plotted_curve(viewer, settings):
    viewer.start(**settings)
    viewer.train_for(3)
    evaluation, inputs = viewer.workspace.evaluation, viewer.run.problem.dataset.inputs[0]
    for number, group in enumerate(net_inputs.unit_groups(evaluation), start=1):
        nets = net_inputs.example_nets(evaluation, group, inputs)
        values, _ = net_inputs.values_and_slopes(group.activation, nets)
        assert values == pytest.approx(evaluation.values(inputs[None])[0, group.columns])
        viewer.show(activation_layer=number)
        assert ACTIVATIONS[group.activation].label in viewer.words(SLOPE)
