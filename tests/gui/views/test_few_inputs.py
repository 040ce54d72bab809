"""The Train tab for one input, for two, and for named ones."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import number


def test_one_input_shows_the_fitted_curve(user):
    user.choose("source", "sine")
    assert list(user.window.tabs.cards) == ["network", "output", "error", "examples", "confusion"]
    assert user.heading("confusion")[0] == "Fit"
    user.train()
    x, y = user.view("output").fit.getData()
    assert np.allclose(y, user.run.model(user.run.state.network).outputs(x[:, None])[:, 0], atol=1e-5)
    assert np.ptp(y) > 1
    assert "here: " in user.hover("network", Unit(0, 0))


def test_two_inputs_show_the_regions_that_were_learned(viewer):
    viewer.start("xor")
    before = viewer.picture("output")
    viewer.train()
    view, picture = viewer.view("output"), viewer.picture("output")
    assert picture != before
    for x1, x2, answer in ((0.1, 0.1, 0), (0.1, 0.9, 1), (0.9, 0.1, 1), (0.9, 0.9, 0)):
        place = view.to_canvas(x1, x2)
        hue = picture.pixelColor(place.toPoint()).hue()
        assert abs(hue - QColor(theme.class_color(answer)).hue()) < 15
        assert viewer.hover("output", place).endswith(f"answer: {viewer.run.problem.coding.classes[answer]}")


def test_a_unit_is_drawn_as_its_response_the_same_way_up(viewer):
    viewer.start(source="moons")
    viewer.click_spot("network", Unit(-1, 1))
    rect = viewer.spot("network", Unit(-1, 1)).rect
    picture = viewer.picture("network")
    top, bottom = (picture.pixelColor((rect.center() + QPointF(0, dy)).toPoint()) for dy in (-15, 15))
    assert top.blue() > top.red()
    assert bottom.red() > bottom.blue()
    viewer.click_spot("network", Unit(0, 0))
    assert viewer.hover("network", "picture").startswith("here: ")


def test_a_point_is_selected_by_click_or_by_key(user):
    user.choose("preset", "xor")
    view = user.view("output")
    user.click_spot("output", view.to_canvas(1, 1))
    assert user.run.problem.dataset.inputs[user.workspace.example].tolist() == [1, 1]
    assert user.hover("network", Unit(-1, 0)) == "x1 = 1"
    user.hover("output", view.to_canvas(0, 1) - QPointF(8, 0))
    user.press("Right")
    user.press("Return")
    assert user.run.problem.dataset.inputs[user.workspace.example].tolist() == [0, 1]


def test_a_number_over_two_inputs_has_a_legend(viewer):
    viewer.start(source="bump")
    viewer.train_for(5)
    assert viewer.view("output").regions.isVisible()
    assert any(word.startswith("height") for word in viewer.words("output"))


def test_other_inputs_get_hinton_diagrams_with_their_names(user):
    user.choose("source", "parity-4")
    user.train_for(50)
    assert list(user.window.tabs.cards) == ["network", "weights", "error", "examples", "confusion"]
    assert {"bias", *user.run.problem.dataset.columns} <= set(user.words("weights"))
    rect = user.spot("weights", Unit(0, 2)).rect
    about = user.hover("weights", QPointF(rect.center().x(), rect.top() + rect.height() * 1.5 / 5))
    assert about.startswith("x2 → ")
    assert about.endswith(f"weight {number(user.run.state.network.weights[0][2, 1])}")
    user.click_spot("weights", Unit(0, 2))
    assert {"weights in", "weights out"} <= set(user.words("network"))


def test_hinton_diagrams_take_many_inputs(viewer):
    viewer.start(source="encoder-256")
    assert len(viewer.view("weights").spots) == 8 + 256
