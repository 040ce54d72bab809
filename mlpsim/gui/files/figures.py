"""Views as pictures, drawn away from the window. Call these on the GUI thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.view_options import ensembles
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.pages.catalog import PAGES, view_type
from mlpsim.gui.pages.page import Arrangement
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch
from mlpsim.gui.views.examples.mistakes import MistakesView
from mlpsim.gui.views.examples.summary import CountsView
from mlpsim.gui.views.training.output import FitView
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.report import PIXEL_RATIO, Figure

Size = tuple[int, int]  # of the view itself, without its heading and margin

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing"}
WIDE: Size = (800, 360)
NARROW: Size = (384, 330)
_MARGIN = 8
_HEADING_HEIGHT = 42
_TALLEST = 2200


def view_picture(workspace: Workspace, name: str, path: Path, size: Size = WIDE) -> bytes:
    """Draw a view in the format that the path's suffix names."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path.name} must end in .png or .svg, or .gif for an animation.")
    return (view_png if path.suffix.lower() == ".png" else view_svg)(workspace, name, size)


def write_picture(picture: bytes, path: Path) -> None:
    check_writable(path)
    with replacing(path) as stream:
        stream.write(picture)


def view_png(workspace: Workspace, name: str, size: Size = WIDE) -> bytes:
    """Draw one of VIEWS under its title and caption, as a PNG of twice `size`."""
    with _hidden_view(name, Editor(workspace), size) as view:
        return _png(view, headed=True)


def view_svg(workspace: Workspace, name: str, size: Size = WIDE) -> bytes:
    """Draw one of VIEWS under its title and caption, as an SVG."""
    with _hidden_view(name, Editor(workspace), size) as view:
        buffer, page = QBuffer(), _page(view, headed=True)
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny cannot clip a curve to its plot
        generator.setOutputDevice(buffer)
        generator.setResolution(view.logicalDpiX())  # or text and lines are scaled differently
        generator.setSize(page)
        generator.setViewBox(QRect(QPoint(), page))
        generator.setTitle(view.heading()[0])
        generator.setDescription(_caption(view))
        with QPainter(generator) as painter:
            _paint(painter, view, headed=True)
        return bytes(buffer.data().data())


def report_figures(workspace: Workspace) -> list[Figure]:
    """Draw the Train tab's views, those of growth and a study, and the counts, without their headings."""
    # The whole network, with the weights that the report scores, whatever the window is showing.
    own = workspace.copy()
    own.select_unit(None)
    own.alter_example(None)
    own.show({"tab": "train", "weights": "best" if own.run.keeps_best else "current"})
    editor = Editor(own)
    frame = editor.frame
    train = PAGES["train"].arrange(frame)
    rows = train.rows if isinstance(train, Arrangement) else []
    sizes = {name: WIDE if share > 50 else NARROW for _, views in rows for name, share in views.items()}
    if own.run.method.grows and isinstance(grow := PAGES["grow"].arrange(frame), Arrangement):
        sizes |= {name: NARROW for _, views in grow.rows for name in views if name not in (*sizes, "cascade")}
    if any(study.trials for study in own.project.notebook.studies):
        sizes |= {"sweep": NARROW, "runs-curves": NARROW}
    figures = []
    for name, size in {**sizes, "counts": WIDE}.items():
        with _hidden_view(name, editor, size) as view:
            png = _png(view, headed=False)
            figures.append(Figure(view.heading()[0], _caption(view), png))
    return figures


def start_without_window() -> None:
    """Start Qt for a program that only draws figures."""
    if QApplication.instance() is None:
        QApplication(["mlpsim"])  # PySide keeps it alive
        theme.apply(dark=False, new_zoom=1.0)


@contextmanager
def _hidden_view(name: str, editor: Editor, size: Size) -> Iterator[Canvas]:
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
    with _light_theme():
        view = view_type(name, frame)(editor)
        try:
            # Views size their cached layers by this, which would otherwise be the screen's.
            view.devicePixelRatioF = lambda: PIXEL_RATIO  # type: ignore[method-assign]
            view.resize(*size)
            view.present(frame)
            if isinstance(view, CountsView):  # a picture cannot scroll
                view.resize(size[0], min(round(view.count() * view.cell_size()[1]), _TALLEST))
            # A first painting delivers the pending resizes, lays out the plots and fills `spots`.
            view.grab()
            if isinstance(view, Gallery):
                for control in (view.bar, *view.findChildren(QPushButton)):
                    control.hide()
            yield view
        finally:
            # pyqtgraph gives each plot a menu that has no parent, even with menus turned off.
            menus = [view.graph.plotItem.ctrlMenu] if isinstance(view, Plot) else []
            for widget in (*menus, view):
                widget.deleteLater()
                QApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)


@contextmanager
def _light_theme() -> Iterator[None]:
    """Draw in the light theme without restyling the window, which never sees it as no event loop runs."""
    before = theme.colors, theme.zoom
    theme.colors, theme.zoom = theme.LIGHT, 1.0
    try:
        yield
    finally:
        theme.colors, theme.zoom = before


def _caption(view: Canvas) -> str:
    """Return the view's caption without hints for the mouse, and with what its controls would tell."""
    parts = [
        part for part in view.heading()[1].split("; ") if part and not part.startswith(("click", "drag"))
    ]
    evaluation = view.frame.evaluation
    if "split" in view.options or isinstance(view, (FitView, MistakesView)):
        parts.append(f"{'training' if evaluation.split == 'train' else evaluation.split} examples")
    if "weights" in view.options:
        parts.append(f"epoch {evaluation.checkpoint.epoch:,}")
    if isinstance(view, Gallery) and len(view.spots) < view.count():
        parts.append(f"{len(view.spots):,} of {view.count():,} shown")
    return "; ".join(parts)


def _page(view: Canvas, headed: bool) -> QSize:
    return view.size() + QSize(2 * _MARGIN, 2 * _MARGIN + _HEADING_HEIGHT * headed)


def _png(view: Canvas, headed: bool) -> bytes:
    if isinstance(view, Plot):
        _widen_curves(view)
    image = QImage(_page(view, headed) * PIXEL_RATIO, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(PIXEL_RATIO)
    image.fill(QColor(theme.colors.card))
    with QPainter(image) as painter:
        _paint(painter, view, headed)
    return png_bytes(image)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which Qt refuses
    return bytes(buffer.data().data())


def _widen_curves(plot: Plot) -> None:
    """Widen the curves, whose pens are measured in the image's pixels and would come out half as wide."""
    for item in plot.graph.plotItem.items:
        if isinstance(item, pg.PlotCurveItem):
            pen = QPen(item.opts["pen"])
            pen.setWidthF(pen.widthF() * PIXEL_RATIO)
            item.setPen(pen)


def _paint(painter: QPainter, view: Canvas, headed: bool) -> None:
    painter.fillRect(QRect(QPoint(), _page(view, headed)), QColor(theme.colors.card))
    if headed:
        sketch, line = Sketch(painter), QRectF(_MARGIN, _MARGIN, view.width(), 18)
        sketch.text(line, view.heading()[0], LEFT, theme.colors.text, 14, bold=True)
        sketch.text(line.translated(0, 18), _caption(view), LEFT, size=12)
    painter.translate(_MARGIN, _MARGIN + _HEADING_HEIGHT * headed)
    if isinstance(view, Plot):  # drawn as a child widget, the graph is clipped in the wrong place in an SVG
        view.graph.render(painter, QRectF(view.graph.geometry()), view.graph.rect())
        view.graph.hide()
    # Without the window background, which comes from the application's palette and may be dark.
    view.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
