"""Plots annealing by epoch, in three strips: the temperature, the steps accepted, and the walk's error."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot, pen
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width
from mlpsim.learning.annealing import memory
from mlpsim.learning.annealing.method import warning

_FILL = 0.68  # strips begin at the heights 0, 1 and 2 and are this high, which leaves room for their titles


class AnnealingView(Plot):
    zoom_axes = "x"  # its three strips have a scale each
    throttle_redraw = True

    def build(self) -> None:
        self._curves = [self.add_curve() for _ in range(5)]

    def prepare(self, frame: Frame) -> None:
        self._trace = memory.trace(frame.run.state) if frame.run.method.views == "annealing" else np.zeros(0)

    def heading(self) -> tuple[str, str]:
        return "Annealing", "when colder, fewer rises are accepted"

    def empty_text(self) -> str:
        if self.frame.run.method.views != "annealing":
            return "Only annealing has a temperature. Choose it as the method."
        text = "Press Train. Each epoch tries random steps, and accepts fewer bad ones as it cools."
        return "" if len(self._trace) else f"{text}\n\n{warning(self.frame.run.state)}".strip()

    def axis_names(self) -> tuple[str, str]:
        return "epoch", ""

    def graph_area(self) -> QRectF:
        return self.area

    def left_axis_width(self) -> float:
        return 52

    def plot(self) -> None:
        settings, colors = self.frame.run.experiment, theme.colors
        epochs, temperature, accepted, uphill, walk, best = self._trace.T
        last = max(min(settings.epochs, settings.backprop_after or settings.epochs), int(epochs[-1]))
        logs = np.log10(temperature)
        # Room for the cooling to come keeps the axis still while the run goes on.
        coldest = logs[-1] + max((last - epochs[-1]) * math.log10(settings.cooling), -12)
        high = math.ceil(logs.max() - 1e-6)
        low = min(math.floor(min(logs.min(), coldest)), high - 1)
        top = float(f"{1.05 * max(walk.max(), best.max()):.2g}") or 1.0
        faint = theme.flattened(theme.faded(colors.muted, 0.65))
        self._lines = [  # each with its strip, its name, its values from 0 to 1, and its pen
            (2, "", (logs - low) / (high - low), pen(colors.accent, 2)),
            (1, "all", accepted, pen(faint, 1.2)),
            (1, "uphill", uphill, pen(colors.accent, 1.6)),
            (0, "walk", walk / top, pen(faint, 1.2)),
            (0, "best", best / top, pen(colors.training, 2)),
        ]
        for curve, (strip, _, values, line_pen) in zip(self._curves, self._lines, strict=True):
            heights = strip + _FILL * np.append(values, values[-1])  # so that a single epoch shows too
            curve.setData(np.append(epochs, epochs[-1] + last / 1000), heights, pen=line_pen)
        labels = ["0", number(top, 2), "0", "100%", number(10.0**low), number(10.0**high)]
        self.left.setTicks([list(zip([0, _FILL, 1, 1 + _FILL, 2, 2 + _FILL], labels, strict=True))])
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((0, last), (-0.02, 2.92))

    def annotate(self, sketch: Sketch) -> None:
        titles = "training error", "steps accepted", f"temperature {number(self._trace[-1, 1], 2)}"
        for strip, title in enumerate(titles):
            x, y = self.inside.left(), self.to_canvas(0, strip + _FILL).y() - 9
            sketch.text(QRectF(x, y - 7, self.inside.width(), 14), title, LEFT, theme.colors.text)
            x += text_width(title) + 12
            for own_strip, name, _, line_pen in self._lines:
                if own_strip == strip and name:
                    sketch.line(QPointF(x, y), QPointF(x + 12, y), line_pen.color(), 2)
                    sketch.text(QRectF(x + 16, y - 7, 60, 14), name, LEFT)
                    x += text_width(name) + 25
        inside = self.inside
        if self.pointer is not None and inside.contains(self.pointer):
            x = self.to_canvas(self._status_at(self.pointer).epoch, 0).x()
            self.draw_vertical_line(sketch, x, theme.colors.muted, 0.8)
        width = inside.width() / 10
        for tenth in range(10):  # these are the stops for the arrow keys
            part = QRectF(inside.left() + tenth * width, inside.top(), width, inside.height())
            self.spots.append(Spot(tenth, part, self._about))

    def _status_at(self, point: QPointF) -> memory.AnnealingStatus:
        nearest = np.abs(self._trace[:, 0] - self.to_data(point).x()).argmin()
        return memory.AnnealingStatus(*self._trace[nearest])

    def _about(self, point: QPointF) -> str:
        status = self._status_at(point)
        return (
            f"epoch {status.epoch:,.0f}: temperature {number(status.temperature)}\n"
            f"{status.accepted:.0%} of the steps accepted, {status.uphill:.0%} uphill\n"
            f"error {number(status.walker_error)}, best so far {number(status.best_error)}"
        )
