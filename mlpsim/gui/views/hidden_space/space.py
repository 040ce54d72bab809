"""The examples, placed by a hidden layer's activations."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from mlpsim.data.scaling import Floats
from mlpsim.experiment.autoencoder.codes import code_layer
from mlpsim.experiment.hidden_space.projection import Projection, bounds, finite, projection, sample_of
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer, column_names, unit_layers
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.plot import Legend, SteadyRange
from mlpsim.gui.views.drawing.points import PointMarker, Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import Sketch, text_width
from mlpsim.gui.views.hidden_space.sprites import draw_sprites
from mlpsim.network.activations import ACTIVATIONS

_REGION_STEPS = 90
_SHADES = 24  # on each side of a number's middle; few, so that markers can share their sprites


def chosen_layer(frame: Frame) -> UnitLayer:
    """Return the hidden layer that the user chose, or the outputs if there is none."""
    layers = unit_layers(frame.evaluation)
    hidden, wanted = layers[:-1] or layers, frame.display.space_layer
    if frame.problem.coding.reconstructs and len(layers) > 1:
        return hidden[code_layer(frame.evaluation.network, wanted)]
    return hidden[wanted - 1 if wanted <= len(hidden) else -1]


class SpaceView(PointsPlot):
    options = ("weights",)
    depends_on_zoom = True
    projection: Projection

    def build(self) -> None:
        self.regions = self.add_image()
        self._subject: object = None
        self._markers: tuple[object, list[PointMarker]] = None, []
        self._ranges = SteadyRange(), SteadyRange()

    def prepare(self, frame: Frame) -> None:
        self._layer, sample = chosen_layer(frame), sample_of(frame.evaluation)
        subject = frame.problem.scaling, self._layer.name
        before = self.projection if subject == self._subject else None
        self._subject, columns = subject, self._layer.columns
        values = sample.values[:, columns]
        self.projection = projection(values, before)
        # The selected example is shown whether or not the sample has it, and last comes its altered copy.
        others = sample.rows != frame.example
        self._rows = np.r_[sample.rows[others], frame.example]
        with np.errstate(all="ignore"):
            both = np.stack([frame.problem.dataset.inputs[frame.example], frame.inputs])
            selected = frame.evaluation.values(both)
        self._coordinates = self.projection.place(np.vstack([values[others], finite(selected[:, columns])]))
        truth = np.asarray(self.of_target(frame.problem.truth), float)
        known = truth[sample.rows]
        self._middle, self._half_range = (known.min() + known.max()) / 2, float(np.ptp(known)) / 2 or 1.0
        if len(columns) == 1:  # that leaves an axis free for the target
            rows = np.r_[self._rows, frame.example]
            self._coordinates[:, 1] = truth[rows]
            if frame.problem.coding.classes:  # spread them out, or they would hide each other
                self._coordinates[:, 1] += 0.4 * (rows * 0.618 % 1 - 0.5)

    def subject(self) -> object:
        return super().subject(), self._layer.name

    def heading(self) -> tuple[str, str]:
        sample, units = sample_of(self.frame.evaluation), len(self._layer.columns)
        if np.ptp(self._coordinates[:-1, : min(units, 2)], axis=0).max() < 1e-9:
            return "Hidden space", "every example is at one point so far"
        if units > 2:
            caption = f"PCA of {units} units, {self.projection.variance_share:.0%} of variance"
        else:
            caption = "shaded by the answer" if self._has_regions else "the examples by their activations"
        return "Hidden space", caption if sample.is_complete else f"{caption}; {len(sample.rows)} examples"

    def axis_names(self) -> tuple[str, str]:
        if len(self._layer.columns) > 2:
            return "principal plane", ""
        names = column_names(self.frame.evaluation)
        across, up, *_ = *(names[column] for column in self._layer.columns), self.target_name
        return across, up

    def legend(self) -> Legend:
        ends = {side: number(self._middle + side * self._half_range, 2) for side in (-1, 1)}
        numbers: Legend = [("circle", self._shade(side), f"{self.target_name} {ends[side]}") for side in ends]
        kinds = self.class_legend() or numbers
        if not len(self.frame.problem.validation):
            return kinds
        hollow: Legend = [("hollow-circle", theme.colors.muted, "validation")]
        return [*kinds, *hollow] if len(kinds) < 5 else [*hollow, *kinds]  # a long legend is cut short

    def plot(self) -> None:
        ends, units = bounds(self.frame.evaluation.network, self._layer), len(self._layer.columns)
        across, up = (
            steady.around(np.array(ends) if ends and axis < units <= 2 else self._coordinates[:, axis])
            for axis, steady in enumerate(self._ranges)
        )
        self.set_ranges(across, up)
        self.regions.setVisible(self._has_regions)
        if self._has_regions:
            self._shade_regions(*self.shown_ranges)

    def points(self) -> Points:
        return Points(self._rows, *self._coordinates[:-1].T)

    def color_of(self, row: int) -> QColor:
        problem = self.frame.problem
        if problem.coding.classes:
            return super().color_of(row)
        return self._shade((self.of_target(problem.truth)[row] - self._middle) / self._half_range)

    def draw_as_pixels(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        style = self.frame.problem, self.target_name, rows.tobytes(), theme.colors
        if style != self._markers[0]:
            self._markers = style, [self.mark_of(row, len(rows)) for row in rows.tolist()]
        draw_sprites(painter, self._markers[1], places)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self.frame.probe:
            x, y = self._coordinates[-1]
            self.draw_departure(sketch, x, y, "altered")

    def draw_departure(self, sketch: Sketch, x: float, y: float, name: str) -> None:
        """Draw a line from the selected example to a named cross at these coordinates."""
        start, end = self.to_canvas(*self._coordinates[-2]), self.to_canvas(x, y)
        sketch.line(start, end, theme.colors.text, 1.2, dashed=True)
        for arm in (QPointF(5, 5), QPointF(5, -5)):  # a cross, which no class has as its marker
            sketch.line(end - arm, end + arm, theme.colors.text, 2.5)
        tag = QRectF(end.x() + 8, end.y() - 7, text_width(name) + 4, 14)
        if tag.right() > self.inside.right():
            tag.moveRight(end.x() - 8)
        sketch.box(tag, theme.colors.card, radius=3)
        sketch.text(tag, name, color=theme.colors.text)

    def about_place(self, place: QPointF) -> str:
        across, up = self.axis_names()
        return f"{across} = {number(place.x())}, {up} = {number(place.y())}" if up else ""

    @property
    def _has_regions(self) -> bool:
        """Whether a place in the plane is all that the outputs see."""
        feeds = np.r_[self.frame.evaluation.network.layers[-1].sources]
        classes = bool(self.frame.problem.coding.classes)
        return classes and len(feeds) == 2 and np.array_equal(feeds, self._layer.columns)

    def _shade_regions(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        layer, coding = self.frame.evaluation.network.layers[-1], self.frame.problem.coding
        centers = (np.linspace(*ends, 2 * _REGION_STEPS + 1)[1::2] for ends in (across, up))
        grid = np.stack(np.meshgrid(*centers), axis=-1).reshape(-1, 2)
        weights: Floats = finite(layer.weights)
        nets = grid @ weights[:, :2].T + weights[:, 2]
        answers = coding.answers(ACTIVATIONS[layer.activation].function(nets))
        tints = [theme.faded(theme.class_color(i), 0.22).getRgb() for i in range(len(coding.classes))]
        shades = np.array(tints, np.uint8)[answers].reshape(_REGION_STEPS, _REGION_STEPS, 4)
        self.regions.setImage(shades, levels=(0, 255))
        self.regions.setRect(QRectF(across[0], up[0], across[1] - across[0], up[1] - up[0]))

    @staticmethod
    def _shade(value: float) -> QColor:
        """Return a number's color. The scale passes through gray, since its own middle would vanish."""
        step = round(min(max(value, -1), 1) * _SHADES)
        return QColor(*scale.gradient(theme.colors.muted, 2 * _SHADES + 1)[_SHADES + step].tolist())
