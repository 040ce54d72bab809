"""The whole ensemble and then each member, with its score, its vote and its answer."""

import math

from PySide6.QtCore import QRectF

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch
from mlpsim.gui.views.ensembles import portraits
from mlpsim.gui.views.ensembles.scoring import Yardstick, is_restarts, member_name
from mlpsim.learning.ensembles.member_summaries import MemberSummary, member_summaries
from mlpsim.network.network import Network

_LINE = 13
_WORDS = 3 * _LINE + 14  # a cell's height without its picture
_LEAST_WIDTH, _MOST_WIDTH = 70, 170


class MembersView(Gallery):
    options = ("split",)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._seats: list[MemberSummary] = []
        self._planes: dict[int, tuple[object, object, Floats]] = {}

    def present(self, frame: Frame) -> None:
        run, shown = frame.run, frame.evaluation.network
        self._seats = member_summaries(run.state, run.problem, run.experiment)
        self._whole = MemberSummary(shown, frame.evaluation.checkpoint.scores, 1, None, None)
        if is_restarts(frame):
            self._whole = MemberSummary(run.state.best.network, run.state.best.scores, 1, None, None)
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        answer = "" if self.frame.kind == "plane" else "; bars: outputs for the selected example"
        return "Tries" if is_restarts(self.frame) else "Members", Yardstick.of(self.frame).name + answer

    def count(self) -> int:
        """Those still to come keep their places, so that nothing moves as they join."""
        return 1 + max(len(self._seats), self.frame.run.experiment.members)

    def cell_size(self) -> tuple[float, float]:
        """The largest at which all fit, or else the smallest that can be read."""
        width, height = self.area.width() - 10, self.area.height()
        most = max(int(width // _LEAST_WIDTH), 1)
        for columns in range(min(math.ceil(width / _MOST_WIDTH), most), most + 1):
            rows = math.ceil(self.count() / columns)
            if height / rows - _WORDS >= 0.6 * width / columns:
                return width / columns - 0.01, min(height / rows, width / columns + _WORDS)
        return _LEAST_WIDTH, height / max(height // (_WORDS + 36), 1)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        colors, cell = theme.colors, rect.adjusted(2, 1, -2, -1)
        picture = cell.adjusted(4, _LINE + 4, -4, -2 * _LINE - 6)
        if self.frame.kind == "plane" and (spare := picture.width() - 1.25 * picture.height()) > 0:
            picture.adjust(spare / 2, 0, -spare / 2, 0)
        title = QRectF(cell.left(), cell.top() + 2, cell.width(), _LINE)
        if index > len(self._seats):
            sketch.text(title, self._name(index))
            sketch.box(picture, edge=colors.grid)
            return
        seat = self._seats[index - 1] if index else self._whole
        if not index:
            sketch.box(cell, colors.tint, radius=5)
        sketch.text(title, self._name(index), CENTER, colors.text, bold=not index)
        self._draw_portrait(sketch, index, picture, seat.network)
        sketch.box(picture, edge=colors.accent if index and seat.vote is None else colors.border)
        line = QRectF(cell.left(), picture.bottom() + 3, cell.width(), _LINE)
        score = Yardstick.of(self.frame).text(seat.scores)
        if role := self._role(index, seat):
            score += f" · {role}" if self.frame.kind != "plane" and cell.width() > 95 else ""
        sketch.text(line, score, CENTER, colors.text, bold=not index)
        answer, wrong = self._answer(seat.network)
        if self.frame.kind != "plane" or not role:
            color = colors.wrong if wrong else None
            sketch.text(line.translated(0, _LINE), answer, CENTER, color, icon="cross" if wrong else None)
        else:
            sketch.text(line.translated(0, _LINE), role)
        if index and self.frame.run.method.weighs_examples:
            size = seat.share / max(each.share for each in self._seats)
            sketch.box(QRectF(picture.left(), picture.bottom(), size * picture.width(), 3), colors.text)
        self.spots.append(Spot(index or "whole", cell, lambda _: self._about(index, seat)))

    def _name(self, index: int) -> str:
        whole = "Best" if is_restarts(self.frame) else "Together"
        return member_name(self.frame, index - 1) if index else whole

    def _role(self, index: int, seat: MemberSummary) -> str:
        if not index:
            return ""
        if seat.vote is None:
            return "learning" if self.frame.run.begun else "untrained"
        if is_restarts(self.frame):
            return "best" if seat.share else ""
        return f"vote {seat.vote:.2f}" if self.frame.run.method.weighs_examples else ""

    def _outputs(self, network: Network) -> Floats:
        return network.outputs(self.frame.problem.scaling.apply(self.frame.inputs[None]))

    def _answer(self, network: Network) -> tuple[str, bool]:
        """For the selected example, and whether it is wrong."""
        problem = self.frame.problem
        answer = problem.coding.answers(self._outputs(network))[0]
        wrong = bool(problem.coding.classes) and bool(answer != problem.truth[self.frame.example])
        return f"said {problem.coding.describe(answer)}", wrong

    def _draw_portrait(self, sketch: Sketch, index: int, rect: QRectF, network: Network) -> None:
        problem = self.frame.problem
        if self.frame.kind != "plane":
            portraits.draw_outputs(sketch, rect, self._outputs(network)[0], problem)
            return
        # A finished member's arrays never change, though each frame wraps them in a new Network.
        weights, known = network.weights[-1], self._planes.get(index)
        if known is None or known[0] is not weights or known[1] is not problem:
            known = self._planes[index] = weights, problem, portraits.answers_over_plane(network, problem)
        portraits.draw_plane(sketch, rect, known[2], problem)

    def _about(self, index: int, seat: MemberSummary) -> str:
        lines, classes = [self._name(index)], bool(self.frame.problem.coding.classes)
        for validation in (False, True)[: 1 + bool(len(self.frame.problem.validation))]:
            sticks = [Yardstick(validation, accuracy) for accuracy in (False, True)[: 1 + classes]]
            lines += [f"{stick.name} {stick.text(seat.scores)}" for stick in sticks]
        if index and not is_restarts(self.frame):
            earned = seat.vote is not None and self.frame.run.method.weighs_examples
            lines.append(f"vote {number(seat.vote or 0)}, " * earned + f"{percent(seat.share)} of the whole")
        return "\n".join([*lines, f"selected example: {self._answer(seat.network)[0]}"])
