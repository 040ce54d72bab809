"""C2FS and its baselines side by side: the inputs that each uses, its error, and the work that it costs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.c2fs.baselines import BASELINES, Comparison, Outcome, known_comparison
from mlpsim.experiment.c2fs.rounds import relevant_inputs
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch

_NAMES, _HEAD, _MOST_LISTED = 68, 18, 12
Column = tuple[str, Callable[[Outcome], float], Callable[[float], str]]


class BaselinesView(Canvas):
    found: Comparison | None
    throttle_redraw = True

    def present(self, frame: Frame) -> None:
        self.found = known_comparison(frame.run)
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        return "Baselines", "RMSE on the stopping set"

    def draw(self, sketch: Sketch) -> None:
        if not (found := self.found):
            sketch.paragraph(self.area, "Press Run baselines to train them under these settings.")
            return
        colors, columns = theme.colors, self._columns(found)
        width = (self.area.width() - _NAMES) / len(columns)
        pitch = min((self.area.height() - _HEAD) / len(found), 46)
        for across, (title, value, text) in enumerate(columns):
            left, largest = _NAMES + across * width, max(map(value, found.values())) or 1
            sketch.text(QRectF(left, 0, width, _HEAD), title, LEFT)
            for down, (name, outcome) in enumerate(found.items()):
                top = _HEAD + (down + 0.5) * pitch - 11
                sketch.text(QRectF(left, top, width, 15), text(value(outcome)), LEFT, colors.text)
                bar = QRectF(left, top + 16, max((width - 10) * value(outcome) / largest, 1), 5)
                sketch.box(bar, colors.accent if name == "c2fs" else colors.muted, radius=1.5)
        for down, (name, outcome) in enumerate(found.items()):
            line = QRectF(0, _HEAD + down * pitch, self.area.width(), pitch)
            sketch.line(line.topLeft(), line.topRight(), colors.grid)
            sketch.text(
                QRectF(0, line.top(), _NAMES, pitch), BASELINES[name].title, LEFT, colors.text, bold=True
            )
            self.spots.append(Spot(name, line, partial(self._about, name, outcome)))

    def _columns(self, found: Comparison) -> list[Column]:
        needles, unit = len(relevant_inputs(self.frame.run)), found["c2fs"].work or 1
        relevant: Column = (
            "relevant",
            lambda each: each.relevant or 0,
            lambda count: f"{count} of {needles}",
        )
        return [
            ("inputs", lambda each: len(each.inputs), lambda count: f"{count:,}"),
            *([relevant] if needles else []),
            ("RMSE", lambda each: each.stopping.rmse, number),
            ("work", lambda each: each.work / unit, lambda times: f"{number(times, 2)}×"),
        ]

    def _about(self, name: str, outcome: Outcome, _: QPointF) -> str:
        names, lines = self.frame.evaluation.model.scaled_names, [BASELINES[name].about]
        if 0 < len(outcome.inputs) <= _MOST_LISTED:
            lines.append(f"Uses {', '.join(names[place] for place in outcome.inputs)}.")
        for split, score in (("Stopping", outcome.stopping), ("Selection", outcome.selection)):
            right = "" if score.accuracy is None else f", {percent(score.accuracy)} right"
            lines.append(f"{split} set: RMSE {error_text(score.rmse)}{right}")
        return "\n".join(
            [*lines, f"Work: {number(outcome.work / 1e6)} million (weights × examples × epochs)"]
        )
