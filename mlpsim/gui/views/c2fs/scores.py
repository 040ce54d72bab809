"""Every input's score in one round: named bars, or a map over the mean picture."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from mlpsim.gui import theme
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.c2fs.standing import ELSEWHERE, SelectionStatus, SelectionView
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, fitted, square, text_width
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.network.activations import Floats

_NAME_PITCH = 12  # the least room for a slanted name


class ScoresView(SelectionView):
    throttle_redraw = False  # the race moves with every epoch

    def heading(self) -> tuple[str, str]:
        if not (standing := self.standing) or not (
            standing.ranked or standing.record.done or standing.record.race
        ):
            return "Scores", "each round tries every input"
        if standing.ranked:
            return "Gain ratios", "each input alone, on the training set"
        if race := standing.record.race:
            epochs = self.frame.run.experiment.round_epochs
            return f"Round {standing.record.done + 1}", f"epoch {race.age} of {epochs}: fall in stopping RMSE"
        title = f"Round {standing.record.done}"
        if standing.winner is None:
            return title, "no winner: no input lowers the selection RMSE"
        return title, f"{standing.names[standing.winner]} wins: fall in selection RMSE"

    def draw(self, sketch: Sketch) -> None:
        if not (standing := self.standing):
            sketch.paragraph(self.area, ELSEWHERE)
        elif size := standing.picture:
            self._draw_map(sketch, standing, size)
        else:
            self._draw_bars(sketch, standing)

    def _draw_bars(self, sketch: Sketch, standing: SelectionStatus) -> None:
        colors, scores, count = theme.colors, np.nan_to_num(standing.scores), len(standing.names)
        named = (self.area.width() - 48) / count >= _NAME_PITCH
        longest = min(max(map(text_width, standing.names)), self.area.height() / 3) if named else 10
        room = self.area.adjusted(44, 34, -4, -0.87 * longest - 10 - 10 * bool(standing.relevant))
        high, low = max(float(scores.max()), 1e-3), min(float(scores.min()), 0)
        low = max(low, -high)  # a candidate that fails badly must not flatten the rest

        def y_of(score: float) -> float:
            return room.top() + room.height() * (high - max(score, low)) / (high - low)

        for value in (0.0, high) if scores.any() else (0.0,):
            y = y_of(value)
            sketch.line(
                QPointF(room.left(), y), QPointF(room.right(), y), colors.grid if value else colors.border
            )
            sketch.text(QRectF(0, y - 7, 41, 14), number(value, 2), RIGHT)
        pitch, winner, chosen = room.width() / count, standing.winner, {*standing.chosen}
        for place, score in enumerate(scores.tolist()):
            x, width = room.left() + (place + 0.5) * pitch, min(max(0.72 * pitch, 1), 40)
            bar = QRectF(QPointF(x - width / 2, y_of(0)), QPointF(x + width / 2, y_of(score))).normalized()
            sketch.box(bar, scale.sign_color(score))
            if place in chosen:
                sketch.box(square(QPointF(x, y_of(0)), 6), colors.text, colors.card, 3)
            foot = room.bottom() + 3
            if standing.relevant:
                if place in standing.relevant:
                    sketch.icon(QPointF(x, foot + 5), "star", colors.validation)
                foot += 10
            if named:
                sketch.slanted_text(QPointF(x, foot + 2), standing.names[place], longest)
            if place == winner:
                self._name_winner(sketch, standing.names[place], QPointF(x, bar.top()))
            column = QRectF(x - pitch / 2, 18, pitch, self.area.height() - 18)
            self.spots.append(Spot(("input", place), column, partial(self._about, standing, place)))
        if not named:
            ends = QRectF(room.left(), self.area.bottom() - 14, room.width(), 14)
            sketch.text(ends.adjusted(0, 0, -ends.width() / 2, 0), standing.names[0], LEFT)
            sketch.text(ends.adjusted(ends.width() / 2, 0, 0, 0), standing.names[-1], RIGHT)
        sketch.icon(QPointF(13, 8), "circle", colors.text, 7)
        sketch.text(QRectF(21, 0, 60, 16), "chosen", LEFT)
        if standing.relevant:
            sketch.icon(QPointF(82, 8), "star", colors.validation)
            sketch.text(QRectF(90, 0, 120, 16), "truly relevant", LEFT)
        if np.isnan(standing.scores).all():
            sketch.paragraph(room, "Press Next round to try every input.")

    def _name_winner(self, sketch: Sketch, name: str, top: QPointF) -> None:
        width = min(text_width(name, bold=True) + 2, self.area.width())
        left = min(max(top.x() - width / 2, 0), self.area.width() - width)
        sketch.text(QRectF(left, top.y() - 17, width, 14), name, CENTER, theme.colors.text, bold=True)

    def _draw_map(self, sketch: Sketch, standing: SelectionStatus, size: tuple[int, int]) -> None:
        problem, (width, height), colors = self.frame.problem, size, theme.colors
        room = fitted(width / height, self.area.adjusted(2, 2, -2, -20))
        mean = problem.dataset.inputs[problem.train.rows[:300]].mean(axis=0)
        sketch.image(room, scale.photo((mean - mean.min()) / (np.ptp(mean) or 1), size))
        side, scores, grid = room.width() / width, standing.scores, problem.dataset.input_grid

        def cell(place: int) -> QRectF:
            row, column = divmod(place // problem.dataset.channels, width)
            return QRectF(room.left() + column * side, room.top() + row * side, side, side)

        if np.isfinite(scores).any():
            # Every candidate gains from what they all share, so the scale begins at the typical one.
            typical, best = float(np.nanmedian(scores)), float(np.nanmax(scores))
            lead = np.clip(np.nan_to_num(scores - typical) / max(best - typical, 1e-12), 0, 1)
            sketch.image(room, _glaze(lead.reshape(grid)))
            key = QRectF(self.area.center().x() - 30, self.area.bottom() - 12, 60, 8)
            sketch.image(key, _glaze(np.linspace(0, 1, 32)[None]), smooth=True)
            sketch.box(key, edge=colors.border)
            sketch.text(QRectF(0, key.top(), key.left() - 4, 8), f"median {number(typical, 2)}", RIGHT)
            sketch.text(QRectF(key.right() + 4, key.top(), key.left(), 8), f"best {number(best, 2)}", LEFT)
        for place in standing.chosen:
            mark = square(cell(place).center(), max(side, 5) + 6 * (place == standing.winner))
            radius = mark.width() / 2 * (place == standing.winner)
            sketch.box(mark, edge="#000000", radius=radius, width=3)  # both, to show on any photo
            sketch.box(mark, edge="#ffffff", radius=radius, width=1.4)

        def about_pixel(point: QPointF) -> str:
            return self._about(standing, int(np.ravel_multi_index(cell_at(room, point, grid), grid)), point)

        self.spots.append(Spot("map", room, about_pixel))
        self.spots += [
            Spot(("input", p), cell(p), partial(self._about, standing, p)) for p in standing.chosen
        ]

    def _about(self, standing: SelectionStatus, place: int, _: QPointF) -> str:
        score, name = float(standing.scores[place]), self.frame.evaluation.model.scaled_names[place]
        state = "the winner" if place == standing.winner else "chosen" * (place in standing.chosen)
        lines = [", ".join(filter(None, (name, state, standing.truth(place))))]
        if np.isnan(score):
            return f"{lines[0]}\nnot tried"
        if standing.ranked:
            lines.append(f"gain ratio {number(score)}")
        else:
            split, way = "stopping" if standing.record.race else "selection", "down" if score >= 0 else "up"
            lines.append(
                f"{split} RMSE {error_text(float(standing.errors[place]))}, {way} {number(abs(score), 2)}"
            )
        return "\n".join([*lines, f"rank {int((standing.scores > score).sum()) + 1:,}"])


def _glaze(strengths: Floats) -> QImage:
    """The positive color, clear at 0 and solid at 1."""
    pixels = scale.rgba(np.ones(strengths.shape), 1).copy()
    pixels[..., 3] = 255 * strengths
    height, width = strengths.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
