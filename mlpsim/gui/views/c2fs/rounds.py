"""Selection error against the number of inputs, with a point for each round."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.c2fs.rounds import show_round
from mlpsim.gui import theme
from mlpsim.gui.numbers import counted, error_text, number
from mlpsim.gui.views.c2fs.standing import ELSEWHERE, SelectionStatus, SelectionView
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, square


def about_round(standing: SelectionStatus, round_number: int, _: QPointF) -> str:
    each = standing.whole.rounds[round_number]
    what = "no connections"
    if round_number:
        what = standing.frame.evaluation.model.scaled_names[each.winner]
        what = ", ".join(filter(None, (what, standing.truth(each.winner))))
        what += "" if standing.whole.gained(round_number) else "\nIt was installed, but gained nothing."
    kept = "\nKept: the smallest network within one standard error of the lowest."
    return (
        f"Round {round_number}: {what}\n{counted(len(each.inputs), 'input')}, selection RMSE "
        f"{error_text(each.rmse)}{kept * (round_number == standing.whole.kept)}\nClick to look back at it."
    )


class RoundsView(SelectionView):
    def heading(self) -> tuple[str, str]:
        return "Selection RMSE", "a point a round"

    def draw(self, sketch: Sketch) -> None:
        if not (standing := self.standing):
            sketch.paragraph(self.area, ELSEWHERE)
            return
        record, colors, room = standing.whole, theme.colors, self.area.adjusted(38, 24, -12, -32)
        most = max(*(len(each.inputs) for each in record.rounds), 5)
        errors = [each.rmse for each in record.rounds]
        high = max(*errors, record.bar**0.5) * 1.04 or 1.0
        low = min(min(errors) - 0.12 * (high - min(errors)), 0.6 * high)

        def at(inputs: float, rmse: float) -> QPointF:
            down = (high - rmse) / (high - low)
            return QPointF(
                room.left() + 6 + (room.width() - 6) * inputs / most, room.top() + room.height() * down
            )

        for value in _ticks(max(low, 0), high, room.height() / 26):
            y = at(0, value).y()
            sketch.line(QPointF(room.left(), y), QPointF(room.right(), y), colors.grid)
            sketch.text(QRectF(0, y - 7, 35, 14), number(value), RIGHT)
        for value in _ticks(0, most, min(room.width() / 30, most)):
            sketch.text(QRectF(at(value, 0).x() - 15, room.bottom() + 3, 30, 14), number(value), CENTER)
        sketch.text(QRectF(room.left(), room.bottom() + 17, room.width(), 14), "inputs chosen")
        band = theme.faded(colors.validation, 0.22)
        if record.done:
            sketch.box(QRectF(at(0, record.bar**0.5), at(most, errors[record.lowest])), band)
        sketch.box(QRectF(8, 3, 10, 10), edge=colors.text, width=1.5)
        sketch.text(QRectF(23, 0, 40, 16), "kept", LEFT)
        sketch.box(QRectF(60, 3, 16, 10), band)
        sketch.text(QRectF(81, 0, self.area.width() - 81, 16), "one standard error", LEFT)
        points = [at(len(each.inputs), each.rmse) for each in record.rounds]
        now, later = standing.record.done, theme.faded(colors.validation, colors.ghost_opacity)
        sketch.polyline(points[now:], later, 1.5)
        sketch.polyline(points[: now + 1], colors.validation, 1.8)
        for place, point in enumerate(points):
            size = 4 if most > 30 else 6
            sketch.box(square(point, size), colors.validation if place <= now else later, radius=size / 2)
            about, click = partial(about_round, standing, place), partial(show_round, self.workspace, place)
            self.spots.append(Spot(("round", place), square(point, 14), about, click))
        sketch.box(square(points[record.kept], 12), edge=colors.text, width=1.5)
        if self.frame.project.future:
            sketch.ring(square(points[now], 12), 8)


def _ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers, at most about `most` steps apart from end to end."""
    least = (high - low) / max(most, 1.5)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= least)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
