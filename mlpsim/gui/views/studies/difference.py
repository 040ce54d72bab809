"""Whether two rows of a study differ by more than noise."""

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.statistics import CONFIDENCE, METHOD, Difference, verdict
from mlpsim.experiment.studies.summary import row_name
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, square, wrapped
from mlpsim.gui.views.studies.scores import NO_STUDY, study_in
from mlpsim.gui.views.studies.steady import Steady

_HOW = (
    "The p-value is how often noise alone would open so clear a gap between any two rows of this study. "
    f"An interval that reaches zero could be noise. {METHOD}"
)


def _figures(found: Difference) -> list[str]:
    if not found.pairs:
        return []
    scale, unit = (100, " points") if found.measure == "accuracy" else (1, "")
    lines = [f"A − B: {number(scale * found.difference, 2)}{unit} of {found.measure}"]
    if found.interval and found.p_value is not None:
        low, high = (number(scale * end, 2) for end in found.interval)
        chance = "p < 0.001" if found.p_value < 0.001 else f"p = {number(found.p_value, 2)}"
        lines += [
            f"{CONFIDENCE:.0%} interval: {low} to {high}",
            f"{chance}, from {counted(found.pairs, 'pair')}",
        ]
    return lines


class DifferenceView(Steady):
    def work_out(self, frame: Frame) -> None:
        study = study_in(frame)
        self._found = study and current_study.picked_difference(study, frame.display)
        if study and self._found:
            first, second = (row_name(study, row) for row in current_study.picked(study, frame.display))
            self.sentence = verdict(self._found, first, second)
        elif study and len(study.plan.rows) < 2:
            self.sentence = "This study has one row. Vary a setting to have two to compare."
        else:
            self.sentence = (
                "Pick two rows, to see whether their difference is more than noise." if study else NO_STUDY
            )
        self.setAccessibleDescription(
            " ".join([self.sentence, *(_figures(self._found) if self._found else [])])
        )

    def heading(self) -> tuple[str, str]:
        return "Difference", ""

    def draw(self, sketch: Sketch) -> None:
        found, width, y = self._found, self.area.width(), 0.0
        if not found:
            sketch.paragraph(self.area, self.sentence)
            return
        for line in wrapped(self.sentence, width * 0.82):  # which measures smaller, plain letters
            sketch.text(QRectF(0, y, width, 17), line, LEFT, theme.colors.text, 12, bold=True)
            y += 17
        for line in _figures(found):
            sketch.text(QRectF(0, y + 5, width, 17), line, LEFT, size=12)
            y += 17
        if found.interval and y + 40 < self.area.height():
            self._draw_interval(sketch, found.difference, found.interval, y + 22)
        self.spots.append(Spot("difference", self.area.adjusted(1, 1, -1, -1), lambda _: _HOW))

    def _draw_interval(self, sketch: Sketch, middle: float, ends: tuple[float, float], y: float) -> None:
        low, high, colors = min(ends[0], 0), max(ends[1], 0), theme.colors

        def at(value: float) -> QPointF:
            return QPointF(16 + (value - low) / (high - low or 1) * (self.area.width() - 32), y)

        sketch.line(QPointF(0, y), QPointF(self.area.width(), y), colors.border)
        sketch.line(at(ends[0]), at(ends[1]), colors.accent, 3)
        sketch.box(square(at(middle), 9), colors.accent, radius=4.5)
        sketch.line(at(0) - QPointF(0, 7), at(0) + QPointF(0, 7), colors.text)
        sketch.text(square(at(0) + QPointF(0, 14), 14), "0")
