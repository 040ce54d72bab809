"""Shows boosting's weight for each training example: as the size of its point, or in a sorted list."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from mlpsim.data.scaling import Floats
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.points import Points
from mlpsim.gui.views.examples.fields import ListColumn, target_text
from mlpsim.gui.views.examples.gallery import ExampleGallery
from mlpsim.gui.views.examples.painting import PaintableOutputView
from mlpsim.learning.ensembles.member_summaries import emphasis

_SCALES = 0.3, 5  # of a point's width


class _ExampleWeights:
    """The weight of each row. They are kept, since they take a pass of every member and seldom change."""

    def __init__(self) -> None:
        self._key: object = None
        self.of_rows: Floats = np.zeros(0)

    def update(self, frame: Frame) -> bool:
        """Compute the weights again if a member has joined, and return whether they changed."""
        run = frame.run
        key = run.problem, run.state.memory["votes"].tobytes(), run.interventions
        if key == self._key:
            return False
        self._key, self.of_rows = key, np.zeros(len(run.problem.dataset))
        self.of_rows[run.problem.train.rows] = emphasis(run.state, run.problem, run.experiment)
        return True

    def text(self, row: int) -> str:
        return f"×{number(float(self.of_rows[row]), 2)}"


class EmphasisView(PaintableOutputView):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.weights = _ExampleWeights()

    def prepare(self, frame: Frame) -> None:
        if self.weights.update(frame):
            self._drawn = None

    def heading(self) -> tuple[str, str]:
        return "Example weights", "a point's area shows its weight"

    def points(self) -> Points:
        """Return only the training examples, since the others have no weight."""
        count = len(self.frame.problem.train)
        rows, x, y = super().points()
        return Points(rows[:count], x[:count], y[:count])

    def about(self, point: QPointF) -> str:
        row, usual = self.nearest(point), super().about(point)
        return f"{usual}\nweight {self.weights.text(row)}" if usual and row is not None else usual

    def _draw_points(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        sizes = np.clip(np.sqrt(self.weights.of_rows[rows]), *_SCALES)
        painter.save()
        plain = painter.transform()
        for place in np.argsort(-sizes).tolist():  # the small ones on top
            painter.setTransform(plain)
            painter.translate(*places[place])
            painter.scale(sizes[place], sizes[place])
            painter.scale(0.6, 0.6)  # a lone point is drawn large
            super()._draw_points(painter, rows[place : place + 1], np.zeros((1, 2)))
        painter.restore()


class HeaviestView(ExampleGallery):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.weights = _ExampleWeights()

    def prepare(self, frame: Frame) -> None:
        if self.weights.update(frame):
            rows = frame.problem.train.rows
            self.rows = rows[np.argsort(-self.weights.of_rows[rows], kind="stable")]
        super().prepare(frame)

    def heading(self) -> tuple[str, str]:
        return "Heaviest examples", "each began with a weight of ×1"

    def captions(self, index: int) -> tuple[str, str]:
        row = int(self.rows[index])
        return self.weights.text(row), f"is {self._truth(row)}"

    def own_fields(self, frame: Frame) -> list[ListColumn]:
        coding = frame.problem.coding
        return [
            ListColumn("weight", self.weights.text, "×0.0004", True),
            ListColumn(coding.target, self._truth, max(coding.classes, key=len)),
        ]

    def _truth(self, row: int) -> str:
        return target_text(self.frame.problem, self.frame.problem.truth[row])
