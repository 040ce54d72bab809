"""Plots the ensemble's score as members join, against each member's own."""

import numpy as np
from PySide6.QtCore import QPointF

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.plot import Legend, Plot, pen
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.ensembles.scoring import ScoreKind, is_restarts, member_name
from mlpsim.learning.ensembles.state import EnsembleState
from mlpsim.learning.state import Scores


class TogetherView(Plot):
    throttle_redraw = True

    def build(self) -> None:
        self._curve = self.add_curve()

    @property
    def _whole(self) -> str:
        return "best so far" if is_restarts(self.frame) else "together"

    def heading(self) -> tuple[str, str]:
        kind = ScoreKind.of(self.frame)
        return self._whole.capitalize(), f"{kind.name}, percent" if kind.accuracy else kind.name

    def axis_names(self) -> tuple[str, str]:
        return "tries" if is_restarts(self.frame) else "members", ""

    def legend(self) -> Legend:
        return [("line", theme.colors.accent, self._whole), ("circle", theme.colors.muted, "each alone")]

    def plot(self) -> None:
        run = self.frame.run
        self._members = EnsembleState.of(run.state, run.experiment).members
        together = np.array([self._height(member.together) for member in self._members])
        self._curve.setData(np.arange(len(together)) + 1, together, pen=pen(theme.colors.accent, 2))
        heights = [*together, *(self._height(member.kept.scores) for member in self._members)]
        low, high = (min(heights), max(heights)) if heights else (0, self._height(Scores(1, 1, 1, 1)))
        margin = 0.08 * (high - low or high or 1)
        if ScoreKind.of(self.frame).accuracy and high == low:  # no tick may stand above 100%
            margin = 0.08 * (100 - high or 5)
            if high == 100:
                low = 95
        count = max(run.experiment.members, len(together))
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((0.5, count + 0.5), (low - margin, high + margin))

    def annotate(self, sketch: Sketch) -> None:
        if not self._members:
            sketch.paragraph(self.inside, "Each network is marked here once it has trained.")
        for number, member in enumerate(self._members, start=1):
            alone = self.to_canvas(number, self._height(member.kept.scores))
            sketch.box(square(self.to_canvas(number, self._height(member.together)), 4), theme.colors.accent)
            sketch.box(square(alone, 7), theme.colors.muted, theme.colors.card, 3.5)

    def about(self, point: QPointF) -> str:
        place, kind = round(self.to_data(point).x()) - 1, ScoreKind.of(self.frame)
        if not 0 <= place < len(self._members):
            return ""
        member = self._members[place]
        return (
            f"{member_name(self.frame, place)} alone: {kind.text(member.kept.scores)}\n"
            f"{self._whole.capitalize()}: {kind.text(member.together)}"
        )

    def move_pointer(self, way: QPointF) -> bool:
        number = 1 if self.pointer is None else round(self.to_data(self.pointer).x() + way.x())
        x = self.to_canvas(max(min(number, len(self._members)), 1), 0).x()
        self.point_at(QPointF(x, self.inside.center().y()), by_keys=True)
        return True

    def _height(self, scores: Scores) -> float:
        kind = ScoreKind.of(self.frame)
        return kind.value(scores) * (100 if kind.accuracy else 1)
