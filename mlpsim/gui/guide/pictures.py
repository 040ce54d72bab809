"""Draws a walkthrough's formulas and pictures for the present theme, zoom and screen, as image tags."""

import html
import math
import re
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QImageReader, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlpsim.gui import theme
from mlpsim.gui.files.figures import png_bytes
from mlpsim.walkthroughs.prose import data_address, typeset

_INLINE_SIZE, _DISPLAY_SIZE = 14.5, 16
_COLOR = re.compile(
    r"#[0-9a-f]{6}\b|#(?:000|fff)\b|(?<=[\"':])\s*(?:black|white|currentColor)\b", re.IGNORECASE
)
_SVG_TAG = re.compile(r"<svg\b[^>]*")


def formula_tag(latex: str, inline: bool, widest: int, ratio: float) -> str:
    """Return an image tag for a formula. Qt centers it on the line, so it is padded to the baseline."""
    formula = typeset(latex, inline, _INLINE_SIZE if inline else _DISPLAY_SIZE, theme.colors.text)
    scale = min(widest / formula.width, theme.zoom)
    width, above, below = (scale * n for n in (formula.width, formula.height - formula.depth, formula.depth))
    text = QFontMetricsF(theme.font(theme.px(theme.TEXT_SIZE)))
    lift = text.xHeight() / 2
    padded = max(2 * above - lift, 2 * below + lift, 2 * text.ascent() - lift)  # or the text moves the center
    size = QSize(math.ceil(width), math.ceil(padded if inline else above + below))
    top = (size.height() + lift) / 2 - above if inline else 0
    image = _drawn(QSvgRenderer(formula.svg.encode()), size, QRectF(0, top, width, above + below), ratio)
    return _image_tag(image, size, latex)


def picture_tag(path: Path, description: str, widest: int, ratio: float) -> str:
    """Return an image tag for a picture, which grows with the zoom until it is `widest` pixels wide."""
    if path.suffix.lower() == ".svg":
        renderer = QSvgRenderer(in_theme_colors(path.read_text(encoding="utf-8", errors="replace")).encode())
        size = _fitted(renderer.defaultSize(), widest)
        image = _drawn(renderer, size, QRectF(0, 0, size.width(), size.height()), ratio)
    else:
        reader = QImageReader(str(path))
        size = _fitted(reader.size(), widest)
        reader.setScaledSize(size * ratio)
        image = reader.read()
    if image.isNull():
        return html.escape(description)
    return _image_tag(image, size, description)


def in_theme_colors(svg: str) -> str:
    """Return a drawing in which black, white and the light theme's colors are those of the present theme."""
    now = theme.colors
    present = asdict(now)
    colors = {light: present[name] for name, light in asdict(theme.LIGHT).items() if isinstance(light, str)}
    colors |= dict.fromkeys(("black", "#000", "#000000", "currentcolor"), now.text)
    colors |= dict.fromkeys(("white", "#fff", "#ffffff"), now.card)

    def with_defaults(tag: re.Match[str]) -> str:
        """Give text and shapes that name no color or font those of the window."""
        defaults = {"fill": now.text, "font-family": html.escape(theme.font().family())}
        missing = [f' {name}="{value}"' for name, value in defaults.items() if f"{name}=" not in tag[0]]
        return "<svg" + "".join(missing) + tag[0].removeprefix("<svg")

    recolored = _COLOR.sub(lambda color: colors.get(color[0].strip().lower(), color[0]), svg)
    return _SVG_TAG.sub(with_defaults, recolored, count=1)


def _fitted(natural: QSize, widest: int) -> QSize:
    if natural.isEmpty():
        return QSize(0, 0)
    return natural * min(theme.zoom, widest / natural.width())


def _drawn(renderer: QSvgRenderer, size: QSize, place: QRectF, ratio: float) -> QImage:
    """Return a transparent image with the screen's own number of pixels, with the drawing in `place`."""
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    if not image.isNull():
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.scale(ratio, ratio)
            renderer.render(painter, place)
    return image


def _image_tag(image: QImage, size: QSize, description: str) -> str:
    source = data_address("image/png", png_bytes(image))
    return (
        f'<img src="{source}" width="{size.width()}" height="{size.height()}" '
        f'alt="{html.escape(description)}" style="vertical-align:middle">'
    )
