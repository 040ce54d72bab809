"""A table of the hidden codes: each pattern's hidden values, those rounded to bits, and its output."""

from functools import partial
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.hidden_space.codes import Codes, hidden_codes
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, Sketch, text_width

_NAME_WIDTH, _CLASH_WIDTH, _OUTPUT_WIDTH = 44, 48, 44
_UNIT_WIDTH = 46
_NUMBERED_WIDTH = 24  # a narrower cell has only its color
_MOST_LISTED = 10


class CodesView(Gallery):
    header_height = 20
    text_if_empty = "Without a hidden layer there is no code: inputs feed the outputs."
    codes: Codes | None

    def prepare(self, frame: Frame) -> None:
        self.codes = hidden_codes(frame.evaluation)
        self._limit = max(float(np.abs(self.codes.values).max()), 1.0) if self.codes else 1.0

    def heading(self) -> tuple[str, str]:
        if not self.codes:
            return "Codes", ""
        layer = f" in layer {self.codes.layer + 1}" if len(self.frame.evaluation.network.layers) > 2 else ""
        patterns, codes = counted(self.count(), "pattern"), counted(self.codes.distinct, "code")
        return "Codes", f"{patterns} round to {codes}{layer}"

    def count(self) -> int:
        return len(self.codes.words) if self.codes else 0

    def cell_size(self) -> tuple[float, float]:
        """Return a size that makes one column, while that holds every pattern."""
        height = (self.area.height() - self.header_height) / max(self.count(), 1)
        width = sum(self._widths(np.inf)) if height < 20 else self.area.width()
        return width, min(max(height, 20), 36)

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        assert self.codes
        name, values, word, clash, output = self._columns(rect)
        units = self.frame.evaluation.model.unit_names(self.codes.layer)
        sketch.text(name, "pattern")
        if text_width(units[-1]) <= values.width() / len(units):
            for unit, cell in zip(units, _divided(values, len(units)), strict=True):
                sketch.text(cell, unit)
        else:
            sketch.text(values, f"{units[0]} to {units[-1]}")
        sketch.text(word.united(clash).adjusted(8, 0, 0, 0), "rounded", LEFT)
        sketch.text(output, "output")

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        assert self.codes
        evaluation, colors = self.frame.evaluation, theme.colors
        row = int(evaluation.part.rows[index])
        name, values, word, clash, output = self._columns(rect)
        sketch.text(name, self._name(index), CENTER, colors.text, 12)
        self._draw_values(sketch, values.adjusted(0, 1, 0, -1), index)
        others = self.codes.clashes(index)
        if others:
            sketch.box(word.united(clash).adjusted(4, 1, 0, -1), colors.wrong_tint, radius=3)
            sketch.text(clash, self._clash_text(others), LEFT, colors.wrong)
        sketch.text(word.adjusted(8, 0, 0, 0), self.codes.words[index], LEFT, colors.text, 12, bold=True)
        wrong = bool(evaluation.wrong[index])
        color = colors.wrong if wrong else colors.text
        sketch.text(output, self._answer(index), CENTER, color, 12, icon="cross" if wrong else None)
        if row == self.frame.example:
            sketch.ring(name.united(output).adjusted(3, 3, -1, -3))
        select = partial(self.select_example, row)
        self.spots.append(Spot(row, rect, partial(self._about, index), select))

    def _draw_values(self, sketch: Sketch, rect: QRectF, index: int) -> None:
        assert self.codes
        values = self.codes.values[index]
        if rect.width() / len(values) < _NUMBERED_WIDTH:
            sketch.image(rect, scale.heatmap(values[None], self._limit))
            return
        for value, cell in zip(values.tolist(), _divided(rect, len(values)), strict=True):
            fill, size = scale.color(value, self._limit), 12 if cell.width() >= 38 else 9
            sketch.box(cell.adjusted(1, 0, -1, 0), fill, radius=3)
            sketch.text(cell.adjusted(-4, 0, 4, 0), unit_value(value), CENTER, scale.legible_on(fill), size)

    def _widths(self, room: float) -> list[float]:
        """Return the widths of the name, values, rounded code, clash and output. The values shrink first."""
        units = self.codes.values.shape[1] if self.codes else 0
        word = min(text_width("0" * units, 12, bold=True) + 14, room / 4)
        left = room - _NAME_WIDTH - word - _CLASH_WIDTH - _OUTPUT_WIDTH
        return [_NAME_WIDTH, max(min(units * _UNIT_WIDTH, left), 10), word, _CLASH_WIDTH, _OUTPUT_WIDTH]

    def _columns(self, rect: QRectF) -> list[QRectF]:
        widths = self._widths(rect.width())
        lefts = accumulate(widths[:-1], initial=rect.left() + max(rect.width() - sum(widths), 0) / 2)
        return [QRectF(x, rect.top(), width, rect.height()) for x, width in zip(lefts, widths, strict=True)]

    def _name(self, index: int) -> str:
        return self.frame.problem.dataset.names[int(self.frame.evaluation.part.rows[index])]

    def _answer(self, index: int) -> str:
        return self.frame.problem.coding.describe(self.frame.evaluation.answers[index])

    def _clash_text(self, others: list[int]) -> str:
        whole = "like " + ",".join(map(self._name, others[:_MOST_LISTED]))
        return whole if text_width(whole) <= _CLASH_WIDTH else f"like {self._name(others[0])}"

    def _about(self, index: int, _: QPointF) -> str:
        assert self.codes
        values, others = self.codes.values[index].tolist(), self.codes.clashes(index)
        names = _listed([self._name(other) for other in others])
        sharing = f"the same as {names}" if others else "its own code"
        verdict = " (wrong)" if self.frame.evaluation.wrong[index] else ""
        return (
            f"pattern {self._name(index)}: {_listed([unit_value(value) for value in values])}\n"
            f"cut at {number(self.codes.cut)}: {self.codes.words[index]}, {sharing}\n"
            f"output: {self._answer(index)}{verdict}"
        )


def _divided(rect: QRectF, parts: int) -> list[QRectF]:
    width = rect.width() / parts
    return [QRectF(rect.left() + part * width, rect.top(), width, rect.height()) for part in range(parts)]


def _listed(texts: list[str]) -> str:
    return ", ".join([*texts[:_MOST_LISTED], "…"] if len(texts) > _MOST_LISTED else texts)
