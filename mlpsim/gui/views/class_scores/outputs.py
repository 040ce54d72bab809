"""Each class's outputs as a histogram, with the threshold that parts them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.class_scores.threshold_plot import ThresholdPlot
from mlpsim.gui.views.drawing.plot import Legend, Range
from mlpsim.gui.views.drawing.sketch import Sketch, square

_BINS = 40
_LEAST_HEIGHT = 0.025  # of a bar, so that a single example is visible
_KEY_STEP = 0.01
_HEADROOM = 1.3  # above the tallest bar, for the threshold's labels


def _no_label(height: float) -> str:
    """Return no label for a height, since the two classes have different scales."""
    return ""


class ThresholdView(ThresholdPlot):
    """Draws the positive examples upward and the negative ones downward, each class to its own scale."""

    options = ("positive_class",)
    zoom_axes = "x"

    def build(self) -> None:
        self._bars = self.add_bars(), self.add_bars()

    def heading(self) -> tuple[str, str]:
        if self.empty_text():
            return "Threshold", ""
        threshold = number(self.scores.threshold, 4)
        if not self.can_drag:
            return "Threshold", f"{threshold}; choose it on the validation examples"
        is_usual = self.scores.chosen_threshold is None
        return "Threshold", f"{threshold}; drag it" if is_usual else f"{threshold}; drag it, or press Esc"

    def axis_names(self) -> tuple[str, str]:
        return ("", "") if self.empty_text() else (f"output for “{self.class_names[0]}”", "examples")

    def legend(self) -> Legend:
        true = dict(zip(self.scores.coding.classes, self.scores.counts[2].tolist(), strict=True))
        return [
            ("line", color, f"true: {name} ({true[name]:,})")
            for name, color in zip(self.class_names, self._colors, strict=True)
        ]

    @property
    def _colors(self) -> tuple[str, str]:
        assert self.scores.positive is not None
        return theme.class_color(self.scores.positive), theme.class_color(1 - self.scores.positive)

    @property
    def _ends(self) -> Range:
        """The range of the usual outputs, such as 0 to 1, widened for any that lie outside it."""
        outputs, coding = self.scores.positive_outputs, self.scores.coding
        finite = outputs[np.isfinite(outputs)]
        return float(finite.min(initial=np.floor(coding.low))), float(
            finite.max(initial=np.ceil(coding.high))
        )

    def plot(self) -> None:
        scores, (low, high) = self.scores, self._ends
        edges, is_positive = np.linspace(low, high, _BINS + 1), scores.truth == scores.positive
        middles, width = (edges[:-1] + edges[1:]) / 2, 0.88 * (high - low) / _BINS
        for bars, members, sign, color in zip(
            self._bars, (is_positive, ~is_positive), (1, -1), self._colors, strict=True
        ):
            counts = np.histogram(scores.positive_outputs[members], edges)[0]
            heights = np.where(counts > 0, np.maximum(counts / max(counts.max(), 1), _LEAST_HEIGHT), 0)
            bars.setOpts(x=middles, width=width, y0=0, height=sign * heights, brush=color)
        self.left.configure(label_of=_no_label)
        margin = 0.03 * (high - low)
        self.set_ranges((low - margin, high + margin), (-1.05, _HEADROOM))

    def left_axis_width(self) -> float:
        return 22

    def annotate(self, sketch: Sketch) -> None:
        inside, accent = self.inside, theme.colors.accent
        x = min(max(self.to_canvas(self.scores.threshold, 0).x(), inside.left()), inside.right())
        sketch.box(QRectF(QPointF(x, inside.top()), inside.bottomRight()), theme.faded(accent, 0.07))
        self.draw_vertical_line(sketch, x, accent, 2)
        sketch.box(square(QPointF(x, inside.center().y()), 11), accent, theme.colors.card, radius=5.5)
        self.flag(sketch, x, inside.top(), f"said: {self.class_names[0]} if higher", accent)

    def threshold_for(self, point: QPointF) -> float:
        first, last = self.shown_ranges[0]
        digits = max(2 - round(np.log10(last - first)), 0)  # zooming in allows finer thresholds
        low, high = self._ends
        return float(np.clip(round(self.to_data(point).x(), digits), low, high))

    def next_threshold(self, way: int) -> float:
        return float(np.clip(round(self.scores.threshold + way * _KEY_STEP, 2), *self._ends))
