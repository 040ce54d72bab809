"""The list of the project's runs."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.studies import curve_overlay, run_list
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, square, text_width
from mlpsim.gui.views.studies.curves import run_colors

_NAME, _FIGURE = 170, 64
_ROOM_FOR_DIFFERENCES = 240  # with less, the epochs and seconds give way


def _kept_scores(record: RunRecord) -> list[float]:
    """Error and accuracy of the weights that the run keeps: on validation examples if it has any."""
    validated = curve_overlay.common_split([record.history]) == "validation"
    best = validated and record.experiment.keep == "best"
    if record.state:
        scores = list((record.state.best if best else record.state.latest).scores)
    else:
        errors = record.history.curve("validation_error")
        scores = record.history.scores[np.nanargmin(errors) if best else -1].tolist()
    return scores[2:] if validated else scores[:2]


def _state(entry: run_list.ListedRun) -> str:
    states = {"current": entry.current, "pinned": entry.record.pinned, "deleted": entry.record.deleted}
    return ", ".join(name for name, holds in states.items() if holds)


class RunsView(Gallery):
    options = ("deleted_runs",)
    header_height = 18

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setObjectName("show-selected_run")

    def present(self, frame: Frame) -> None:
        self.entries = run_list.entries(frame.project, frame.display)
        self._colors = run_colors(run_list.overlaid(self.entries, frame.display))
        self._split = curve_overlay.common_split([each.record.history for each in self.entries])
        names = (text_width(e.name, 12, e.current) + text_width(_state(e)) + 16 for e in self.entries)
        self._name_width = min(max(names), _NAME)
        self._wanted = min(max(text_width(e.differences, 12) for e in self.entries), _ROOM_FOR_DIFFERENCES)
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        split = "training" if self._split == "train" else "validation"
        return "Runs", f"{split} scores of the weights that each keeps; click a box to show or hide its curve"

    def count(self) -> int:
        return len(self.entries)

    def cell_size(self) -> tuple[float, float]:
        return self.area.width(), 22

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
        self._draw_columns(sketch, rect, ("differs in", "differs in"), titles, theme.colors.muted, 11)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        entry, colors = self.entries[index], theme.colors
        record, own = entry.record, entry.record.number
        if entry is run_list.selected(self.entries, self.frame.display):
            sketch.box(rect, colors.tint, radius=4)
        box = square(QPointF(rect.left() + 12, rect.center().y()), 12)
        fill = theme.class_color(self._colors[own]) if own in self._colors else None
        sketch.box(box, fill, fill or colors.muted, 3)
        if fill:
            sketch.icon(box.center(), "tick", "#ffffff", 8)
        state = _state(entry)
        ink = colors.muted if record.deleted else colors.text
        width = min(text_width(entry.name, 12, entry.current) + 4, _NAME - text_width(state) - 10)
        name = QRectF(rect.left() + 26, rect.top(), width, rect.height())
        sketch.text(name, entry.name, LEFT, ink, 12, entry.current)
        sketch.text(QRectF(name.right() + 2, rect.top(), _NAME, rect.height()), state, LEFT)
        same_split = curve_overlay.common_split([record.history]) == self._split
        error, accuracy = _kept_scores(record) if same_split else (np.nan, np.nan)
        figures = [
            f"{record.history.epochs[-1]:,}",
            number(record.seconds, 2),
            error_text(error),
            percent(accuracy),
        ]
        self._draw_columns(sketch, rect, (entry.differences or "–", entry.telling), figures, ink, 12)
        weights = "" if record.state else "\nIts weights were not kept. Its settings can be restored."
        about = f"{entry.name}\n{entry.differences or 'The same settings as the others.'}{weights}"
        self.spots += [
            Spot(
                own,
                rect.adjusted(24, 0, 0, 0),
                lambda _: about,
                lambda: self.editor.show({"selected_run": own}),
            ),
            Spot(
                ("curve", own),
                QRectF(rect.left(), rect.top(), 24, rect.height()),
                lambda _: f"{'Hide' if fill else 'Show'} the curve of {entry.name}",
                lambda: run_list.toggle_curve(self.workspace, own),
            ),
        ]

    def _draw_columns(
        self, sketch: Sketch, rect: QRectF, texts: tuple[str, str], figures: list[str], ink: str, size: int
    ) -> None:
        """The second of the `texts` stands in where the first does not fit."""
        figures, start = figures if self.frame.problem.coding.classes else figures[:-1], 26 + self._name_width
        if rect.width() - start - 6 - _FIGURE * len(figures) < self._wanted:
            figures = figures[2:]
        left = rect.right() - 6 - _FIGURE * len(figures)
        room = rect.adjusted(start, 0, left - rect.right(), 0)
        sketch.text(room, texts[text_width(texts[0], size) > room.width() + 1] or texts[0], LEFT, ink, size)
        for place, figure in enumerate(figures):
            cell = QRectF(left + place * _FIGURE, rect.top(), _FIGURE, rect.height())
            sketch.text(cell, figure, RIGHT, ink, size)
