"""The Inside tab's error surface."""

import threading

import numpy as np
import pytest

from mlpsim.experiment.error_surface import error_function
from mlpsim.gui.numbers import error_text
from mlpsim.gui.views.error_surface import controller
from mlpsim.gui.views.error_surface.controller import request_of
from mlpsim.learning.pruning import flat
from mlpsim.learning.state import measure


def settled_surface(user):
    """The surface on show, once it is of the present moment."""

    def shown():
        return user.window.tabs.cards["surface"].view.surface

    user.settle()
    user.wait_until(lambda: shown() and shown().fine and shown().request == request_of(user.session.frame))
    user.settle()
    return shown()


def look(user, **settings):
    user.start(**settings)
    user.workspace.show({"tab": "inside", "inside": "surface"})
    return settled_surface(user)


def at(user, u, v):
    return user.view("surface").to_canvas(u, v)


def test_hover_gives_the_engines_error_and_the_mark_follows_rewinding(user):
    look(user, source="xor", epochs=40)
    user.train()
    settled_surface(user)
    assert {"x1 → h1", "x2 → h1", "epoch 40"} <= {*user.words("surface")}
    weights = [each.copy() for each in user.run.state.network.weights]
    weights[0][0, :2] = 0.5, -0.25
    error = measure(user.run.state.network.with_weights(weights), user.run.problem).train_error
    assert user.hover("surface", at(user, 0.5, -0.25)).startswith(
        f"training error {error_text(error)}\nx1 → h1: 0.5\nx2 → h1: −0.25"
    )
    user.workspace.seek(7)
    assert settled_surface(user).weight_path.epochs[-1] == 40
    error = error_text(user.run.state.latest.scores.train_error)
    said = user.hover("surface", at(user, *user.run.state.network.weights[0][0, :2]))
    assert said.startswith(f"training error {error}")
    assert said.endswith(f"the run at epoch 7: error {error}")


@pytest.mark.slow
def test_weights_and_the_plane_are_chosen_in_the_bar(user):
    look(user, source="moons", epochs=10)
    user.choose("show-plane", "path")
    settled_surface(user)
    assert "no path yet" in " ".join(user.words("surface"))
    user.train()
    assert f"holds {sum(settled_surface(user).plane.shares):.1%} of the path" in " ".join(
        user.words("surface")
    )
    user.choose("show-plane", "weights")
    user.choose("weight_up-to", "upper")
    user.choose("weight_up-from", "bias")
    settled_surface(user)
    assert {"x1 → h1", "bias → upper"} <= {*user.words("surface")}
    user.click("most-moved")
    moves = np.abs(
        flat.values(user.run.state.network) - flat.values(user.run.restore_points[0].state.network)
    )
    assert [each.place(user.run.state.network) for each in settled_surface(user).plane.pair] == [
        *np.argsort(-moves)[:2]
    ]


def test_a_click_starts_descents_that_follow_the_builder(user):
    before = look(user, source="sine", hidden=0, rate=0.1).contours.extent
    run = user.run
    user.click_spot("surface", at(user, 1, 0.5))
    surface = settled_surface(user)
    assert surface.tracks["plain"].points[0] == pytest.approx([1, 0.5], abs=0.02)
    assert (surface.contours.extent, user.run) == (before, run)
    assert [line.split(":")[0] for line in user.hover("descents", 3).split("\n")] == [
        "step 3",
        *surface.tracks,
    ]
    picture = user.picture("surface")
    user.click("show-momentum_descent")
    assert "momentum" not in user.hover("descents", 3)
    assert user.picture("surface") != picture
    user.type("rate", 2)
    settled_surface(user)
    assert {"plain, η = 2", "diverged"} <= {*user.words("descents")}
    user.click("clear-descents")
    assert list(user.window.tabs.cards) == ["surface", "error"]


def test_the_keyboard_starts_descents_and_other_data_clears_them(user):
    u, v, half = look(user, source="xor").contours.extent
    user.view("surface").setFocus()
    user.press("Right")
    user.press("Up")
    user.press("Return")
    assert user.workspace.display.descent_start == pytest.approx((u + half / 10, v + half / 10))
    settled_surface(user)
    user.click("descend")
    assert user.workspace.display.descent_start == pytest.approx(user.run.state.network.weights[0][0, :2])
    user.start(source="moons")
    assert settled_surface(user).tracks == {}


def test_the_surface_of_faces_is_computed_off_the_windows_thread_and_a_sample_is_owned_up_to(
    user, monkeypatch
):
    threads, usual = set(), controller.compute_surface
    monkeypatch.setattr(
        controller, "compute_surface", lambda *a: threads.add(threading.current_thread()) or usual(*a)
    )
    monkeypatch.setattr(error_function, "MOST_WORK", 350)
    user.workspace.show({"tab": "inside", "inside": "surface"})
    settled_surface(user)
    assert "Measured on 50 of the 384 training examples." in " ".join(user.words("surface"))
    assert threads
    assert threading.main_thread() not in threads


def test_a_growing_network_says_why_it_has_none(user):
    user.start(source="xor", method="cascade")
    user.workspace.show({"tab": "inside", "inside": "surface"})
    user.settle()
    assert "gains weights" in user.window.tabs.absent.why.text()
    user.click(user.window.tabs.absent.buttons[0])
    settled_surface(user)
    assert "whole surface" in " ".join(user.words("surface"))
