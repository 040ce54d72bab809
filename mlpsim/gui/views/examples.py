"""Examples in a gallery: with the network's answers on the Train tab, and as they are on the Data tab."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from mlpsim.data.dataset import SPLITS
from mlpsim.data.problem import UNUSED, Problem
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted
from mlpsim.gui.views import scale
from mlpsim.gui.views.canvas import Spot
from mlpsim.gui.views.descriptions import SPLIT_NAMES, about_example, split_of
from mlpsim.gui.views.fields import Field, input_fields, target_names, target_styles, target_text
from mlpsim.gui.views.listing import Listing
from mlpsim.gui.views.sketch import CENTER, Sketch, fitted, text_width

_CAPTIONS_HEIGHT = 33


class ExampleGallery(Listing):
    """A picture over its captions, or for other inputs a line of a table."""

    rows: NDArray[np.int64]  # in the dataset, in the order shown
    _caption_width = 0.0

    def captions(self, index: int) -> tuple[str, str]:
        raise NotImplementedError

    def own_fields(self, frame: Frame) -> list[Field]:
        """Those that come before the inputs."""
        raise NotImplementedError

    def is_mistake(self, index: int) -> bool:
        return False

    def present(self, frame: Frame) -> None:
        if frame.problem.dataset.image_size:
            self.list_fields([], [])
            longest = max(frame.problem.coding.classes, key=len, default="")
            self._caption_width = min(text_width(f"✕ {longest}") + 12, 120)
        else:
            self.list_fields(self.own_fields(frame), input_fields(frame.problem))
        super().present(frame)

    def count(self) -> int:
        return len(self.rows)

    def cell_size(self) -> tuple[float, float]:
        size = self.frame.problem.dataset.image_size
        if not size:
            return super().cell_size()
        height = self.area.height() / max(round(self.area.height() / 100), 1)
        return max(
            min((height - _CAPTIONS_HEIGHT) * size[0] / size[1], 150) + 6, 62, self._caption_width
        ), height

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        frame, row = self.frame, int(self.rows[index])
        if frame.problem.dataset.image_size:
            drawn = self._draw_photo(sketch, index, rect)
        else:
            drawn = self.draw_line(sketch, row, rect, self.is_mistake(index)).adjusted(2, 2, -2, -2)
        if row == frame.example:
            sketch.ring(drawn)
        select = (
            partial(self.workspace.select_example, row)
            if split_of(frame, row) in ("training", "validation")
            else None
        )
        self.spots.append(Spot(row, rect, lambda _: about_example(frame, row), select))

    def _draw_photo(self, sketch: Sketch, index: int, rect: QRectF) -> QRectF:
        dataset, (first, second) = self.frame.problem.dataset, self.captions(index)
        assert dataset.image_size
        room = rect.adjusted(4, 3, -4, 3 - _CAPTIONS_HEIGHT)
        picture = fitted(dataset.image_size[0] / dataset.image_size[1], room)
        sketch.image(picture, scale.photo(dataset.inputs[self.rows[index]], dataset.image_size))
        line = QRectF(rect.left() + 4, picture.bottom() + 3, rect.width() - 8, 13)
        sketch.text(line, first, CENTER, theme.colors.wrong if self.is_mistake(index) else theme.colors.text)
        sketch.text(line.translated(0, 13), second)
        return picture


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

    def is_mistake(self, index: int) -> bool:
        return bool(self.frame.reading.wrong[self.frame.reading.worst_first[index]])

    def captions(self, index: int) -> tuple[str, str]:
        reading, problem, wrong = self.frame.reading, self.frame.problem, self.is_mistake(index)
        place = reading.worst_first[index]
        truth = f"is {target_text(problem, reading.part.truth[place])}"
        answer = "✕ " * wrong + target_text(problem, reading.answers[place])
        return answer, truth if wrong or not problem.coding.classes else ""

    def own_fields(self, frame: Frame) -> list[Field]:
        reading, coding = frame.reading, frame.problem.coding
        answers = reading.answers.reshape(len(reading.part), -1)

        def answer(style: Callable[[Any], str], target: int, row: int) -> str:
            place = np.searchsorted(reading.part.rows, row)
            return "✕ " * bool(reading.wrong[place]) + style(answers[place, target])

        fields = []
        styles, truths = target_styles(frame.problem, exact=False), _truth_fields(frame.problem, exact=False)
        for target, (style, truth) in enumerate(zip(styles, truths, strict=True)):
            widest = ("✕ " if coding.classes else "−") + truth.widest
            name = "predicted" if truth.name.casefold() == "answer" else "answer"
            fields += [Field(name, partial(answer, style, target), widest, truth.numeric), truth]
        return fields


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
        columns = sum(bool(column.width) for column in dataset.schema)
        if 0 < columns < dataset.inputs.shape[1]:
            inputs = f"{counted(columns, 'column')}, which make {inputs}"
        return "Examples", f"{dataset.title}, {counted(len(self.rows), 'example')} of {inputs}"

    def captions(self, index: int) -> tuple[str, str]:
        problem, row = self.frame.problem, int(self.rows[index])
        split = split_of(self.frame, row)
        return "no label" if split == "unused" else target_text(
            problem, problem.truth[row], exact=True
        ), split

    def own_fields(self, frame: Frame) -> list[Field]:
        fields = [
            Field("split", partial(split_of, frame), "validation"),
            *_truth_fields(frame.problem, exact=True),
        ]
        if table := frame.problem.dataset.table:
            fields.insert(0, Field("row", lambda row: str(table.lines[row]), str(table.lines.max()), True))
        return fields


def _truth_fields(problem: Problem, exact: bool) -> list[Field]:
    coding, truth = problem.coding, problem.truth.reshape(len(problem.truth), -1)

    def text(style: Callable[[Any], str], target: int, row: int) -> str:
        return "–" if problem.split[row] == UNUSED else style(truth[row, target])

    fields = []
    for target, (name, style) in enumerate(
        zip(target_names(coding), target_styles(problem, exact), strict=True)
    ):
        texts = coding.classes or (style(truth[:, target].min()), style(truth[:, target].max()))
        fields.append(Field(name, partial(text, style, target), max(texts, key=len), not coding.classes))
    return fields
