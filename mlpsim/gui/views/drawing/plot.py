"""A pyqtgraph plot in the window's look, with a live tooltip."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.icons import IconName
from mlpsim.gui.views.drawing.axis import Axis
from mlpsim.gui.views.drawing.canvas import TABBING, Canvas
from mlpsim.gui.views.drawing.plot_zoom import PlotZoom
from mlpsim.gui.views.drawing.plot_zoom import Range as Range
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Color, Sketch, briefer_lists, shortened, text_width

LEGEND_HEIGHT = 18
LegendEntry = tuple[IconName | Literal["line", "dashed"], QColor | str, str]  # a symbol, its color, its name
Legend = Sequence[LegendEntry]
_LEGEND_LINE = 15
_WIDEST_LEGEND_NAME = 220  # where the legend has several lines
_AXIS_NAME_HEIGHT = 14
_LABEL_MARGIN = 6
_SPARE_AXIS_WIDTH = 12

# pyqtgraph's clean-up at exit only serves plots that are linked by name, and warns under PySide6 6.8.
pg.setConfigOption("exitCleanup", False)


def pen(color: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    """Return a pen for a graph's items, whose width follows the window's scale."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    made = QPen(QColor(color), width * theme.zoom * theme.line_scale, style)
    made.setCosmetic(True)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.RoundCap)
    return made


@theme.cached_for_font
def _legend_name(name: str, room: float) -> str:
    """Return the name with as many of its details as fit, such as "previous run (rate 0.3 and 2 more)"."""
    head, _, details = name.partition(" (")
    wordings = briefer_lists(name)
    if details.endswith(")"):
        wordings = [*(f"{head} ({each})" for each in briefer_lists(details[:-1])), head]
    wordings.append(name.partition(": ")[0])
    return next((each for each in wordings if text_width(each) <= room), "")


class SteadyRange:
    """The ends of an axis that holds still while what it shows moves."""

    def __init__(self) -> None:
        self._low = self._high = 0.0

    def around(self, values: Floats) -> Range:
        """Return the ends, which change only once the values leave them, or have shrunk well within."""
        low, high = float(values.min()), float(values.max())
        span = high - low if high - low > 1e-9 * max(abs(high), 1) else max(abs(high), 1)
        inside = self._low < low - 0.02 * span and high + 0.02 * span < self._high
        if not inside or self._high - self._low > 1.5 * span:
            self._low, self._high = low - 0.1 * span, high + 0.1 * span
        return self._low, self._high


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        """Return all that is in view. The axes never follow the data, so measuring those would be a waste."""
        return QRectF(self.viewRect() or QRectF())


class Plot(Canvas):
    """A chart with axes. A subclass adds pyqtgraph's items in `build`, and gives them its data in `plot`.

    This widget draws the legend above the graph. An overlay draws the annotations and the tooltip upon it.
    """

    most_legend_lines = 1
    depends_on_size = False  # True for a chart that must be plotted again when it is resized
    depends_on_zoom = False  # True for a chart that plots more finely within `shown_ranges`
    zoomable = True
    zoom_axes: Literal["x", "y", "xy"] = "xy"
    zoom: PlotZoom

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.left, self.bottom = Axis("left"), Axis("bottom")
        self.graph = pg.PlotWidget(
            self, enableMenu=False, axisItems={"left": self.left, "bottom": self.bottom}
        )
        self._let_graph_repaint_itself()
        self.graph.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.graph.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graph.setAcceptDrops(False)
        self.graph.hideButtons()
        self.graph.disableAutoRange()
        self.overlay = _Overlay(self)
        self._applied_style: object = None
        self._applied_ranges: object = None
        self._left_width = 0.0
        self.whole_ranges: tuple[Range, Range] = (0, 1), (0, 1)
        self.build()

    def make_zoom(self) -> PlotZoom:
        return PlotZoom(self)

    def subject(self) -> object:
        return super().subject(), self.axis_names()

    def build(self) -> None:
        """Add the graph's items. This is called once."""

    def plot(self) -> None:
        """Give the frame's data to the graph's items, and call `set_ranges`."""
        raise NotImplementedError

    def legend(self) -> Legend:
        return []

    def axis_names(self) -> tuple[str, str]:
        """Return the names of the bottom and the left axis."""
        return "", ""

    def left_axis_width(self) -> float:
        """Return the least width of the left axis. It widens for numbers that need more."""
        return 54 if self.axis_names()[1] else 44

    def graph_area(self) -> QRectF:
        """Return the part of the canvas that the graph takes with its axes."""
        top: float = LEGEND_HEIGHT
        if self.most_legend_lines > 1:
            top += max((rect.top() for *_, rect in self._legend_layout()), default=0)
        return self.area.adjusted(0, top, 0, 0)

    def empty_text(self) -> str:
        """Return what to say in place of the chart while there is nothing to plot, or else nothing."""
        return ""

    def annotate(self, sketch: Sketch) -> None:
        """Draw over the graph, and append any spots. While zoomed, both are cut off at the axes."""

    def draw_margins(self, sketch: Sketch) -> None:
        """Draw what lies outside the axes, such as a key or a note, and append any spots."""

    def add_curve(self) -> Any:
        """Add a curve, which is filled with `setData(x, y, pen=pen(...))`. NaN leaves a gap."""
        item = _Curve(antialias=True, connect="finite")
        item.setSegmentedLineMode("on")  # stroking a long, wide path as a whole is far slower
        self.graph.addItem(item)
        return item

    def add_bars(self) -> Any:
        """Add bars, which are filled with `setOpts(x=..., width=..., y0=..., height=..., brushes=...)`."""
        item = pg.BarGraphItem(x=[0], width=0, y0=0, height=[0], pen=pg.mkPen(None))
        self.graph.addItem(item)
        return item

    def add_image(self) -> Any:
        """Add a picture behind the curves, which is filled with `setImage` and placed with `setRect`."""
        item = pg.ImageItem(axisOrder="row-major")
        item.setZValue(-10)
        self.graph.addItem(item)
        return item

    def set_ranges(self, x: Range, y: Range) -> None:
        """Set the ends that the axes have without zoom."""
        self.whole_ranges = x, y
        self._apply_ranges()

    @property
    def shown_ranges(self) -> tuple[Range, Range]:
        """The ends that the bottom and the left axis have at the present zoom."""
        return self.zoom.ranges

    def follow_zoom(self) -> None:
        """Show the ranges that the user has zoomed or panned to."""
        self._apply_ranges()
        if self.depends_on_zoom and not self.empty_text():
            self.plot()
        self.overlay.update()

    def reset_zoom(self) -> None:
        super().reset_zoom()
        self.follow_zoom()

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self._restyle()
        is_empty = bool(self.empty_text())
        self.graph.setHidden(is_empty)
        self._lay_out()
        if not is_empty:
            self.plot()
        self._repaint_once()

    def point_at(self, point: QPointF | None, by_keys: bool) -> None:
        super().point_at(point, by_keys)
        self.overlay.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.spots:
            super().focusInEvent(event)
        elif event.reason() in TABBING:
            self.move_pointer(QPointF())

    def to_canvas(self, x: float, y: float) -> QPointF:
        view_box = self.graph.plotItem.vb
        view_box.updateMatrix()
        scene: QPointF = view_box.childGroup.mapToScene(x, y)
        return (scene + QPointF(self.graph.pos())) / theme.zoom

    def to_data(self, point: QPointF) -> QPointF:
        return QPointF(self.graph.plotItem.vb.mapSceneToView(point * theme.zoom - QPointF(self.graph.pos())))

    def rect_to_canvas(self, x: Range, y: Range) -> QRectF:
        """Return the part of the canvas between these values, such as a bar's, for a spot."""
        return QRectF(self.to_canvas(x[0], y[1]), self.to_canvas(x[1], y[0])).normalized()

    @property
    def inside(self) -> QRectF:
        """The part of the canvas between the axes."""
        return self.rect_to_canvas(*self.graph.viewRange())

    def draw_vertical_line(
        self, sketch: Sketch, x: float, color: Color, width: float = 1, dashed: bool = False
    ) -> None:
        """Draw a line from the top of the graph to its bottom, at `x` on the canvas."""
        inside = self.inside
        sketch.line(QPointF(x, inside.top()), QPointF(x, inside.bottom()), color, width, dashed)

    def flag(self, sketch: Sketch, x: float, y: float, text: str, color: str) -> None:
        """Write a note beside the place `x` of the canvas, on whichever side has room."""
        inside = self.inside
        if self.zoom.is_active and not inside.left() - 3 <= x <= inside.right() + 3:
            return
        width = min(text_width(text), max(x - inside.left(), inside.right() - x) - 5)
        if x + 4 + width < inside.right():
            rect, align = QRectF(x + 4, y, width, 13), LEFT
        else:
            rect, align = QRectF(x - 4 - width, y, width, 13), RIGHT
        sketch.box(rect, theme.faded(theme.colors.card, 0.75), radius=2)  # curves may pass beneath
        sketch.text(rect, text, align, color)

    def draw(self, sketch: Sketch) -> None:
        if text := self.empty_text():
            sketch.paragraph(self.area.adjusted(12, 0, -12, 0), text)
            return
        for (symbol, color, _), name, rect in self._legend_layout():
            if symbol == "line" or symbol == "dashed":
                end = QPointF(rect.left() - 5, rect.center().y())
                sketch.line(end - QPointF(16, 0), end, color, 2, symbol == "dashed")
            else:
                sketch.icon(QPointF(rect.left() - 8, rect.center().y()), symbol, color)
            sketch.text(rect, name, LEFT)

    def shows_tooltip_at(self, point: QPointF) -> bool:
        return self.inside.adjusted(-1, -1, 1, 1).contains(point) or self.spot_at(point) is not None

    def minimumSizeHint(self) -> QSize:
        return QSize(150, 110)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(Sketch(painter))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        if self.depends_on_size and self._applied_style:
            self.present(self.frame)
        if self._applied_ranges and event.size().height() != event.oldSize().height():
            self._fit_left_axis()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._applied_style:
            self.present(self.frame)

    def _repaint_once(self) -> None:
        """Repaint the graph together with the overlay, and not a second time for its changed items.

        Qt paints the window as soon as one graph's changes are handled, and again for each further graph.
        """
        self.graph.plotItem.layout.activate()
        self.graph.setViewportUpdateMode(self.graph.ViewportUpdateMode.NoViewportUpdate)
        self.overlay.update()  # updating the canvas leaves out what the opaque graph covers
        QTimer.singleShot(0, self, self._let_graph_repaint_itself)

    def _let_graph_repaint_itself(self) -> None:
        # A partial repaint would redraw only a part of the overlay.
        self.graph.setViewportUpdateMode(self.graph.ViewportUpdateMode.FullViewportUpdate)

    def _legend_layout(self) -> Iterator[tuple[LegendEntry, str, QRectF]]:
        """Yield each entry that has room, with its name as it is written and the place for that."""
        x, line, width = 8.0, 0, self.area.width()
        for entry in self.legend():
            symbol, _, name = entry
            if self.most_legend_lines > 1:
                name = _legend_name(name, min(width - 30, _WIDEST_LEGEND_NAME)) or name
            if x > 8 and x + 21 + text_width(name) > width and line + 1 < self.most_legend_lines:
                x, line = 8, line + 1
            room = width - x - 21
            name = _legend_name(name, room) or (shortened(name, room) if x == 8 else "")
            if not name:
                return  # a symbol without its name would say nothing
            x += 21 if symbol in ("line", "dashed") else 16
            yield entry, name, QRectF(x, line * _LEGEND_LINE, width - x, 16)
            x += text_width(name) + 14

    def _apply_ranges(self) -> None:
        """Give the axes their ends, unless those are unchanged: setting them lays the axes out again."""
        x, y = self.shown_ranges
        if self._applied_ranges != (x, y):
            self._applied_ranges = x, y
            self.graph.setRange(xRange=x, yRange=y, padding=0)
            self._fit_left_axis()
            self.graph.plotItem.vb.updateMatrix()  # if that is left to the painting, it is all painted twice

    def _fit_left_axis(self) -> None:
        """Make room for the left axis's labels. It narrows only by a lot, so that the graph stays still."""
        labels = self.left.widest_label(*self.shown_ranges[1], self.graph.height())
        width = self.left_axis_width()
        if labels:
            width = max(width, labels + _LABEL_MARGIN + (_AXIS_NAME_HEIGHT if self.axis_names()[1] else 0))
        if not self._left_width - _SPARE_AXIS_WIDTH < width <= self._left_width:
            self._left_width = width
            self.left.setWidth(theme.px(width))
            self.graph.plotItem.layout.activate()

    def _lay_out(self) -> None:
        if self._applied_style and not self.graph.isHidden():  # until it has a style, it has no frame either
            area = self.graph_area()
            self.graph.setGeometry(QRectF(area.topLeft() * theme.zoom, area.size() * theme.zoom).toRect())
        self.overlay.setGeometry(self.rect())

    def _restyle(self) -> None:
        has_bottom_name = bool(self.axis_names()[0])
        style = theme.colors, theme.zoom, has_bottom_name, self.left_axis_width()
        if style == self._applied_style:
            return
        self._applied_style = style
        self.graph.setBackground(theme.colors.card)
        for axis in (self.bottom, self.left):
            axis.setPen(pen(theme.colors.card))
            axis.setTickPen(pen(theme.colors.grid))
            axis.setTextPen(theme.colors.muted)
            axis.setStyle(tickFont=theme.font(theme.px(11)), maxTickLevel=0, tickAlpha=255, tickLength=0)
            axis.setStyle(hideOverlappingLabels=False)
            axis.setZValue(-1000)
        self.left.setStyle(tickTextOffset=theme.px(5))
        self.bottom.setStyle(tickTextOffset=theme.px(3))
        self.graph.plotItem.layout.setContentsMargins(0, theme.px(7), theme.px(16), 0)
        self._left_width, self._applied_ranges = self.left_axis_width(), None
        self.left.setWidth(theme.px(self._left_width))
        self.left.setTickDensity(1.6 / theme.zoom)
        self.bottom.setHeight(theme.px(34 if has_bottom_name else 20))
        self.bottom.setTickDensity(1.4 / theme.zoom)
        self.left.setGrid(255)


def _span_for(name: str, middle: float, first: float, last: float) -> tuple[float, float]:
    """Return the start and the length of an axis's name, as near to `middle` as the two ends allow."""
    length = min(text_width(name), last - first)
    return min(max(middle - length / 2, first), last - length), length


class _Overlay(QWidget):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = self._plot
        plot.spots = []
        if plot.empty_text():
            return
        with QPainter(self) as painter:
            sketch, inside, (across, up) = Sketch(painter), plot.inside, plot.axis_names()
            graph = plot.graph_area()
            left, width = _span_for(across, inside.center().x(), graph.left(), graph.right())
            sketch.text(QRectF(left, graph.bottom() - 15, width, 14), across)
            top, height = _span_for(up, inside.center().y(), graph.top(), graph.bottom())
            sketch.upward_text(QRectF(graph.left(), top, _AXIS_NAME_HEIGHT, height), up)
            if plot.zoom.is_active:
                with sketch.clipped(inside):
                    plot.annotate(sketch)
                cut_off = (spot._replace(rect=spot.rect & inside) for spot in plot.spots)
                plot.spots = [spot for spot in cut_off if not spot.rect.isEmpty()]
            else:
                plot.annotate(sketch)
            plot.draw_margins(sketch)
            plot.draw_pointer(sketch)
