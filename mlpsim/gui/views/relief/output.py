"""The Output view in three dimensions: the answer, or one unit's value, as a surface over the two inputs."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPaintEngine

from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.projection import finite
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.class_colors import answer_colors
from mlpsim.gui.views.drawing.plot import SteadyRange
from mlpsim.gui.views.drawing.points import PointMarker, class_mark
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, square, text_width
from mlpsim.gui.views.hidden_space.sprites import draw_sprites
from mlpsim.gui.views.network.descriptions import about_example, answer_to
from mlpsim.gui.views.relief.axes import BoxAxes
from mlpsim.gui.views.relief.geometry import ScreenProjection
from mlpsim.gui.views.relief.view import Relief, ReliefView

_MOST_POINTS = 600
_NEAR = 7  # pixels within which the pointer is on an example
_OPACITY_BENEATH = 0.35


def has_two_inputs(frame: Frame) -> bool:
    return frame.kind == "plane" and frame.problem.dataset.inputs.shape[1] == 2


class OutputReliefView(ReliefView):
    """Examples stand at their true values over a predicted number. Otherwise they lie on the surface."""

    options = ("output_3d",)
    _height_range: tuple[object, SteadyRange] = None, SteadyRange()
    _markers: tuple[object, list[PointMarker]] = None, []
    _shown_rows: NDArray[np.int64] = np.zeros(0, np.int64)
    _shown_places: Floats = np.zeros((0, 2))

    def offers(self, option: str) -> bool:
        return option in self.options

    def heading(self) -> tuple[str, str]:
        what = f"unit {self._height_name}" if self._is_hidden_unit else "the answer"
        return "Output", f"{what} at every point; drag to turn; click a unit in the network for its surface"

    def relief_source(self) -> object:
        return self.frame.evaluation.network, self.frame.problem, self.frame.unit

    def make_relief(self) -> Relief:
        problem, evaluation = self.frame.problem, self.frame.evaluation
        steps = int(np.clip(np.sqrt(1e5 / sum(evaluation.network.sizes[1:])), 40, 90))
        grid = InputPlane.around(problem.dataset).grid(steps)
        heights, outputs = self._heights_and_outputs(grid.reshape(-1, 2))
        if self._shows_number:
            colors = scale.rgba(heights, self._limit)
            held = np.r_[heights, self._true_values(self._rows)]
        elif self._is_hidden_unit:
            colors, held = scale.rgba(heights, max(float(np.abs(heights).max()), 1)), np.r_[heights, 0, 1]
        else:
            colors = answer_colors(outputs, problem.coding)
            held = np.r_[heights, problem.coding.low, problem.coding.high]
        if (subject := (problem.coding, self.frame.unit)) != self._height_range[0]:
            self._height_range = subject, SteadyRange()
        low, high = self._height_range[1].around(held)
        across, up = evaluation.model.input_names
        axes = BoxAxes((across, up, self._height_name), np.r_[grid[-1, 0], low], np.r_[grid[0, -1], high])
        pixels = np.ascontiguousarray(colors)
        image = QImage(pixels.data, steps, steps, 4 * steps, QImage.Format.Format_RGBX8888)
        return Relief(axes, heights.reshape(steps, steps), image.convertToFormat(QImage.Format.Format_RGB32))

    def draw_on_surface(self, sketch: Sketch, projection: ScreenProjection) -> None:
        rows, axes = self._rows, self.relief.axes
        feet = projection.field.lifted(axes.to_box(self.frame.problem.dataset.inputs[rows]))
        points, in_sight = feet.copy(), projection.sees(feet)
        is_beneath = np.zeros(len(rows), np.bool_)
        if self._shows_number:
            points[:, 2] = axes.heights_in_box(self._true_values(rows))
            foot_in_sight, in_sight = in_sight, projection.sees(points)
            is_beneath = foot_in_sight & ~in_sight
        places, markers = projection.to_canvas(points), self._markers_of(rows, projection.scale)
        far_to_near = np.argsort(-points[:, :2] @ projection.camera.away)
        for chosen, opacity in ((is_beneath, _OPACITY_BENEATH), (in_sight, 1)):
            order = far_to_near[chosen[far_to_near]]
            sketch.painter.setOpacity(opacity)
            _draw_markers(sketch, [markers[index] for index in order.tolist()], places[order])
        self._shown_rows, self._shown_places = rows[in_sight | is_beneath], places[in_sight | is_beneath]
        if not hints.is_drawing_figure():
            for x, y in self._shown_places[self._shown_rows == self.frame.example]:
                sketch.ring(square(QPointF(x, y), 11), 8)
        self._draw_legend(sketch)

    def about_surface(self, pointer: QPointF) -> str:
        if (row := self._example_at(pointer)) is not None:
            return about_example(self.frame, row)
        if (inputs := self.values_under(pointer)) is None:
            return ""
        across, up, height_name = self.relief.axes.names
        lines = [f"{across} = {number(inputs[0])}, {up} = {number(inputs[1])}"]
        if not self._shows_number:
            lines.append(f"{height_name} = {number(self._heights_and_outputs(inputs[None])[0][0])}")
        return "\n".join([*lines, f"answer: {answer_to(self.frame, [inputs])}"])

    def click(self, point: QPointF) -> None:
        if (row := self._example_at(point)) is not None:
            self.select_example(row)

    @property
    def _unit(self) -> Unit | None:
        """The unit whose value is the height, or None for the largest of several classes' outputs."""
        layers = self.frame.evaluation.network.layers
        if self.frame.unit is None and (layers[-1].units == 1 or not self.frame.problem.coding.classes):
            return Unit(len(layers) - 1, 0)
        return self.frame.unit

    @property
    def _is_hidden_unit(self) -> bool:
        return self._unit is not None and self._unit.layer < len(self.frame.evaluation.network.layers) - 1

    @property
    def _shows_number(self) -> bool:
        return not self._is_hidden_unit and not self.frame.problem.coding.classes

    @property
    def _height_name(self) -> str:
        if self._unit is None:
            return "largest output"
        name = self.frame.evaluation.model.unit_names(self._unit.layer)[self._unit.number]
        return name if self._is_hidden_unit or self._shows_number else f"output for {name}"

    @property
    def _rows(self) -> NDArray[np.int64]:
        """The examples that are drawn, which are never test examples."""
        rows = np.concatenate([self.frame.problem.train.rows, self.frame.problem.validation.rows])
        return rows[:: len(rows) // (_MOST_POINTS + 1) + 1]

    @property
    def _limit(self) -> float:
        return float(np.abs(self._true_values(self.frame.problem.train.rows)).max()) or 1.0

    def _true_values(self, rows: NDArray[np.int64]) -> Floats:
        assert self._unit
        return np.asarray(self.frame.problem.truth[rows].reshape(len(rows), -1)[:, self._unit.number], float)

    def _heights_and_outputs(self, inputs: Floats) -> tuple[Floats, Floats]:
        evaluation, unit = self.frame.evaluation, self._unit
        with np.errstate(all="ignore"):  # a diverged network overflows
            values = finite(evaluation.values(inputs))
        outputs = self.frame.problem.coding.in_own_units(values[:, evaluation.network.places[-1]])
        if unit is None:
            return outputs.max(axis=1), outputs
        of_layer = values[:, evaluation.network.places[unit.layer]] if self._is_hidden_unit else outputs
        return of_layer[:, unit.number], outputs

    def _markers_of(self, rows: NDArray[np.int64], box_scale: float) -> list[PointMarker]:
        """Return the examples' markers, which are small enough to leave most of the surface in sight."""
        problem = self.frame.problem
        radius = min(max(round(0.5 * box_scale / len(rows) ** 0.5) / 2, 1.5), 6)
        if (key := (problem, radius, theme.colors)) != self._markers[0]:
            self._markers = key, [_marker(problem, row, radius) for row in rows.tolist()]
        return self._markers[1]

    def _example_at(self, pointer: QPointF) -> int | None:
        distances = np.hypot(*(self._shown_places - (pointer.x(), pointer.y())).T)
        return int(self._shown_rows[distances.argmin()]) if distances.min(initial=_NEAR) < _NEAR else None

    def _draw_legend(self, sketch: Sketch) -> None:
        room = self.area
        x, y = room.left() + 8, room.top() + 8
        if self._shows_number:
            sketch.legend(QPointF(room.right() - 14, y), self._height_name, self._limit)
        for index, name in enumerate(self.frame.problem.coding.classes):
            if x + 16 + text_width(name) > room.right():
                break
            sketch.icon(QPointF(x + 8, y), class_mark(index), theme.class_color(index))
            sketch.text(QRectF(x + 16, y - 8, text_width(name), 16), name, LEFT)
            x += text_width(name) + 30


def _marker(problem: Problem, row: int, radius: float) -> PointMarker:
    shape, color = class_mark(0), theme.colors.validation if problem.split[row] else theme.colors.training
    if problem.coding.classes:
        shape, color = class_mark(problem.truth[row]), theme.class_color(problem.truth[row])
    return PointMarker(shape, radius, QColor(color).rgb(), bool(problem.split[row]), theme.colors.card)


def _draw_markers(sketch: Sketch, markers: list[PointMarker], places: Floats) -> None:
    if sketch.painter.paintEngine().type() == QPaintEngine.Type.Raster:
        draw_sprites(sketch.painter, markers, places)
        return
    for marker, (x, y) in zip(markers, places.tolist(), strict=True):
        marker.draw(sketch.painter, x, y)
