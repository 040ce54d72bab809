"""A study's rows, of which two can be picked."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import ICON_ROOM, LEFT, RIGHT, Sketch, square, text_width
from mlpsim.gui.views.studies.study_view import NO_STUDY, StudyView, row_tooltip, spread_text

_BADGE_WIDTH = 24
_BEST_WIDTH = 32  # of the word "best"


class RowsView(StudyView, Gallery):
    object_name = "show-picked_rows"
    clicks_only_select = False
    text_if_empty = NO_STUDY

    def prepare(self, frame: Frame) -> None:
        if study := self.study:
            self._best = study.best_row(self.measure)
            self._names = [study.plan.row_name(row) for row in range(self.count())]
            self._scores = [spread_text(study, row, self.measure) for row in range(self.count())]
            self._name_width = text_width(max(self._names, key=len), 12, bold=True)
            self._score_width = text_width(max(self._scores, key=len), 12) + 10

    def heading(self) -> tuple[str, str]:
        if not self.study:
            return "Rows", ""
        return "Rows", f"{self.study.scored_on} {self.study.measure_name(self.measure)}; click two to compare"

    def count(self) -> int:
        return len(self.study.plan.rows) if self.study else 0

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        study, colors, is_best = self.study, theme.colors, index == self._best
        assert study
        picked = current_study.picked_rows(study, self.frame.display)
        badge = square(QPointF(rect.left() + 11, rect.center().y()), 14)
        if index in picked:
            sketch.box(rect, colors.tint, radius=4)
            sketch.box(badge, colors.accent, radius=7)
            sketch.text(badge, "AB"[picked.index(index)], color=colors.on_accent, size=10, bold=True)
        else:
            sketch.box(badge.adjusted(1, 1, -1, -1), edge=colors.muted, radius=6)
        room, name = rect.adjusted(_BADGE_WIDTH, 0, -self._score_width, 0), self._names[index]
        if self._name_width > room.width() - _BEST_WIDTH:  # the values alone tell the rows apart
            name = " · ".join(study.plan.rows[index].values()) or name
        if is_best and self.count() > 1:
            sketch.text(room.adjusted(0, 0, -2, 0), "best", RIGHT, colors.validation)
            room.adjust(0, 0, -_BEST_WIDTH, 0)
        diverged = study.diverged(index)
        if diverged and text_width(f"{name} (diverged)", 12, is_best) + ICON_ROOM < room.width():
            name += " (diverged)"
        sketch.text(room, name, LEFT, colors.text, 12, is_best, "warning" if diverged else None)
        sketch.text(rect.adjusted(0, 0, -4, 0), self._scores[index], RIGHT, colors.text, 12)
        pick = partial(self.edit, lambda workspace: current_study.toggle_pick(workspace, index))
        self.spots.append(Spot(index, rect, lambda _: row_tooltip(study, index, self.measure), pick))
