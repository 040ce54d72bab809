"""The timeline and every exhibit, before and after playing, on each screen."""

import pytest

from mlpsim.experiment.classics.exhibits import EXHIBITS
from tests.gui.layout.screens import SCREENS, Inspection, move_to

# The options and the number of steps that give each view the most to show.
CASES = [
    ({"exhibit": "canceller", "lms_rate": 0.0002}, 1000),
    ({"exhibit": "resonance", "vigilance": 1}, 40),
    ({"exhibit": "resonance", "vigilance": 0.1}, 100),
    ({"exhibit": "hopfield", "stored_count": 100}, 30),
    ({"exhibit": "hopfield", "stored_count": 6, "storage_rule": "projection"}, 20),
    ({"exhibit": "hopfield", "stored_patterns": "own"}, 1),
    ({"exhibit": "kohonen", "map_examples": "arc", "map_shape": "line"}, 1000),
    ({"exhibit": "kohonen", "map_examples": "faces", "map_shape": "line"}, 1000),
    ({"exhibit": "kohonen", "map_examples": "faces", "map_shape": "grid"}, 1000),
    ({"exhibit": "pole"}, 20_000),
    ({"exhibit": "vehicles", "wires_crossed": True, "wire_sign": "inhibit"}, 100),
    ({"exhibit": "boltzmann", "boltzmann_hidden": 3}, 100),
]


@pytest.mark.slow
def test_every_exhibit_fits(user, monkeypatch, pytestconfig):
    inspection, moments = Inspection(user, pytestconfig), {}
    for name in ("history", *EXHIBITS):
        user.session.show({"tab": "classics", "exhibit": name})
        moments[name] = user.workspace.display
    for number, (options, steps) in enumerate(CASES):
        user.session.show(options)
        EXHIBITS[options["exhibit"]].step(user.workspace, steps)
        moments[f"{options['exhibit']} case {number}"] = user.workspace.display
    for screen in SCREENS:
        move_to(user.window, screen, monkeypatch)
        for name, display in moments.items():
            user.workspace.display = display
            inspection.look(screen, name)
    inspection.assert_no_faults()
