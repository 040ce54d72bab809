"""Single neurons in the window: wiring by hand, stepping a rule, and dragging its line."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtTest import QTest

import mlpsim
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.gui.user import LEFT


def weights(user):
    return user.run.state.network.weights[0].copy()


def drag(user, start, end):
    view = user.view("line")
    QTest.mousePress(view, LEFT, pos=start.toPoint())
    for share in (0.3, 0.6, 1):
        QTest.mouseMove(view, QLineF(start, end).pointAt(share).toPoint())
        user.settle()
    QTest.mouseRelease(view, LEFT, pos=end.toPoint())
    user.settle()


def test_xor_is_wired_by_clicks_and_saved(user, tmp_path):
    user.choose("source", "xor")
    user.choose("method", "mcculloch-pitts")
    assert user.heading("truth")[1] == "2 of 4 rows match"
    user.click_spot("wiring", ("link", 0, 0, 0))
    user.click_spot("wiring", ("link", 0, 0, 1))
    user.click("add-unit")
    user.click("add-unit")
    assert user.icons("truth").count("tick") == 3
    for spot in [("link", 0, 1, 0), ("link", 0, 1, 1), ("raise", 0, 1), ("link", 1, 0, 1), ("link", 1, 0, 1)]:
        user.click_spot("wiring", spot)
    assert user.heading("truth")[1] == "4 of 4 rows match"
    user.click_spot("truth", ("case", 3))
    assert user.hover("wiring", ("unit", 1, 0)) == "output is silent: an inhibitory input is on."

    save_project(user.workspace.project, tmp_path / "xor.mlpsim")
    assert open_project(tmp_path / "xor.mlpsim").run.score("train").accuracy == 1
    mlpsim.load(tmp_path / "xor.mlpsim").export(tmp_path / "xor.json")
    assert mlpsim.load(tmp_path / "xor.json").weights[1].tolist() == [[1, -10, -1]]
    user.click("remove-unit")
    assert user.heading("truth")[1] == "3 of 4 rows match"
    user.menu("Undo")
    for button in ("train", "step"):
        user.click(button)
        user.wait()
        assert "do not learn" in user.status + user.notice
    assert user.heading("truth")[1] == "4 of 4 rows match"


def test_no_knob_hides_another_in_the_largest_wiring(user):
    user.start(source="parity-4", method="mcculloch-pitts")
    for _ in range(4):
        user.click("add-unit")
    view = user.view("wiring")
    assert not user.find("add-unit").isEnabled()
    assert all(view.spot_at(spot.rect.center()) is spot for spot in view.spots)


def test_a_step_shows_its_arithmetic(user):
    user.start(source="and", method="hebb", rate=1, shuffle=False)
    user.click("one-example")
    user.wait()
    words = user.words("rule")
    assert {"Example 1: and = 0", "Δw = 1 · (−1) · x"} <= {*words}
    assert words[-5:] == ["bias", "1", "0", "−1", "−1"]
    assert user.workspace.example == 0


def test_a_drag_moves_the_line_and_is_one_undo(user):
    user.start(source="separable", method="perceptron", scale="standardize")
    first, view = weights(user), user.view("line")
    handles = view.handles(0)
    across = QPointF(handles.dy(), -handles.dx()) * (30 / handles.length())
    drag(user, handles.center(), handles.center() + across)
    assert np.allclose(weights(user)[0, :2], first[0, :2], atol=1e-4)
    assert weights(user)[0, 2] < first[0, 2]
    user.menu("Undo")
    assert np.array_equal(weights(user), first)

    for handle, (x, y) in (("p1", (-0.9, -0.5)), ("p2", (1.5, 1.3))):
        drag(user, getattr(view.handles(0), handle)(), view.to_canvas(x, y))
    assert user.heading("line")[1].startswith("0 training mistakes")
    user.click("flip-line")
    assert user.heading("line")[1].startswith("60 training mistakes")


def test_a_drag_of_the_line_ends_with_its_data(user):
    user.start(source="separable", method="perceptron")
    view = user.view("line")
    start = view.handles(0).center()
    QTest.mousePress(view, LEFT, pos=start.toPoint())
    user.start(source="moons", method="perceptron")
    before, end = user.run, (start + QPointF(25, 25)).toPoint()
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, LEFT, pos=end)
    user.settle()
    assert user.run is before


def test_keys_move_the_line_even_from_zero_weights(user):
    user.start(source="and", method="hebb")
    user.view("line").setFocus()
    for keys in ("Shift+Left", "Shift+Left", "Shift+Up"):
        user.press(keys)
    across, up, bias = weights(user)[0]
    assert across < 0 < up
    assert bias < 0
    user.menu("Undo")
    assert not weights(user).any()


def test_every_rule_trains_on_every_kind_of_data(user):
    for source, method in (("blobs", "perceptron"), ("sine", "adaline"), ("parity-4", "hebb")):
        user.start(source=source, method=method, epochs=2)
        user.train()
        assert user.run.state.epoch == 2
        assert all(user.view(name) for name in user.window.tabs.cards)
        assert "bias" in user.words("rule")


def test_the_window_asks_only_for_what_the_neurons_can_do(user):
    user.choose("preset", "Wire a gate")
    assert user.status.endswith("to wire it.")
    user.start(source="xor", method="perceptron", epochs=50)
    assert user.figure("epoch")[1] == "0 / 50"
    user.train()
    assert (user.figure("epoch")[1], user.find("train").text()) == ("50 / 50", "Train more")


def test_a_line_placed_by_hand_is_not_put_down_to_the_rule(user):
    user.start(source="separable", method="perceptron")
    user.train()
    assert user.status.startswith("Solved in")
    user.click("flip-line")
    user.click("flip-line")
    assert user.status == "Every training example is right."
