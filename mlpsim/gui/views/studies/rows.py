"""A study's rows, of which two can be picked."""

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.summary import row_name
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import ICON_ROOM, LEFT, RIGHT, Sketch, square, text_width
from mlpsim.gui.views.studies.scores import NO_STUDY, about_row, score_name, spread_text, study_in
from mlpsim.gui.views.studies.steady import Steady

_BEST = 32


class RowsView(Steady, Gallery):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setObjectName("show-picked_rows")

    def work_out(self, frame: Frame) -> None:
        self._study = study = study_in(frame)
        self._measure = current_study.measure_of(study, frame.display) if study else "error"
        self._best = study.best_row(self._measure) if study else None
        names = [row_name(study, row) for row in range(self.count())] if study else []
        self._widest = text_width(max(names, key=len, default=""), 12, bold=True)
        scores = [spread_text(study, row, self._measure) for row in range(self.count())] if study else []
        self._score_width = text_width(max(scores, key=len, default=""), 12) + 10

    def heading(self) -> tuple[str, str]:
        return (
            "Rows",
            f"{score_name(self._study, self._measure)}; click two to compare" if self._study else "",
        )

    def count(self) -> int:
        return len(self._study.plan.rows) if self._study else 0

    def cell_size(self) -> tuple[float, float]:
        return self.area.width(), 22

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if not self._study:
            sketch.paragraph(self.area, NO_STUDY)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        study, colors, best = self._study, theme.colors, index == self._best
        assert study
        picked = current_study.picked(study, self.frame.display)
        mark = square(QPointF(rect.left() + 11, rect.center().y()), 14)
        if index in picked:
            sketch.box(rect, colors.tint, radius=4)
            sketch.box(mark, colors.accent, radius=7)
            sketch.text(mark, "AB"[picked.index(index)], color=colors.on_accent, size=10, bold=True)
        else:
            sketch.box(mark.adjusted(1, 1, -1, -1), edge=colors.muted, radius=6)
        room = rect.adjusted(24, 0, -self._score_width - _BEST * best, 0)
        name = row_name(study, index)
        # The values are what tells rows apart.
        if self._widest > rect.width() - 24 - self._score_width - _BEST:
            name = " · ".join(study.plan.rows[index].values()) or name
        diverged = study.diverged(index)
        if diverged and text_width(f"{name} (diverged)", 12, best) + ICON_ROOM < room.width():
            name += " (diverged)"
        sketch.text(room, name, LEFT, colors.text, 12, best, "warning" if diverged else None)
        sketch.text(
            rect.adjusted(0, 0, -4, 0), spread_text(study, index, self._measure), RIGHT, colors.text, 12
        )
        if best and self.count() > 1:
            sketch.text(rect.adjusted(0, 0, -self._score_width - 2, 0), "best", RIGHT, colors.validation)
        self.spots.append(
            Spot(
                index,
                rect,
                lambda _: about_row(study, index, self._measure),
                lambda: current_study.toggle_pick(self.workspace, index),
            )
        )
