"""The selected example's outputs, beside those from before it was altered."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.image_edits import described, drawing_in
from mlpsim.experiment.hidden_space.net_input_terms import strongest
from mlpsim.experiment.hidden_space.projection import finite
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.gui.views.examples.fields import target_text

_LEAST_PITCH, _MOST_PITCH = 29, 44


class OutputsView(Canvas):
    zoomable = True
    zoom_adds_detail = False

    def heading(self) -> tuple[str, str]:
        return "Outputs", "gray: unaltered" if self._compares else ""

    @property
    def _compares(self) -> bool:
        """Whether there is an unaltered picture to compare with. A drawing has one once it is perturbed."""
        return not np.array_equal(self._unaltered, self.frame.inputs)

    @property
    def _unaltered(self) -> Floats:
        probe = self.frame.probe
        if probe and probe.edits and probe.edits.drawing:
            return probe.edits.picture.ravel()
        return np.asarray(self.frame.problem.dataset.inputs[self.frame.example])

    def draw(self, sketch: Sketch) -> None:
        frame = self.frame
        if (drawing := drawing_in(frame.probe)) and not drawing.strokes:
            sketch.paragraph(self.area, "The answer appears as you draw.")
            return
        with np.errstate(all="ignore"):  # a diverged network overflows
            both = [self._unaltered, frame.inputs]
            before, now = finite(frame.evaluation.model.outputs(both))
        room = self.area.adjusted(1, self._draw_answer(sketch, before, now) + 6, -2, 0)
        bottom_line = room.adjusted(0, room.height() - 14, 0, 0)
        crowded = len(now) * _LEAST_PITCH > room.height()
        if crowded:
            room.setBottom(bottom_line.top())
        most = max(int(room.height() // _LEAST_PITCH), 1)
        shown = strongest(np.maximum(before, now), most)
        if crowded:
            sketch.text(bottom_line, f"the highest {most} of {len(now)}", LEFT)
        pitch = min(room.height() / len(shown), _MOST_PITCH)
        lows, highs = self._spans(np.stack([before, now]))
        for line, output in enumerate(shown.tolist()):
            rect = QRectF(room.left(), room.top() + line * pitch, room.width(), pitch)
            values = float(before[output]), float(now[output])
            self._draw_output(sketch, rect, output, *values, (lows[output], highs[output]))

    def _spans(self, reached: Floats) -> tuple[list[float], list[float]]:
        """Return where each output's bar may begin and end. Classes share one scale."""
        coding, train, count = self.frame.problem.coding, self.frame.problem.train, reached.shape[1]
        if coding.classes:
            low, high = min(0, coding.low, float(reached.min())), max(1, float(reached.max()))
            return [low] * count, [high] * count
        values = np.vstack([train.truth.reshape(len(train), -1), reached])
        return values.min(axis=0, initial=0).tolist(), values.max(axis=0, initial=0).tolist()

    def _draw_answer(self, sketch: Sketch, before: Floats, now: Floats) -> float:
        """Write the answer, and return its bottom edge."""
        problem, truth = self.frame.problem, self.frame.problem.truth[self.frame.example]
        coding, line = problem.coding, QRectF(1, 0, self.area.width() - 2, 17)
        old, new = coding.answers(np.stack([before, now])) if coding.classes else (before, now)
        # Nobody knows what an altered picture truly shows, so it gets no tick or cross.
        judged = bool(coding.classes) and not self.frame.probe
        wrong = judged and not coding.are_right(new, truth)
        color = theme.colors.wrong if wrong else theme.colors.text
        icon = verdict_icon(not wrong) if judged else None
        sketch.text(line, f"said {target_text(problem, new)}", LEFT, color, 14, bold=True, icon=icon)
        note = f"true {target_text(problem, truth)}"
        if self._compares:
            note = f"unaltered: {target_text(problem, old)}"
        elif self.frame.probe:
            note = described(self.frame.probe)
        sketch.text(line.translated(0, 17), note, LEFT)
        return 34

    def _draw_output(
        self, sketch: Sketch, rect: QRectF, output: int, before: float, now: float, span: tuple[float, float]
    ) -> None:
        frame, write = self.frame, unit_value if self.frame.problem.coding.classes else number
        name = frame.problem.coding.output_names[output]
        unit = Unit(len(frame.evaluation.network.layers) - 1, output)
        value = f"{write(before)} → {write(now)}" if self._compares else write(now)
        line = QRectF(rect.left(), rect.top(), rect.width(), 14)
        color = theme.colors.accent if unit == frame.unit else theme.colors.text
        sketch.text(line, shortened(name, rect.width() - text_width(value) - 4), LEFT, color)
        sketch.text(line, value, RIGHT)

        def bar(value: float, top: float, height: float, color: str) -> None:
            pixels_per_unit = rect.width() / (span[1] - span[0] or 1)
            start, end = (rect.left() + pixels_per_unit * (x - span[0]) for x in (0, value))
            sketch.box(QRectF(QPointF(start, top), QPointF(end, top + height)).normalized(), color, radius=1)

        top, height = line.bottom() + 1, 0.42 * (rect.height() - 10)
        sketch.box(QRectF(rect.left(), top, rect.width(), height), theme.colors.grid, radius=1)
        bar(now, top, height, scale.sign_color(now))
        about = f"{name}: {number(now, 4)}"
        if self._compares:
            bar(before, top + height + 1, 0.45 * height, theme.colors.muted)
            about += f"\nunaltered: {number(before, 4)}"
        select = partial(self.select_unit, None if unit == frame.unit else unit)
        self.spots.append(Spot(name, rect, about, select))
