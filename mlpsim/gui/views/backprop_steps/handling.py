"""How the weights in a diagram answer to the pointer and the keys."""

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
from mlpsim.gui.views.backprop_steps.base import StepsCanvas

KEY_STEP = 0.1
_A_PIXEL, _SLACK, _REACH = 0.02, 4, 6
_NUDGES: dict[int, float] = {Qt.Key.Key_Up: KEY_STEP, Qt.Key.Key_Down: -KEY_STEP}
_FIRST_KEYS, _LONGEST = frozenset("0123456789+-−.,"), 12


class _WeightDrag(NamedTuple):
    at: Weight
    value: float
    y: float
    gesture: object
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
        other_data = self.typing and frame.problem is not self.frame.problem
        if self._drag and frame.evaluation.network.sizes != self.now.network.sizes:
            self._drag = None  # as by Undo with the button down
        super().present(frame)
        if self.typing and (other_data or self.typing.at != self.now.weight):
            self.typing = None

    def choose(self, at: Weight) -> None:
        current_stage.select(self.workspace, Unit(at.layer, at.unit), at.source)

    def about_weight(self, at: Weight) -> str:
        network = self.now.network
        state = (
            ", cut" if weight_edits.is_cut(network, at) else ", frozen" * weight_edits.is_frozen(network, at)
        )
        return f"{self.now.weight_name(at)}: weight {figure(self.now.trace.weight(at))}{state}"

    def weight_at(self, point: QPointF) -> Weight | None:
        if spot := self.spot_at(point):
            return spot.name if isinstance(spot.name, Weight) else None
        distance, at = min(
            ((_distance(point, line), at) for at, line in self.links.items()), default=(0, None)
        )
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
        self.repaint()  # the spots must be those of the network as it is now
        self.refusal = ""
        self._take_typed()
        super().mousePressEvent(event)
        point = event.position() / theme.zoom
        if event.button() == Qt.MouseButton.LeftButton and (at := self.weight_at(point)):
            self._drag = _WeightDrag(at, self.now.trace.weight(at), point.y(), object())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons() & Qt.MouseButton.LeftButton:  # the release went elsewhere
            self._drag = None
        point, drag = event.position() / theme.zoom, self._drag
        if drag and (drag.moved or abs(drag.y - point.y()) > _SLACK):
            self._drag = drag._replace(moved=True)
            self._set(drag.at, round(drag.value + _A_PIXEL * (drag.y - point.y()), 2), drag.gesture)
        if drag or self.weight_at(point):
            self.setCursor(Qt.CursorShape.SizeVerCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.refusal = "" if self._drag and self._drag.moved else self.refusal
        self._drag = None
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._take_typed()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.refusal = ""
        if self.typing:
            self._type_on(self.typing, event)
        elif event.text() in _FIRST_KEYS:
            self.typing = Typing(self._aimed_at().weight, event.text())
        elif event.key() in _NUDGES and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            now = self._aimed_at()
            self._set(now.weight, round(now.trace.weight(now.weight) + _NUDGES[event.key()], 6), None)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            current_stage.move_stage(self.workspace, 1 if event.key() == Qt.Key.Key_PageDown else -1)
        else:
            super().keyPressEvent(event)
        self.update()

    def _aimed_at(self) -> current_stage.CurrentStage:
        """Selects the weight that the arrow keys have led to."""
        if self.by_keys and self.pointer is not None and (under := self.weight_at(self.pointer)):
            self.choose(under)
        return current_stage.CurrentStage.of(self.workspace)  # keys can come faster than frames

    def _type_on(self, typing: Typing, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take_typed()
        elif event.key() == Qt.Key.Key_Escape:
            self.typing = None
        elif event.key() == Qt.Key.Key_Backspace:
            self.typing = typing._replace(text=typing.text[:-1])
        elif event.text().isprintable():
            self.typing = typing._replace(text=(typing.text + event.text())[:_LONGEST])

    def _take_typed(self) -> None:
        typing, self.typing = self.typing, None
        if typing and typing.text:
            self._set(*typing, None)

    def _set(self, at: Weight, value: float | str, gesture: object) -> None:
        if self.workspace.evaluation.network.sizes != self.now.network.sizes:  # it grew under the hand
            self._drag = None
            return
        try:
            weight_edits.set_weight(self.workspace, at, weight_edits.weight_from(value), gesture)
        except InputError as error:
            self.refusal = str(error)
            self.update()


def _distance(point: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / max(line.length() ** 2, 1e-9)
    return QLineF(point, line.pointAt(min(max(along, 0), 1))).length()
