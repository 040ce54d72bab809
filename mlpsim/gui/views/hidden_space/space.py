"""The examples, placed by a hidden layer's activations."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.projection import Projection, bounds, finite, projection, sample_of
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer, column_names, tiers
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.plot import Legend
from mlpsim.gui.views.drawing.points import MARKS, PointMarker, Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import Sketch, text_width
from mlpsim.gui.views.hidden_space.stamps import stamp
from mlpsim.gui.views.hidden_space.steady import SteadyRange
from mlpsim.network.activations import ACTIVATIONS

_REGION_STEPS = 90
_SHADES = 24  # on each side of a number's middle; few, so that marks can share their pictures


def chosen_tier(frame: Frame) -> UnitLayer:
    """Without a hidden layer, the outputs."""
    found = tiers(frame.evaluation)
    hidden, wanted = found[:-1] or found, frame.display.space_layer
    return hidden[wanted - 1 if wanted <= len(hidden) else -1]


class SpaceView(PointsPlot):
    options = ("weights",)
    projection: Projection

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.regions = pg.ImageItem(axisOrder="row-major")
        self.regions.setZValue(-10)
        self.graph.addItem(self.regions)
        self._subject: object = None
        self._marks: tuple[object, list[PointMarker]] = None, []
        self._ranges = SteadyRange(), SteadyRange()

    def present(self, frame: Frame) -> None:
        self.frame, self._tier, sample = frame, chosen_tier(frame), sample_of(frame.evaluation)
        subject = frame.problem.scaling, self._tier.name
        before = self.projection if subject == self._subject else None
        self._subject, columns = subject, self._tier.columns
        values = sample.values[:, columns]
        self.projection = projection(values, before)
        # The selected example is shown whether or not the sample has it, and last comes its altered copy.
        others = sample.rows != frame.example
        self._rows = np.r_[sample.rows[others], frame.example]
        with np.errstate(all="ignore"):
            own = frame.evaluation.values(
                np.stack([frame.problem.dataset.inputs[frame.example], frame.inputs])
            )
        self._at = self.projection.place(np.vstack([values[others], finite(own[:, columns])]))
        truth = np.asarray(self.of_target(frame.problem.truth), float)
        known = truth[sample.rows]
        self._middle, self._reach = (known.min() + known.max()) / 2, float(np.ptp(known)) / 2 or 1.0
        if len(columns) == 1:  # that leaves an axis free for the target
            rows = np.r_[self._rows, frame.example]
            spread = 0.4 * (rows * 0.618 % 1 - 0.5) * bool(frame.problem.coding.classes)
            self._at[:, 1] = truth[rows] + spread
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        sample, units = sample_of(self.frame.evaluation), len(self._tier.columns)
        if np.ptp(self._at[:-1, : min(units, 2)], axis=0).max() < 1e-9:
            return "Hidden space", "every example is at one point so far"
        parts = [
            f"PCA of {units} units, {self.projection.kept:.0%} of variance"
            if units > 2
            else "shaded by the answer"
            if self._has_regions
            else "the examples by their activations"
        ]
        parts += [f"{len(sample.rows)} examples"] * (not sample.whole)
        return "Hidden space", "; ".join(parts)

    def axis_names(self) -> tuple[str, str]:
        if len(self._tier.columns) > 2:
            return "principal plane", ""
        names = column_names(self.frame.evaluation)
        own = [names[column] for column in self._tier.columns]
        return own[0], own[1] if len(own) > 1 else self.target_name

    def legend(self) -> Legend:
        classes = self.frame.problem.coding.classes
        kinds: Legend = [
            (MARKS[i % len(MARKS)], theme.class_color(i), name) for i, name in enumerate(classes)
        ] or [
            (
                "circle",
                self._shade(side),
                f"{self.target_name} {number(self._middle + side * self._reach, 2)}",
            )
            for side in (-1, 1)
        ]
        if not len(self.frame.problem.validation):
            return kinds
        hollow: Legend = [("hollow-circle", theme.colors.muted, "validation")]
        return [*kinds, *hollow] if len(kinds) < 5 else [*hollow, *kinds]  # a long legend is cut short

    def plot(self) -> None:
        ends, units = bounds(self.frame.evaluation.network, self._tier), len(self._tier.columns)
        across, up = (
            steady.around(np.array(ends) if ends and axis < units <= 2 else self._at[:, axis])
            for axis, steady in enumerate(self._ranges)
        )
        self.graph.setRange(xRange=across, yRange=up, padding=0)
        self.regions.setVisible(self._has_regions)
        if self._has_regions:
            self._shade_regions(across, up)

    def points(self) -> Points:
        return Points(self._rows, *self._at[:-1].T)

    def color_of(self, row: int) -> QColor:
        problem = self.frame.problem
        if problem.coding.classes:
            return super().color_of(row)
        return self._shade((self.of_target(problem.truth)[row] - self._middle) / self._reach)

    def draw_as_pixels(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        look = self.frame.problem, self.target, rows.tobytes(), theme.colors
        if look != self._marks[0]:
            self._marks = look, [self.mark_of(row, len(rows)) for row in rows.tolist()]
        stamp(painter, self._marks[1], places)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self.frame.probe:
            start, end = (self.to_canvas(x, y) for x, y in self._at[-2:])
            sketch.line(start, end, theme.colors.text, 1.2, dashed=True)
            for arm in (QPointF(5, 5), QPointF(5, -5)):  # a cross, which no class has as its mark
                sketch.line(end - arm, end + arm, theme.colors.text, 2.5)
            tag = QRectF(end.x() + 8, end.y() - 7, text_width("altered") + 4, 14)
            if tag.right() > self.inside.right():
                tag.moveRight(end.x() - 8)
            sketch.box(tag, theme.colors.card, radius=3)
            sketch.text(tag, "altered", color=theme.colors.text)

    def about_place(self, place: QPointF) -> str:
        across, up = self.axis_names()
        return f"{across} = {number(place.x())}, {up} = {number(place.y())}" if up else ""

    @property
    def _has_regions(self) -> bool:
        """Whether a place in the plane is all that the outputs see."""
        feeds = np.r_[self.frame.evaluation.network.layers[-1].sources]
        classes = bool(self.frame.problem.coding.classes)
        return classes and len(feeds) == 2 and np.array_equal(feeds, self._tier.columns)

    def _shade_regions(self, across: tuple[float, float], up: tuple[float, float]) -> None:
        layer, coding = self.frame.evaluation.network.layers[-1], self.frame.problem.coding
        centers = (np.linspace(*ends, 2 * _REGION_STEPS + 1)[1::2] for ends in (across, up))
        grid = np.stack(np.meshgrid(*centers), axis=-1).reshape(-1, 2)
        weights: Floats = finite(layer.weights)
        answers = coding.answers(
            ACTIVATIONS[layer.activation].function(grid @ weights[:, :2].T + weights[:, 2])
        )
        tints = [theme.faded(theme.class_color(i), 0.22).getRgb() for i in range(len(coding.classes))]
        shades = np.array(tints, np.uint8)[answers].reshape(_REGION_STEPS, _REGION_STEPS, 4)
        self.regions.setImage(shades, levels=(0, 255))
        self.regions.setRect(QRectF(across[0], up[0], across[1] - across[0], up[1] - up[0]))

    @staticmethod
    def _shade(value: float) -> QColor:
        """Through gray, since the scale's own middle would vanish on the card."""
        ends = (QColor(theme.colors.muted), QColor(scale.sign_color(value)))
        middle, end = ((color.red(), color.green(), color.blue()) for color in ends)
        share = round(min(abs(value), 1) * _SHADES) / _SHADES
        return QColor(*(round(a + share * (b - a)) for a, b in zip(middle, end, strict=True)))
