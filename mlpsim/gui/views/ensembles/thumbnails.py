"""Draws a network in small: its answers over one or two inputs, or else its outputs for one example."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage

from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Floats
from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.network.network import Network

_STEPS = 48
_STRENGTH = 0.55


def answers_over_plane(network: Network, problem: Problem) -> Floats:
    """Return class numbers, or the first target's value, as [row, column] with the top row first."""
    grid = InputPlane.around(problem.dataset).grid(_STEPS)
    answers = problem.coding.answers(network.outputs(problem.scaling.apply(grid.reshape(-1, grid.shape[-1]))))
    return np.asarray(answers.reshape(*grid.shape[:2], -1)[..., 0], float)


def draw_plane(sketch: Sketch, rect: QRectF, answers: Floats, problem: Problem) -> None:
    truth = problem.train.truth.reshape(len(problem.train), -1)[:, 0]
    if problem.coding.classes:
        sketch.image(rect, _regions(answers), smooth=True)
    elif len(answers) > 1:
        sketch.image(rect, scale.heatmap(answers, float(np.abs(truth).max()) or 1), smooth=True)
    else:
        heights = np.clip(0.1 + 0.8 * (answers[0] - truth.min()) / (np.ptp(truth) or 1), 0, 1)
        across = np.linspace(rect.left(), rect.right(), len(heights))
        points = [QPointF(x, rect.bottom() - y * rect.height()) for x, y in zip(across, heights, strict=True)]
        sketch.polyline(points, theme.colors.positive, 1.6)


def draw_outputs(sketch: Sketch, rect: QRectF, outputs: Floats, problem: Problem) -> None:
    """Draw a bar for each output, with that of the answer in full color."""
    coding, room = problem.coding, rect.adjusted(3, 3, -3, -1)
    if coding.classes:
        base, heights = room.bottom(), np.clip((outputs - coding.low) / (coding.high - coding.low), 0.02, 1)
    else:
        base, heights = room.center().y(), np.clip(outputs / 6, -0.5, 0.5)
    pitch = min(room.width() / len(outputs), 22)
    left = room.center().x() - pitch * len(outputs) / 2
    for place, height in enumerate(heights.tolist()):
        color = theme.faded(scale.sign_color(height), 1 if place == outputs.argmax() else 0.45)
        bar = QRectF(left + (place + 0.1) * pitch, base, 0.8 * pitch, -height * room.height())
        sketch.box(bar.normalized(), color)


def _regions(answers: Floats) -> QImage:
    palette = np.array([QColor(color).getRgb() for color in theme.CLASS_COLORS])
    card = np.array(QColor(theme.colors.card).getRgb())
    pixels = (card + _STRENGTH * (palette[answers.astype(int) % len(palette)] - card)).astype(np.uint8)
    height, width = answers.shape
    return QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
