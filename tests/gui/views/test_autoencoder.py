"""An autoencoder in the window: choosing one, its views, and dragging its code."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from mlpsim.experiment.autoencoder.codes import ExploredCode
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.gui.files.report_figures import report_figures
from mlpsim.gui.pages.catalog import PAGES
from mlpsim.gui.pages.page import Arrangement

DIGITS = {"source": "drawn-digits", "examples": 150, "size": (10, 10)}
SMALL = {**DIGITS, "target": "itself", "epochs": 12}
PLACES = [
    *({"tab": tab} for tab in ("train", "grow", "prune", "compare", "drive")),
    *({"tab": "data", "data": section} for section in ("examples", "scaling")),
    *({"tab": "inside", "inside": each} for each in ("steps", "activation", "surface", "hidden", "explain")),
    {"tab": "train", "break_down": True},
]


def show(user, **options):
    user.session.show(options)
    user.settle()


def test_the_builder_makes_an_autoencoder_whose_reconstructions_follow_training(user):
    user.start(**DIGITS)
    user.choose("target", "itself (autoencoder)")
    user.wait()
    assert user.choices("method") == ["backprop"]
    assert "100-25-100 autoencoder" in user.heading("network")[1]
    rows, before = user.view("examples").rows.copy(), user.picture("examples")
    user.train_for(3)
    assert user.picture("examples") != before
    assert np.array_equal(user.view("examples").rows, rows)
    assert "reconstructed with an RMSE of" in user.hover("examples", int(rows[1]))
    user.click_spot("network", Unit(0, 2))
    assert "weights out" in " ".join(user.words("network"))
    user.choose("target", "digit")
    user.wait()
    assert user.run.final_network.sizes[-1] == 10


def test_every_tab_shows_an_autoencoder_or_says_why_not(user):
    user.start(**SMALL)
    user.train()
    for place in PLACES:
        show(user, **place)
        user.wait()
        arranged = PAGES[place["tab"]].arrange(user.session.frame)
        if isinstance(arranged, Arrangement):
            for name in (name for _, views in arranged.rows for name in views):
                assert name in VIEWS and max(map(len, user.words(name)), default=0) < 300
        else:
            assert arranged.why
        assert not user.notice
    assert {"Reconstructions", "Pixel errors"} <= {figure.title for figure in report_figures(user.workspace)}


def test_dragging_across_the_map_moves_a_code_of_two_units(user):
    user.start(**SMALL, hidden=2)
    user.train()
    show(user, tab="inside", inside="hidden")
    view, weights, before = user.view("space"), user.run.state.network, user.picture("decoded")
    assert [name for *_, name in view.legend()] == list("0123456789")
    assert len({(shape, color) for shape, color, _ in view.legend()}) == 10
    user.drag("space", [view.to_canvas(0, 0), view.to_canvas(0.2, 0.2), view.to_canvas(0.6, -0.4)])
    assert ExploredCode.of(user.workspace).values == pytest.approx([0.6, -0.4], abs=0.02)
    assert user.picture("decoded") != before and "your code" in user.words("decoded")
    assert user.run.state.network is weights
    user.click("reset-code")
    assert user.picture("decoded") == before
    _, x, y = view.points()
    user.click_spot("space", view.to_canvas(x[0], y[0]))
    assert user.workspace.example == view.nearest(view.to_canvas(x[0], y[0]))
    assert not ExploredCode.of(user.workspace).is_moved


def test_a_slider_moves_one_unit_of_a_wide_code(user):
    user.start(**SMALL, hidden=(12, 6, 12))
    user.train()
    show(user, tab="inside", inside="hidden")
    own, cell = ExploredCode.of(user.workspace).values, user.spot("code-sliders", 2).rect
    user.drag("code-sliders", [cell.center(), cell.topRight() + QPointF(0, 60)])
    assert ExploredCode.of(user.workspace).values == pytest.approx([*own[:2], 1, *own[3:]])
    user.hover("code-sliders", 2)
    for _ in range(2):
        QTest.keyClick(user.view("code-sliders"), Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert ExploredCode.of(user.workspace).values[2] == pytest.approx(0.8)
    user.choose("show-space_layer", "hidden 1, 12 units")
    assert user.view("code-sliders").count() == 12 and not ExploredCode.of(user.workspace).is_moved


@pytest.mark.parametrize("hidden", [0, 1, 300])
def test_unlabeled_color_pictures_are_drawn_with_any_code(viewer, tmp_path, hidden):
    for number in range(12):
        pixels = np.random.default_rng(number).integers(0, 255, (6, 8, 3), np.uint8)
        Image.fromarray(pixels).save(tmp_path / f"{number}.png")
    viewer.start(source=tmp_path, target="itself", color=True, size=(8, 6), hidden=hidden)
    viewer.train_for(2)
    for name in ("network", "examples", "confusion", "browser", "outputs"):
        assert viewer.words(name)
    titles = [viewer.heading(name)[0] for name in ("space", "code-sliders", "decoded")]
    assert titles == (["Code map", "Code", "Decoded"] if hidden else ["Code"] * 3)
