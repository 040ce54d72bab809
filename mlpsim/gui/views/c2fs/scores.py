"""Shows every input's score in one round: as named bars, or as a map over the mean picture."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from mlpsim.data.problem import Problem
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.c2fs.status import SelectionStatus, SelectionView
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.plot import Legend, Plot, pen
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, fitted, square, text_width
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.memo import memo
from mlpsim.network.activations import Floats

_NAME_PITCH = 12  # the least room for a slanted name


def scores_view(frame: Frame) -> type[Canvas]:
    status = SelectionStatus.of(frame)
    return ScoreMapView if status and status.image_size else ScoreBarsView


class ScoreBarsView(SelectionView, Plot):
    depends_on_size = True  # the width decides whether all names fit

    def build(self) -> None:
        self._bars = {-1: self.add_bars(), 1: self.add_bars()}

    def heading(self) -> tuple[str, str]:
        return self.status.heading() if self.status else ("Scores", "")

    def legend(self) -> Legend:
        chosen: Legend = [("circle", theme.colors.text, "chosen")]
        if self.status and self.status.relevant:
            return [*chosen, ("star", theme.colors.validation, "truly relevant")]
        return chosen

    def graph_area(self) -> QRectF:
        return super().graph_area().adjusted(0, 0, 0, -0.87 * self._name_length())

    def plot(self) -> None:
        assert self.status
        scores = np.nan_to_num(self.status.scores)
        high = max(float(scores.max()), 1e-3)
        # A candidate that fails badly must not flatten the rest.
        low = max(min(float(scores.min()), 0), -high)
        for sign, bars in self._bars.items():
            places, color = np.flatnonzero(sign * scores > 0), scale.sign_color(sign)
            bars.setVisible(len(places) > 0)
            if len(places):
                bars.setOpts(x=places, width=0.72, height=scores[places], brush=color, pen=pen(color))
        self.left.setStyle(showValues=bool(scores.any()))
        self.bottom.setStyle(showValues=not self._name_length())
        self.bottom.configure(categories=self.status.names)
        self.set_ranges((-0.5, len(scores) - 0.5), (low, high + 0.16 * (high - low)))

    def annotate(self, sketch: Sketch) -> None:
        status, inside, colors = self.status, self.inside, theme.colors
        assert status
        for place in status.chosen:
            sketch.box(square(self.to_canvas(place, 0), 6), colors.text, colors.card, 3)
        if (winner := status.winner) is not None:
            top, name = self.to_canvas(winner, max(float(status.scores[winner]), 0)), status.names[winner]
            width = min(text_width(name, bold=True) + 2, self.area.width())
            left = min(max(top.x() - width / 2, 0), self.area.width() - width)
            sketch.text(QRectF(left, top.y() - 17, width, 14), name, color=colors.text, bold=True)
        if np.isnan(status.scores).all():
            sketch.paragraph(inside, "Press Next round to try every input.")

    def draw_margins(self, sketch: Sketch) -> None:
        status, inside, length = self.status, self.inside, self._name_length()
        assert status
        first, last = self.shown_ranges[0]
        pitch, foot = inside.width() / (last - first), inside.bottom() + (15 if status.relevant else 5)
        for place in range(max(math.ceil(first), 0), min(math.floor(last) + 1, len(status.names))):
            x = inside.left() + (place - first) * pitch
            if place in status.relevant:
                sketch.icon(
                    QPointF(x, inside.bottom() + (8 if length else 0)), "star", theme.colors.validation
                )
            if length:
                sketch.slanted_text(QPointF(x, foot), status.names[place], length)
            column = QRectF(x - pitch / 2, inside.top(), pitch, self.area.height() - inside.top())
            self.spots.append(Spot(("input", place), column, partial(status.about_input, place)))

    def _name_length(self) -> float:
        """Return the length of the slanted names, or 0 if they do not all fit and the axis names a few."""
        if not self.status or (self.area.width() - 60) / len(self.status.names) < _NAME_PITCH:
            return 0
        return min(max(map(text_width, self.status.names)), self.area.height() / 3)


class ScoreMapView(Canvas):
    zoomable = True

    def prepare(self, frame: Frame) -> None:
        status = SelectionStatus.of(frame)
        assert status and status.image_size
        self.status, self._size = status, status.image_size

    def heading(self) -> tuple[str, str]:
        return self.status.heading()

    def draw(self, sketch: Sketch) -> None:
        status, dataset, (width, height) = self.status, self.frame.problem.dataset, self._size
        room = fitted(width / height, self.area.adjusted(2, 2, -2, -20))
        sketch.image(room, scale.photo(_mean_picture(self.frame.problem), self._size))
        side, scores, grid = room.width() / width, status.scores, dataset.input_grid
        if np.isfinite(scores).any():
            # Every candidate gains from what they all share, so the scale begins at the typical one.
            typical, best = float(np.nanmedian(scores)), float(np.nanmax(scores))
            lead = np.clip(np.nan_to_num(scores - typical) / max(best - typical, 1e-12), 0, 1)
            sketch.image(room, _tinted(lead.reshape(grid)))
            key = QRectF(self.area.center().x() - 30, self.area.bottom() - 12, 60, 8)
            sketch.image(key, _tinted(np.linspace(0, 1, 32)[None]), smooth=True)
            sketch.box(key, edge=theme.colors.border)
            sketch.text(QRectF(0, key.top(), key.left() - 4, 8), f"median {number(typical, 2)}", RIGHT)
            sketch.text(QRectF(key.right() + 4, key.top(), key.left(), 8), f"best {number(best, 2)}", LEFT)

        def about_pixel(point: QPointF) -> str:
            return status.about_input(int(np.ravel_multi_index(cell_at(room, point, grid), grid)), point)

        self.spots.append(Spot("map", room, about_pixel))
        for place in status.chosen:
            row, column = divmod(place // dataset.channels, width)
            cell = QRectF(room.left() + column * side, room.top() + row * side, side, side)
            outline, radius = square(cell.center(), max(side, 5)), 0.0
            if place == status.winner:
                outline, radius = outline.adjusted(-3, -3, 3, 3), outline.width() / 2 + 3
            sketch.box(outline, edge="#000000", radius=radius, width=3)  # both, to show on any photo
            sketch.box(outline, edge="#ffffff", radius=radius, width=1.4)
            self.spots.append(Spot(("input", place), cell, partial(status.about_input, place)))


@memo
def _mean_picture(problem: Problem) -> Floats:
    """Return the mean of the first training pictures, stretched to run from 0 to 1."""
    mean = problem.dataset.inputs[problem.train.rows[:300]].mean(axis=0)
    return np.asarray((mean - mean.min()) / (np.ptp(mean) or 1))


def _tinted(strengths: Floats) -> QImage:
    """Return a picture in the positive color, which is clear at 0 and solid at 1."""
    pixels = scale.rgba(np.ones(strengths.shape), 1).copy()
    pixels[..., 3] = 255 * strengths
    height, width = strengths.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
