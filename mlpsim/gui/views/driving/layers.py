"""The network on the present frame, layer by layer: what it sees, its hidden units and its outputs."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mlpsim.data.generators.roads.camera import SIZE
from mlpsim.data.generators.roads.car import UNITS, unit_of
from mlpsim.experiment import unit_pictures
from mlpsim.experiment.driving.buffer import CAPACITY
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, fitted, square, tile_rects
from mlpsim.gui.views.driving.road_view import RoadView, polygon
from mlpsim.gui.views.network.tiles import Tiles, cell_at

_ASPECT = SIZE[0] / SIZE[1]
_MOST_UNITS = 24
_LINE = 16


class CameraView(RoadView):
    zoomable = True

    def heading(self) -> tuple[str, str]:
        return "Camera", "30 × 32 inputs"

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        pixels, rect = driving.sight.pixels, fitted(_ASPECT, self.area)
        sketch.image(rect, scale.photo(pixels, SIZE))

        def about(point: QPointF) -> str:
            row, column = cell_at(rect, point, SIZE[::-1])
            return f"row {row + 1} column {column + 1}: {number(pixels[row * SIZE[0] + column])}"

        self.spots.append(Spot("pixels", rect, about))


class SteeringView(RoadView):
    zoomable = True
    options = ("steering",)

    def heading(self) -> tuple[str, str]:
        return "Outputs", "one bar for each"

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        sight, coding, colors = driving.sight, driving.evaluation.run.problem.coding, theme.colors
        plot = self.area.adjusted(0, _LINE, 0, -2 * _LINE - 8)
        pitch, taught = plot.width() / UNITS, round(unit_of(driving.teacher))
        targets = coding.targets(np.array([taught]))[0]
        margin = (coding.high - coding.low) / 8
        x = plot.left() + (np.arange(UNITS) + 0.5) * pitch
        tops, hill = (
            plot.bottom()
            - plot.height() * np.interp(each, (coding.low - margin, coding.high + margin), (0, 1))
            for each in (np.nan_to_num(sight.outputs), targets)
        )
        counts = np.bincount(driving.drive.buffer.units, minlength=UNITS)

        def about(unit: int, _: QPointF) -> str:
            return (
                f"output {unit + 1}: {number(sight.outputs[unit])}, target {number(targets[unit])}; "
                f"{counts[unit]} views in the buffer"
            )

        floor, depth = plot.bottom() + 2, 20 / max(counts.max(), 1)
        fill, blue, gray = sketch.painter.fillRect, QColor(colors.positive), QColor(colors.border)
        for unit, (top, count) in enumerate(zip(tops.tolist(), counts.tolist(), strict=True)):
            left = unit * pitch
            fill(QRectF(left + 1, top, pitch - 2, plot.bottom() - top), blue)
            fill(QRectF(left + 1, floor, pitch - 2, depth * count), gray)
            self.spots.append(Spot(unit, QRectF(left, 0, pitch, floor + 20), partial(about, unit)))
        sketch.polyline(polygon(x, hill).toList(), colors.text, 1.6)
        read = (sight.unit + 0.5) * pitch
        sketch.line(QPointF(read, _LINE), QPointF(read, plot.bottom()), colors.text, dashed=True)
        label = QRectF(min(max(read - 55, 0), plot.right() - 110), 0, 110, _LINE)
        sketch.text(label, f"steers at output {sight.unit + 1:.1f}", CENTER, colors.text)
        away = LEFT if read > plot.center().x() else RIGHT
        sketch.text(QRectF(2, 0, plot.width() - 4, _LINE), "— teacher", away)
        foot = QRectF(0, self.area.bottom() - _LINE, plot.width(), _LINE)
        sketch.text(foot, "← left", LEFT)
        sketch.text(foot, f"buffer: {counts.sum()} of {CAPACITY} views")
        sketch.text(foot, "right →", RIGHT)


class RoadUnitsView(RoadView):
    zoomable = True

    def heading(self) -> tuple[str, str]:
        return "Hidden units", "weights, and value now"

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        evaluation, values = driving.evaluation, driving.sight.hidden
        if not len(values):
            sketch.paragraph(self.area, "This network has no hidden units.")
            return
        weights = np.concatenate(unit_pictures.weight_pictures(evaluation)[:-1])[:_MOST_UNITS]
        tiles = Tiles(weights, scale.limit_of(weights), True)
        names = [
            (Unit(layer, place), name)
            for layer in range(len(evaluation.network.layers) - 1)
            for place, name in enumerate(self.frame.evaluation.model.unit_names(layer))
        ]

        def about(place: int, rect: QRectF, point: QPointF) -> str:
            return f"{names[place][1]} is {number(values[place])}; {tiles.about(place, rect, point)}"

        room = self.area.adjusted(2, 4, -2, -_LINE - 4)
        for place, rect in enumerate(tile_rects(len(weights), _ASPECT, room, caption=0)):
            unit = names[place][0]
            tiles.draw(sketch, place, rect)
            if weights[place].any():  # a blank tile has words there
                side = min(rect.width() / 3.5, 18)
                sketch.unit(square(rect.topLeft() + QPointF(side, side) * 0.65, side), float(values[place]))
            self.add_unit_spot(sketch, unit, rect, partial(about, place, rect))
        more = len(values) - len(weights)
        title = f"{more} more not shown" if more else ""
        sketch.legend(self.area.bottomRight() - QPointF(0, 7), title, tiles.limit)
