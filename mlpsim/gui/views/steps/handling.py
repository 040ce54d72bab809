"""How the weights in a diagram answer to the pointer and the keys."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlpsim.errors import InputError
from mlpsim.experiment import editing, stepping
from mlpsim.experiment.formulas import figure
from mlpsim.experiment.trace import Weight
from mlpsim.experiment.workspace import Unit, Workspace
from mlpsim.gui import theme
from mlpsim.gui.views.steps.base import StepsCanvas

KEY_STEP = 0.1
_A_PIXEL, _SLACK, _REACH = 0.02, 4, 6
_KEYS = {"+": KEY_STEP, "=": KEY_STEP, "-": -KEY_STEP}


class _Drag(NamedTuple):
    at: Weight
    value: float
    y: float
    gesture: object
    moved: bool = False


class WeightCanvas(StepsCanvas):
    """Subclasses fill `links` as they draw, and name the spot of a weight's tag by its Weight."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.links: dict[Weight, QLineF] = {}
        self.clicked = QPointF()
        self.refusal = ""  # why the last drag or key changed nothing
        self._drag: _Drag | None = None

    def choose(self, at: Weight) -> None:
        stepping.select(self.workspace, Unit(at.layer, at.unit), at.source)

    def about_weight(self, at: Weight) -> str:
        network = self.now.network
        state = ", cut" if editing.is_cut(network, at) else ", frozen" * editing.is_frozen(network, at)
        return f"{self.now.weight_name(at)}: weight {figure(self.now.trace.weight(at))}{state}"

    def weight_at(self, point: QPointF) -> Weight | None:
        if spot := self.spot_at(point):
            return spot.name if isinstance(spot.name, Weight) else None
        distance, at = min(
            ((_distance(point, line), at) for at, line in self.links.items()), default=(0, None)
        )
        return at if distance < _REACH else None

    def about(self, point: QPointF) -> str:
        at = self._drag.at if self._drag else self.weight_at(point)
        return self.about_weight(at) if at in self.links else super().about(point)

    def click(self, point: QPointF) -> None:
        self.clicked, self.refusal = point, ""
        if at := self.weight_at(point):
            self.choose(at)
        else:
            super().click(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.repaint()  # the spots must be those of the network as it is now
        super().mousePressEvent(event)
        point = event.position() / theme.zoom
        if event.button() == Qt.MouseButton.LeftButton and (at := self.weight_at(point)):
            self._drag = _Drag(at, self.now.trace.weight(at), point.y(), object())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, drag = event.position() / theme.zoom, self._drag
        if drag and (drag.moved or abs(drag.y - point.y()) > _SLACK):
            self._drag = drag._replace(moved=True)
            self._set(drag.at, round(drag.value + _A_PIXEL * (drag.y - point.y()), 2), drag.gesture)
        if drag or self.weight_at(point):
            self.setCursor(Qt.CursorShape.SizeVerCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag, self.refusal = None, ""
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.refusal = ""
        if event.text() in _KEYS:
            if self.by_keys and self.pointer is not None and (under := self.weight_at(self.pointer)):
                self.choose(under)
            now = stepping.Stepping.of(self.workspace)  # keys can come faster than frames
            self._set(now.weight, round(now.trace.weight(now.weight) + _KEYS[event.text()], 6), None)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            stepping.move_stage(self.workspace, 1 if event.key() == Qt.Key.Key_PageDown else -1)
        else:
            super().keyPressEvent(event)

    def _set(self, at: Weight, value: float, gesture: object) -> None:
        if self.workspace.reading.network.sizes != self.now.network.sizes:  # it grew under the hand
            self._drag = None
            return
        try:
            editing.set_weight(self.workspace, at, value, gesture)
        except InputError as error:
            self.refusal = str(error)
            self.update()


def _distance(point: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / max(line.length() ** 2, 1e-9)
    return QLineF(point, line.pointAt(min(max(along, 0), 1))).length()
