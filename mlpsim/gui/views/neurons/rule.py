"""The arithmetic of a single neuron's last step."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.neurons.last_update import UpdateCalculation, last_working
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.learning.neurons.learners import SingleNeurons
from mlpsim.learning.neurons.rules import Rule

_ROW = 21


class RuleView(Canvas):
    @property
    def _rule(self) -> Rule:
        method = self.frame.run.method
        assert isinstance(method, SingleNeurons)
        return method.rule

    def heading(self) -> tuple[str, str]:
        return "Rule", "Δw = η · (t − y) · x" if self._rule.corrects else "Δw = η · t · x"

    def draw(self, sketch: Sketch) -> None:
        working = last_working(self.frame.run)
        if working is None:
            sketch.paragraph(self.area, "Press One example to see a step of the rule worked out.")
            return
        unit, y = self._unit(working), 2.0
        for text, strong in self._lines(working, unit):
            size = 13 if text_width(text, 13, strong) < self.area.width() else 11
            sketch.text(QRectF(0, y, self.area.width(), _ROW), text, LEFT, theme.colors.text, size, strong)
            y += _ROW + 2
        self._draw_table(sketch, working, unit, y + 6)

    def _unit(self, working: UpdateCalculation) -> int:
        """The selected one, or else the one that changed most."""
        return self.frame.unit.number if self.frame.unit else int(np.abs(working.delta).argmax())

    def _lines(self, working: UpdateCalculation, unit: int) -> list[tuple[str, bool]]:
        problem, rule = self.frame.problem, self._rule
        net, y, t = (float(each[unit]) for each in (working.net, working.output, working.target))
        whose = f"; unit {problem.coding.output_names[unit]}" * (len(working.net) > 1)
        label = f"{problem.coding.target} = {problem.coding.describe(problem.truth[working.row])}"
        gives = f", so y = {y:.0f}" if rule.thresholded else ""
        factor = f"({number(t)} − {_factor(y)})" if rule.corrects else _factor(t)
        step = working.rate * float(working.delta[unit])
        lines = [
            (f"Example {working.row + 1:,}: {label}{whose}", True),
            (f"Target t = {number(t)}", False),
            (f"{'net' if rule.thresholded else 'y'} = Σ w · x = {number(net)}{gives}", False),
            (f"Δw = {number(working.rate)} · {factor} · x", False),
            (f"Δw = {number(step)} · x" if step else "Right, so there is nothing to add", True),
        ]
        return lines + [(f"Decay also takes {number(working.decay)} · w", False)] * bool(working.decay)

    def _draw_table(self, sketch: Sketch, working: UpdateCalculation, unit: int, top: float) -> None:
        names = [*self.frame.evaluation.model.scaled_names, "bias"]
        changes = working.rate * working.delta[unit] * working.x
        columns = {"x": working.x, "w": working.before[unit], "Δw": changes, "new w": working.after[unit]}
        first = min(max(text_width(name, 12) for name in names[-40:]) + 4, self.area.width() * 0.3)
        width = (self.area.width() - first - 2) / len(columns)
        room = max(int((self.area.height() - top) / _ROW) - 1, 2)
        places = list(range(len(names)))
        if len(places) > room:  # a line is kept to say so
            places = [*places[: room - 2], places[-1]]
            rest = QRectF(0, top + room * _ROW, self.area.width(), _ROW)
            sketch.text(rest, f"and {len(names) - len(places):,} more inputs", LEFT)
        for column, title in enumerate(columns):
            sketch.text(QRectF(first + column * width, top, width, _ROW), title, RIGHT)
        for line, place in enumerate(places, start=1):
            rect = QRectF(0, top + line * _ROW, self.area.width(), _ROW)
            sketch.line(rect.topLeft(), rect.topRight(), theme.colors.grid)
            sketch.text(rect, shortened(names[place], first, 12), LEFT, size=12)
            texts = {title: number(float(values[place])) for title, values in columns.items()}
            for column, text in enumerate(texts.values()):
                cell = QRectF(first + column * width, rect.top(), width, _ROW)
                sketch.text(
                    cell, text, RIGHT, theme.colors.text, 12 if text_width(text, 12) < width - 8 else 10
                )
            about = f"{names[place]}: " + ", ".join(f"{title} = {text}" for title, text in texts.items())
            self.spots.append(Spot(("weight", place), rect, partial(self._about, about)))

    def _about(self, values: str, _: QPointF) -> str:
        return values + "\nx is as the unit gets it, after scaling." * (
            not self.frame.problem.scaling.is_identity
        )


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)
