"""The few strokes that the drawn views are made of."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen, QStaticText

from mlpsim.gui import theme
from mlpsim.gui.icons import SIZE, IconName, draw_icon
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import hints, scale

Color = QColor | str
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter
ICON_ROOM = SIZE + 4  # what an icon adds to the width of a text
LEAST_TEXT_SIZE = 9
_SMOOTH = QPainter.RenderHint.SmoothPixmapTransform


@cache
def _on_one_line(align: Qt.AlignmentFlag) -> int:
    """Return the text flags. They are cached, since joining Qt's flags costs more than drawing the text."""
    return int(align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine)


_SPARE_WIDTH_ON_THE_LEFT = {_on_one_line(LEFT): 0, _on_one_line(CENTER): 0.5, _on_one_line(RIGHT): 1}
_named_color = lru_cache(256)(QColor)


def _as_color(color: Color) -> QColor:
    """Return a color that may be shared, and so must not be changed."""
    return _named_color(color) if isinstance(color, str) else color


@theme.cached_for_font
def _laid_out(text: str, size: float, bold: bool) -> tuple[QStaticText, float, float]:
    """Return a line that keeps its layout, with its width and height. It draws three times as fast."""
    line, metrics = QStaticText(text), theme.font_and_metrics(size, bold)[1]
    line.setTextFormat(Qt.TextFormat.PlainText)
    bounds = metrics.boundingRect(QRectF(), _on_one_line(LEFT), text)  # a substitute font may be taller
    return line, metrics.horizontalAdvance(text), bounds.height()


@theme.cached_for_font
def _elided(text: str, width: float, size: float, bold: bool) -> str:
    return theme.font_and_metrics(size, bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, width)


@theme.cached_for_font
def text_width(text: str, size: float = 11, bold: bool = False) -> float:
    return theme.font_and_metrics(size, bold)[1].horizontalAdvance(text) + 1


@theme.cached_for_font
def fitting_size(text: str, width: float, size: float = 11, bold: bool = False) -> float:
    """Return the largest size, down to two below `size`, at which the text fits. If none does, `size`."""
    sizes = (size, *(smaller for smaller in (size - 1, size - 2) if smaller >= LEAST_TEXT_SIZE))
    return next((each for each in sizes if _elided(text, width, each, bold) == text), size)


def fits(text: str, width: float, size: float = 11, bold: bool = False) -> bool:
    """Return whether `Sketch.text` can write the whole text within this width."""
    return _elided(text, width, fitting_size(text, width, size, bold), bold) == text


def first_that_fits(wordings: Sequence[str], width: float, size: float = 11, bold: bool = False) -> str:
    """Return the first of the wordings that can be written whole, or nothing if none can."""
    return next((text for text in wordings if fits(text, width, size, bold)), "")


def briefer_lists(text: str) -> list[str]:
    """Return a list such as "a, b, c", followed by "a, b and 1 more" and "a and 2 more"."""
    items = text.split(", ")
    kept_counts = range(len(items) - 1, 0, -1)
    return [text, *(f"{', '.join(items[:kept])} and {len(items) - kept} more" for kept in kept_counts)]


def shortened(text: str, width: float, size: float = 11) -> str:
    """Cut a long text in the middle, since names such as "island = Dream" differ at their ends."""
    if fits(text, width, size):
        return text
    return theme.font_and_metrics(size, False)[1].elidedText(text, Qt.TextElideMode.ElideMiddle, width)


def wrapped(text: str, width: float) -> list[str]:
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and text_width(longer) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def square(center: QPointF, side: float) -> QRectF:
    return QRectF(center.x() - side / 2, center.y() - side / 2, side, side)


def fitted(aspect: float, room: QRectF) -> QRectF:
    """Return the largest rectangle of this width over height, in the middle of `room`."""
    width = min(room.width(), room.height() * aspect)
    result = QRectF(0, 0, width, width / aspect)
    result.moveCenter(room.center())
    return result


def tile_rects(count: int, aspect: float, room: QRectF, caption: float) -> list[QRectF]:
    """Return the largest pictures that fit, row by row, each with `caption` free beneath it."""
    gap = 5 if count < 20 else 2

    def width(columns: int) -> float:
        across = (room.width() + gap) / columns - gap
        return min(across, ((room.height() + gap) / math.ceil(count / columns) - gap - caption) * aspect)

    columns = max(range(count, 0, -1), key=width)
    wide = max(width(columns), 0.5)
    across, down = wide + gap, wide / aspect + caption + gap
    left = room.center().x() - (columns * across - gap) / 2
    top = room.center().y() - (math.ceil(count / columns) * down - gap) / 2
    return [
        QRectF(left + i % columns * across, top + i // columns * down, wide, wide / aspect)
        for i in range(count)
    ]


class Sketch:
    """Draws with a painter, in pixels at actual size. It applies the window's zoom itself."""

    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        self._size_and_weight: tuple[float, bool] = 11, False  # of the line that is being written
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(theme.zoom, theme.zoom)

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        """Draw only within `rect`, and afterwards put the painter back as it was."""
        self.painter.save()
        self.painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
        yield
        self.painter.restore()

    def text(
        self,
        rect: QRectF,
        text: str,
        align: Qt.AlignmentFlag = CENTER,
        color: Color | None = None,
        size: float = 11,
        bold: bool = False,
        icon: IconName | None = None,
    ) -> None:
        """Write one line, a little smaller or shortened if it must be. An icon stands just before it."""
        size = fitting_size(text, rect.width() - (ICON_ROOM if icon else 0), size, bold)
        if icon:
            rect, align = self._put_icon_before(rect, text_width(text, size, bold), align, icon, color), LEFT
        self._size_and_weight = size, bold
        self.painter.setFont(theme.font_and_metrics(size, bold)[0])
        self.painter.setPen(_as_color(color or theme.colors.muted))
        self._write(rect, _on_one_line(align), text, _elided(text, rect.width(), size, bold))

    def icon(self, center: QPointF, name: IconName, color: Color | None = None, size: float = SIZE) -> None:
        draw_icon(self.painter, name, center, color or theme.colors.muted, size)

    def _put_icon_before(
        self, rect: QRectF, width: float, align: Qt.AlignmentFlag, icon: IconName, color: Color | None
    ) -> QRectF:
        """Draw the icon so that it and a text of this width are aligned together. Return the text's room."""
        spare = max(rect.width() - ICON_ROOM - width, 0)
        indent = {LEFT: 0, RIGHT: spare}.get(align, spare / 2)
        self.icon(QPointF(rect.left() + indent + SIZE / 2, rect.center().y()), icon, color)
        return rect.adjusted(indent + ICON_ROOM, 0, 0, 0)

    def slanted_text(self, start: QPointF, text: str, length: float, size: float = 11) -> None:
        """Write down and to the left from `start`, for labels under narrow columns."""
        self.painter.save()
        self.painter.translate(start)
        self.painter.rotate(-60)
        self.text(QRectF(-length, -7, length, 14), text, RIGHT, size=size)
        self.painter.restore()

    def upward_text(
        self,
        rect: QRectF,
        text: str,
        align: Qt.AlignmentFlag = CENTER,
        color: Color | None = None,
        size: float = 11,
    ) -> None:
        """Write one line from the bottom of `rect` to its top, which is where RIGHT aligns it."""
        self.painter.save()
        self.painter.translate(rect.bottomLeft())
        self.painter.rotate(-90)
        self.text(QRectF(0, 0, rect.height(), rect.width()), text, align, color, size)
        self.painter.restore()

    def paragraph(self, rect: QRectF, text: str) -> None:
        self.painter.setFont(theme.font(12))
        self.painter.setPen(QColor(theme.colors.muted))
        text = hints.as_shown(text)
        self._write(rect, int(CENTER | Qt.TextFlag.TextWordWrap), text, text)

    def _write(self, rect: QRectF, flags: int, whole: str, shown: str) -> None:
        """Paint what is `shown` of a text. The layout tests listen here, and compare it with the `whole`."""
        if flags not in _SPARE_WIDTH_ON_THE_LEFT or not shown.isprintable():
            self.painter.drawText(rect, flags, shown)
            return
        line, width, height = _laid_out(shown, *self._size_and_weight)
        left = rect.left() + (rect.width() - width) * _SPARE_WIDTH_ON_THE_LEFT[flags]
        self.painter.drawStaticText(QPointF(left, rect.top() + (rect.height() - height) / 2), line)

    def box(
        self,
        rect: QRectF,
        fill: Color | None = None,
        edge: Color | None = None,
        radius: float = 0,
        width: float = 1,
    ) -> None:
        self.painter.setBrush(_as_color(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.setPen(QPen(_as_color(edge), width) if edge else Qt.PenStyle.NoPen)
        self.painter.drawRoundedRect(rect, radius, radius)

    def line(
        self, start: QPointF, end: QPointF, color: Color, width: float = 1, dashed: bool = False
    ) -> None:
        width *= theme.line_scale
        pen = QPen(_as_color(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([9 / max(width, 1), 2.5 / max(width, 1)])
        self.painter.setPen(pen)
        self.painter.drawLine(start, end)

    def underline(self, rect: QRectF) -> None:
        self.line(rect.bottomLeft() - QPointF(0, 1), rect.bottomRight() - QPointF(0, 1), theme.colors.border)

    def polyline(self, points: list[QPointF], color: Color, width: float = 1.3) -> None:
        self.painter.setPen(QPen(QColor(color), width * theme.line_scale))
        self.painter.drawPolyline(points)

    def image(self, rect: QRectF, image: QImage, part: QRectF | None = None, smooth: bool = False) -> None:
        part = part or QRectF(image.rect())
        self.painter.setRenderHint(_SMOOTH, smooth or rect.width() < part.width())
        self._image_drawer()(rect, image, part)

    def images(self, rects: Sequence[QRectF], sheet: QImage) -> None:
        """Draw the pictures that are stacked in `sheet`, each in its rectangle. All are of one size."""
        part, draw = QRectF(0, 0, sheet.width(), sheet.height() / len(rects)), self._image_drawer()
        self.painter.setRenderHint(_SMOOTH, rects[0].width() < part.width())
        height = part.height()
        for rect in rects:
            draw(rect, sheet, part)
            part.translate(0, height)

    def _image_drawer(self) -> Callable[[QRectF, QImage, QRectF], None]:
        """Return what draws a part of an image. QSvgGenerator would draw all of it, so it gets a copy."""
        if self.painter.paintEngine().type() == QPaintEngine.Type.SVG:
            return lambda rect, image, part: self.painter.drawImage(rect, image.copy(part.toRect()))
        return self.painter.drawImage

    def ring(self, rect: QRectF, radius: float = 3) -> None:
        """Outline what is selected."""
        self.box(rect.adjusted(-2, -2, 2, 2), edge=theme.colors.accent, radius=radius, width=2)

    def unit(self, rect: QRectF, value: float, limit: float = 1.0) -> None:
        fill = scale.color(value, limit)
        edge = theme.colors.muted if rect.width() > 9 else None
        self.box(rect, fill, edge, rect.width() / 2, 0.8)
        if rect.width() >= 26:
            size = 11 if rect.width() >= 33 else 9
            self.text(rect.adjusted(-4, 0, 4, 0), unit_value(value), CENTER, scale.legible_on(fill), size)

    def legend(
        self, right: QPointF, title: str, limit: float, length: float = 70, in_color: bool = False
    ) -> float:
        """Draw the color scale, with the middle of its right edge at `right`. Return its left edge."""
        end = number(limit, 2)
        return self.color_bar(right, scale.key(in_color), f"{title}  −{end}", end, length)

    def color_bar(self, right: QPointF, colors: QImage, low: str, high: str, length: float) -> float:
        """Draw a bar of colors between two texts, ending at `right`. Return its left edge."""
        bar = QRectF(right.x() - text_width(high) - 5 - length, right.y() - 4, length, 8)
        self.image(bar, colors, smooth=True)
        self.box(bar, edge=theme.colors.border)
        self.text(QRectF(bar.left() - 204, bar.top(), 200, 8), low, RIGHT)
        self.text(QRectF(bar.right() + 4, bar.top(), 60, 8), high, LEFT)
        return bar.left() - 4 - text_width(low)

    def bubble(self, pointer: QPointF, room: QRectF, text: str) -> None:
        """Draw a tooltip. It is drawn with the view, so that its value stays up to date."""
        self.painter.setFont(theme.font(12))
        flags = LEFT | Qt.TextFlag.TextWordWrap
        inner = self.painter.boundingRect(QRectF(0, 0, min(room.width() - 18, 340), 1000), flags, text)
        outer = inner.adjusted(-7, -4, 7, 4)
        outer.moveTopLeft(pointer + QPointF(14, 16))
        if outer.right() > room.right():
            outer.moveLeft(max(pointer.x() - 10 - outer.width(), room.left() + 1))
        if outer.bottom() > room.bottom():
            outer.moveTop(max(pointer.y() - 10 - outer.height(), room.top() + 1))
        self.box(outer, theme.colors.card, theme.colors.muted, 5, 0.7)
        self.painter.setPen(QColor(theme.colors.text))
        self.painter.drawText(outer.adjusted(7, 4, -5, -4), flags, text)
