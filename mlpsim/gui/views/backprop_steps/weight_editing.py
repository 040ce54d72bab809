"""Selecting, dragging and typing the weights of a diagram, by mouse and by keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from mlpsim.errors import InputError
from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.formulas import figure
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas, stage_of

KEY_STEP = 0.1
_WEIGHT_A_PIXEL = 0.02  # of dragging
_LEAST_DRAG, _REACH = 4, 6  # in pixels: a click may move this far, and be this far from its link
_NUDGES: dict[int, float] = {Qt.Key.Key_Up: KEY_STEP, Qt.Key.Key_Down: -KEY_STEP}
_STAGE_KEYS: dict[int, int] = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
_FIRST_KEYS = frozenset("0123456789+-−.,")  # those that begin the typing of a weight
_MOST_CHARACTERS = 12


class _WeightDrag(NamedTuple):
    at: Weight
    value: float
    y: float
    moved: bool = False


class Typing(NamedTuple):
    at: Weight
    text: str


class WeightCanvas(StepsCanvas):
    """Subclasses fill `links` as they draw, and name the spot of a weight's tag by its Weight."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.links: dict[Weight, QLineF] = {}
        self.clicked = QPointF()
        self.refusal = ""  # why the last drag or key changed nothing
        self.typing: Typing | None = None  # over the selected weight's tag
        self._drag: _WeightDrag | None = None

    def present(self, frame: Frame) -> None:
        if (self.typing or self._drag) and frame.revision != self.frame.revision:
            self.typing = self._drag = None  # their weight may be gone
        super().present(frame)
        if self.typing and self.typing.at != self.current.weight:
            self.typing = None

    def choose(self, at: Weight) -> None:
        self.edit(lambda workspace: current_stage.select(workspace, Unit(at.layer, at.unit), at.source))

    def about_weight(self, at: Weight) -> str:
        network = self.current.network
        text = f"{self.current.weight_name(at)}: weight {figure(self.current.trace.weight(at))}"
        if weight_edits.is_cut(network, at):
            return f"{text}, cut"
        return f"{text}, frozen" if weight_edits.is_frozen(network, at) else text

    def weight_at(self, point: QPointF) -> Weight | None:
        if spot := self.spot_at(point):
            return spot.name if isinstance(spot.name, Weight) else None
        distances = ((_distance(point, line), at) for at, line in self.links.items())
        distance, at = min(distances, default=(0, None))
        return at if distance < _REACH else None

    def about(self, point: QPointF) -> str:
        if self.typing:
            return "Enter sets it; Esc leaves it as it was"
        at = self._drag.at if self._drag else self.weight_at(point)
        return self.about_weight(at) if at in self.links else super().about(point)

    def click(self, point: QPointF) -> None:
        self.clicked = point
        if at := self.weight_at(point):
            self.choose(at)
        else:
            super().click(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.refusal = ""
        self._take_typed()
        super().mousePressEvent(event)
        point = event.position() / theme.zoom
        if event.button() == Qt.MouseButton.LeftButton and (at := self.weight_at(point)):
            self._drag = _WeightDrag(at, self.current.trace.weight(at), point.y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons() & Qt.MouseButton.LeftButton:  # the release went elsewhere
            self._drag = None
        point, drag = event.position() / theme.zoom, self._drag
        if drag and (drag.moved or abs(drag.y - point.y()) > _LEAST_DRAG):
            self._drag = drag._replace(moved=True)
            self._set(drag.at, round(drag.value + _WEIGHT_A_PIXEL * (drag.y - point.y()), 2))
        if drag or self.weight_at(point):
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
        elif event.text() in _FIRST_KEYS:
            self.typing = Typing(self._select_under_keys().weight, event.text())
        elif event.key() in _NUDGES and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            current = self._select_under_keys()
            self._set(current.weight, round(current.trace.weight(current.weight) + _NUDGES[event.key()], 6))
        elif event.key() in _STAGE_KEYS:
            self.edit(partial(current_stage.move_stage, by=_STAGE_KEYS[event.key()]))
        else:
            super().keyPressEvent(event)
        self.update()

    def _select_under_keys(self) -> current_stage.CurrentStage:
        """Select the weight that the arrow keys have led to, and return the stage with that selection."""
        if self.by_keys and self.pointer is not None and (under := self.weight_at(self.pointer)):
            self.choose(under)
        return stage_of(self.editor.frame)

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


def _distance(point: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / max(line.length() ** 2, 1e-9)
    return QLineF(point, line.pointAt(min(max(along, 0), 1))).length()
