"""The examples placed by their codes, in a map on which the code can be dragged."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QMouseEvent

from mlpsim.experiment.autoencoder.codes import reset_code, select_with_own_code, set_code
from mlpsim.experiment.examples.mistakes import grouping_by
from mlpsim.experiment.hidden_space.projection import sample_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.autoencoder.reconstructions import explored_code
from mlpsim.gui.views.drawing.plot import Legend
from mlpsim.gui.views.drawing.points import PointMarker, class_mark
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.hidden_space.space import SpaceView

_LEAST_DRAG = 4  # a click that slips by less still only selects


class CodeMapView(SpaceView):
    """Colors the examples by a label that the network never sees. A wide code is shown by its main plane."""

    options = ("break_down_by",)
    most_legend_lines = 2
    _pressed_at: QPointF | None = None

    def prepare(self, frame: Frame) -> None:
        super().prepare(frame)
        self._code = explored_code(frame)
        self._grouping = grouping_by(frame.problem, frame.display.break_down_by)
        if len(self._layer.columns) == 1:  # the free axis has a band for each value of the label
            rows = np.r_[self._rows, frame.example]
            self._coordinates[:, 1] = self._grouping.value_of_example[rows] + 0.6 * (rows * 0.618 % 1 - 0.5)

    @property
    def target_name(self) -> str:
        return self._grouping.name

    def heading(self) -> tuple[str, str]:
        parts, sample = ["drag to move the code"], sample_of(self.frame.evaluation)
        if (units := len(self._layer.columns)) > 2:
            parts.append(f"PCA of {units} units, {self.projection.variance_share:.0%} of variance")
        if not sample.is_complete:
            parts.append(f"{len(sample.rows)} examples")
        return "Code map", "; ".join(parts)

    def legend(self) -> Legend:
        values = enumerate(self._grouping.values)
        return [(class_mark(place), theme.class_color(place), value) for place, value in values]

    def color_of(self, row: int) -> QColor:
        return QColor(theme.class_color(self._grouping.value_of_example[row]))

    def mark_of(self, row: int, among: int) -> PointMarker:
        return super().mark_of(row, among)._replace(shape=class_mark(self._grouping.value_of_example[row]))

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self._code.is_moved:
            x, y = self.projection.place(self._code.values)
            self.draw_departure(
                sketch, x, self._coordinates[-1, 1] if len(self._code.values) == 1 else y, "your code"
            )

    def about(self, point: QPointF) -> str:
        if self.gesture is not None:  # a tooltip would hide the code that is being dragged
            return ""
        about, row = super().about(point), self.nearest(point)
        if row is None:
            return about
        return (
            f"{about}\n{self._grouping.name}: {self._grouping.values[self._grouping.value_of_example[row]]}"
        )

    def drags_at(self, point: QPointF) -> bool:
        return self.inside.contains(point)

    def takes_double_click(self, position: QPointF) -> bool:
        return self.drags_at(self.from_widget(position)) or super().takes_double_click(position)

    def click(self, point: QPointF) -> None:
        """Select the example at this point, or where there is none, move the code there."""
        self._pressed_at = point if self.drags_at(point) else None
        if (row := self.nearest(point)) is not None:
            self.edit(lambda workspace: select_with_own_code(workspace, row))
        elif self._pressed_at is not None:
            self._move_code(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position() / theme.zoom
        if self.gesture is None or self._pressed_at is None:
            return
        if self._code.is_moved or (point - self._pressed_at).manhattanLength() > _LEAST_DRAG:
            self._move_code(point)

    def escape(self) -> bool:
        return self._code.is_moved and self.edit(reset_code)

    def _move_code(self, point: QPointF) -> None:
        place = self.to_data(point)
        values = self.projection.center + self.projection.axes @ (place.x(), place.y())
        self.edit(lambda workspace: set_code(workspace, values.tolist()))
