"""Finds what is cut off, covered or off the screen in a window, in its widgets and in its painted text."""

import re
from typing import NamedTuple
from unittest.mock import patch

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPolygonF, QRegion, QTransform
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QScrollBar,
    QSlider,
    QStyle,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QTabBar,
    QTextEdit,
    QWidget,
)

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.widgets import ElidedLabel

ELLIPSIS = "…"
_MEANT_ELLIPSIS = re.compile(r"… \(?[\d,]+ more")  # as in "… 17 more", which counts what a list leaves out
_CONTROLS = (QAbstractButton, QComboBox, QLabel, QLineEdit, QSlider, QTabBar, QTextEdit)
_ANY_LENGTH = 10**6
_ROUNDING = 1  # pixels, by which a font's metrics and a widget's size may disagree


class Fault(NamedTuple):
    kind: str  # "shortened", "cut off", "overlap", "too narrow", "too low", "off screen" or "window"
    place: str  # a view's id, or the name of a widget
    text: str

    def __str__(self):
        return f"{self.place}: {self.kind}: {self.text}"


class PaintedText(NamedTuple):
    """A text as a view has painted it. The shapes are in the pixels of the view's widget."""

    whole: str
    shown: str
    outline: QPolygonF  # around its ink
    clip: QRectF | None


def layout_faults(window, screen, own_names=()):
    """Return the faults of a window that has been given the size `screen`.

    `own_names` are names from the user's data. A view may shorten those, if pointing at one shows it whole.
    """
    faults = []
    if window.size() != screen:
        faults.append(Fault("window", "window", f"{window.size().toTuple()} on {screen.toTuple()}"))
    controls = []
    for placement in _placements(window, QPoint(), window.rect(), window.rect()):
        widget = placement.widget
        if isinstance(widget, Canvas):
            faults += painting_faults(widget, widget.parent().name, own_names)
        elif isinstance(widget, _CONTROLS) and _has_content(widget):
            if kind := _misfit(widget, own_names):
                faults.append(Fault(kind, _place_of(widget), _text_of(widget)))
            if not _floats_over_text(widget):
                controls.append(placement)
        else:
            continue
        if not placement.is_reachable:
            faults.append(Fault("off screen", _place_of(widget), _text_of(widget)))
    for first, second in _intersecting_pairs(controls, lambda each: each.seen):
        texts = f"{_text_of(first.widget)!r} and {_text_of(second.widget)!r}"
        faults.append(Fault("overlap", _place_of(first.widget), texts))
    return faults


def painting_faults(view, place, own_names=()):
    """Return the faults in the text that a view paints."""
    texts, faults = painted_texts(view), []
    bars = [bar for bar in view.findChildren(QScrollBar) if bar.isVisible()]
    scrolls = any(bar.orientation() == Qt.Orientation.Vertical for bar in bars)
    for text in texts:
        is_shortened = text.shown != text.whole or ELLIPSIS in _MEANT_ELLIPSIS.sub("", text.shown)
        if is_shortened and not _is_own_name_with_tooltip(text, view, own_names):
            faults.append(Fault("shortened", place, f"{text.whole!r} as {text.shown!r}"))
        room = QRectF(view.rect()) if text.clip is None else text.clip & QRectF(view.rect())
        if scrolls and text.clip is not None:  # the rest of the line is a turn of the wheel away
            room.adjust(0, -_ANY_LENGTH, 0, _ANY_LENGTH)
        if text.shown and not _widened(room).contains(text.outline.boundingRect()):
            faults.append(Fault("cut off", place, repr(text.shown)))
    for first, second in _intersecting_pairs(texts, lambda text: text.outline.boundingRect()):
        if first.outline.intersects(second.outline):
            faults.append(Fault("overlap", place, f"{first.shown!r} and {second.shown!r}"))
    return faults


def painted_texts(view):
    """Paint a view where nobody sees it, and return each text that it writes, with those of its axes."""
    texts = []

    def record(sketch, rect, flags, whole, shown):
        painter = sketch.painter
        transform = painter.worldTransform()
        if "\n" in shown or flags & Qt.TextFlag.TextWordWrap:
            ink = painter.boundingRect(rect, flags, shown)
        else:
            ink = _ink(painter.font(), rect, flags, shown)
        clip = None
        if painter.hasClipping():
            clip = transform.mapRect(painter.clipBoundingRect())
        if not flags & Qt.TextFlag.TextDontClip:
            clip = transform.mapRect(rect)
        if whole.strip():
            texts.append(PaintedText(whole, shown, transform.map(QPolygonF(ink)), clip))

    nowhere = QImage(1, 1, QImage.Format.Format_RGB32)
    with patch.object(Sketch, "_write", record):
        for widget in (view, view.overlay) if isinstance(view, Plot) else (view,):
            widget.render(nowhere, QPoint(), QRegion(), QWidget.RenderFlag.IgnoreMask)  # without its children
    if isinstance(view, Plot) and view.graph.isVisible():
        with QPainter(nowhere) as painter:
            for axis in (view.left, view.bottom):
                texts += _tick_labels(axis, view.graph, painter)
    return texts


def _ink(font, rect, flags, text):
    """Return the rectangle that the strokes of one line cover, less the smoothing at their edges."""
    metrics = QFontMetricsF(font)
    line = metrics.boundingRect(rect, flags, text)
    ink = metrics.tightBoundingRect(text).translated(line.left(), line.top() + metrics.ascent())
    return ink.adjusted(0.5, 0.5, -0.5, -0.5)


def _tick_labels(axis, graph, painter):
    specs = axis.generateDrawSpecs(painter) if axis.isVisible() else None
    to_view = axis.sceneTransform() * QTransform.fromTranslate(graph.x(), graph.y())
    for rect, flags, text in specs[2] if specs else ():
        if text:
            ink = _ink(axis.style["tickFont"], rect, int(flags), text)
            yield PaintedText(text, text, to_view.map(QPolygonF(ink)), QRectF(graph.geometry()))


def _widened(rect):
    margin = theme.px(_ROUNDING)  # a view measures its text before the zoom enlarges it
    return rect.adjusted(-margin, -margin, margin, margin)


def _is_own_name_with_tooltip(text, view, own_names):
    tooltip = view.about(view.from_widget(text.outline.boundingRect().center()))
    start, _, end = text.shown.partition(ELLIPSIS)
    return any(name in tooltip and name.startswith(start) and name.endswith(end) for name in own_names)


def _text_of(widget):
    if isinstance(widget, QComboBox):
        return widget.currentText()
    if isinstance(widget, QAbstractButton | QLabel | QLineEdit):
        return widget.text()
    return type(widget).__name__


def _has_content(control):
    return not isinstance(control, QLabel) or bool(control.text())


def _place_of(widget):
    while not widget.objectName() and widget.parentWidget():
        widget = widget.parentWidget()
    return widget.objectName() or "window"


def _misfit(control, own_names):
    """Return the kind of fault of a control that has too little room for its text, or else None."""
    text = _text_of(control)
    if isinstance(control, ElidedLabel):
        if control.is_cut:
            return "shortened"
        return "too low" if control.height() + _ROUNDING < control.sizeHint().height() else None
    wraps = isinstance(control, QLabel) and control.wordWrap()
    if wraps and control.heightForWidth(control.width()) > control.height() + _ROUNDING:
        return "too low"
    if isinstance(control, QTextEdit):
        return "too narrow" if control.horizontalScrollBar().maximum() > _ROUNDING else None
    if text and not isinstance(control, QSlider) and control.height() < control.fontMetrics().height() - 2:
        return "too low"
    if _missing_width(control, text) <= _ROUNDING:
        return None
    is_own_name = isinstance(control, QComboBox) and any(name in text for name in own_names)
    return None if is_own_name and text in control.toolTip() else "too narrow"


def _missing_width(control, text):
    """Return by how many pixels a control is narrower than its text."""
    style, width = control.style(), control.fontMetrics().horizontalAdvance(text.replace("&&", "&"))
    if isinstance(control, QComboBox):
        option = QStyleOptionComboBox()
        control.initStyleOption(option)
        field = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, control
        needed = control.fontMetrics().size(0, option.currentText)  # it may have several lines
        width = needed.width() if needed.height() <= control.height() else width
        if not option.currentIcon.isNull():
            width += option.iconSize.width() + 4
        return width - style.subControlRect(*field).width()
    if isinstance(control, QPushButton):
        option = QStyleOptionButton()
        control.initStyleOption(option)
        return width - style.subElementRect(QStyle.SubElement.SE_PushButtonContents, option, control).width()
    if isinstance(control, QLineEdit):
        return width + theme.px(4) - control.width()
    if isinstance(control, QTabBar):
        return control.sizeHint().width() - control.width()
    return control.minimumSizeHint().width() - control.width()


class _Placement(NamedTuple):
    """Where a widget lies. The rectangles are in the window's pixels."""

    widget: QWidget
    seen: QRect  # the part that is not scrolled away or cut off
    is_reachable: bool  # whether all of it can be seen, if need be by scrolling up and down


def _placements(parent, corner, seen, reachable):
    """Yield the placement of each widget on show within `parent`, whose top left is at `corner`."""
    area = parent.parentWidget()
    if isinstance(area, QScrollArea) and area.viewport() is parent:
        reachable = reachable.adjusted(0, -_ANY_LENGTH, 0, _ANY_LENGTH)
    for child in parent.children():
        if child.isWidgetType() and child.isVisible() and not child.isWindow():
            rect = child.geometry().translated(corner)
            yield _Placement(child, rect & seen, _widened(reachable).contains(rect))
            if not isinstance(child, (*_CONTROLS, Canvas)):
                yield from _placements(child, rect.topLeft(), rect & seen, rect & reachable)


def _intersecting_pairs(items, rect_of):
    """Yield each pair of items whose rectangles intersect."""
    ordered = sorted(((rect_of(item), item) for item in items), key=lambda each: each[0].top())
    for index, (rect, item) in enumerate(ordered):
        bottom = rect.bottom()
        for other_rect, other in ordered[index + 1 :]:
            if other_rect.top() > bottom:
                break
            if rect.intersects(other_rect):
                yield item, other


def _floats_over_text(control):
    """Return whether the control is meant to cover scrolled text, as Go to the task is."""
    return isinstance(control.parentWidget(), QScrollArea)
