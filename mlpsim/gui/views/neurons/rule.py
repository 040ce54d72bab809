"""The arithmetic of a single neuron's last step."""

import numpy as np
from PySide6.QtCore import QRectF

from mlpsim.experiment.neurons.last_update import UpdateCalculation, last_calculation
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.learning.neurons.rules import Rule

_ROW = 21


class RuleView(Canvas):
    @property
    def _rule(self) -> Rule:
        assert self.frame.run.method.neuron_rule
        return self.frame.run.method.neuron_rule

    def heading(self) -> tuple[str, str]:
        return "Rule", "Δw = η · (t − y) · x" if self._rule.corrects else "Δw = η · t · x"

    def draw(self, sketch: Sketch) -> None:
        update = last_calculation(self.frame.run)
        if update is None:
            sketch.paragraph(self.area, "Press One example to see a step of the rule worked out.")
            return
        unit, y = self._unit(update), 2.0
        for text, bold in self._lines(update, unit):
            size = 13 if text_width(text, 13, bold) < self.area.width() else 11
            sketch.text(QRectF(0, y, self.area.width(), _ROW), text, LEFT, theme.colors.text, size, bold)
            y += _ROW + 2
        self._draw_table(sketch, update, unit, y + 6)

    def _unit(self, update: UpdateCalculation) -> int:
        """Return the selected unit, or else the one that changed most."""
        return self.frame.unit.number if self.frame.unit else int(np.abs(update.delta).argmax())

    def _lines(self, update: UpdateCalculation, unit: int) -> list[tuple[str, bool]]:
        problem, rule = self.frame.problem, self._rule
        net, y, t = (float(each[unit]) for each in (update.net, update.output, update.target))
        whose = f"; unit {problem.coding.output_names[unit]}" if len(update.net) > 1 else ""
        label = f"{problem.coding.target} = {problem.coding.describe(problem.labels[update.row])}"
        gives = f", so y = {y:.0f}" if rule.thresholded else ""
        factor = f"({number(t)} − {_factor(y)})" if rule.corrects else _factor(t)
        step = update.rate * float(update.delta[unit])
        lines = [
            (f"Example {update.row + 1:,}: {label}{whose}", True),
            (f"Target t = {number(t)}", False),
            (f"{'net' if rule.thresholded else 'y'} = Σ w · x = {number(net)}{gives}", False),
            (f"Δw = {number(update.rate)} · {factor} · x", False),
            (f"Δw = {number(step)} · x" if step else "Right, so there is nothing to add", True),
        ]
        if update.decay:
            lines.append((f"Decay also takes {number(update.decay)} · w", False))
        return lines

    def _draw_table(self, sketch: Sketch, update: UpdateCalculation, unit: int, top: float) -> None:
        names = [*self.frame.evaluation.model.scaled_names, "bias"]
        changes = update.rate * update.delta[unit] * update.x
        columns = {"x": update.x, "w": update.before[unit], "Δw": changes, "new w": update.after[unit]}
        first = min(max(text_width(name, 12) for name in names[-40:]) + 4, self.area.width() * 0.3)
        width = (self.area.width() - first - 2) / len(columns)
        room = int((self.area.height() - top) / _ROW) - 1
        if room < 2:
            return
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
                size = 12 if text_width(text, 12) < width - 8 else 10
                sketch.text(cell, text, RIGHT, theme.colors.text, size)
            about = f"{names[place]}: " + ", ".join(f"{title} = {text}" for title, text in texts.items())
            if not self.frame.problem.scaling.is_identity:
                about += "\nx is as the unit gets it, after scaling."
            self.spots.append(Spot(("weight", place), rect, about))


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)
