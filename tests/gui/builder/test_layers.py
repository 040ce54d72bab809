"""Building the network: its layers, units and activations."""

import pytest

from mlpsim.experiment.selection import Unit
from mlpsim.network.settings import MOST_LAYERS


def layer(user, index):
    return user.find("hidden").editor.lines[index]


def add_layer(user):
    user.click(user.find("hidden").editor.add)


def drawn(user):
    """The units in each layer of the diagram."""
    layers = [spot.name.layer for spot in user.view("network").spots if isinstance(spot.name, Unit)]
    return [layers.count(index) for index in range(max(layers) + 1)]


def activations(user):
    return [each.activation for each in user.run.state.network.layers]


def test_the_diagram_follows_units_and_layers(user):
    user.click(layer(user, 0).more)
    assert drawn(user) == [4, 4]
    add_layer(user)
    user.type(layer(user, 1).units, 7)
    user.click(layer(user, 0).fewer)
    assert drawn(user) == [3, 7, 4]
    assert "2,943 weights" in user.find("hidden").editor.summary.text()
    user.click(layer(user, 0).remove)
    assert drawn(user) == [7, 4]
    assert (layer(user, 0).units.text(), layer(user, 1).isVisible()) == ("7", False)
    user.menu("Undo")
    assert drawn(user) == [3, 7, 4]
    user.menu("Redo")
    assert drawn(user) == [7, 4]


def test_without_a_hidden_layer_it_still_learns(user):
    for _ in range(3):
        user.click(layer(user, 0).fewer)
    assert drawn(user) == [4]
    assert "each output" in user.heading("network")[1]
    user.train_for(10)
    assert user.run.score("train").accuracy > 0.6
    add_layer(user)
    assert drawn(user) == [3, 4]


def test_each_layer_keeps_its_own_activation(user):
    add_layer(user)
    add_layer(user)
    user.choose(layer(user, 0).activation, "relu")
    user.choose(layer(user, 1).activation, "tanh")
    user.choose("output_activation", "softmax")
    assert activations(user) == ["relu", "tanh", "sigmoid", "softmax"]
    user.click(layer(user, 1).remove)
    assert activations(user) == ["relu", "sigmoid", "softmax"]
    assert layer(user, 1).activation.currentData() == "sigmoid"


@pytest.mark.slow
def test_every_activation_can_be_trained(user):
    user.choose("source", "xor")
    for name in user.choices(layer(user, 0).activation):
        user.choose(layer(user, 0).activation, name)
        user.click("step")
        user.wait()
        assert (activations(user)[0], user.run.state.epoch) == (name, 1)
        assert ("no slope" in user.status) == (name == "threshold")


def test_links_lead_from_the_activation_and_the_scaling_to_their_plots(user):
    user.choose("source", "moons")
    user.choose("scale", "pca")
    user.click("plot-activations")
    assert user.workspace.display.page == "inside activation"
    user.click("watch-scaling")
    assert (user.workspace.display.tab, user.workspace.display.data) == ("data", "scaling")


def test_softmax_is_not_offered_for_numbers(user):
    user.choose("source", "sine")
    assert "softmax" not in user.choices("output_activation")


@pytest.mark.slow
def test_layers_can_be_added_up_to_the_limit(user):
    user.choose("source", "xor")
    while user.find("hidden").editor.add.isEnabled():
        add_layer(user)
    assert drawn(user) == [4] * MOST_LAYERS + [1]


def test_the_closed_box_shows_the_name_however_the_list_went_away(user):
    chooser = layer(user, 0).activation
    chooser.showPopup()
    chooser.view().window().close()  # as a click elsewhere does, without hidePopup
    assert chooser.itemIcon(chooser.currentIndex()).isNull()


@pytest.mark.slow
def test_a_new_layer_does_not_copy_a_wide_one(user):
    user.type("hidden", 200)
    assert user.find("hidden").editor.summary.shown.endswith("193,004 weights")
    add_layer(user)
    assert user.run.experiment.hidden == (200, 10)


def test_tab_goes_through_the_layers_in_their_place(user):
    add_layer(user)
    layer(user, 0).remove.setFocus()
    user.press("Shift+Tab")
    assert user.window.focusWidget().accessibleName() == "Method"
    parts = ("remove", "fewer", "units", "more", "activation")
    for widget in [
        *(getattr(layer(user, i), p) for i in (0, 1) for p in parts),
        user.find("hidden").editor.add,
        user.find("plot-activations"),
    ]:
        user.press("Tab")
        assert user.window.focusWidget() is widget
    user.press("Tab")
    assert user.window.focusWidget().text().startswith("More: outputs")


def test_a_committee_counts_the_weights_of_one_member(user):
    user.start(source="circles", method="committee", hidden=2)
    assert user.find("hidden").editor.summary.text() == "2-2-1, 9 weights each"
