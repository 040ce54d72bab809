"""Plots errors against the share of the weights removed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment import pruning
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.views.drawing.plot import Legend, Plot, pen
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, square, text_width
from mlpsim.gui.views.pruning.analysis import analysis_for, say_waiting
from mlpsim.learning.pruning.orders import ORDERS
from mlpsim.learning.state import Scores

Numbers = NDArray[np.float64]
_MOST_LINES = 9
_DECADES = 4  # a runaway prediction must not flatten the rest


class PruningCurve(NamedTuple):
    name: str  # empty for one that is only a faint reminder
    shares: Numbers
    values: Numbers
    color: str
    width: float = 2
    dashed: bool = False
    dotted: bool = False  # with a dot at each point


class _Curves(Plot):
    is_accuracy = False
    throttle_redraw = True
    most_legend_lines = 2

    def build(self) -> None:
        self.lines: list[PruningCurve] = []
        self._items = [self.add_curve() for _ in range(_MOST_LINES)]
        for item in self._items:
            item.setSegmentedLineMode("off")  # or the dashes would begin anew at every point

    @property
    def order(self) -> str:
        return pruning.order_in_use(self.frame.run, self.frame.display.prune_order)

    def find_lines(self) -> list[PruningCurve]:
        raise NotImplementedError

    def prepare(self, frame: Frame) -> None:
        self.analysis, self.share = analysis_for(self), pruning.share_removed(frame.run)
        self.lines = self.find_lines()

    def axis_names(self) -> tuple[str, str]:
        return "% removed", ""

    def height_of(self, values: Numbers) -> Numbers:
        return 100 * values if self.is_accuracy else np.log10(np.clip(np.nan_to_num(values), 1e-12, 1e30))

    def plot(self) -> None:
        for place, item in enumerate(self._items):
            item.setVisible(place < len(self.lines))
        for item, line in zip(self._items, self.lines, strict=False):
            line_pen = pen(line.color, line.width, line.dashed)
            item.setData(100 * line.shares, self.height_of(line.values), pen=line_pen)
        low, high = 0.0, 101.0
        if not self.is_accuracy:
            heights = [self.height_of(line.values) for line in self.lines] or [np.array([-2.0, 0])]
            low = min(each.min() for each in heights) - 0.08
            start = max(each[0] for each in heights)
            high = max(min(max(each.max() for each in heights), max(start + _DECADES, 1)) + 0.08, low + 1)
        earliest = min((100 * line.shares[0] for line in self.lines), default=0)
        first = min(earliest // 10 * 10, 90)
        self.left.configure(log=not self.is_accuracy)
        self.set_ranges((first, 100), (low, high))

    def legend(self) -> Legend:
        named = [line for line in self.lines if line.name and not line.dotted]
        return [("dashed" if line.dashed else "line", line.color, line.name) for line in named]

    def annotate(self, sketch: Sketch) -> None:
        inside = self.inside
        if not self.lines:
            say_waiting(sketch, inside)
            return
        self.draw_vertical_line(sketch, self.to_canvas(100 * self.share, 0).x(), theme.colors.muted, 0.7)
        for line in (line for line in self.lines if line.dotted):
            for share, height in zip(line.shares, self.height_of(line.values), strict=True):
                point = self.to_canvas(100 * share, height)
                sketch.box(square(point, 6), line.color, theme.colors.card, 3)
            top = point.y() + 3 if point.y() + 17 < inside.bottom() else point.y() - 17
            left = max(point.x() - text_width(line.name) - 4, inside.left() + 2)
            sketch.text(QRectF(left, top, 60, 13), line.name, LEFT, line.color)

    def about(self, point: QPointF) -> str:
        share, style = self.to_data(point).x() / 100, percent if self.is_accuracy else error_text
        values = [
            f"{line.name} {style(float(np.interp(share, line.shares, line.values)))}"
            for line in self.lines
            if line.name and line.shares[0] - 0.01 <= share <= line.shares[-1] + 0.01
        ]
        return "\n".join([f"{abs(share):.0%} removed", *values]) if values else ""

    def move_pointer(self, way: QPointF) -> bool:
        first, last = self.shown_ranges[0]
        step = max((last - first) / 20, 1) if self.zoom.is_active else 5
        now = self.to_data(self.pointer).x() if self.pointer is not None else 0
        across = self.to_canvas(min(max(round(now + step * way.x()), 0), 100), 0).x()
        self.point_at(QPointF(across, self.inside.center().y()), by_keys=True)
        return True


def order_color(name: str) -> str:
    colors = {"obd": theme.colors.accent, "obs": theme.colors.spotlight, "magnitude": theme.colors.negative}
    return colors.get(name, theme.colors.muted)


class OrdersView(_Curves):
    options = ("prune_measure",)

    def prepare(self, frame: Frame) -> None:
        measure = frame.display.prune_measure
        self.is_accuracy = measure == "accuracy" and bool(frame.problem.coding.classes)
        self._validated = measure != "train_error" and len(frame.problem.validation) > 0
        super().prepare(frame)

    def heading(self) -> tuple[str, str]:
        split = "validation" if self._validated else "training"
        measure = "Accuracy" if self.is_accuracy else "Error"
        return f"{measure} as weights are removed", f"on the {split} set"

    def find_lines(self) -> list[PruningCurve]:
        split = "validation" if self._validated else "train"
        measure = "accuracy" if self.is_accuracy else "error"
        column, chosen = Scores._fields.index(f"{split}_{measure}"), self.order
        past, lines = pruning.pruning_history_of(self.frame.run), []
        is_unpruned = past.first.network is self.analysis.network
        for analysis in [self.analysis] if is_unpruned else [past.first, self.analysis]:
            # The unpruned network's curves fade once the present one has its own.
            faint = analysis is not self.analysis and self.analysis.is_complete(chosen)
            for name in (name for name in ORDERS if analysis.knows("sweep", name)):
                sweep, color = analysis.sweep(name), order_color(name)
                line = PruningCurve(ORDERS[name], sweep.shares, sweep.scores[:, column], color)
                line = line._replace(width=2.4 if name == chosen else 1.4, dashed=name == "random")
                if faint:
                    line = line._replace(name="", width=1, color=theme.flattened(theme.faded(color, 0.4)))
                lines.append(line)
            if analysis is not self.analysis and lines and not faint:
                break
        if past.stops:
            shares, values = np.array([(stop.share, stop.scores[column]) for stop in past.stops]).T
            lines.append(PruningCurve("retrained", shares, values, theme.colors.validation, 1.4, dotted=True))
        return lines


class DamageView(_Curves):
    def heading(self) -> tuple[str, str]:
        error = "cross-entropy" if self.analysis.cross_entropy else "training error"
        return "Predicted and measured error", f"{error}; {ORDERS[self.order]} order"

    def find_lines(self) -> list[PruningCurve]:
        order = self.order
        if not self.analysis.knows("sweep", order):
            return []
        sweep = self.analysis.sweep(order)
        return [
            PruningCurve("predicted", sweep.shares, sweep.predicted, theme.colors.training, 1.4, dashed=True),
            PruningCurve("measured", sweep.shares, sweep.measured, order_color(order)),
        ]
