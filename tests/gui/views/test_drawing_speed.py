"""What the views keep from frame to frame must look, and answer, like what they would make afresh."""

from unittest.mock import patch

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.views.cascade.weight_marks import strip_image
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch
from mlpsim.gui.widgets import row


def written(text, align):
    image = QImage(120, 40, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        Sketch(painter).text(QRectF(10.3, 9.8, 91.5, 14), text, align)
    return image


@pytest.mark.parametrize("align", [LEFT, CENTER, RIGHT])
@pytest.mark.parametrize("text", ["said: left", "½Σ(t − y)²", "<b>a & b</b>", "two\nlines"])
def test_a_line_that_keeps_its_layout_looks_as_qt_would_write_it(viewer, text, align):
    def write_afresh(sketch, rect, flags, _whole, shown):
        sketch.painter.drawText(rect, flags, shown)

    with patch.object(Sketch, "_write", write_afresh):
        expected = written(text, align)
    assert written(text, align) == expected != written("", align)


@pytest.mark.parametrize("make", [scale.key, lambda: strip_image(np.linspace(-1, 1, 40), 20)])
def test_kept_pictures_follow_the_colors(viewer, make):
    for colors in (theme.LIGHT, theme.DARK):
        with patch.object(theme, "colors", colors):
            assert make().pixelColor(0, 0) == QColor(colors.negative)


def test_a_units_kept_spot_tells_of_the_present_weights_and_place(viewer):
    viewer.start("xor")
    unit = Unit(0, 0)
    before, place = viewer.hover("network", unit), viewer.spot("network", unit).rect
    viewer.train_for(300)
    assert viewer.hover("network", unit) != before
    viewer.card("network").resize(900, 600)
    assert viewer.spot("network", unit).rect == viewer.view("network").placement.cell(unit) != place


def test_each_of_two_graphs_is_painted_once_for_a_frame(viewer):
    viewer.start("xor")
    window = QWidget()
    cards = [Card("error", viewer.editor) for _ in range(2)]
    row(*cards, on=window)
    window.resize(900, 400)
    paint = pg.GraphicsView.paintEvent
    with patch.object(pg.GraphicsView, "paintEvent", autospec=True, side_effect=paint) as painted:
        for _ in range(3):  # the first frames also lay the cards out
            painted.reset_mock()
            viewer.train(40)
            viewer.editor.refresh_frame()
            for card in cards:
                card.present(viewer.editor.frame)
            window.show()
            for _ in range(3):
                QApplication.processEvents()
    window.hide()
    window.deleteLater()
    assert painted.call_count == 2
