"""The list of the project's runs."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.studies import curve_overlay, run_list
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import (
    LEFT,
    RIGHT,
    Sketch,
    briefer_lists,
    first_that_fits,
    square,
    text_width,
)

_NAME_WIDTH, _FIGURE_WIDTH = 170, 64
_ROOM_FOR_DIFFERENCES = 240  # with less, the epochs and seconds give way


def _kept_scores(record: RunRecord) -> list[float]:
    """Return the error and accuracy of the weights that a run keeps, on validation examples if it has any."""
    validated = curve_overlay.common_split([record.history]) == "validation"
    keeps_best = validated and record.experiment.keep == "best"
    if record.state:
        checkpoint = record.state.best if keeps_best else record.state.latest
        scores = list(checkpoint.scores)
    else:
        place = np.nanargmin(record.history.curve("validation_error")) if keeps_best else -1
        scores = record.history.scores[place].tolist()
    return scores[2:] if validated else scores[:2]


def _status(entry: run_list.ListedRun) -> str:
    flags = {"current": entry.current, "pinned": entry.record.pinned, "deleted": entry.record.deleted}
    return ", ".join(name for name, is_set in flags.items() if is_set)


class RunsView(Gallery):
    options = ("deleted_runs",)
    object_name = "show-selected_run"
    clicks_only_select = False
    header_height = 18

    def prepare(self, frame: Frame) -> None:
        self.entries = entries = run_list.listed_runs(frame.project, frame.display)
        self._colors = run_list.curve_colors(entries, frame.display)
        self._split = curve_overlay.common_split([each.record.history for each in entries])
        name_width = max(text_width(e.name, 12, e.current) + text_width(_status(e)) + 16 for e in entries)
        self._name_width = min(name_width, _NAME_WIDTH)
        differences_width = max(text_width(each.differences, 12) for each in entries)
        self._differences_width = min(differences_width, _ROOM_FOR_DIFFERENCES)

    def heading(self) -> tuple[str, str]:
        split = "training" if self._split == "train" else "validation"
        return "Runs", f"{split} scores of the weights that each keeps; click a box to show or hide its curve"

    def count(self) -> int:
        return len(self.entries)

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if len(self.entries) == 1:
            sketch.paragraph(
                self.area.adjusted(20, 44, -20, 0),
                "Train, change a setting and train again: every run is listed here.\n"
                "Or press Run study, to try many values at once.",
            )

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        titles = ["epochs", "seconds", "error", "accuracy"]
        self._draw_columns(sketch, rect, "differs in", "", titles, theme.colors.muted, 11)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        entry, colors = self.entries[index], theme.colors
        record, run_number = entry.record, entry.record.number
        if entry is run_list.selected_run(self.entries, self.frame.display):
            sketch.box(rect, colors.tint, radius=4)
        box = square(QPointF(rect.left() + 12, rect.center().y()), 12)
        fill = theme.class_color(self._colors[run_number]) if run_number in self._colors else None
        sketch.box(box, fill, fill or colors.muted, 3)
        if fill:
            sketch.icon(box.center(), "tick", "#ffffff", 8)
        status = _status(entry)
        color = colors.muted if record.deleted else colors.text
        width = min(text_width(entry.name, 12, entry.current) + 4, _NAME_WIDTH - text_width(status) - 10)
        name = QRectF(rect.left() + 26, rect.top(), width, rect.height())
        sketch.text(name, entry.name, LEFT, color, 12, entry.current)
        sketch.text(QRectF(name.right() + 2, rect.top(), _NAME_WIDTH, rect.height()), status, LEFT)
        same_split = curve_overlay.common_split([record.history]) == self._split
        error, accuracy = _kept_scores(record) if same_split else (np.nan, np.nan)
        epochs, seconds = f"{record.history.epochs[-1]:,}", number(record.seconds, 2)
        figures = [epochs, seconds, error_text(error), percent(accuracy)]
        self._draw_columns(sketch, rect, entry.differences or "–", entry.rarest_first, figures, color, 12)

        about = f"{entry.name}\n{entry.differences or 'The same settings as the others.'}"
        if not record.state:
            about += "\nIts weights were not kept. Its settings can be restored."
        select = partial(self.editor.show, {"selected_run": run_number})
        self.spots.append(Spot(run_number, rect.adjusted(24, 0, 0, 0), about, select))
        verb, box_room = "Hide" if fill else "Show", QRectF(rect.left(), rect.top(), 24, rect.height())
        about_box = f"{verb} the curve of {entry.name}"
        toggle = partial(self.edit, lambda workspace: run_list.toggle_curve(workspace, run_number))
        self.spots.append(Spot(("curve", run_number), box_room, about_box, toggle))

    def _draw_columns(
        self, sketch: Sketch, rect: QRectF, text: str, if_cut: str, figures: list[str], color: str, size: int
    ) -> None:
        """Draw the differences and the figures. `if_cut` replaces a `text` that does not fit."""
        start = 26 + self._name_width
        if not self.frame.problem.coding.classes:
            figures = figures[:-1]
        if rect.width() - start - 6 - _FIGURE_WIDTH * len(figures) < self._differences_width:
            figures = figures[2:]
        left = rect.right() - 6 - _FIGURE_WIDTH * len(figures)
        room = rect.adjusted(start, 0, left - rect.right(), 0)
        if if_cut and text_width(text, size) > room.width() + 1:
            text = first_that_fits(briefer_lists(if_cut), room.width(), size) or if_cut
        sketch.text(room, text, LEFT, color, size)
        for place, figure in enumerate(figures):
            cell = QRectF(left + place * _FIGURE_WIDTH, rect.top(), _FIGURE_WIDTH, rect.height())
            sketch.text(cell, figure, RIGHT, color, size)
