"""The base of the views that show a surface in three dimensions, which the user can turn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QPainterPath

from mlpsim.data.scaling import Floats
from mlpsim.experiment.view_options.relief import USUAL_TILT, USUAL_TURN
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.axis import Axis
from mlpsim.gui.views.drawing.canvas import ARROWS, TABBING, Canvas, Spot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.relief import raster
from mlpsim.gui.views.relief.axes import BoxAxes, Ticks, choose_ticks, draw_axes, draw_walls, hairline
from mlpsim.gui.views.relief.geometry import HALF_DIAGONAL, Camera, HeightField, ScreenProjection

KEY_HEIGHT = 18  # the line above the box, for a legend
_LEFT_MARGIN, _RIGHT_MARGIN, _BOTTOM_MARGIN = 56, 24, 36  # for the axes' labels
_DEGREES_PER_PIXEL, _DEGREES_PER_KEY = 0.4, 5
_LEAST_DRAG = 4  # pixels; less is a click
_POINTER_STEP = 8
_MESH_CELLS, _MESH_SAMPLES = 10, 60
_STILL_MILLISECONDS = 250


@dataclass(frozen=True, eq=False)
class Relief:
    """A surface to be drawn. `values` and `colors` are square maps of the floor, as seen from above."""

    axes: BoxAxes
    values: Floats
    colors: QImage

    @cached_property
    def field(self) -> HeightField:
        return HeightField(self.axes.heights_in_box(self.values))


class ReliefView(Canvas):
    """A subclass gives the surface in `make_relief`, and draws its points and paths in `draw_on_surface`.

    The surface is drawn coarsely during turning and training, and finely a moment after they stop.
    """

    zoomable = True
    zoom_adds_detail = False
    relief: Relief
    projection: ScreenProjection | None = None  # as it was last drawn

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._tick_chooser = Axis("left")
        self._tick_chooser.setTickDensity(1.5)
        self._ticks: tuple[object, list[Ticks]] = None, []
        self._relief_key: object = None
        self._image_key: object = None
        self._images: dict[raster.RasterDetail, QImage] = {}
        self._mesh: tuple[ScreenProjection, list[QPainterPath]] | None = None
        self._press: tuple[QPointF, Camera] | None = None
        self._dragged_camera: Camera | None = None  # until the drag ends, the other views need not hear of it
        self._until_still = QTimer(self, singleShot=True, interval=_STILL_MILLISECONDS)
        self._until_still.timeout.connect(self.update)

    def relief_source(self) -> object:
        """Return what the relief is made of. It is made again when this changes."""
        raise NotImplementedError

    def make_relief(self) -> Relief:
        raise NotImplementedError

    def draw_on_surface(self, sketch: Sketch, projection: ScreenProjection) -> None:
        raise NotImplementedError

    def about_surface(self, pointer: QPointF) -> str:
        raise NotImplementedError

    def room(self) -> QRectF:
        """Return the part of the canvas for the box and its labels."""
        return self.area.adjusted(0, KEY_HEIGHT, 0, 0)

    @property
    def camera(self) -> Camera:
        return self._dragged_camera or Camera(self.frame.display.turn, self.frame.display.tilt)

    def to_canvas(self, x: float, y: float) -> QPointF:
        """Return where the surface is drawn above these values of the first two axes."""
        assert self.projection
        place = self.relief.axes.to_box(np.array([[x, y]]))
        return QPointF(*self.projection.to_canvas(self.relief.field.lifted(place))[0])

    def values_under(self, pointer: QPointF) -> Floats | None:
        """Return the first two axes' values for the surface under the pointer, or None beside the surface."""
        place = self.projection.place_under(pointer.x(), pointer.y()) if self.projection else None
        return None if place is None else self.relief.axes.to_values(place)

    def draw(self, sketch: Sketch) -> None:
        if (key := (self.relief_source(), theme.colors)) != self._relief_key:
            self._relief_key, self.relief = key, self.make_relief()
        room = self.room().adjusted(_LEFT_MARGIN, 2, -_RIGHT_MARGIN, -_BOTTOM_MARGIN)
        camera = self.camera
        scale = max(min(room.width() / HALF_DIAGONAL, room.height() / camera.half_span) / 2, 5)
        center = room.center().x(), room.center().y()
        self.projection = projection = ScreenProjection(self.relief.field, camera, center, scale)
        ticks = self._ticks_at(scale)
        draw_walls(sketch, projection, ticks)
        self._draw_surface(sketch, projection)
        self._draw_mesh(sketch, projection)
        draw_axes(sketch, projection, self.relief.axes, ticks)
        self.draw_on_surface(sketch, projection)
        if self.by_keys and self.pointer is not None:
            for arm in (QPointF(8, 0), QPointF(0, 8)):
                sketch.line(self.pointer - arm, self.pointer + arm, theme.colors.text, 1.5)
        if self._dragged_camera is None:
            self.spots.append(Spot("relief", self.area.adjusted(1, 1, -1, -1), self.about_surface))

    def drags_at(self, point: QPointF) -> bool:
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = event.position() / theme.zoom, self.camera

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position() / theme.zoom
        if self.gesture is None:
            self._end_drag()  # a dialog may have taken the release
        elif self._press:
            start, camera = self._press
            if self._dragged_camera or (point - start).manhattanLength() >= _LEAST_DRAG:
                angles = (point - start) * self.magnification * _DEGREES_PER_PIXEL
                self._dragged_camera = camera.moved(-angles.x(), angles.y())
        self.setCursor(Qt.CursorShape.ClosedHandCursor if self._press else Qt.CursorShape.OpenHandCursor)
        self.point_at(point, by_keys=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            if self._press and self._dragged_camera is None:
                self.click(self._press[0])
            self._end_drag()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in TABBING:
            self.point_at(None, by_keys=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Turn with the arrow keys and turn back with Home. With Shift, the arrow keys move the pointer."""
        way = ARROWS.get(event.key())
        if way is not None and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            self._show_from(self.camera.moved(-_DEGREES_PER_KEY * way.x(), _DEGREES_PER_KEY * way.y()))
        elif event.key() == Qt.Key.Key_Home:
            self._show_from(Camera(USUAL_TURN, USUAL_TILT))
        else:
            super().keyPressEvent(event)

    def move_pointer(self, way: QPointF) -> bool:
        there = self.room().center() if self.pointer is None else self.pointer + way * _POINTER_STEP
        if is_inside := self.area.contains(there):
            self.point_at(there, by_keys=True)
        return is_inside

    def _ticks_at(self, scale: float) -> list[Ticks]:
        """Return the axes' ticks, which are chosen again only when the box's ends or its size change."""
        axes = self.relief.axes
        if (key := (axes.low.tolist(), axes.high.tolist(), scale, theme.zoom)) != self._ticks[0]:
            self._ticks = key, choose_ticks(axes, scale, self._tick_chooser)
        return self._ticks[1]

    def _end_drag(self) -> None:
        camera, self._press, self._dragged_camera = self._dragged_camera, None, None
        if camera:
            self._show_from(camera)

    def _show_from(self, camera: Camera) -> None:
        self.editor.show({"turn": camera.turn, "tilt": camera.tilt})
        if self.editor.is_current(self.frame):
            self.present(self.editor.frame)  # a key that repeats must go on from this angle

    def _draw_surface(self, sketch: Sketch, projection: ScreenProjection) -> None:
        half_size = QPointF(HALF_DIAGONAL, projection.camera.half_span) * projection.scale
        center = QPointF(*projection.center)
        rect = QRectF(center - half_size, center + half_size).intersected(self.visible)
        if rect.isEmpty():
            return
        zoom = sketch.painter.deviceTransform().m11()
        key = projection, rect, zoom
        has_changed = key != self._image_key
        if has_changed:
            self._image_key, self._images = key, {}
        # A figure has no session, and is drawn finely at once.
        if isinstance(self.editor, Session) and (has_changed or self.editor.trainer.running):
            self._until_still.start()
        is_moving = self._until_still.isActive() or self._dragged_camera is not None
        detail = raster.MOVING if is_moving else raster.STILL
        if detail not in self._images:
            self._images[detail] = raster.surface_image(projection, self.relief.colors, rect, zoom, detail)
        sketch.image(rect, self._images[detail], smooth=True)

    def _draw_mesh(self, sketch: Sketch, projection: ScreenProjection) -> None:
        if self._mesh is None or self._mesh[0] != projection:
            self._mesh = projection, _mesh_and_rim(projection)
        for path, opacity in zip(self._mesh[1], (0.16, 0.55), strict=True):
            sketch.painter.setPen(hairline(theme.faded(theme.colors.text, opacity)))
            sketch.painter.setBrush(Qt.BrushStyle.NoBrush)
            sketch.painter.drawPath(path)


def _mesh_and_rim(projection: ScreenProjection) -> list[QPainterPath]:
    """Return the parts in sight of a net of lines that lies on the surface, and of its rim."""
    along, across = np.meshgrid(np.linspace(-1, 1, _MESH_SAMPLES), np.linspace(-1, 1, _MESH_CELLS + 1))
    places = np.stack([np.r_[along, across].ravel(), np.r_[across, along].ravel()], axis=1)
    points = projection.field.lifted(places)
    seen = projection.sees(points).reshape(-1, _MESH_SAMPLES)
    joins_next = np.zeros(seen.shape, np.bool_)
    joins_next[:, :-1] = seen[:, :-1] & seen[:, 1:]
    is_rim = np.abs(np.r_[across, across]) == 1
    x, y = projection.to_canvas(points).T
    return [pg.arrayToQPath(x, y, connect=(joins_next & part).ravel()) for part in (~is_rim, is_rim)]
