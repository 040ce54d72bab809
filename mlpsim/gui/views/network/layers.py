"""Draws what makes a layer read as one: its panel, its caption, and its units with their names."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from mlpsim.data.scaling import Floats
from mlpsim.data.words import counted
from mlpsim.experiment.backprop_steps.notations import Notation
from mlpsim.experiment.prediction.model import Model
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, text_width
from mlpsim.gui.views.network.inputs import draw_input_names
from mlpsim.gui.views.network.layout import (
    CAPTION_HEIGHT,
    LayerPlace,
    LayerShape,
    NetworkLayout,
    fits_in_column,
)

_NAME_SIZE = 10
_FEW_CIRCLES, _LEAST_CIRCLE_WITH_TEXT = 20, 26
_DROPPED_FILL, _DROPPED_CROSS = "#0b0c0f", "#9ba4b2"  # the same in the light and the dark look
_CAPTION_GAP = 6  # the least space between two captions


def circles(model: Model, layer: int, largest: float) -> LayerShape:
    """Return the shape of a layer whose units are circles. The inputs are layer −1."""
    count = model.network.sizes[layer + 1]
    if layer < 0:
        return LayerShape(count, largest, least_in_column=3.2, label_height=2)
    if layer == len(model.network.layers) - 1:
        return LayerShape(count, largest, least_in_column=5, label_height=2)
    name_width = text_width(model.unit_names(layer)[-1], _NAME_SIZE) + 3
    return LayerShape(count, largest, least_in_column=5, name_width=name_width)


def input_names_width(model: Model, inputs: LayerShape, room: QRectF) -> float:
    """Return the width that the inputs' names need. A block of inputs has none beside it."""
    if not fits_in_column(inputs, room.height()):
        return 0.0
    return min(max(map(text_width, model.scaled_names)) + 6, 0.28 * room.width(), 170)


def name_inputs(sketch: Sketch, frame: Frame, place: LayerPlace, highlight_category: bool = False) -> None:
    if place.is_block or place.panel.left() < 8:
        return
    top = place.cells[0].center().y() - place.pitch / 2
    room = QRectF(0, top, place.panel.left() - 3, place.pitch * len(place.cells))
    draw_input_names(sketch, frame, room, highlight_category)


def draw_layers(sketch: Sketch, layout: NetworkLayout, model: Model, notation: Notation) -> None:
    """Draw each layer's panel, with its name and size above it and its units' names in it."""
    fill = theme.flattened(theme.faded(theme.colors.window, 0.45))
    for layer, place in enumerate(layout.layers, start=-1):
        edge = theme.colors.muted if place.is_block else theme.colors.border
        sketch.box(place.panel, fill, edge, min(7, place.panel.width() / 2))
        if place.names:
            names = model.scaled_names if layer < 0 else model.unit_names(layer)
            align = RIGHT if place.names_are_beside else CENTER
            for unit, rect in place.names.items():
                sketch.text(rect, names[unit], align, size=_NAME_SIZE)
    _draw_captions(sketch, layout, model, notation)


def draw_circles(sketch: Sketch, cells: list[QRectF], values: Floats) -> None:
    """Draw a layer's units as circles in the colors of their values."""
    limit = max(float(np.abs(values).max()), 1)
    if len(cells) <= _FEW_CIRCLES or cells[0].width() >= _LEAST_CIRCLE_WITH_TEXT:
        for cell, value in zip(cells, values.tolist(), strict=True):
            sketch.unit(cell, value, limit)
        return
    # Qt draws a hairline many times as fast as any other outline.
    painter = sketch.painter
    painter.setPen(QPen(theme.faded(theme.colors.muted, 0.6), 0))
    for cell, color in zip(cells, scale.rgba(values, limit).tolist(), strict=True):
        painter.setBrush(QColor(*color))
        painter.drawEllipse(cell)


def darken(sketch: Sketch, cells: list[QRectF], dropped: NDArray[np.bool_], are_round: bool = True) -> None:
    """Cover the units that dropout has left out, and put a cross on those that have room for one."""
    for unit in np.flatnonzero(dropped):
        cell = cells[unit]
        sketch.box(cell, _DROPPED_FILL, radius=cell.width() / 2 if are_round else 0)
        if (side := min(cell.width(), cell.height())) >= 9:
            sketch.icon(cell.center(), verdict_icon(False), _DROPPED_CROSS, min(0.6 * side, 16))


def draw_bands(sketch: Sketch, layout: NetworkLayout, layers: Iterable[int]) -> None:
    """Draw a faint band into each of these layers, which stands for the links that are too many to draw."""
    painter = sketch.painter
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # its edges are too faint to need it
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.flattened(theme.faded(theme.colors.muted, 0.06))))
    for layer in layers:
        before, after = layout.layers[layer : layer + 2]
        left, right = before.panel.right(), after.panel.left()
        corners = (
            QPointF(left, before.cells[0].top()),
            QPointF(right, after.cells[0].top()),
            QPointF(right, after.cells[-1].bottom()),
            QPointF(left, before.cells[-1].bottom()),
        )
        painter.drawPolygon(corners)
    painter.restore()


def draw_photo_lines(sketch: Sketch, layout: NetworkLayout) -> None:
    """Join the picture to the first layer. A line to a unit stands for the links from all pixels."""
    photo, fed = layout.layers[:2]
    if fed.is_block:
        draw_bands(sketch, layout, [0])
        return
    for unit in range(len(fed.cells)):
        width = 2 if len(fed.cells) < 9 else 1
        sketch.line(photo.port(0, leaving=True), fed.port(unit, leaving=False), theme.colors.border, width)


def _draw_captions(sketch: Sketch, layout: NetworkLayout, model: Model, notation: Notation) -> None:
    """Write the longest form of the captions in which all fit. Of very many layers, some go without."""
    network = model.network
    names = [notation.layer_name(network, layer) for layer in range(-1, len(network.layers))]
    counts = [f"{size:,}" for size in network.sizes]
    sizes = [counts[0], *(counted(size, "unit") for size in network.sizes[1:])]
    short = [{"Input": "In", "Output": "Out"}.get(name, name[0] + name.partition(" ")[2]) for name in names]
    right = layout.layers[-1].panel.right() + 40  # the outputs' names leave this free
    names, short = ([f"{name}:" for name in each] for each in (names, short))
    for form in ((names, sizes), (names, counts), (short, counts), ([""] * len(names), counts)):
        captions = list(zip(*form, strict=True))
        lefts = _caption_lefts(layout, [_caption_width(*caption) for caption in captions], right)
        if None not in lefts:
            break
    top = layout.layers[0].panel.top() - CAPTION_HEIGHT
    for (name, size), left in zip(captions, lefts, strict=True):
        if left is None:
            continue
        if name:
            width = text_width(name, 11, True)
            sketch.text(QRectF(left, top, width, 14), name, LEFT, theme.colors.text, 11, True)
            left += width + 2
        sketch.text(QRectF(left, top, text_width(size), 14), size, LEFT)


def _caption_width(name: str, size: str) -> float:
    return (text_width(name, 11, True) + 2 if name else 0) + text_width(size)


def _caption_lefts(layout: NetworkLayout, widths: list[float], right: float) -> list[float | None]:
    """Return where each caption begins, or None for one that would meet the one before it."""
    lefts: list[float | None] = []
    free = 0.0
    for place, width in zip(layout.layers, widths, strict=True):
        left = max(min(place.panel.center().x() - width / 2, right - width), 0)
        if left >= free:
            lefts.append(left)
            free = left + width + _CAPTION_GAP
        else:
            lefts.append(None)
    return lefts
