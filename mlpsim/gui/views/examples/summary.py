"""The Data tab's account of the examples: how many of each class, and what was skipped."""

import numpy as np
from PySide6.QtCore import QRectF

from mlpsim.data.words import counted
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import column_style
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width, wrapped
from mlpsim.gui.views.examples.fields import target_names
from mlpsim.gui.views.network.descriptions import SPLIT_NAMES

_INDENT = 10


class CountsView(Gallery):
    """A table with a column for each split. Its first line names them."""

    line_height = 21

    def prepare(self, frame: Frame) -> None:
        problem = frame.problem
        parts = {name: part for name, part in problem.parts.items() if len(part)}
        self.table = [("", [SPLIT_NAMES[name] for name in parts])]
        self.table.append(("all", [f"{len(part):,}" for part in parts.values()]))
        self._shares = np.zeros((0, len(parts)))
        if problem.coding.classes:
            counts = np.stack([problem.class_counts(name) for name in parts], axis=1)
            self._shares = counts / counts.max()
            for name, row in zip(problem.coding.classes, counts, strict=True):
                self.table.append((name, [f"{count:,}" for count in row]))
        elif not problem.coding.reconstructs:
            for place, target in enumerate(target_names(problem.coding)):
                truths = [part.truth.reshape(len(part), -1)[:, place] for part in parts.values()]
                style = column_style(np.concatenate(truths), exact=False)
                for name, measure in (("lowest", np.min), ("mean", np.mean), ("highest", np.max)):
                    title = f"{name} {target}" if problem.coding.numbers else name
                    self.table.append((title, [style(float(measure(truth))) for truth in truths]))
        self._names_width = text_width(max((name for name, _ in self.table), key=len), 12) + 12

    def heading(self) -> tuple[str, str]:
        if self.frame.problem.coding.reconstructs:
            return "Counts", "pictures in each split"
        return "Counts", f"{self.frame.problem.coding.target}, in each split"

    def count(self) -> int:
        return len(self.table)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        index = 0 if rect.top() == 0 else index  # the names stay on top as the rest scrolls
        name, cells = self.table[index]
        margin = max(min(self._names_width, rect.width() - 64 * len(cells)), 0.2 * rect.width())
        width, is_total = (rect.width() - margin) / len(cells), index == 1
        color = theme.colors.text if index else theme.colors.muted
        name_cell = QRectF(rect.left(), rect.top(), margin - 4, rect.height())
        sketch.text(name_cell, name, LEFT, color, 12, is_total)
        for place, text in enumerate(cells):
            cell = QRectF(rect.left() + margin + place * width, rect.top(), 62, rect.height())
            sketch.text(cell, text, RIGHT, color, 12, is_total)
            if 0 <= index - 2 < len(self._shares):
                length = max(width - 76, 0) * self._shares[index - 2, place]
                bar = QRectF(cell.right() + 8, cell.top() + 6, length, 9)
                sketch.box(bar, theme.faded(theme.colors.accent, 0.55), radius=2)
        counts = ", ".join(f"{n} {split}" for split, n in zip(self.table[0][1], cells, strict=True))
        self.spots.append(Spot(index, rect, f"{name}: {counts}" if index else ""))


class SkippedView(Gallery):
    """Lists the notes on the data, each on as many lines as it takes, and then what was skipped."""

    line_height = 17
    text_if_empty = "Nothing was skipped."
    _wrapped: tuple[object, list[tuple[str, bool]]] = (None, [])

    def heading(self) -> tuple[str, str]:
        notes, skipped = self.frame.problem.notes, self.frame.problem.skipped
        parts = [counted(len(notes), "note")] if notes else []
        if skipped:
            parts.append(f"{counted(len(skipped), 'item')}, and why")
        return "Skipped", "; ".join(parts)

    def count(self) -> int:
        return len(self._note_lines()) + len(self.frame.problem.skipped)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        lines = self._note_lines()
        if index < len(lines):
            text, first = lines[index]
            if first:
                sketch.text(rect, "•", LEFT)
            sketch.text(rect.adjusted(_INDENT, 0, 0, 0), text, LEFT, theme.colors.text)
            self.spots.append(Spot(("note", index), rect, ""))  # for the arrow keys to scroll by
            return
        what, reason = self.frame.problem.skipped[index - len(lines)]
        width = min(max(text_width(what), 60), 0.54 * rect.width())
        sketch.text(QRectF(rect.left(), rect.top(), width, rect.height()), what, LEFT, theme.colors.text)
        sketch.text(rect.adjusted(width + 10, 0, 0, 0), reason, LEFT)
        self.spots.append(Spot(index - len(lines), rect, f"{what}: {reason}"))

    def _note_lines(self) -> list[tuple[str, bool]]:
        """Return the notes' lines, each with whether it begins a note."""
        notes, width = self.frame.problem.notes, self.area.width() - _INDENT - 12
        if self._wrapped[0] != (notes, width):
            lines = [(line, not place) for note in notes for place, line in enumerate(wrapped(note, width))]
            self._wrapped = (notes, width), lines
        return self._wrapped[1]
