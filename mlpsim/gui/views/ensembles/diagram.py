"""The diagram of a committee: one example goes to every member, and their answers are combined."""

import math

from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import percent
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch
from mlpsim.gui.views.ensembles.scoring import answer_of, member_name
from mlpsim.learning.ensembles.member_summaries import member_summaries

_LINE = 16
_LEAST_ROW, _MOST_ROW = 14, 44  # the height of a member
_WIDTH_FOR_ANSWERS = 150  # a narrower member shows only its number
_THICKEST_LINK = 4


class CommitteeView(Canvas):
    """Draws each member as one box. As a single network, a committee has too many layers to read."""

    def prepare(self, frame: Frame) -> None:
        self._members = member_summaries(frame.run.state, frame.problem, frame.run.experiment)

    def heading(self) -> tuple[str, str]:
        return "Network", "each member's answer for one example; a thicker link has more say"

    def draw(self, sketch: Sketch) -> None:
        area = self.area.adjusted(1, _LINE + 2, -1, -1)
        width, top = area.width(), area.center().y() - 1.75 * _LINE
        source = QRectF(area.left(), top, 0.17 * width, 3.5 * _LINE)
        whole = QRectF(area.right() - 0.25 * width, top, 0.25 * width, 3.5 * _LINE)
        panel = QRectF(area.left() + 0.26 * width, area.top(), 0.4 * width, area.height())
        self._draw_panel(sketch, panel)
        cells, largest = self._cells(panel), max((each.share for each in self._members), default=0)
        for place, (member, cell) in enumerate(zip(self._members, cells, strict=False)):
            height = cell.center().y()
            sketch.line(_right_of(source), QPointF(panel.left(), height), theme.colors.border)
            if member.share:
                thickness = max(_THICKEST_LINK * member.share / largest, 0.5)
                sketch.line(QPointF(panel.right(), height), _left_of(whole), theme.colors.positive, thickness)
            self._draw_member(sketch, place, cell)
        for cell in cells[len(self._members) :]:
            sketch.box(cell, edge=theme.colors.grid, radius=3)
        inputs = counted(len(self.frame.problem.scaling.mean), "input")
        _draw_end(sketch, source, "Example", inputs, is_wrong=False)
        _draw_end(sketch, whole, self._combination(), *answer_of(self.frame, self.frame.evaluation.network))

    def _combination(self) -> str:
        run = self.frame.run
        if run.method.weighs_examples:
            return "Weighted vote"
        return "Vote" if run.experiment.combine == "vote" else "Mean"

    def _draw_panel(self, sketch: Sketch, panel: QRectF) -> None:
        sketch.box(panel, edge=theme.colors.border, radius=7)
        title = counted(len(self._members), "member")
        if self._members:
            title += f", each {'-'.join(map(str, self._members[0].network.sizes))}"
        line = QRectF(self.area.left(), self.area.top(), 2 * (panel.center().x() - self.area.left()), _LINE)
        sketch.text(line, title, CENTER, theme.colors.text, bold=True)

    def _cells(self, panel: QRectF) -> list[QRectF]:
        """Return a place for each member, also for those to come, in as few columns as can be read."""
        count, room = max(len(self._members), self.frame.run.experiment.members), panel.adjusted(3, 3, -3, -3)
        columns = math.ceil(count / max(room.height() // _LEAST_ROW, 1))
        rows = math.ceil(count / columns)
        width, height = room.width() / columns, min(room.height() / rows, _MOST_ROW)
        first = QRectF(room.left(), room.center().y() - rows * height / 2, width, height).adjusted(
            1, 1, -1, -1
        )
        return [first.translated(n % columns * width, n // columns * height) for n in range(count)]

    def _draw_member(self, sketch: Sketch, place: int, cell: QRectF) -> None:
        colors, member, name = theme.colors, self._members[place], member_name(self.frame, place)
        answer, is_wrong = answer_of(self.frame, member.network)
        color = colors.wrong if is_wrong else colors.text
        sketch.box(cell, colors.tint, colors.wrong if is_wrong else None, radius=3)
        if cell.width() >= _WIDTH_FOR_ANSWERS:
            sketch.text(cell.adjusted(5, 0, 0, 0), name, LEFT)
            sketch.text(cell.adjusted(72, 0, -5, 0), answer, RIGHT, color, icon="cross" if is_wrong else None)
        else:
            sketch.text(cell, str(place + 1), CENTER, color)
        self.spots.append(Spot(place + 1, cell, f"{name}\n{answer}\n{percent(member.share)} of the whole"))


def _draw_end(sketch: Sketch, box: QRectF, title: str, text: str, is_wrong: bool) -> None:
    colors = theme.colors
    sketch.box(box, colors.card, colors.muted, radius=7)
    line = QRectF(box.left() + 3, box.center().y() - _LINE, box.width() - 6, _LINE)
    sketch.text(line, title, CENTER, colors.text, 12, bold=True)
    color = colors.wrong if is_wrong else colors.text
    sketch.text(line.translated(0, _LINE), text, CENTER, color, icon="cross" if is_wrong else None)


def _left_of(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _right_of(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())
