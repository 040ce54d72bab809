"""A scrolling grid that draws only the cells in view, so that it takes any number."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.drawing.zoom import Zoom

_MOST_MAGNIFICATION = 4
_LEAST_WIDTH, _LEAST_HEIGHT = 120, 70  # that a magnified gallery is laid out in


class GalleryZoom(Zoom):
    """Magnifies the cells, and lays them out again in the fewer columns and rows that then fit."""

    is_scrolled = True

    def __init__(self, gallery: "Gallery") -> None:
        super().__init__(gallery)
        self._gallery = gallery

    @property
    def factor(self) -> float:
        return self.magnification

    def zoom_by(self, factor: float, anchor: QPointF) -> None:
        screen = self.screen
        most = min(_MOST_MAGNIFICATION, screen.width() / _LEAST_WIDTH, screen.height() / _LEAST_HEIGHT)
        self._magnify(max(min(self.magnification * factor, most), 1))

    def reset(self) -> None:
        self._magnify(1)

    def _magnify(self, magnification: float) -> None:
        first = self._gallery.first_shown
        self.magnification, self.room = magnification, 1 / magnification
        self._gallery.fit_bars()
        self._gallery.scroll_to(first)


class Gallery(Canvas):
    clicks_only_select = True
    zoomable = True
    throttle_redraw = True
    header_height = 0  # above each column, and not scrolled
    footer_height = 0
    banner_height = 0  # across the top, above the headers
    line_height = 22
    text_if_empty = ""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.bar.valueChanged.connect(lambda: self.update())
        self._listed: object = None

    def make_zoom(self) -> Zoom:
        return GalleryZoom(self)

    @property
    def first_shown(self) -> int:
        """The index of the cell in the top left corner."""
        return self.bar.value() * self._shape()[0]

    def scroll_to(self, index: int) -> None:
        self.bar.setValue(index // self._shape()[0])

    def count(self) -> int:
        raise NotImplementedError

    def cell_size(self) -> tuple[float, float]:
        """Return the least width and height, by default of a whole line. Cells widen to fill the view."""
        return self.area.width(), self.line_height

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        raise NotImplementedError

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        pass

    def present(self, frame: Frame) -> None:
        super().present(frame)
        if frame.problem.dataset is not self._listed:
            self._listed = frame.problem.dataset
            self.bar.setValue(0)
        self.fit_bars()

    def draw(self, sketch: Sketch) -> None:
        if not self.count():
            sketch.paragraph(self.area, self.text_if_empty)
        columns, rows = self._shape()
        width, height = (self.area.width() - 10) / columns, self.cell_size()[1]
        first = self.first_shown
        for column in range(min(columns, self.count())):
            self.draw_header(sketch, QRectF(column * width, self.banner_height, width, self.header_height))
        for place in range(min(columns * rows, self.count() - first)):
            top = self.banner_height + self.header_height + place // columns * height
            rect = QRectF(place % columns * width, top, width, height)
            self.draw_cell(sketch, first + place, rect)

    def move_pointer(self, way: QPointF) -> bool:
        if not super().move_pointer(way):
            self.bar.setValue(self.bar.value() + round(way.y()))
        return True

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_bars()

    def _shape(self) -> tuple[int, int]:
        width, height = self.cell_size()
        room = self.area.height() - self.banner_height - self.header_height - self.footer_height
        return max(int((self.area.width() - 10) // width), 1), max(int((room + 0.5) // height), 1)

    def fit_bars(self) -> None:
        if self._listed is None:
            return
        columns, rows = self._shape()
        self.bar.setGeometry(self.width() - theme.px(8), 0, theme.px(8), self.height())
        self.bar.setRange(0, max(math.ceil(self.count() / columns) - rows, 0))
        self.bar.setPageStep(rows)
        self.bar.setVisible(self.bar.maximum() > 0)
