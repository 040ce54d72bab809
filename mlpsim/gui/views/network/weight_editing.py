"""Selecting, dragging and typing the weights of a diagram, by mouse and by keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from mlpsim.errors import InputError
from mlpsim.experiment.backprop_steps import weight_edits
from mlpsim.experiment.backprop_steps.formula_lines import figure
from mlpsim.experiment.backprop_steps.names import weight_name
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import unit_value
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch

KEY_STEP = 0.1
_WEIGHT_A_PIXEL = 0.02  # of dragging
_LEAST_DRAG, _REACH = 4, 6  # in pixels: a click may move this far, and be this far from its link
_NUDGES: dict[int, float] = {Qt.Key.Key_Up: KEY_STEP, Qt.Key.Key_Down: -KEY_STEP}
_FIRST_KEYS = frozenset("0123456789+-−.,")  # those that begin the typing of a weight
_ZOOM_KEYS = frozenset("+-0")  # they begin a number only once a weight was picked in the diagram
_MOST_CHARACTERS = 12


class _WeightDrag(NamedTuple):
    at: Weight
    value: float
    y: float
    moved: bool = False


class Typing(NamedTuple):
    at: Weight
    text: str


class WeightCanvas(Canvas):
    """A diagram whose weights can be edited. Subclasses fill `links` as they draw."""

    zoomable = True

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.links: dict[Weight, QLineF] = {}
        self.picked: Weight | None = None  # the weight that the user last chose in this diagram
        self.refusal = ""  # why the last drag or key changed nothing
        self.typing: Typing | None = None  # over the selected weight's label
        self._drag: _WeightDrag | None = None
        self._sizes: list[int] = []  # of the layers that `picked` belongs to

    @property
    def can_edit(self) -> bool:
        """Whether the network on show is one whose weights can be set by hand."""
        return True

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def selected_weight(self, frame: Frame) -> Weight | None:
        """Return the weight that is marked in this frame, and that the keys change."""
        return self.picked

    def choose(self, at: Weight) -> None:
        """Select a weight."""
        self.picked = at
        self.setAccessibleDescription(self.about_weight(at))
        self.update()

    def present(self, frame: Frame) -> None:
        if (self.typing or self._drag) and frame.revision != self.frame.revision:
            self.typing = self._drag = None  # their weight may be gone
        if frame.evaluation.network.sizes != self._sizes:
            self._sizes, self.picked, self.links = frame.evaluation.network.sizes, None, {}
        super().present(frame)
        if self.typing and self.typing.at != self.selected_weight(frame):
            self.typing = None

    def about_weight(self, at: Weight) -> str:
        network = self.frame.evaluation.network
        text = f"{weight_name(self.frame.evaluation.model, at)}: weight {figure(_value(self.frame, at))}"
        if weight_edits.is_cut(network, at):
            return f"{text}, cut"
        return f"{text}, frozen" if weight_edits.is_frozen(network, at) else text

    def weight_text(self, at: Weight) -> str:
        """Return what a weight's label says: its value, or what is being typed for it."""
        network, value = self.frame.evaluation.network, _value(self.frame, at)
        if self.typing and self.typing.at == at:
            return f"{self.typing.text}|"
        if weight_edits.is_cut(network, at):
            return "cut"
        text = figure(value, 1) if 0 < abs(value) < 0.005 else unit_value(value)
        return f"[{text}]" if weight_edits.is_frozen(network, at) else text

    def draw_weight_label(self, sketch: Sketch, at: Weight, rect: QRectF, text: str) -> None:
        """Draw a label by which the weight can be selected and dragged."""
        colors = theme.colors
        if at == self.selected_weight(self.frame):
            sketch.box(rect, colors.accent, colors.accent, 4)
            sketch.text(rect, text, CENTER, colors.on_accent)
        else:
            sketch.box(rect, colors.card, colors.border, 4)
            sketch.text(rect, text, CENTER, colors.text)
        self.spots.append(Spot(at, rect, lambda _: self.about_weight(at), partial(self.choose, at)))

    def draw_refusal(self, sketch: Sketch) -> None:
        if self.refusal:
            sketch.bubble(self.visible.topLeft() - QPointF(12, 14), self.visible, self.refusal)

    def weight_at(self, point: QPointF) -> Weight | None:
        if spot := self.spot_at(point):
            return spot.name if isinstance(spot.name, Weight) else None
        x = point.x()
        passing = ((at, line) for at, line in self.links.items() if line.x1() <= x <= line.x2())
        distance, at = min(((_distance(point, line), at) for at, line in passing), default=(0, None))
        return at if distance < _REACH else None

    def drags_at(self, point: QPointF) -> bool:
        return self.can_edit and self.weight_at(point) is not None

    def shows_tooltip_at(self, point: QPointF) -> bool:
        """Show no tooltip for the weight being edited, since it would cover the numbers that it changes."""
        is_on_picked = self.picked is not None and self.weight_at(point) == self.picked
        return not (self._drag or self.typing or is_on_picked)

    def about(self, point: QPointF) -> str:
        at = self.weight_at(point)
        return self.about_weight(at) if at else super().about(point)

    def click(self, point: QPointF) -> None:
        at = self.weight_at(point)
        if at and self.can_edit:
            self.choose(at)
        else:
            self.picked = None
            self.update()
            super().click(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.refusal = ""
        self._take_typed()
        point = event.position() / theme.zoom
        at = self.weight_at(point)
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and at and self.can_edit:
            self._drag = _WeightDrag(at, _value(self.frame, at), point.y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons() & Qt.MouseButton.LeftButton:  # the release went elsewhere
            self._drag = None
        point, drag = event.position() / theme.zoom, self._drag
        if drag and (drag.moved or abs(drag.y - point.y()) > _LEAST_DRAG):
            self._drag = drag._replace(moved=True)
            self._set(drag.at, round(drag.value + _WEIGHT_A_PIXEL * (drag.y - point.y()), 2))
        if drag or self.drags_at(point):
            self.setCursor(Qt.CursorShape.SizeVerCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and self._drag.moved:
            self.refusal = ""
        self._drag = None

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._take_typed()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.refusal = ""
        if self.typing:
            self._type_on(self.typing, event)
        elif not (self.can_edit and self._edit_by_key(event)):
            super().keyPressEvent(event)
        self.update()

    def _edit_by_key(self, event: QKeyEvent) -> bool:
        """Select, nudge or begin to type a weight, and return whether the key did one of those."""
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.text() in ("w", "W"):
            self._choose_next_weight(-1 if is_shifted else 1)
            return True
        nudges = is_shifted and event.key() in _NUDGES
        if not (nudges or event.text() in _FIRST_KEYS):
            return False
        if self.by_keys and self.pointer is not None and (under := self.weight_at(self.pointer)):
            self.choose(under)
        frame = self.editor.frame
        at = self.selected_weight(frame)
        if at is None or (event.text() in _ZOOM_KEYS and self.picked is None):
            return False
        if nudges:
            self._set(at, round(_value(frame, at) + _NUDGES[event.key()], 6))
        else:
            self.typing = Typing(at, event.text())
        return True

    def _choose_next_weight(self, step: int) -> None:
        """Select the next weight into the unit under the pointer, or else into the selected weight's unit."""
        at, spot = self.selected_weight(self.editor.frame), self.spot_at(self.pointer)
        unit = Unit(at.layer, at.unit) if at else Unit(0, 0)
        if spot and isinstance(spot.name, Unit) and spot.name.layer >= 0:
            unit = spot.name
        elif self.by_keys:
            self.point_at(None, by_keys=True)  # or the next key would change the weight under the pointer
        count = self.frame.evaluation.network.layers[unit.layer].fan_in + 1
        source = (at.source + step) % count if at and at[:2] == unit else 0
        self.choose(Weight(*unit, source))

    def _type_on(self, typing: Typing, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take_typed()
        elif event.key() == Qt.Key.Key_Escape:
            self.typing = None
        elif event.key() == Qt.Key.Key_Backspace:
            self.typing = typing._replace(text=typing.text[:-1])
        elif event.text().isprintable():
            self.typing = typing._replace(text=(typing.text + event.text())[:_MOST_CHARACTERS])

    def _take_typed(self) -> None:
        typing, self.typing = self.typing, None
        if typing and typing.text:
            self._set(*typing)

    def _set(self, at: Weight, value: float | str) -> None:
        """Set a weight. If that is refused, the reason is shown in the diagram."""
        self.edit(
            lambda workspace: self._show_refusal(
                partial(weight_edits.set_weight, workspace, at, value, self.gesture)
            )
        )

    def _show_refusal(self, action: Callable[[], object]) -> None:
        try:
            action()
        except InputError as error:
            self.refusal = str(error)
            self.update()


def _value(frame: Frame, at: Weight) -> float:
    return float(frame.evaluation.network.layers[at.layer].weights[at.unit, at.source])


def _distance(point: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / max(line.length() ** 2, 1e-9)
    return QLineF(point, line.pointAt(min(max(along, 0), 1))).length()
