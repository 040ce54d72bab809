"""Which examples each fold holds out."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.folds import NO_FOLD, folds_of
from mlpsim.data.grouping import groups_of
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.study import Plan
from mlpsim.gui import theme
from mlpsim.gui.numbers import counted
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch
from mlpsim.gui.views.studies.chart import LINE, draw_legend
from mlpsim.gui.views.studies.scores import study_in
from mlpsim.gui.views.studies.steady import Steady


@lru_cache(1)
def _cut(plan: Plan, problem: Problem) -> tuple[list[str], NDArray[np.int64]] | None:
    """The groups or classes, and how many examples of each (columns) every fold (rows) holds out."""
    try:
        folds, kinds = folds_of(problem, plan.base, plan.folds), groups_of(problem.dataset, plan.base)
    except InputError:
        return None
    if kinds is None:
        classes = problem.coding.classes
        kinds = np.array(classes)[problem.truth.astype(int)] if classes else np.full(len(folds), "")
    names, places = np.unique(kinds[folds != NO_FOLD], return_inverse=True)
    counts = np.zeros((plan.folds, len(names)), np.int64)
    np.add.at(counts, (folds[folds != NO_FOLD], places), 1)
    return [str(name) for name in names], counts


class FoldsView(Steady):
    def heading(self) -> tuple[str, str]:
        study = study_in(self.frame)
        group = study and study.plan.base.group_by
        return "Folds", f"by {group}" if group else "stratified" if self.frame.problem.coding.classes else ""

    def draw(self, sketch: Sketch) -> None:
        study, colors = study_in(self.frame), theme.colors
        if not (study and study.plan.folds):
            sketch.paragraph(self.area, "Folds belong to a study that is scored by cross-validation.")
            return
        problem = current_study.problem_of(study.plan, self.frame.run)
        if not (cut := problem and _cut(study.plan, problem)):
            sketch.paragraph(self.area, "Other examples are open now. Load a result to see its folds.")
            return
        names, counts = cut
        top = draw_legend(
            sketch, self.area.width(), [("held out", colors.validation), ("learned", colors.border)]
        )
        room = QRectF(18, top + 2, self.area.width() - 18, self.area.height() - top - LINE - 4)
        height, unit = room.height() / len(counts), room.width() / counts.sum()
        lefts = np.cumsum(counts.sum(axis=0)) - counts.sum(axis=0) + np.cumsum(counts, axis=0) - counts
        for fold, held in enumerate(counts):
            strip = QRectF(room.left(), room.top() + fold * height, room.width(), height * 0.8)
            sketch.box(strip, colors.border)
            for kind in np.flatnonzero(held):
                left = strip.left() + lefts[fold, kind] * unit
                sketch.box(QRectF(left, strip.top(), held[kind] * unit, strip.height()), colors.validation)
            if fold % math.ceil(11 / max(height, 0.01)) == 0:
                sketch.text(QRectF(-8, strip.top(), 23, strip.height()), str(fold + 1), RIGHT, size=10)
            parts = [f"{held[kind]} {names[kind]}" for kind in np.flatnonzero(held) if names[kind]]
            about = f"Fold {fold + 1} holds out {counted(int(held.sum()), 'example')}"
            about += f": {', '.join(parts[:8])}{', …' * (len(parts) > 8)}" * bool(parts)
            self.spots.append(Spot(fold, strip, lambda _, text=about: text))  # type: ignore[misc]
        for left in lefts[0, 1:] * unit + room.left() if len(names) <= room.width() / 4 else ():
            sketch.line(QPointF(left, room.top()), QPointF(left, room.bottom()), colors.card)
        order = study.plan.base.group_by or ("class" if names[0] else "fold")
        sketch.text(QRectF(room.left(), room.bottom() + 2, room.width(), 14), f"examples, by {order}", LEFT)
