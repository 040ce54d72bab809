"""The Inside tab's Hidden space and Explain sections."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui.numbers import number, unit_value

LEFT = Qt.MouseButton.LeftButton
FACES = {"source": "drawn-faces", "examples": 80, "epochs": 20}


def look(user, section, **settings):
    """Opens a section by its tab, on a finished run if there are settings."""
    if settings:
        user.workspace.start(new_run(settings).finished())
    if user.workspace.display.tab != "inside":  # the usual first section is slow to typeset
        user.workspace.show({"inside": "hidden" if section == "Explain" else "explain"})
    for name, title in (("tab", "Inside"), ("section", section)):
        user.settle()
        bar = user.find(name, QTabBar)
        index = [bar.tabText(i) for i in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    user.settle()


def pixel(user, row, column):
    rect = user.spot("picture", "picture").rect
    return rect.topLeft() + QPointF(column + 0.5, row + 0.5) * rect.width() / 32


def shown(user):
    return user.session.frame.inputs.reshape(30, 32)


def test_examples_are_placed_by_the_chosen_layer_and_follow_a_rewind(user):
    look(user, "Hidden space", source="moons", hidden="4,2", epochs=20)
    rows, x, y = user.view("space").points()
    problem, evaluation = user.run.problem, user.workspace.evaluation
    assert {*rows} == {*problem.train.rows, *problem.validation.rows}
    assert np.c_[x, y] == pytest.approx(evaluation.values(problem.dataset.inputs[rows])[:, 6:8])
    assert {"h2.1", "h2.2", "validation"} <= {*user.words("space")}
    place = user.view("space").to_canvas(x[5], y[5])
    assert "said:" in user.hover("space", place)
    user.click_spot("space", place)
    assert user.workspace.example_chosen
    for view in ("activations", "gradients"):
        assert {"hidden 1", "hidden 2", "output"} <= {*user.words(view)}
    assert "saturated" in user.hover("activations", "hidden 1")
    assert "median" in user.hover("gradients", "output")
    user.choose("show-space_layer", "1")
    assert user.heading("space")[1].startswith("PCA of 4 units")
    trained = user.picture("space")
    user.workspace.rewind(0)
    user.settle()
    assert user.picture("space") != trained


def test_a_histogram_counts_the_values_under_the_pointer(viewer):
    viewer.start(source="xor", hidden=3)
    hidden = viewer.workspace.evaluation.values(viewer.run.problem.dataset.inputs)[:, 2:5]
    low = int(30 * hidden[0, 0]) / 30
    share = np.mean((low <= hidden) & (hidden < low + 1 / 30))
    place = viewer.view("activations").to_canvas(low + 1 / 60, -0.5)
    assert (
        viewer.hover("activations", place).splitlines()[1].startswith(f"{share:.1%} from {number(low, 2)} to")
    )


def test_each_point_is_drawn_where_it_answers_to_the_pointer(viewer):
    viewer.start(source="xor", hidden=3)
    viewer.train()
    view, picture = viewer.view("space"), viewer.picture("space")
    for row, x, y in zip(*view.points(), strict=True):
        assert picture.pixelColor(view.to_canvas(x, y).toPoint()) == view.color_of(row)


def test_a_map_tells_the_present_numbers_after_a_rewind(viewer):
    viewer.start(**FACES)
    viewer.train()
    trained = viewer.hover("products", "h2")
    viewer.workspace.rewind(0)
    viewer.settle()
    assert viewer.hover("products", "h2") != trained


def test_a_share_of_the_curve_names_and_selects_its_unit(viewer):
    viewer.start(source="sine", hidden=2)
    viewer.train()
    view = viewer.view("unit-shares")
    found = view.shares
    step = int(np.abs(found.level + found.curves[1] - found.total)[5:-5].argmax()) + 5
    place = view.to_canvas(found.x[step], found.level + found.curves[1, step])
    assert viewer.hover("unit-shares", place).startswith("h2 adds")
    viewer.click_spot("unit-shares", place)
    assert viewer.workspace.unit == Unit(0, 1)


def test_painting_changes_the_outputs_and_not_the_data(user):
    look(user, "Explain", **FACES)
    run, original = user.run, shown(user).copy()
    before = user.session.frame.values[-1]
    canvas, start, end = user.view("picture"), pixel(user, 12, 8).toPoint(), pixel(user, 12, 24).toPoint()
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, LEFT, pos=end)
    user.settle()
    assert not shown(user)[11:14, 8:25].any()
    after = user.session.frame.values[-1]
    assert (after != before).all()
    assert f"{unit_value(before[0])} → {unit_value(after[0])}" in user.words("outputs")
    assert user.run is run
    assert (run.problem.dataset.inputs[user.workspace.example] == original.ravel()).all()

    weights = run.state.network.weights
    pixels, bias = float(weights[0][1, :-1] @ shown(user).ravel()), weights[0][1, -1]
    user.click_spot("products", "h2")
    said = user.hover("products", "enlarged")
    assert f"pixels {number(pixels)}" in said
    assert f"= net {number(pixels + bias)}" in said
    vote = weights[1][0, 1] * user.session.frame.values[1][1]
    assert user.hover("unit-votes", ("h2", "left")) == f"h2 → left: {number(vote, 4)}"

    user.choose("show-ink", "erase")
    user.choose("show-ink_width", "fine")
    user.click_spot("picture", pixel(user, 12, 10))
    assert shown(user)[12, 9:12].tolist() == [0, original[12, 10], 0]
    look(user, "Hidden space")
    assert "altered" in user.words("space")
    user.workspace.select_unit(None)
    user.workspace.show({"tab": "train"})
    user.settle()
    assert "altered" in user.words("network")
    assert not user.icons("network")


def test_shift_mirror_and_reset_by_buttons_and_by_keys(user):
    look(user, "Explain", **FACES)
    original = shown(user).copy()
    user.click("mirror-picture")
    user.click("shift-down")
    assert (shown(user)[1:] == original[:-1, ::-1]).all()
    assert user.heading("picture")[1] == "mirrored, 1 down"
    user.click("reset-picture")
    assert user.workspace.probe is None
    assert not user.find("reset-picture").isEnabled()

    user.view("picture").setFocus(Qt.FocusReason.TabFocusReason)
    for keys in ("L", "Up", "Space", "Shift+Right", "M"):
        user.press(keys)
    assert user.heading("picture")[1] == "painted, mirrored, 1 left"
    assert (shown(user) == 1).sum() - (original == 1).sum() in range(5, 10)
    user.press("R")
    assert (shown(user) == original).all()
    user.press("M")
    user.click_spot("examples", user.view("examples").spots[1].name)
    assert user.workspace.probe is None


def test_other_data_gets_named_bars_for_any_unit(user):
    look(user, "Explain", source="needles", hidden="30,2", epochs=2)
    assert "picture" not in user.window.tabs.cards
    user.click_spot("products", ("unit", "h1.29"))
    products = user.run.state.network.weights[0][28, :-1] * user.session.frame.values[0]
    name = user.run.problem.dataset.columns[np.abs(products).argmax()]
    assert user.hover("products", (name, "h1.29")).endswith(number(products[np.abs(products).argmax()], 4))
    assert any(word.endswith(" others") for word in user.words("products"))
    user.click_spot("products", ("unit", "h2.2"))
    assert {"h2.1", "h2.2", "net input"} <= {*user.words("products")}


def test_without_hidden_units_presets_are_offered(user):
    for section in ("Hidden space", "Explain"):
        look(user, section, source="xor", hidden=0, epochs=1)
        assert "Add a hidden layer" in user.window.tabs.absent.why.text()
        assert len(user.window.tabs.absent.buttons) == 2


@pytest.mark.slow
def test_every_kind_of_network_is_drawn(user):
    small = {**FACES, "size": "8x6", "epochs": 2}
    for settings in (
        {**small, "method": "cascade", "max_units": 2, "phase_epochs": 3, "epochs": 40},
        {**small, "method": "committee", "members": 2, "combine": "vote", "scale": "whiten"},
        {**small, "hidden": 200},
        {"source": "sine", "method": "cascade", "max_units": 2},
        {"source": "sine", "hidden": 1, "activation": "relu", "rate": 5},
        {"source": "blobs", "hidden": 1, "epochs": 2},
    ):
        user.workspace.start(new_run(settings).finished())
        user.workspace.select_unit(Unit(0, 0))
        for section in ("hidden", "explain"):
            user.workspace.show({"tab": "inside", "inside": section})
            user.settle()
            assert user.window.tabs.cards, settings
            for view in user.window.tabs.cards.keys() - {"error", "examples", "output"}:
                assert user.words(view), (view, settings)
                canvas = user.window.tabs.cards[view].view
                canvas.about(canvas.area.center())
