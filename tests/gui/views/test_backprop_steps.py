"""One example step by step, and weights by hand, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from mlpsim.experiment.backprop_steps.formula_lines import figure
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.walkthroughs.prose import typeset
from tests.gui.user import LEFT

SMALL = {"source": "xor", "hidden": 2, "shuffle": False}


def inside(user, **settings):
    if settings:
        user.start(**settings)
    user.workspace.show({"tab": "inside", "inside": "steps"})
    user.settle()


def weights(user):
    return user.run.state.network.weights


def test_stages_go_forward_and_back_in_both_notations(user):
    inside(user, **SMALL)
    assert user.words("steps").count("?") == 1
    titles = [user.heading("steps")[0]]
    while user.find("next-stage").isEnabled():
        user.click("next-stage")
        titles.append(user.heading("steps")[0])
    assert titles == ["Forward: hidden", "Forward: output", "Error", "Back: output", "Back: hidden", "Update"]
    user.click("previous-stage")
    user.click_spot("steps", Unit(0, 1))
    assert "h2" in user.words("formula")[0]
    delta = user.view("steps").current.trace.deltas[3]
    assert f"= {figure(delta)}" in user.words("formula")
    user.choose("show-notation", "chain")
    assert f"= {figure(-delta)}" in user.words("formula")
    assert "They agree." in user.words("slope")


def test_the_weight_on_show_is_the_one_that_apply_and_training_give(user):
    inside(user, **SMALL, decay=0.01, l2=0.01, momentum_form="averaged")
    user.workspace.train(3)
    user.workspace.select_example(3)
    user.choose("show-stage", "update")
    trained = user.run.advanced(1).state.network.weights
    assert f"= {figure(trained[0][0, 0])}" in user.words("formula")
    typeset_before = typeset.cache_info().misses
    user.click("apply-step")
    for own, wanted in zip(weights(user), trained, strict=True):
        np.testing.assert_allclose(own, wanted, atol=1e-6)
    user.view("formula")
    assert typeset.cache_info().misses == typeset_before


def test_faces_show_the_largest_terms_and_a_pixel_can_be_picked(user):
    inside(user)
    assert not user.find("apply-step").isEnabled()
    assert "validation" in user.find("step-note").text()
    user.click("next-example")
    user.click("apply-step")
    assert weights(user)[0].any()
    user.click_spot("steps", user.spot("steps", "photo").rect.topLeft() + QPointF(2, 2))
    assert "row 1 column 1 → h1" in user.heading("slope")[1]
    assert any("956 more" in words for words in user.words("formula"))
    user.choose("show-stage", "delta-2")
    assert "How far output “left” misses its target" in user.words("formula")


def test_a_vanishing_gradient_is_said_to_agree_but_for_rounding(user):
    inside(user, **SMALL)
    user.choose("show-link", "bias")
    user.type("edit-weight", 21)
    assert "They agree, but for rounding." in user.words("slope")


def test_every_lit_link_shows_its_weight_in_a_narrow_diagram(user):
    inside(user, source="xor", hidden=4)
    user.choose("show-stage", "delta-1")
    user.window.tabs.cards["steps"].view.setFixedSize(370, 300)  # as beside a walkthrough
    for unit in range(4):
        user.click_spot("steps", Unit(0, unit))
        assert user.spot("steps", Weight(1, 0, unit))


def test_xor_is_solved_by_typing(user):
    user.choose("preset", "xor-by-hand")
    assert "Press Train" not in user.status
    inside(user)
    for (layer, unit), row in {(0, 0): (1, 1, -0.5), (0, 1): (1, 1, -1.5), (1, 0): (1, -1, "-0,5")}.items():
        for source, value in enumerate(row):
            user.click_spot("steps", Weight(layer, unit, source))
            if layer:
                user.type("edit-weight", value)
            else:
                QTest.keyClicks(user.view("steps"), f"{value}\r")
    assert user.heading("examples")[1].startswith("no mistakes")
    assert user.figure("accuracy-figure")[1] == "100.0%"
    user.choose("edit-unit", "h2")
    user.click("switch-off")
    assert user.heading("examples")[1].startswith("1 mistake")
    assert "off" in user.words("steps")
    user.click("switch-off")
    assert user.heading("examples")[1].startswith("no mistakes")


def test_a_number_is_typed_over_a_weight_in_the_diagram(user):
    inside(user, **SMALL)
    before, view = user.run, user.view("steps")
    user.click_spot("steps", Weight(1, 0, 1))
    QTest.keyClicks(view, "-0.55\b")
    assert "-0.5|" in user.words("steps")
    user.press("Esc")
    QTest.keyClicks(view, "1x\r")
    assert "must be a number" in view.refusal
    assert user.run is before
    QTest.keyClicks(view, "-2")
    user.click_spot("steps", Weight(0, 0, 0))
    QTest.keyClicks(view, "3")
    user.find("edit-weight").setFocus()
    assert (weights(user)[1][0, 1], weights(user)[0][0, 0]) == (-2, 3)


@pytest.mark.parametrize(
    ("stage", "weight"),
    [("delta-1", Weight(1, 0, 1)), ("forward-2", Weight(0, 1, 0)), ("error", Weight(0, 1, 0))],
)
def test_grabbing_a_weight_hides_none_of_the_numbers_on_show(viewer, stage, weight):
    viewer.start("backprop-by-hand")
    viewer.workspace.select_example(2)
    viewer.show(stage=stage)
    view, start = viewer.view("steps"), viewer.spot("steps", weight).rect.center().toPoint()
    places = {spot.name: spot.rect.center() for spot in view.spots if isinstance(spot.name, Weight)}
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, start - QPoint(0, 60))
    words = viewer.words("steps")
    assert viewer.workspace.display.stage == stage
    assert "?" not in words
    assert not view.shows_tooltip_at(view.pointer)
    assert viewer.spot("steps", weight).rect.center() == places[weight]
    if stage == "delta-1":
        assert f"δ {figure(view.current.trace.deltas[3], 2)}" in words
        assert "The error that reaches h2 from the units that it feeds" in viewer.words("formula")
    QTest.mouseRelease(view, LEFT, pos=start)
    assert not view.shows_tooltip_at(QPointF(start))


@pytest.mark.parametrize(
    ("notation", "symbol", "sign", "layer", "target"),
    [
        ("delta", "w₂₁", 1, "Hidden:", "t"),
        ("from-to", "w₁₂", 1, "Hidden:", "t"),
        ("layers", "W₂₁⁽¹⁾", -1, "Layer 2:", "y"),
    ],
)
def test_the_diagrams_labels_follow_the_notation(viewer, notation, symbol, sign, layer, target):
    viewer.start(**SMALL)
    viewer.show(stage="update", notation=notation)
    assert viewer.hover("steps", Weight(0, 1, 0)).startswith(f"{symbol}, x1 → h2")
    delta = viewer.view("steps").current.trace.deltas[3]
    assert {f"δ {figure(sign * delta, 2)}", layer, f"{target} = 0.1"} <= set(viewer.words("steps"))


def test_formulas_grow_with_the_zoom_and_scroll_where_they_do_not_fit(viewer):
    viewer.start(**SMALL, l2=0.01)
    viewer.show(stage="update", notation="layers")
    sizes = []
    for zoom in (zoom for zoom in theme.ZOOMS if zoom >= 1):
        theme.apply(dark=False, new_zoom=zoom)
        viewer.close()
        view = viewer.card("formula", (560, 400)).view
        sizes.append(view.text_scale * zoom)
    assert sizes == sorted(set(sizes))
    lines_seen = {spot.name for spot in viewer.view("formula").spots}
    assert 2 not in lines_seen
    while view.bar.value() < view.bar.maximum():
        QTest.keyClick(view, Qt.Key.Key_Down)
        lines_seen |= {spot.name for spot in viewer.view("formula").spots}
    assert lines_seen == {0, 1, 2}


def test_formulas_grow_when_they_fill_the_window(viewer):
    viewer.start(**SMALL)
    small = viewer.card("formula", (460, 330)).view.text_scale
    viewer.close()
    assert viewer.card("formula", (1340, 700)).view.text_scale > 1.5 * small


def test_a_drag_is_one_undo(user):
    inside(user, **SMALL)
    before, view = weights(user)[1][0, 1], user.view("steps")
    start = user.spot("steps", Weight(1, 0, 1)).rect.center().toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    for up in (20, 50):
        QTest.mouseMove(view, start - QPoint(0, up))
        user.settle()
    QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, 50))
    assert weights(user)[1][0, 1] == pytest.approx(before + 1, abs=0.01)
    user.menu("Undo")
    assert weights(user)[1][0, 1] == before


@pytest.mark.parametrize("ending", ["fewer units", "lost release"])
def test_a_drag_ends_with_its_network_or_its_button(user, ending):
    inside(user, **SMALL)
    view, start = user.view("steps"), user.spot("steps", Weight(0, 1, 1)).rect.center().toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    if ending == "fewer units":
        user.workspace.change({"hidden": 1})
    user.settle()
    before = user.run
    if ending == "lost release":
        user.hover("steps", QPointF(start - QPoint(0, 30)))
    QTest.mouseMove(view, start - QPoint(0, 50))
    QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, 50))
    user.settle()
    assert user.run is before


def test_keys_select_and_move_a_weight(user):
    inside(user, **SMALL)
    user.choose("edit-unit", "output")
    user.choose("show-link", "bias")
    before, view = weights(user)[1][0, 2], user.view("steps")
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Up):
        QTest.keyClick(view, key, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(user.find("edit-weight"), Qt.Key.Key_Up)
    QTest.keyClick(view, Qt.Key.Key_PageDown)
    user.settle()
    assert weights(user)[1][0, 2] == pytest.approx(before + 0.3, abs=1e-5)
    assert user.heading("steps")[0] == "Error"


def test_frozen_and_cut_weights_outlast_training(user):
    inside(user, **SMALL, epochs=20)
    before = weights(user)[0]
    user.click("freeze")
    user.click_spot("steps", Weight(0, 1, 0))
    user.click("cut")
    user.train()
    assert weights(user)[0][:, 0].tolist() == [before[0, 0], 0]
    assert (weights(user)[0][:, 1] != before[:, 1]).all()
    assert user.hover("steps", Weight(0, 0, 0)).endswith("frozen")
    assert user.find("show-link").currentText() == "x1"
    assert user.find("edit-unit").currentText() == "h2"
    user.click("cut")
    assert weights(user)[0][1, 0] == before[1, 0]


def test_bad_weights_and_refused_edits_are_explained(user):
    inside(user, source="and", method="perceptron")
    before = user.run
    for text in ("heavy", "nan", "1e99"):
        user.type("edit-weight", text)
        assert "must be a number" in user.notice
    user.click("cut")
    assert "Choose backpropagation" in user.notice
    assert user.run is before
    assert not user.find("cut").isChecked()
    assert user.choices("show-stage") == ["forward-1", "error"]
    inside(user, source="and", method="mcculloch-pitts")
    assert "McCulloch-Pitts" in user.window.tabs.absent.why.text()
