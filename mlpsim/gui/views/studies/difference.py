"""Whether two rows of a study differ by more than noise."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.statistics import CONFIDENCE, METHOD, Difference, verdict
from mlpsim.experiment.studies.study import MEASURE_NAMES
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot, pen
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, wrapped
from mlpsim.gui.views.studies.study_view import NO_STUDY, StudyView

_HOW = (
    "The p-value is how often noise alone would give such a difference between any two rows of this study. "
    f"An interval that reaches zero could be noise. {METHOD}"
)
_LINE_HEIGHT, _GRAPH_HEIGHT = 17, 44
# For each measure, the factor for a difference and its unit.
_UNITS = {**dict.fromkeys(MEASURE_NAMES, (100, " points")), "error": (1, "")}


def _figures(found: Difference | None) -> list[str]:
    if not (found and found.pairs):
        return []
    factor, unit = _UNITS[found.measure]
    lines = [f"A − B: {number(factor * found.difference, 2)}{unit} of {MEASURE_NAMES[found.measure]}"]
    if found.interval and found.p_value is not None:
        low, high = (number(factor * end, 2) for end in found.interval)
        p_value = "p < 0.001" if found.p_value < 0.001 else f"p = {number(found.p_value, 2)}"
        lines.append(f"{CONFIDENCE:.0%} interval: {low} to {high}")
        lines.append(f"{p_value}, from {counted(found.pairs, 'pair')}")
    return lines


class DifferenceView(StudyView, Plot):
    """Shows the verdict and its figures, above a plot of the confidence interval."""

    zoom_axes = "x"

    def subject(self) -> object:
        return super().subject(), self.frame.display.picked_rows

    def prepare(self, frame: Frame) -> None:
        study, display = self.study, self.frame.display
        self._found = current_study.picked_difference(study, display) if study else None
        if not study:
            self.sentence = NO_STUDY
        elif self._found:
            first, second = map(study.plan.row_name, current_study.picked_rows(study, display))
            self.sentence = verdict(self._found, first, second)
        elif len(study.plan.rows) < 2:
            self.sentence = "This study has one row. Vary a setting to have two to compare."
        else:
            self.sentence = "Pick two rows, to see whether their difference is more than noise."
        self.setAccessibleDescription(" ".join([self.sentence, *_figures(self._found)]))

    def heading(self) -> tuple[str, str]:
        return "Difference", ""

    def empty_text(self) -> str:
        return "" if self._found else self.sentence

    def graph_area(self) -> QRectF:
        top: float = _LINE_HEIGHT * (len(self._verdict_lines()) + len(_figures(self._found))) + 6
        if not (self._found and self._found.interval) or top + _GRAPH_HEIGHT > self.area.height():
            top = self.area.height()  # this puts the graph out of sight
        return QRectF(0, top, self.area.width(), _GRAPH_HEIGHT)

    def plot(self) -> None:
        self.graph.clear()
        self.graph.hideAxis("left")
        if not (self._found and self._found.interval):
            return
        factor, colors = _UNITS[self.measure][0], theme.colors
        low, high = (factor * end for end in self._found.interval)
        margin = 0.08 * (max(high, 0) - min(low, 0))
        self.set_ranges((min(low, 0) - margin, max(high, 0) + margin), (-1, 1))
        self.add_curve().setData([low, high], [0, 0], pen=pen(colors.accent, 3))
        self.add_curve().setData([0, 0], [-1, 1], pen=pen(colors.text))
        style = {"size": theme.px(9), "pen": None, "brush": colors.accent, "antialias": True}
        self.graph.addItem(pg.ScatterPlotItem([factor * self._found.difference], [0], **style))

    def draw_margins(self, sketch: Sketch) -> None:
        line, lines = QRectF(0, 0, self.area.width(), _LINE_HEIGHT), self._verdict_lines()
        for place, text in enumerate(lines):
            sketch.text(line.translated(0, place * _LINE_HEIGHT), text, LEFT, theme.colors.text, 12, True)
        for place, text in enumerate(_figures(self._found), len(lines)):
            sketch.text(line.translated(0, 5 + place * _LINE_HEIGHT), text, LEFT, size=12)
        self.spots.append(Spot("difference", self.area.adjusted(1, 1, -1, -1), _HOW))

    def _verdict_lines(self) -> list[str]:
        return wrapped(self.sentence, self.area.width() * 0.82)  # `wrapped` measures smaller, plain letters
