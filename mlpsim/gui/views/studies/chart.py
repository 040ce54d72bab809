"""What the charts of errors and accuracies have in common."""

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.gui.views.drawing.axis import brief_number, percent_label
from mlpsim.gui.views.drawing.plot import Plot, Range
from mlpsim.gui.views.studies.study_view import StudyView


class ScoreChart(StudyView, Plot):
    """A plot whose left axis shows the `measure`."""

    most_legend_lines = 4

    def fit_scores(self, x: Range, heights: ArrayLike, log: bool = False) -> Range:
        """Set the axes so that they hold these heights, and return the vertical range."""
        known = np.asarray(heights, float)
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        margin = max(0.06 * (high - low), 0.01 * abs(high), 1e-9)
        low, high = low - margin, high + margin
        if self.measure != "error":
            low, high = max(min(low, high - 0.05), -0.01), min(high, 1.004)
        elif not log:
            low = 0
        self.left.configure(log=log, label_of=brief_number if self.measure == "error" else percent_label)
        self.set_ranges(x, (low, high))
        return low, high
