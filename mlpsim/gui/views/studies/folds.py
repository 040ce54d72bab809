"""Which examples each fold holds out."""

from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF

from mlpsim.data.folds import NO_FOLD, folds_of
from mlpsim.data.grouping import groups_of
from mlpsim.data.problem import Problem
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.study import Plan
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Legend, Plot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.studies.study_view import StudyView

_MOST_NAMED = 8  # groups or classes in a tooltip


@lru_cache(1)
def _held_out_counts(plan: Plan, problem: Problem) -> tuple[list[str], NDArray[np.int64]] | None:
    """Return the groups or classes, and how many examples of each (columns) every fold (rows) holds out."""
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


class FoldsView(StudyView, Plot):
    """Each fold is a bar. The examples lie along it, ordered by their group or class."""

    def prepare(self, frame: Frame) -> None:
        self._why_empty, self._group = "", self.study and self.study.plan.base.group_by
        if not (self.study and self.study.plan.folds):
            self._why_empty = "Folds belong to a study that is scored by cross-validation."
            return
        problem = current_study.problem_of(self.study.plan, self.frame.run)
        if found := problem and _held_out_counts(self.study.plan, problem):
            self._names, self._counts = found
        else:
            self._why_empty = "Other examples are open now. Load a result to see its folds."

    def heading(self) -> tuple[str, str]:
        if self._group:
            return "Folds", f"by {self._group}"
        return "Folds", "stratified" if self.frame.problem.coding.classes else ""

    def empty_text(self) -> str:
        return self._why_empty

    def legend(self) -> Legend:
        return [("line", theme.colors.validation, "held out"), ("line", theme.colors.border, "learned")]

    def axis_names(self) -> tuple[str, str]:
        order = "class" if self.frame.problem.coding.classes else "fold"
        return f"examples, by {self._group or order}", ""

    def left_axis_width(self) -> float:
        return 28

    def plot(self) -> None:
        counts, count = self._counts, len(self._counts)
        self.graph.clear()
        self.graph.invertY()
        self.left.setGrid(False)
        self.left.configure(categories=[str(fold + 1) for fold in range(count)])
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((0, int(counts.sum())), (-0.5, count - 0.5))
        tops, ends = np.arange(count) - 0.4, counts.T.cumsum().reshape(-1, count).T
        folds, kinds = np.nonzero(counts)
        for middles, widths, y0, color in (
            (np.full(count, counts.sum() / 2), counts.sum(), tops, theme.colors.border),
            ((ends - counts / 2)[folds, kinds], counts[folds, kinds], tops[folds], theme.colors.validation),
        ):
            self.add_bars().setOpts(x=middles, width=widths, y0=y0, height=0.8, brush=color)

    def annotate(self, sketch: Sketch) -> None:
        ends = self._counts.sum(axis=0).cumsum().tolist()
        if len(ends) <= self.inside.width() / 4:
            for end in ends[:-1]:
                self.draw_vertical_line(sketch, self.to_canvas(end, 0).x(), theme.colors.card)
        for fold in range(len(self._counts)):
            bar = self.rect_to_canvas((0, ends[-1]), (fold - 0.5, fold + 0.5))
            self.spots.append(Spot(fold, bar, partial(self._tooltip, fold)))

    def _tooltip(self, fold: int, _: QPointF) -> str:
        held = self._counts[fold]
        text = f"Fold {fold + 1} holds out {counted(int(held.sum()), 'example')}"
        parts = [f"{count} {name}" for count, name in zip(held, self._names, strict=True) if count and name]
        if len(parts) > _MOST_NAMED:
            parts[_MOST_NAMED:] = ["…"]
        return f"{text}: {', '.join(parts)}" if parts else text
