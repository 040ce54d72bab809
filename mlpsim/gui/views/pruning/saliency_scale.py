"""The logarithmic color scale of saliencies."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import Sketch, text_width
from mlpsim.network.activations import Floats

_SAMPLE = 100_000  # saliencies enough to choose a scale by
_LEAST_RATIO, _MOST_RATIO = 10, 1000  # between the scale's ends
_CONTRAST = 1.5  # the power of the shades, which sets the most salient weights apart
_BAR_LENGTH = 36


class SaliencyScale(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, saliencies: Floats) -> "SaliencyScale":
        """Return a scale over which these saliencies spread, with ends that have a single digit."""
        positive = saliencies[saliencies > 0]
        if not len(positive):
            return cls(1 / _MOST_RATIO, 1)
        low, high = np.quantile(positive[:: len(positive) // _SAMPLE + 1], [0.01, 0.99]).tolist()
        low = min(max(low, high / _MOST_RATIO), high / _LEAST_RATIO)
        return cls(float(f"{low:.0e}"), float(f"{high:.0e}"))

    def shades(self, saliencies: Floats) -> Floats:
        """Return a shade from 0 to 1 for each saliency."""
        decades = np.log10(np.maximum(saliencies.astype(np.float64) / self.low, 1))
        return np.asarray(np.minimum(decades / math.log10(self.high / self.low), 1) ** _CONTRAST)

    def legend_width(self, title: str) -> float:
        return sum(map(text_width, self._labels(title))) + _BAR_LENGTH + 9

    def draw_legend(self, sketch: Sketch, right: QPointF, title: str = "") -> float:
        """Draw the scale, with the middle of its right edge at `right`. Return its left edge."""
        colors = scale.heatmap(np.linspace(0, 1, 64)[None] ** _CONTRAST, 1)
        return sketch.color_bar(right, colors, *self._labels(title), _BAR_LENGTH)

    def _labels(self, title: str) -> tuple[str, str]:
        low = number(self.low, 1)
        return f"{title}: {low}" if title else low, number(self.high, 1)
