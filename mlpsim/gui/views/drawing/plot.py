"""A pyqtgraph plot in the window's look, with a live tooltip."""

from collections.abc import Sequence
from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.icons import IconName
from mlpsim.gui.views.drawing.axis import Axis
from mlpsim.gui.views.drawing.canvas import TABBING, Canvas
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width

LEGEND_HEIGHT = 18
LegendEntry = tuple[IconName | Literal["line", "dashed"], QColor | str, str]  # a mark, its color and its name
Legend = Sequence[LegendEntry]


def pen(color: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    made = QPen(QColor(color), width * theme.zoom, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    made.setCosmetic(True)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.RoundCap)
    return made


def curve_item() -> Any:
    item = pg.PlotCurveItem(antialias=True, connect="finite")
    item.setSegmentedLineMode("on")  # stroking a long, wide path as a whole is far slower
    return item


class Plot(Canvas):
    """The canvas draws the legend above the graph, and the overlay its marks and tooltip upon it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.left, self.bottom = Axis("left"), Axis("bottom")
        self.graph = pg.PlotWidget(
            self, enableMenu=False, axisItems={"left": self.left, "bottom": self.bottom}
        )
        # A partial repaint would redraw only a part of the overlay's marks.
        self.graph.setViewportUpdateMode(self.graph.ViewportUpdateMode.FullViewportUpdate)
        self.graph.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.graph.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graph.setAcceptDrops(False)
        self.graph.hideButtons()
        self.graph.disableAutoRange()
        for axis in (self.left, self.bottom):
            axis.enableAutoSIPrefix(False)
        self._overlay = _Overlay(self)
        self._look: object = None

    def plot(self) -> None:
        """Hands the frame's data to the graph's items."""
        raise NotImplementedError

    def legend(self) -> Legend:
        return []

    def axis_names(self) -> tuple[str, str]:
        return "", ""

    def annotate(self, sketch: Sketch) -> None:
        """Draws over the graph."""

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self._restyle()
        self.plot()
        self._overlay.update()  # updating the canvas leaves out what the opaque graph covers

    def point_at(self, point: QPointF | None, by_keys: bool) -> None:
        super().point_at(point, by_keys)
        self._overlay.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in TABBING:
            self.move_pointer(QPointF())

    def to_canvas(self, x: float, y: float) -> QPointF:
        scene: QPointF = self.graph.plotItem.vb.mapViewToScene(QPointF(x, y))
        return (scene + QPointF(self.graph.pos())) / theme.zoom

    def to_data(self, point: QPointF) -> QPointF:
        return QPointF(self.graph.plotItem.vb.mapSceneToView(point * theme.zoom - QPointF(self.graph.pos())))

    @property
    def inside(self) -> QRectF:
        """The part of the canvas between the axes."""
        (left, right), (bottom, top) = self.graph.viewRange()
        return QRectF(self.to_canvas(left, top), self.to_canvas(right, bottom))

    def draw(self, sketch: Sketch) -> None:
        x = 8.0
        for mark, color, name in self.legend():
            if x + 21 + min(text_width(name), 30) > self.area.width():
                break  # a mark without its name would say nothing
            if mark == "line" or mark == "dashed":
                sketch.line(QPointF(x, 8), QPointF(x + 16, 8), color, 2, mark == "dashed")
                x += 21
            else:
                sketch.icon(QPointF(x + 8, 8), mark, color)
                x += 16
            sketch.text(QRectF(x, 0, max(self.area.width() - x, 0), 16), name, LEFT)
            x += text_width(name) + 14

    def minimumSizeHint(self) -> QSize:
        return QSize(150, 110)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(Sketch(painter))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.graph.setGeometry(self.rect().adjusted(0, theme.px(LEGEND_HEIGHT), 0, 0))
        self._overlay.setGeometry(self.rect())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._look:
            self.present(self.frame)

    def _restyle(self) -> None:
        look = theme.colors, theme.zoom, self.axis_names()
        if look == self._look:
            return
        self._look = look
        self.graph.setBackground(theme.colors.card)
        for axis in (self.bottom, self.left):
            axis.setPen(pen(theme.colors.card))
            axis.setTickPen(pen(theme.colors.grid))
            axis.setTextPen(theme.colors.muted)
            axis.setStyle(tickFont=theme.font(theme.px(11)), maxTickLevel=0, tickAlpha=255, tickLength=0)
            axis.setStyle(hideOverlappingLabels=False)
            axis.setZValue(-1000)
        across, up = self.axis_names()
        self.graph.plotItem.layout.setContentsMargins(0, theme.px(7), theme.px(16), 0)
        self.left.setWidth(theme.px(54 if up else 44))
        self.bottom.setHeight(theme.px(34 if across else 20))
        self.left.setTickDensity(1.6 / theme.zoom)
        self.bottom.setTickDensity(1.4 / theme.zoom)
        self.left.setGrid(255)
        self.resizeEvent(QResizeEvent(self.size(), self.size()))


class _Overlay(QWidget):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = self._plot
        with QPainter(self) as painter:
            sketch, inside, (across, up) = Sketch(painter), plot.inside, plot.axis_names()
            sketch.text(QRectF(inside.left(), plot.area.bottom() - 15, inside.width(), 14), across)
            painter.rotate(-90)
            sketch.text(QRectF(-inside.bottom(), 0, inside.height(), 14), up)
            painter.rotate(90)
            plot.annotate(sketch)
            if plot.by_keys:
                plot.draw_focus(sketch)
            if (
                plot.pointer is not None
                and inside.adjusted(-1, -1, 1, 1).contains(plot.pointer)
                and (text := plot.about(plot.pointer))
            ):
                sketch.bubble(plot.pointer, plot.area, text)
