"""Shows the spreads and the correlations of the inputs, at the nearest stage of their scaling."""

from itertools import product

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.scaling.stages import ScalingStage, moment_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width

_LEAST_ROW_HEIGHT = 13  # for a line of text


class _StageView(Canvas):
    """Gives each input a row, with its name on the left. It leaves out those that have no room."""

    stage: ScalingStage
    height_of_key = 0
    zoomable = True

    def prepare(self, frame: Frame) -> None:
        self.stage = moment_of(frame.problem, frame.display.scaling_progress).nearest

    @property
    def names(self) -> tuple[str, ...]:
        return self.stage.names[: max(int((self.area.height() - self.height_of_key) / _LEAST_ROW_HEIGHT), 2)]

    @property
    def names_width(self) -> float:
        return min(max(map(text_width, self.names)) + 8, 0.62 * self.area.width())

    def draw_name(self, sketch: Sketch, name: str, top: float, height: float) -> None:
        width = self.names_width - 5
        sketch.text(QRectF(0, top, width, height), shortened(name, width), RIGHT)

    def draw_count(self, sketch: Sketch) -> None:
        """Say in the top left corner how many of the inputs are shown, unless that is all of them."""
        if len(self.names) < self.stage.total:
            text = f"{len(self.names)} of {self.stage.total:,}"
            sketch.text(QRectF(0, 0, text_width(text), 16), text, LEFT)


class SpreadsView(_StageView):
    height_of_key = 18
    zoom_adds_detail = False

    def heading(self) -> tuple[str, str]:
        return "Standard deviations", self.stage.title.lower()

    def draw(self, sketch: Sketch) -> None:
        self.draw_count(sketch)
        spreads = self.stage.spreads[: len(self.names)]
        pitch = min((self.area.height() - self.height_of_key) / len(spreads), 30)
        left = self.names_width
        longest = max(self.area.width() - left - 52, 10)
        for index, (name, spread) in enumerate(zip(self.names, spreads.tolist(), strict=True)):
            line = QRectF(0, self.height_of_key + index * pitch, self.area.width(), pitch)
            length = max(longest * spread / (float(spreads.max()) or 1), 1)
            self.draw_name(sketch, name, line.top(), pitch)
            sketch.box(
                QRectF(left, line.top() + 0.15 * pitch, length, 0.7 * pitch), theme.colors.muted, radius=1
            )
            sketch.text(line.adjusted(left + length + 4, 0, 0, 0), number(spread), LEFT, theme.colors.text)
            self.spots.append(Spot(index, line, f"{name}: standard deviation {number(spread, 4)}"))


class CorrelationsView(_StageView):
    height_of_key = 20

    def heading(self) -> tuple[str, str]:
        return "Correlations", f"{self.stage.title.lower()}; columns are in the order of the rows"

    def draw(self, sketch: Sketch) -> None:
        self.draw_count(sketch)
        sketch.legend(QPointF(self.area.right() - 4, 8), "", 1, length=min(0.25 * self.area.width(), 70))
        names, left, top = self.names, self.names_width, self.height_of_key
        height = min((self.area.height() - top - 1) / len(names), 70)
        width = min((self.area.width() - left - 1) / len(names), max(height, 38))
        correlations = self.stage.correlations[: len(names), : len(names)]
        matrix = QRectF(left, top, width * len(names), height * len(names))
        sketch.image(matrix, scale.heatmap(correlations, 1))
        sketch.box(matrix, edge=theme.colors.border)
        for row, name in enumerate(names):
            self.draw_name(sketch, name, top + row * height, height)
        for row, column in product(range(len(names)), repeat=2):
            cell = QRectF(left + column * width, top + row * height, width, height)
            value = float(correlations[row, column])
            if width >= 38:
                sketch.text(cell, unit_value(value), color=scale.legible_on(scale.color(value)))
            about = f"{names[row]} and {names[column]}: correlation {unit_value(value)}"
            self.spots.append(Spot((row, column), cell, about))
