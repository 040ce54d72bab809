"""Each unit's line over the data. It follows the rule, or the user's hand."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTransform

from mlpsim.data.words import counted
from mlpsim.experiment.examples.painting import OFF
from mlpsim.experiment.neurons import decision_line
from mlpsim.experiment.neurons.last_update import last_calculation
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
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


class _Drag(NamedTuple):
    unit: int
    handles: QLineF
    handle: int | None  # None for the line between or beyond them
    at: QPointF  # where the button was pressed


class LineView(PaintableOutputView):
    _drag: _Drag | None = None
    _key_gesture: object = None  # stands for the presses in a row, which undo together
    _run_after_key: object = None

    def heading(self) -> tuple[str, str]:
        train, evaluation = self.frame.problem.train, self.frame.evaluation
        answers = self.frame.problem.coding.answers(evaluation.network.outputs(train.inputs))
        return "Line", f"{counted(int((answers != train.truth).sum()), 'training mistake')}; drag it"

    def handles(self, unit: int) -> QLineF:
        """Return two points of the unit's line, with yes on the left of the way from one to the other."""
        if self._drag and self._drag.unit == unit:
            return self._dragged(self._drag, self.pointer or self._drag.at)
        return self._on_canvas(self.frame.evaluation.network.weights[0][unit]) or self._placeholder_line()

    def annotate(self, sketch: Sketch) -> None:
        weights = self.frame.evaluation.network.weights[0]
        update = None if self.frame.evaluation.best else last_calculation(self.frame.run)
        with sketch.clipped(self.inside):
            for unit in self._units():
                color = theme.class_color(unit) if len(weights) > 1 else theme.colors.text
                if update and (before := self._on_canvas(update.before[unit])):
                    sketch.line(*self._ends(before), theme.colors.muted, 1, dashed=True)
                handles, exists = self.handles(unit), self._on_canvas(weights[unit]) is not None
                line_color = color if exists else theme.colors.border
                sketch.line(*self._ends(handles), line_color, 2, dashed=not exists)
                if exists:
                    self._draw_arrow(sketch, handles, color)
                for point in (handles.p1(), handles.p2()):
                    sketch.box(square(point, 11), theme.colors.card, color, 2, 2)
        super().annotate(sketch)
        if update:
            place = self.to_canvas(*map(float, self.frame.problem.dataset.inputs[update.row]))
            sketch.box(square(place, 24), edge=theme.colors.text, radius=12, width=2)

    def about(self, point: QPointF) -> str:
        if self._drag:
            return ""
        if (drag := self._drag_from(point)) is None:
            hint = "\nShift+arrows turn and move the line." if self.by_keys else ""
            return super().about(point) + hint
        evaluation = self.frame.evaluation
        weights, names = evaluation.network.weights[0][drag.unit], evaluation.model.scaled_names
        terms = " + ".join(f"{number(w)}·{name}" for w, name in zip(weights, names, strict=False))
        equation = f"{terms} + {number(weights[-1])} = 0".replace("+ −", "− ")
        return f"{equation}\nDrag the line to move it and a handle to turn it, or press Shift+arrows."

    def drags_at(self, point: QPointF) -> bool:
        return self._drag_from(point) is not None or super().drags_at(point)

    def takes_double_click(self, position: QPointF) -> bool:
        return self.drags_at(self.from_widget(position)) or super().takes_double_click(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position() / theme.zoom
        drag = self._drag_from(point) if event.button() == Qt.MouseButton.LeftButton else None
        if drag is None:
            super().mousePressEvent(event)
            return
        self._drag = drag
        self.point_at(point, by_keys=False)
        if len(self._units()) > 1:
            self.select_unit(Unit(0, drag.unit))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position() / theme.zoom
        if self.gesture is None:
            self._drag = None
        if self._drag:
            self._move(self._drag.unit, self._dragged(self._drag, point), self.gesture)
        if self._drag or self._drag_from(point):
            self.setCursor(Qt.CursorShape.SizeAllCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._drag = None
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
        handles = self._on_canvas(run.state.network.weights[0][unit]) or self._placeholder_line()
        middle = handles.center()
        turned = QTransform().rotate(turn).map(handles.translated(-middle)).translated(middle)
        self._move(unit, turned.translated(_toward_yes(handles) * shift), self._key_gesture)
        self._run_after_key = self.editor.frame.run

    def _move(self, unit: int, handles: QLineF, gesture: object) -> None:
        if handles.length() < 1:
            return
        start, end = (np.array([p.x(), p.y()]) for p in map(self.to_data, (handles.p1(), handles.p2())))
        line = decision_line.DecisionLine.through(start, end)
        change = partial(decision_line.with_line, unit=unit, line=line)
        self.edit(lambda workspace: workspace.intervene(change, gesture))

    def _units(self) -> list[int]:
        count, selected = self.frame.evaluation.network.sizes[-1], self.frame.unit
        if count <= _MOST_LINES:
            return list(range(count))
        return [selected.number if selected else 0]

    def _drag_from(self, point: QPointF) -> _Drag | None:
        if self._brush != OFF or not self.inside.contains(point):
            return None
        every = [(unit, self.handles(unit)) for unit in self._units()]
        for unit, handles in every:
            for handle, place in enumerate((handles.p1(), handles.p2())):
                if QLineF(place, point).length() <= _REACH + 2:
                    return _Drag(unit, handles, handle, point)
        for unit, handles in every:
            if abs(QPointF.dotProduct(point - handles.p1(), _toward_yes(handles))) <= _REACH:
                return _Drag(unit, handles, None, point)
        return None

    def _dragged(self, drag: _Drag, to: QPointF) -> QLineF:
        way, start, end = to - drag.at, drag.handles.p1(), drag.handles.p2()
        return QLineF(start if drag.handle == 1 else start + way, end if drag.handle == 0 else end + way)

    def _on_canvas(self, weights: Floats) -> QLineF | None:
        """Return handles on the part of the line that is in view, or None if there is no such part."""
        normal, offset = decision_line.DecisionLine.of(weights, self.frame.problem.scaling)
        box = self.inside
        corners = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]
        nets = [float(normal @ (p.x(), p.y())) + offset for p in map(self.to_data, corners)]
        # Clockwise, the border passes once out of the side of yes and once into it.
        crossings = {
            nets[i] >= 0: QLineF(corners[i - 1], corners[i]).pointAt(nets[i - 1] / (nets[i - 1] - nets[i]))
            for i in range(4)
            if (nets[i - 1] >= 0) != (nets[i] >= 0)
        }
        if len(crossings) < 2 or (chord := QLineF(crossings[True], crossings[False])).length() < 1:
            return None
        return QLineF(chord.pointAt(0.2), chord.pointAt(0.8))

    def _placeholder_line(self) -> QLineF:
        """Return a line to drag while the weights are zero or the real line is out of view."""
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
