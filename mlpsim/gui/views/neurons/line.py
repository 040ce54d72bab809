"""Each unit's line over the data. It follows the rule, or the user's hand."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTransform

from mlpsim.experiment.examples.painting import OFF
from mlpsim.experiment.neurons import decision_line
from mlpsim.experiment.neurons.last_update import last_working
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, number
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.examples.painting import PaintableOutputView
from mlpsim.network.activations import Floats

_REACH = 8
_MOST_LINES = 8
# With Shift: degrees to turn, and pixels to move toward yes.
_KEYS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-3, 0),
    Qt.Key.Key_Right: (3, 0),
    Qt.Key.Key_Up: (0, 4),
    Qt.Key.Key_Down: (0, -4),
}


class _Grip(NamedTuple):
    unit: int
    handles: QLineF
    handle: int | None  # None for the line between or beyond them
    at: QPointF


class LineView(PaintableOutputView):
    options = ("brush",)
    _grip: _Grip | None = None
    _key_gesture: object = None  # stands for the presses in a row, which undo together
    _run_after_key: object = None

    def present(self, frame: Frame) -> None:
        if self._grip and frame.revision != self.frame.revision:  # as by Undo with the button down
            self._grip = None
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        train, evaluation = self.frame.problem.train, self.frame.evaluation
        answers = self.frame.problem.coding.answers(evaluation.network.outputs(train.inputs))
        return "Line", f"{counted(int((answers != train.truth).sum()), 'training mistake')}; drag it"

    def handles(self, unit: int) -> QLineF:
        """Two points of the unit's line, with yes on the left of the way from the first to the second."""
        if self._grip and self._grip.unit == unit:
            return self._dragged(self._grip, self.pointer or self._grip.at)
        return self._on_canvas(self.frame.evaluation.network.weights[0][unit]) or self._stand_in()

    def annotate(self, sketch: Sketch) -> None:
        working, weights = last_working(self.frame.run), self.frame.evaluation.network.weights[0]
        working = None if self.frame.evaluation.best else working
        sketch.painter.setClipRect(self.inside)
        for unit in self._units():
            color = theme.class_color(unit) if len(weights) > 1 else theme.colors.text
            if working and (before := self._on_canvas(working.before[unit])):
                sketch.line(*self._ends(before), theme.colors.muted, 1, dashed=True)
            handles, real = self.handles(unit), self._on_canvas(weights[unit]) is not None
            sketch.line(*self._ends(handles), color if real else theme.colors.border, 2, dashed=not real)
            if real:
                self._draw_arrow(sketch, handles, color)
            for point in (handles.p1(), handles.p2()):
                sketch.box(square(point, 11), theme.colors.card, color, 2, 2)
        sketch.painter.setClipping(False)
        super().annotate(sketch)
        if working:
            place = self.to_canvas(*map(float, self.frame.problem.dataset.inputs[working.row]))
            sketch.box(square(place, 24), edge=theme.colors.text, radius=12, width=2)

    def about(self, point: QPointF) -> str:
        if self._grip:
            return ""
        if (grip := self._grip_at(point)) is None:
            return super().about(point) + "\nShift+arrows turn and move the line." * self.by_keys
        weights, names = (
            self.frame.evaluation.network.weights[0][grip.unit],
            self.frame.evaluation.model.scaled_names,
        )
        terms = " + ".join(f"{number(w)}·{name}" for w, name in zip(weights, names, strict=False))
        equation = f"{terms} + {number(weights[-1])} = 0".replace("+ −", "− ")
        return f"{equation}\nDrag the line to move it and a handle to turn it, or press Shift+arrows."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position() / theme.zoom
        grip = self._grip_at(point) if event.button() == Qt.MouseButton.LeftButton else None
        if grip is None:
            super().mousePressEvent(event)
            return
        self._grip = grip
        self.point_at(point, by_keys=False)
        if len(self._units()) > 1:
            self.select_unit(Unit(0, grip.unit))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position() / theme.zoom
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._grip = None
        if self._grip:
            self._move(self._grip.unit, self._dragged(self._grip, point), self.gesture)
        if self._grip or self._grip_at(point):
            self.setCursor(Qt.CursorShape.SizeAllCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._grip = None
        self.point_at(self.pointer, by_keys=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _KEYS or not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().keyPressEvent(event)
            return
        run, (turn, shift) = self.editor.frame.run, _KEYS[event.key()]
        if run is not self._run_after_key:
            self._key_gesture = object()
        unit = self.frame.unit.number if self.frame.unit else 0
        # A held key repeats faster than frames are presented, so this starts from the latest run.
        handles = self._on_canvas(run.state.network.weights[0][unit]) or self._stand_in()
        middle = handles.center()
        turning = (
            QTransform().translate(middle.x(), middle.y()).rotate(turn).translate(-middle.x(), -middle.y())
        )
        self._move(unit, turning.map(handles).translated(_toward_yes(handles) * shift), self._key_gesture)
        self._run_after_key = self.editor.frame.run

    def _move(self, unit: int, handles: QLineF, gesture: object) -> None:
        if handles.length() < 1:
            return
        start, end = (np.array([p.x(), p.y()]) for p in map(self.to_data, (handles.p1(), handles.p2())))
        change = partial(
            decision_line.with_line, unit=unit, line=decision_line.DecisionLine.through(start, end)
        )
        self.edit(lambda workspace: workspace.intervene(change, gesture))

    def _units(self) -> list[int]:
        count, selected = self.frame.evaluation.network.sizes[-1], self.frame.unit
        return list(range(count)) if count <= _MOST_LINES else [selected.number if selected else 0]

    def _grip_at(self, point: QPointF) -> _Grip | None:
        if self._brush != OFF or not self.inside.contains(point):
            return None
        every = [(unit, self.handles(unit)) for unit in self._units()]
        for unit, handles in every:
            for handle, place in enumerate((handles.p1(), handles.p2())):
                if QLineF(place, point).length() <= _REACH + 2:
                    return _Grip(unit, handles, handle, point)
        for unit, handles in every:
            if abs(QPointF.dotProduct(point - handles.p1(), _toward_yes(handles))) <= _REACH:
                return _Grip(unit, handles, None, point)
        return None

    def _dragged(self, grip: _Grip, to: QPointF) -> QLineF:
        way, start, end = to - grip.at, grip.handles.p1(), grip.handles.p2()
        return QLineF(start if grip.handle == 1 else start + way, end if grip.handle == 0 else end + way)

    def _on_canvas(self, weights: Floats) -> QLineF | None:
        """Handles on the part that is in view; None if there is no such part."""
        normal, offset = decision_line.DecisionLine.of(weights, self.frame.problem.scaling)
        box = self.inside
        corners = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]
        nets = [float(normal @ (p.x(), p.y())) + offset for p in map(self.to_data, corners)]
        # Clockwise, the frame passes once out of the side of yes and once into it.
        crossings = {
            nets[i] >= 0: QLineF(corners[i - 1], corners[i]).pointAt(nets[i - 1] / (nets[i - 1] - nets[i]))
            for i in range(4)
            if (nets[i - 1] >= 0) != (nets[i] >= 0)
        }
        if len(crossings) < 2 or (chord := QLineF(crossings[True], crossings[False])).length() < 1:
            return None
        return QLineF(chord.pointAt(0.2), chord.pointAt(0.8))

    def _stand_in(self) -> QLineF:
        """Something to take hold of while the weights are zero or the line is out of view."""
        reach = QPointF(0.3 * self.inside.width(), 0)
        return QLineF(self.inside.center() - reach, self.inside.center() + reach)

    def _ends(self, handles: QLineF) -> tuple[QPointF, QPointF]:
        beyond = (self.inside.width() + self.inside.height()) / max(handles.length(), 1)
        return handles.pointAt(-beyond), handles.pointAt(1 + beyond)

    def _draw_arrow(self, sketch: Sketch, handles: QLineF, color: str) -> None:
        way = _toward_yes(handles)
        tip, aside = handles.center() + way * 20, QPointF(way.y(), -way.x()) * 4
        sketch.line(handles.center(), tip, color, 1.5)
        sketch.polyline([tip - way * 6 + aside, tip, tip - way * 6 - aside], color, 1.5)


def _toward_yes(handles: QLineF) -> QPointF:
    return QPointF(handles.dy(), -handles.dx()) / max(handles.length(), 1e-9)
