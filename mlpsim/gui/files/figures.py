"""Views as pictures, drawn away from the window. Call these on the GUI thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintEngine, QPainter, QPdfWriter, QPen, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QApplication, QGraphicsPathItem, QScrollBar, QWidget

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.side_by_side.differences import side_title
from mlpsim.experiment.view_options import ensembles
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.pages.catalog import view_type
from mlpsim.gui.views.drawing import hints
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width
from mlpsim.gui.views.examples.mistakes import MistakesView
from mlpsim.gui.views.examples.summary import CountsView
from mlpsim.gui.views.side_by_side.curves import PairErrorView
from mlpsim.gui.views.training.output import FitView
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.figure_size import LABEL_SIZE, FigureSize
from mlpsim.storage.report import PIXEL_RATIO, Figure

# The size of the view itself. The figure adds its heading and margin, and grows for a view that needs more.
# With a FigureSize in its place, the figure has exactly that size.
Size = tuple[int, int]

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
WIDE: Size = (800, 360)
_MARGIN = 8
_HEADING_HEIGHT = 42
_TALLEST = 2200
_POINTS_PER_INCH = 72


def view_picture(workspace: Workspace, name: str, path: Path, size: Size | FigureSize = WIDE) -> bytes:
    """Draw a view in the format that the path's suffix names."""
    draw: Callable[[Workspace, str, Size | FigureSize], bytes] | None
    draw = {".png": view_png, ".svg": view_svg, ".pdf": view_pdf}.get(path.suffix.lower())
    if draw is None:
        raise InputError(f"The name {path.name} must end in .png, .svg or .pdf, or .gif for an animation.")
    return draw(workspace, name, size)


def write_picture(picture: bytes, path: Path) -> None:
    check_writable(path)
    with replacing(path) as stream:
        stream.write(picture)


def view_png(workspace: Workspace, name: str, size: Size | FigureSize = WIDE) -> bytes:
    """Draw one of VIEWS under its title and caption, as a PNG. A view's own size is doubled."""
    with _hidden_view(name, Editor(workspace), size) as view:
        if isinstance(size, FigureSize):
            return _png(view, _page(view, size), headed=True)
        return _png(view, _page(view, size) * PIXEL_RATIO, headed=True)


def view_svg(workspace: Workspace, name: str, size: Size | FigureSize = WIDE) -> bytes:
    """Draw one of VIEWS under its title and caption, as an SVG."""
    with _hidden_view(name, Editor(workspace), size) as view:
        buffer, page = QBuffer(), _page(view, size)
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny cannot clip a curve to its plot
        generator.setOutputDevice(buffer)
        generator.setResolution(view.logicalDpiX())  # or text and lines are scaled differently
        generator.setSize(page)
        generator.setViewBox(QRect(QPoint(), page))
        generator.setTitle(view.heading()[0])
        generator.setDescription(_caption(view))
        with QPainter(generator) as painter:
            _paint(painter, view, QSizeF(page), headed=True)
        return bytes(buffer.data().data()).replace(b"?>", b"?>\n<!-- Drawn by mlpsim -->", 1)


def view_pdf(workspace: Workspace, name: str, size: Size | FigureSize = WIDE) -> bytes:
    """Draw one of VIEWS under its title and caption, as a PDF of one page with a point for each pixel."""
    with _hidden_view(name, Editor(workspace), size) as view:
        buffer, page = QBuffer(), QSizeF(_page(view, size))
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setCreator("mlpsim")
        writer.setTitle(view.heading()[0])
        writer.setResolution(view.logicalDpiX())  # or text and lines are scaled differently
        writer.setPageSize(QPageSize(page, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            _paint(painter, view, page * (writer.resolution() / _POINTS_PER_INCH), headed=True)
        return bytes(buffer.data().data())


def view_figure(workspace: Workspace, name: str, size: Size = WIDE) -> Figure:
    """Draw one of VIEWS for a report, which sets the title and the caption in its own type."""
    with _hidden_view(name, Editor(workspace), size) as view:
        png = _png(view, _content_size(view, headed=False) * PIXEL_RATIO, headed=False)
        return Figure(view.heading()[0], _caption(view), png)


def whole_figure_size(size: Size) -> FigureSize:
    """Return the size of the PNG in which a view has this size."""
    width, height = size[0] + 2 * _MARGIN, size[1] + 2 * _MARGIN + _HEADING_HEIGHT
    return FigureSize(PIXEL_RATIO * width, PIXEL_RATIO * height, PIXEL_RATIO * LABEL_SIZE)


def start_without_window() -> None:
    """Start Qt for a program that only draws figures."""
    if QApplication.instance() is None:
        QApplication(["mlpsim"])  # PySide keeps it alive
        theme.apply(dark=False, new_zoom=1.0)


@contextmanager
def _hidden_view(name: str, editor: Editor, size: Size | FigureSize) -> Iterator[Canvas]:
    """Yield a view of its own, which no pointer or focus has marked, laid out and ready to be painted."""
    frame = editor.frame
    if name not in VIEWS:
        raise unknown_name("view", name, VIEWS)
    if name == "output" and frame.kind != "plane":
        raise InputError("The output view needs data with one or two inputs.")
    if name in ensembles.VIEWS and not frame.run.method.epochs_each:
        raise InputError(f"The view '{name}' needs restarts, a committee or boosting.")
    if name == "emphasis" and not frame.run.method.weighs_examples:
        raise InputError("The view 'emphasis' needs boosting.")
    if name == "heatmaps" and frame.kind == "named":
        raise InputError("Units have pictures only for images, or one or two inputs. Try the view 'weights'.")
    with _light_theme(), hints.hidden():
        view = view_type(name, frame)(editor)
        try:
            _lay_out(view, size)
            yield view
        finally:
            # pyqtgraph gives each plot a menu that has no parent, even with menus turned off.
            menus = [view.graph.plotItem.ctrlMenu] if isinstance(view, Plot) else []
            for widget in (*menus, view):
                widget.deleteLater()
                QApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)


def _lay_out(view: Canvas, size: Size | FigureSize) -> None:
    scale: float = PIXEL_RATIO
    if isinstance(size, FigureSize):
        scale = size.scale
        width, height = int(size.width / scale), int(size.height / scale)
        view.resize(width - 2 * _MARGIN, height - 2 * _MARGIN - _HEADING_HEIGHT)
    else:
        view.resize(*size)
    # Views size their cached layers by this, which would otherwise be the screen's.
    view.devicePixelRatioF = lambda: scale  # type: ignore[method-assign]
    view.present(view.editor.frame)
    if isinstance(view, (CountsView, MistakesView)) and not isinstance(size, FigureSize):
        # A picture cannot scroll, so it grows to hold every line.
        lines = view.header_height + max(view.count(), 1) * view.cell_size()[1]
        view.resize(size[0], min(round(lines), _TALLEST))
    # A first painting delivers the pending resizes, lays out the plots and fills `spots`.
    view.grab()
    for kind in (QAbstractButton, QScrollBar):
        for control in view.findChildren(kind):
            control.hide()


@contextmanager
def _light_theme() -> Iterator[None]:
    """Draw in the light theme without restyling the window, which never sees it as no event loop runs."""
    before = theme.colors, theme.zoom, theme.line_scale
    theme.colors, theme.zoom, theme.line_scale = theme.LIGHT, 1.0, 1.0
    try:
        yield
    finally:
        theme.colors, theme.zoom, theme.line_scale = before


def _caption(view: Canvas) -> str:
    """Return the view's caption without hints for the mouse, and with what its controls would tell."""
    parts = [part for part in hints.as_shown(view.heading()[1]).split("; ") if part]
    evaluation = view.frame.evaluation
    if "split" in view.options or isinstance(view, (FitView, MistakesView)):
        parts.append(f"{'training' if evaluation.split == 'train' else evaluation.split} examples")
    if isinstance(view, PairErrorView):  # in the window, its neighbors say what A and B are
        parts += [side_title(view.frame.project.runs, side) for side in (0, 1)]
    if "weights" in view.options:
        parts.append(f"epoch {evaluation.checkpoint.epoch:,}")
    if isinstance(view, Gallery) and len(view.spots) < view.count():
        parts.append(f"{len(view.spots):,} of {view.count():,} shown")
    return "; ".join(parts)


def _content_size(view: Canvas, headed: bool) -> QSize:
    heading = _HEADING_HEIGHT if headed else 0
    return view.size() + QSize(2 * _MARGIN, 2 * _MARGIN + heading)


def _page(view: Canvas, size: Size | FigureSize) -> QSize:
    if isinstance(size, FigureSize):
        return QSize(size.width, size.height)
    return _content_size(view, headed=True)


def _png(view: Canvas, page: QSize, headed: bool) -> bytes:
    image = QImage(page, QImage.Format.Format_RGB32)
    image.setText("Software", "mlpsim")
    with QPainter(image) as painter:
        _paint(painter, view, QSizeF(page), headed)
    return png_bytes(image)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which Qt refuses
    return bytes(buffer.data().data())


def _widen_curves(plot: Plot, scale: float) -> None:
    """Widen the curves, whose pens are measured in the figure's own pixels and so are not scaled with it."""
    for item in plot.graph.plotItem.items:
        if isinstance(item, pg.PlotCurveItem):
            pen = QPen(item.opts["pen"])
            pen.setWidthF(pen.widthF() * scale)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)  # with other caps, Qt draws steep segments too thin
            item.setPen(pen)


def _make_curves_scalable(plot: Plot) -> None:
    """Replace the curves by paths in the plot's pixels, whose width follows the size of an SVG on show."""
    box = plot.graph.plotItem.vb
    for item in plot.graph.plotItem.items:
        if isinstance(item, pg.PlotCurveItem) and item.isVisible():
            pen = QPen(item.opts["pen"])
            pen.setCosmetic(False)
            path = QGraphicsPathItem(item.mapToItem(box, item.getPath()), box)
            path.setPen(pen)
            path.setZValue(box.childGroup.zValue() + 1 + item.zValue())
            item.setPen(None)


def _paint_heading(sketch: Sketch, view: Canvas, width: float) -> None:
    """Write the title, and under it the caption, in smaller type if it would otherwise be cut off."""
    line, caption = QRectF(_MARGIN, _MARGIN, width, 18), _caption(view)
    sketch.text(line, view.heading()[0], LEFT, theme.colors.text, 14, bold=True)
    size = next((size for size in (12, 11, 10, 9) if text_width(caption, size) <= width), 8)
    sketch.text(line.translated(0, 18), caption, LEFT, size=size)


def _paint(painter: QPainter, view: Canvas, page: QSizeF, headed: bool) -> None:
    """Paint the view as large as the page allows. One that has chosen its own shape is centered."""
    content = _content_size(view, headed)
    scale = min(page.width() / content.width(), page.height() / content.height())
    painter.fillRect(QRectF(QPoint(), page), QColor(theme.colors.card))
    painter.scale(scale, scale)
    spare = page / scale - QSizeF(content)
    if headed:
        _paint_heading(Sketch(painter), view, view.width() + spare.width())
        painter.translate(0, _HEADING_HEIGHT)
    painter.translate(_MARGIN + spare.width() // 2, _MARGIN + spare.height() // 2)
    if isinstance(view, Plot):  # drawn as a child widget, the graph is clipped in the wrong place in an SVG
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            _make_curves_scalable(view)
        else:
            _widen_curves(view, scale)
        view.graph.render(painter, QRectF(view.graph.geometry()), view.graph.rect())
        view.graph.hide()
    # Without the window background, which comes from the application's palette and may be dark.
    view.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
