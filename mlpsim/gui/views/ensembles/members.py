"""Shows the whole ensemble and then each member, with its score, its vote and its answer."""

import math
from itertools import product

from PySide6.QtCore import QRectF

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch
from mlpsim.gui.views.ensembles import thumbnails
from mlpsim.gui.views.ensembles.scoring import ScoreKind, answer_of, is_restarts, member_name, outputs_of
from mlpsim.learning.ensembles.member_summaries import MemberSummary, member_summaries
from mlpsim.network.network import Network

_LINE = 13
_TEXT_HEIGHT = 3 * _LINE + 14  # a cell's height without its picture
_LEAST_WIDTH, _MOST_WIDTH = 70, 170


class MembersView(Gallery):
    options = ("split",)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._planes: dict[int, tuple[object, object, Floats]] = {}

    def prepare(self, frame: Frame) -> None:
        run, shown = frame.run, frame.evaluation.network
        self._members = member_summaries(run.state, run.problem, run.experiment)
        self._whole = MemberSummary(shown, frame.evaluation.checkpoint.scores, 1, None, None)
        if is_restarts(frame):
            self._whole = MemberSummary(run.state.best.network, run.state.best.scores, 1, None, None)

    def heading(self) -> tuple[str, str]:
        answer = "" if self.frame.kind == "plane" else "; bars: outputs for the selected example"
        return "Tries" if is_restarts(self.frame) else "Members", ScoreKind.of(self.frame).name + answer

    def count(self) -> int:
        """Count the members still to come too, so that nothing moves as they join."""
        return 1 + max(len(self._members), self.frame.run.experiment.members)

    def cell_size(self) -> tuple[float, float]:
        """Return the largest size at which all fit, or else the smallest that can be read."""
        width, height = self.area.width() - 10, self.area.height()
        most = max(int(width // _LEAST_WIDTH), 1)
        for columns in range(min(math.ceil(width / _MOST_WIDTH), most), most + 1):
            rows = math.ceil(self.count() / columns)
            if height / rows - _TEXT_HEIGHT >= 0.6 * width / columns:
                return width / columns - 0.01, min(height / rows, width / columns + _TEXT_HEIGHT)
        return _LEAST_WIDTH, height / max(height // (_TEXT_HEIGHT + 36), 1)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        colors, cell = theme.colors, rect.adjusted(2, 1, -2, -1)
        picture = cell.adjusted(4, _LINE + 4, -4, -2 * _LINE - 6)
        if self.frame.kind == "plane" and (spare := picture.width() - 1.25 * picture.height()) > 0:
            picture.adjust(spare / 2, 0, -spare / 2, 0)
        title = QRectF(cell.left(), cell.top() + 2, cell.width(), _LINE)
        if index > len(self._members):
            sketch.text(title, self._name(index))
            sketch.box(picture, edge=colors.grid)
            return
        member = self._members[index - 1] if index else self._whole
        if not index:
            sketch.box(cell, colors.tint, radius=5)
        sketch.text(title, self._name(index), CENTER, colors.text, bold=not index)
        self._draw_thumbnail(sketch, index, picture, member.network)
        sketch.box(picture, edge=colors.accent if index and member.vote is None else colors.border)
        line = QRectF(cell.left(), picture.bottom() + 3, cell.width(), _LINE)
        score = ScoreKind.of(self.frame).text(member.scores)
        role = self._role(index, member)
        if role and self.frame.kind != "plane" and cell.width() > 95:
            score += f" · {role}"
        sketch.text(line, score, CENTER, colors.text, bold=not index)
        answer, wrong = answer_of(self.frame, member.network)
        if self.frame.kind != "plane" or not role:
            color = colors.wrong if wrong else None
            sketch.text(line.translated(0, _LINE), answer, CENTER, color, icon="cross" if wrong else None)
        else:
            sketch.text(line.translated(0, _LINE), role)
        if index and self.frame.run.method.weighs_examples:
            size = member.share / max(each.share for each in self._members)
            sketch.box(QRectF(picture.left(), picture.bottom(), size * picture.width(), 3), colors.text)
        self.spots.append(Spot(index or "whole", cell, lambda _: self._about(index, member)))

    def _name(self, index: int) -> str:
        whole = "Best" if is_restarts(self.frame) else "Together"
        return member_name(self.frame, index - 1) if index else whole

    def _role(self, index: int, member: MemberSummary) -> str:
        if not index:
            return ""
        if member.vote is None:
            return "learning" if self.frame.run.begun else "untrained"
        if is_restarts(self.frame):
            return "best" if member.share else ""
        return f"vote {member.vote:.2f}" if self.frame.run.method.weighs_examples else ""

    def _draw_thumbnail(self, sketch: Sketch, index: int, rect: QRectF, network: Network) -> None:
        problem = self.frame.problem
        if self.frame.kind != "plane":
            thumbnails.draw_outputs(sketch, rect, outputs_of(self.frame, network)[0], problem)
            return
        # A finished member's arrays never change, though each frame wraps them in a new Network.
        weights, known = network.weights[-1], self._planes.get(index)
        if known is None or known[0] is not weights or known[1] is not problem:
            known = self._planes[index] = weights, problem, thumbnails.answers_over_plane(network, problem)
        thumbnails.draw_plane(sketch, rect, known[2], problem)

    def _about(self, index: int, member: MemberSummary) -> str:
        lines, problem = [self._name(index)], self.frame.problem
        for validation, accuracy in product((False, True), repeat=2):
            if (len(problem.validation) or not validation) and (problem.coding.classes or not accuracy):
                kind = ScoreKind(validation, accuracy)
                lines.append(f"{kind.name} {kind.text(member.scores)}")
        if index and not is_restarts(self.frame):
            lines.append(f"{percent(member.share)} of the whole")
            if member.vote is not None and self.frame.run.method.weighs_examples:
                lines[-1] = f"vote {number(member.vote)}, {lines[-1]}"
        return "\n".join([*lines, f"selected example: {answer_of(self.frame, member.network)[0]}"])
