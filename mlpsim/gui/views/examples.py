"""Examples in a gallery: with the network's answers on the Train tab, and as they are on the Data tab."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from mlpsim.data.dataset import SPLITS
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, number
from mlpsim.gui.views import scale
from mlpsim.gui.views.canvas import Spot
from mlpsim.gui.views.descriptions import SPLIT_NAMES, about_example, split_of
from mlpsim.gui.views.gallery import Gallery
from mlpsim.gui.views.sketch import CENTER, LEFT, Sketch, fitted

_CAPTIONS_HEIGHT = 33
_LINE_HEIGHT = 23


class ExampleGallery(Gallery):
    """A picture over its captions, or for other inputs a line of values before them."""

    rows: NDArray[np.int64]  # in the dataset, in the order shown

    def captions(self, index: int) -> tuple[str, str, bool]:
        """A first and second caption, and whether they tell of a mistake."""
        raise NotImplementedError

    def count(self) -> int:
        return len(self.rows)

    def cell_size(self) -> tuple[float, float]:
        dataset = self.frame.problem.dataset
        if not dataset.image_size:
            return min(46 * dataset.inputs.shape[1], 700) + 170, _LINE_HEIGHT
        height = self.area.height() / max(round(self.area.height() / 100), 1)
        return max(
            min((height - _CAPTIONS_HEIGHT) * dataset.image_size[0] / dataset.image_size[1], 150) + 6, 62
        ), height

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        frame, dataset, row = self.frame, self.frame.problem.dataset, int(self.rows[index])
        first, second, wrong = self.captions(index)
        if dataset.image_size:
            room = rect.adjusted(4, 3, -4, 3 - _CAPTIONS_HEIGHT)
            picture = fitted(dataset.image_size[0] / dataset.image_size[1], room)
            sketch.image(picture, scale.photo(dataset.inputs[row], dataset.image_size))
            above = QRectF(rect.left() + 1, picture.bottom() + 3, rect.width() - 2, 13)
            below, align = above.translated(0, 13), CENTER
        else:
            picture = QRectF(
                rect.left() + 3, rect.top() + 3, min(rect.width() - 150, 50 * dataset.inputs.shape[1]), 18
            )
            self._draw_values(sketch, picture, row)
            above = QRectF(picture.right() + 8, picture.top(), (rect.right() - picture.right() - 10) / 2, 18)
            below, align = above.translated(above.width(), 0), LEFT
        sketch.text(above, first, align, theme.colors.wrong if wrong else theme.colors.text)
        sketch.text(below, second, align)
        if row == frame.example:
            sketch.ring(picture)
        select = (
            partial(self.workspace.select_example, row)
            if split_of(frame, row) in ("training", "validation")
            else None
        )
        self.spots.append(Spot(row, rect, lambda _: about_example(frame, row), select))

    def _draw_values(self, sketch: Sketch, rect: QRectF, row: int) -> None:
        problem = self.frame.problem
        values = problem.dataset.inputs[row]
        shades = (values - problem.scaling.mean) / problem.scaling.spread
        width, limit = rect.width() / len(values), 2.5 * max(float(np.abs(shades).max()), 1)
        sketch.image(rect, scale.heatmap(shades[None], limit if width >= 16 else limit / 2.5))
        for place, value in enumerate(values.tolist() if width >= 16 else ()):
            cell = QRectF(rect.left() + place * width, rect.top(), width, rect.height())
            sketch.text(
                cell, number(round(value, 2) or value * (abs(value) < 1e-9)), CENTER, theme.colors.text, 10
            )


class ExamplesView(ExampleGallery):
    options = ("split",)

    def present(self, frame: Frame) -> None:
        self.rows = frame.reading.part.rows[frame.reading.worst_first]
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        mistakes = int(self.frame.reading.wrong.sum())
        order = f"{counted(mistakes, 'mistake')} first" if mistakes else "no mistakes"
        order = order if self.frame.problem.coding.classes else "largest misses first"
        return "Examples", f"{order}; click one to run it through the network"

    def captions(self, index: int) -> tuple[str, str, bool]:
        reading, coding = self.frame.reading, self.frame.problem.coding
        place = reading.worst_first[index]
        wrong, answer = bool(reading.wrong[place]), coding.describe(reading.answers[place])
        truth = f"is {coding.describe(reading.part.truth[place])}" if wrong or not coding.classes else ""
        return "✕ " * wrong + answer, truth, wrong


class BrowserView(ExampleGallery):
    options = ("browse",)

    def present(self, frame: Frame) -> None:
        split, chosen = frame.problem.split, frame.display.browse
        self.rows = (
            np.arange(len(split)) if chosen == "all" else np.flatnonzero(split == SPLITS.index(chosen))
        )
        super().present(frame)

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if not len(self.rows):
            split = SPLIT_NAMES[self.frame.display.browse]
            sketch.text(self.area, f"There are no {split} examples. Set them under Data, More.", size=12)

    def heading(self) -> tuple[str, str]:
        dataset = self.frame.problem.dataset
        size = " × ".join(map(str, dataset.image_size or ()))
        inputs = f"{size} pixels" if size else counted(dataset.inputs.shape[1], "input")
        names = f": {', '.join(dataset.columns[:12])}" if dataset.columns else ""
        return "Examples", f"{dataset.title}, {counted(len(self.rows), 'example')} of {inputs}{names}"

    def captions(self, index: int) -> tuple[str, str, bool]:
        problem, row = self.frame.problem, int(self.rows[index])
        split = split_of(self.frame, row)
        return "no label" if split == "unused" else problem.coding.describe(problem.truth[row]), split, False
