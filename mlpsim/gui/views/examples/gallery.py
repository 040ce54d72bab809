"""Examples in a gallery: with the network's answers on the Train tab, and as they are on the Data tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from mlpsim.data.dataset import SPLITS
from mlpsim.data.problem import UNUSED, Problem
from mlpsim.data.words import counted
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.listing import Listing
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, Sketch, fitted, text_width
from mlpsim.gui.views.examples.fields import (
    ListColumn,
    input_fields,
    target_names,
    target_styles,
    target_text,
)
from mlpsim.gui.views.network.descriptions import SPLIT_NAMES, about_example, split_of
from mlpsim.gui.widgets import button

_CAPTIONS_HEIGHT = 33
_BANNER_HEIGHT = 26


class ExampleGallery(Listing):
    """Shows each example as a picture over its captions, or for other inputs as a line of a table."""

    rows: NDArray[np.int64]  # in the dataset, in the order shown
    _caption_width = 0.0

    def captions(self, index: int) -> tuple[str, str]:
        raise NotImplementedError

    def own_fields(self, frame: Frame) -> list[ListColumn]:
        """Return the fields that come before the inputs."""
        raise NotImplementedError

    def is_mistake(self, index: int) -> bool:
        return False

    def prepare(self, frame: Frame) -> None:
        if frame.problem.dataset.image_size:
            self.list_fields([], [])
            longest = max(frame.problem.coding.classes, key=len, default="")
            self._caption_width = min(text_width(f"said: {longest}") + 10, 140)
        else:
            self.list_fields(self.own_fields(frame), input_fields(frame.problem))

    def count(self) -> int:
        return len(self.rows)

    def cell_size(self) -> tuple[float, float]:
        size = self.frame.problem.dataset.image_size
        if not size:
            return super().cell_size()
        room = self.area.height() - self.banner_height
        height = room / max(round(room / 100), 1)
        photo_width = min((height - _CAPTIONS_HEIGHT) * size[0] / size[1], 150)
        return max(photo_width + 6, 62, self._caption_width), height

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        frame, row = self.frame, int(self.rows[index])
        if frame.problem.dataset.image_size:
            drawn = self.draw_photo(sketch, index, rect)
        else:
            drawn = self.draw_line(sketch, row, rect, self.is_mistake(index)).adjusted(2, 2, -2, -2)
        if frame.problem.has_wrong_label[row]:
            sketch.box(drawn, edge=theme.colors.wrong, radius=2, width=2)
        if row == frame.example and not hints.is_drawing_figure():
            sketch.ring(drawn)
        split = split_of(frame, row)
        can_be_answered = split in ("training", "validation", frame.evaluation.split)
        select = partial(self.select_example, row) if can_be_answered else None
        self.spots.append(Spot(row, rect, lambda _: about_example(frame, row), select))

    def draw_photo(self, sketch: Sketch, index: int, rect: QRectF) -> QRectF:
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
    options = ("split", "break_down")

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._places = np.zeros(0, np.int64)  # in the evaluation's part, in the order shown
        self._filter: ExampleFilter | None = None
        about = "Lists all examples again (Esc)."
        self.show_all = button("Show all", lambda: self.filter_examples(None), "chip", about)
        self.show_all.setObjectName("show-all")
        self.show_all.setParent(self)

    def prepare(self, frame: Frame) -> None:
        chosen = frame.example_filter
        if chosen is not self._filter:
            self._filter = chosen
            self.bar.setValue(0)
        self._places = chosen.places(frame.evaluation) if chosen else frame.evaluation.worst_first
        self.rows = frame.evaluation.part.rows[self._places]
        self.banner_height = _BANNER_HEIGHT if chosen else 0
        self.show_all.setVisible(chosen is not None)
        super().prepare(frame)

    def heading(self) -> tuple[str, str]:
        mistakes = int(self.frame.evaluation.wrong[self._places].sum())
        order = f"{counted(mistakes, 'mistake')} first" if mistakes else "no mistakes"
        if not self.frame.problem.coding.classes:
            order = "largest misses first"
        if self.frame.problem.has_wrong_label[self.rows].any():
            order += "; wrong labels are framed"
        return "Examples", f"{order}; click one to run it through the network"

    def draw(self, sketch: Sketch) -> None:
        if self._filter:
            banner = QRectF(0, 0, self.area.width() - 10, _BANNER_HEIGHT - 3)
            sketch.box(banner, theme.colors.tint, radius=4)
            banner.adjust(7, 0, -self.show_all.width() / theme.zoom - 4, 0)
            share = f"{len(self.rows):,} of {len(self.frame.evaluation.part):,}"
            sketch.text(banner, f"{self._filter.description} ({share})", LEFT, theme.colors.text)
        super().draw(sketch)

    def fit_bars(self) -> None:
        super().fit_bars()
        width, height = self.show_all.sizeHint().width(), theme.px(_BANNER_HEIGHT - 5)
        self.show_all.setGeometry(self.width() - theme.px(11) - width, theme.px(1), width, height)

    def escape(self) -> bool:
        return self.frame.example_filter is not None and self.filter_examples(None)

    def is_mistake(self, index: int) -> bool:
        return bool(self.frame.evaluation.wrong[self._places[index]])

    def captions(self, index: int) -> tuple[str, str]:
        evaluation, problem, place = self.frame.evaluation, self.frame.problem, self._places[index]
        said = target_text(problem, evaluation.answers[place])
        if problem.has_wrong_label[self.rows[index]]:
            return f"said: {said}", f"label: {target_text(problem, evaluation.part.truth[place])}"
        if problem.coding.classes and not self.is_mistake(index):
            return said, ""
        return f"said: {said}", f"true: {target_text(problem, evaluation.part.truth[place])}"

    def own_fields(self, frame: Frame) -> list[ListColumn]:
        evaluation, coding = frame.evaluation, frame.problem.coding
        answers = evaluation.answers.reshape(len(evaluation.part), -1)

        def said(style: Callable[[Any], str], target: int, row: int) -> str:
            return style(answers[np.searchsorted(evaluation.part.rows, row), target])

        fields = []
        styles, truths = target_styles(frame.problem, exact=False), _truth_fields(frame.problem, exact=False)
        for target, (style, truth) in enumerate(zip(styles, truths, strict=True)):
            # A class leaves room for the icon of a mistake, and a number for its sign.
            widest = f"xx{truth.widest}" if coding.classes else f"−{truth.widest}"
            fields.append(ListColumn("said", partial(said, style, target), widest, truth.numeric))
            fields.append(replace(truth, name=f"true {truth.name}" if len(truths) > 1 else "true"))
        return fields + _wrong_label_fields(frame.problem)


class BrowserView(ExampleGallery):
    options = ("browse",)

    def prepare(self, frame: Frame) -> None:
        split, chosen = frame.problem.split, frame.display.browse
        self.rows = np.arange(len(split))
        if chosen != "all":
            self.rows = self.rows[split == SPLITS.index(chosen)]
        super().prepare(frame)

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
        if split == "unused":
            return "no label", split
        if problem.coding.reconstructs:
            return problem.dataset.main_label(row), split
        if problem.has_wrong_label[row]:
            return target_text(problem, problem.labels[row]), "wrong label"
        return target_text(problem, problem.truth[row], exact=True), split

    def own_fields(self, frame: Frame) -> list[ListColumn]:
        fields = [ListColumn("split", partial(split_of, frame), "validation")]
        if table := frame.problem.dataset.table:
            widest = str(table.lines.max())
            fields.insert(0, ListColumn("row", lambda row: str(table.lines[row]), widest, numeric=True))
        return fields + _truth_fields(frame.problem, exact=True) + _wrong_label_fields(frame.problem)


def _wrong_label_fields(problem: Problem) -> list[ListColumn]:
    """Return a field for the labels that are wrong on purpose, if there are any."""
    if not problem.has_wrong_label.any():
        return []

    def text(row: int) -> str:
        return target_text(problem, problem.labels[row]) if problem.has_wrong_label[row] else ""

    return [ListColumn("wrong label", text, max(problem.coding.classes, key=len))]


def _truth_fields(problem: Problem, exact: bool) -> list[ListColumn]:
    coding, truth = problem.coding, problem.truth.reshape(len(problem.truth), -1)

    def text(style: Callable[[Any], str], target: int, row: int) -> str:
        return "–" if problem.split[row] == UNUSED else style(truth[row, target])

    fields, styles = [], target_styles(problem, exact)
    for target, (name, style) in enumerate(zip(target_names(coding), styles, strict=True)):
        texts = coding.classes or (style(truth[:, target].min()), style(truth[:, target].max()))
        fields.append(ListColumn(name, partial(text, style, target), max(texts, key=len), not coding.classes))
    return fields
