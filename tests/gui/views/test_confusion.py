"""A confusion matrix with many classes stays readable."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui.views.drawing.sketch import Sketch
from tests.gui.views.test_zoom import wheel

PANE, MAXIMIZED = (280, 222), (1300, 640)
CLASSES = [f"s{number:02}" for number in range(40)]


@pytest.fixture
def forty(viewer, tmp_path):
    """A trained network for 40 classes, of which the last two cannot be told apart."""
    codes = np.eye(39, dtype=int)[[*range(39), 38]]
    lines = [",".join([*(f"x{place}" for place in range(39)), "person"])]
    lines += [",".join([*map(str, code), name]) for code, name in zip(codes, CLASSES, strict=True)] * 5
    (tmp_path / "people.csv").write_text("\n".join(lines))
    viewer.start(source=str(tmp_path / "people.csv"), target="person", hidden=0)
    viewer.train_for(60)
    return viewer


def row_names(view):
    """Return the lines on which the rows' names are written."""
    with patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as text:
        view.grab()
    rects = [call.args[1] for call in text.call_args_list if call.args[2] in CLASSES]
    return [QRectF(0, rect.center().y() - 4, 1, 8) for rect in rects if rect.left() == 13]


def test_a_maximized_matrix_names_every_class_on_both_axes_and_shows_every_count(forty):
    forty.card("confusion", MAXIMIZED)
    words = forty.words("confusion")
    assert all(words.count(name) == 2 for name in CLASSES)
    assert {"true", "said"} <= set(words)
    assert sum(int(word) for word in words if word.isdecimal()) == forty.workspace.evaluation.confusion.sum()


def test_a_small_matrix_labels_both_axes_and_spells_out_its_mistake(forty):
    view = forty.card("confusion", PANE).view
    words, rows = forty.words("confusion"), row_names(view)
    assert {"true", "said"} <= set(words)
    assert len(rows) >= 8
    assert sum(word in CLASSES for word in words) >= len(rows) + 8
    assert not any(first.intersects(second) for first, second in combinations(rows, 2))
    counts = forty.workspace.evaluation.confusion
    true, said = (38, 39) if counts[38, 39] else (39, 38)
    assert f"{counts[true, said]} × s{true} as s{said}" in words


def test_the_cell_pointed_at_is_named_on_both_axes_and_zooming_keeps_it_there(forty):
    view = forty.card("confusion", PANE).view
    matrix = forty.spot("confusion", "matrix").rect
    at = matrix.topLeft() + QPointF(matrix.width() * 17.5 / 40, matrix.height() * 22.5 / 40)
    about = forty.hover("confusion", at)
    assert about.startswith("said: s17, true: s22")
    assert {"s17", "s22"} <= set(forty.words("confusion"))
    wheel(view, 7, at)
    assert view.about(view.pointer) == about
    assert {"s16", "s17", "s18", "s21", "s22", "s23", "true", "said"} <= set(forty.words("confusion"))
