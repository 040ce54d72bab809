"""Plots the selection error against the number of inputs, with a point for each round."""

import numpy as np

from mlpsim.gui import theme
from mlpsim.gui.views.c2fs.status import SelectionView
from mlpsim.gui.views.drawing.plot import Legend, Plot, pen
from mlpsim.gui.views.drawing.sketch import Sketch, square


class RoundsView(SelectionView, Plot):
    throttle_redraw = True

    def build(self) -> None:
        self._band, self._later, self._so_far = self.add_bars(), self.add_curve(), self.add_curve()

    def heading(self) -> tuple[str, str]:
        return "Selection RMSE", "one point for each round"

    def axis_names(self) -> tuple[str, str]:
        return "inputs chosen", ""

    def legend(self) -> Legend:
        band = theme.faded(theme.colors.validation, 0.22)
        return [("hollow-circle", theme.colors.text, "kept"), ("square", band, "one standard error")]

    def plot(self) -> None:
        assert self.status
        record, now, color = self.status.whole, self.status.record.done, theme.colors.validation
        inputs, errors = np.array([(len(each.inputs), each.rmse) for each in record.rounds]).T
        faint = pen(theme.faded(color, theme.colors.ghost_opacity), 1.5)
        self._later.setData(inputs[now:], errors[now:], pen=faint)
        self._so_far.setData(inputs[: now + 1], errors[: now + 1], pen=pen(color, 1.8))
        most, lowest, limit = max(inputs.max(), 5), errors[record.lowest], record.bar**0.5
        self._band.setVisible(record.done > 0)
        self._band.setOpts(
            x=[most / 2], width=most, y0=lowest, height=[limit - lowest], brush=theme.faded(color, 0.22)
        )
        high = 1.04 * max(errors.max(), limit) or 1.0
        low = min(errors.min() - 0.12 * (high - errors.min()), 0.6 * high)
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((-0.03 * most, most), (max(low, 0), high))

    def annotate(self, sketch: Sketch) -> None:
        assert self.status
        record, now, colors = self.status.whole, self.status.record.done, theme.colors
        points = [self.to_canvas(len(each.inputs), each.rmse) for each in record.rounds]
        later, size = theme.faded(colors.validation, colors.ghost_opacity), 4 if len(points) > 30 else 6
        for number, point in enumerate(points):
            sketch.box(square(point, size), colors.validation if number <= now else later, radius=size / 2)
            self.spots.append(self.status.round_spot(self, number, square(point, 14)))
        sketch.icon(points[record.kept], "hollow-circle", colors.text, 15)
        if self.frame.project.future:
            sketch.ring(square(points[now], 12), 8)
