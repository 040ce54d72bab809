"""A widget that shows a picture as large as it fits."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.sketch import Sketch, fitted


class FigurePreview(QWidget):
    """Shows `image` in its own proportions, with a line around it."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(200, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_png(self, png: bytes | None) -> None:
        self.image = QImage.fromData(png) if png else QImage()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(600, 340)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        room = QRectF(1, 1, self.width() / theme.zoom - 2, self.height() / theme.zoom - 2)
        rect = fitted(self.image.width() / self.image.height(), room)
        # The painter's own scaling skips pixels, which breaks up thin lines and small text.
        pixels = (rect.size() * theme.zoom * self.devicePixelRatioF()).toSize()
        reduced = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            sketch = Sketch(painter)
            sketch.image(rect, reduced, smooth=True)
            sketch.box(rect, edge=theme.colors.border)
