"""Shows C2FS beside its baselines: the inputs that each uses, its error, and the work that it costs."""

from collections.abc import Callable

from PySide6.QtCore import QRectF

from mlpsim.experiment.c2fs.baselines import BASELINES, Comparison, Outcome, known_comparison
from mlpsim.experiment.c2fs.rounds import relevant_inputs
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch

_NAMES_WIDTH, _HEADER_HEIGHT, _MOST_LISTED = 68, 18, 12
OutcomeColumn = tuple[str, Callable[[Outcome], float], Callable[[float], str]]


class BaselinesView(Canvas):
    zoomable = True
    zoom_adds_detail = False
    comparison: Comparison | None
    throttle_redraw = True

    def prepare(self, frame: Frame) -> None:
        self.comparison = known_comparison(frame.run)

    def heading(self) -> tuple[str, str]:
        return "Baselines", "RMSE on the stopping set"

    def draw(self, sketch: Sketch) -> None:
        if not (comparison := self.comparison):
            sketch.paragraph(self.area, "Press Run baselines to train them under these settings.")
            return
        colors, columns = theme.colors, self._columns(comparison)
        width = (self.area.width() - _NAMES_WIDTH) / len(columns)
        pitch = min((self.area.height() - _HEADER_HEIGHT) / len(comparison), 46)
        for across, (title, value, text) in enumerate(columns):
            left, largest = _NAMES_WIDTH + across * width, max(map(value, comparison.values())) or 1
            sketch.text(QRectF(left, 0, width, _HEADER_HEIGHT), title, LEFT)
            for down, (name, outcome) in enumerate(comparison.items()):
                top = _HEADER_HEIGHT + (down + 0.5) * pitch - 11
                sketch.text(QRectF(left, top, width, 15), text(value(outcome)), LEFT, colors.text)
                bar = QRectF(left, top + 16, max((width - 10) * value(outcome) / largest, 1), 5)
                sketch.box(bar, colors.accent if name == "c2fs" else colors.muted, radius=1.5)
        for down, (name, outcome) in enumerate(comparison.items()):
            line = QRectF(0, _HEADER_HEIGHT + down * pitch, self.area.width(), pitch)
            sketch.line(line.topLeft(), line.topRight(), colors.grid)
            name_cell = QRectF(0, line.top(), _NAMES_WIDTH, pitch)
            sketch.text(name_cell, BASELINES[name].title, LEFT, colors.text, bold=True)
            self.spots.append(Spot(name, line, self._about(name, outcome)))

    def _columns(self, comparison: Comparison) -> list[OutcomeColumn]:
        """Return each column's title, how to read its value from an outcome, and how to write that."""
        relevant, unit = len(relevant_inputs(self.frame.run)), comparison["c2fs"].work or 1
        columns: list[OutcomeColumn] = [
            ("inputs", lambda each: len(each.inputs), lambda count: f"{count:,}"),
            ("relevant", lambda each: each.relevant or 0, lambda count: f"{count} of {relevant}"),
            ("RMSE", lambda each: each.stopping.rmse, number),
            ("work", lambda each: each.work / unit, lambda times: f"{number(times, 2)}×"),
        ]
        return [column for column in columns if relevant or column[0] != "relevant"]

    def _about(self, name: str, outcome: Outcome) -> str:
        names, lines = self.frame.evaluation.model.scaled_names, [BASELINES[name].about]
        if 0 < len(outcome.inputs) <= _MOST_LISTED:
            lines.append(f"Uses {', '.join(names[place] for place in outcome.inputs)}.")
        for split, score in (("Stopping", outcome.stopping), ("Selection", outcome.selection)):
            right = "" if score.accuracy is None else f", {percent(score.accuracy)} right"
            lines.append(f"{split} set: RMSE {error_text(score.rmse)}{right}")
        lines.append(f"Work: {number(outcome.work / 1e6)} million (weights × examples × epochs)")
        return "\n".join(lines)
