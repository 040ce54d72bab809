"""The Data tab's account of the examples: how many of each class, and what was skipped."""

import numpy as np
from PySide6.QtCore import QRectF

from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, number
from mlpsim.gui.views.canvas import Spot
from mlpsim.gui.views.descriptions import SPLIT_NAMES
from mlpsim.gui.views.gallery import Gallery
from mlpsim.gui.views.sketch import LEFT, RIGHT, Sketch

_LINE_HEIGHT = 21


class CountsView(Gallery):
    """A table with a column for each split. Its first line names them."""

    def present(self, frame: Frame) -> None:
        problem = frame.problem
        parts = {name: part for name, part in problem.parts.items() if len(part)}
        self.table = [("", [SPLIT_NAMES[name] for name in parts])]
        self.table.append(("all", [f"{len(part):,}" for part in parts.values()]))
        self._shares = np.zeros((0, len(parts)))
        if problem.coding.classes:
            counts = np.stack([problem.class_counts(name) for name in parts], axis=1)
            self._shares = counts / counts.max()
            self.table += [
                (name, [f"{n:,}" for n in counts[i]]) for i, name in enumerate(problem.coding.classes)
            ]
        else:
            for name, measure in (("lowest", np.min), ("mean", np.mean), ("highest", np.max)):
                self.table.append((name, [number(float(measure(part.truth)), 4) for part in parts.values()]))
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        return "Counts", f"{self.frame.problem.coding.target}, in each split"

    def count(self) -> int:
        return len(self.table)

    def cell_size(self) -> tuple[float, float]:
        return self.area.width(), _LINE_HEIGHT

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        index = 0 if rect.top() == 0 else index  # the names stay on top as the rest scrolls
        name, cells = self.table[index]
        width, color = rect.width() * 0.8 / len(cells), theme.colors.text if index else theme.colors.muted
        sketch.text(rect.adjusted(0, 0, -0.81 * rect.width(), 0), name, LEFT, color, 12, index == 1)
        for place, text in enumerate(cells):
            cell = QRectF(rect.left() + 0.2 * rect.width() + place * width, rect.top(), 62, rect.height())
            sketch.text(cell, text, RIGHT, color, 12, index == 1)
            if 0 <= index - 2 < len(self._shares):
                length = max(width - 76, 0) * self._shares[index - 2, place]
                sketch.box(
                    QRectF(cell.right() + 8, cell.top() + 6, length, 9),
                    theme.faded(theme.colors.accent, 0.55),
                    radius=2,
                )
        about = f"{name}: " + ", ".join(
            f"{n} {split}" for split, n in zip(self.table[0][1], cells, strict=True)
        )
        self.spots.append(Spot(index, rect, lambda _: about if index else ""))


class SkippedView(Gallery):
    def present(self, frame: Frame) -> None:
        self.skipped = frame.problem.skipped
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        return "Skipped", f"{counted(len(self.skipped), 'item')}, and why" if self.skipped else ""

    def count(self) -> int:
        return len(self.skipped)

    def cell_size(self) -> tuple[float, float]:
        return self.area.width(), _LINE_HEIGHT

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if not self.skipped:
            sketch.paragraph(self.area, "Nothing was skipped.")

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        what, reason = self.skipped[index]
        sketch.text(rect.adjusted(0, 0, -0.46 * rect.width(), 0), what, LEFT, theme.colors.text)
        sketch.text(rect.adjusted(0.56 * rect.width(), 0, 0, 0), reason, LEFT)
        self.spots.append(Spot(index, rect, lambda _: f"{what}: {reason}"))
