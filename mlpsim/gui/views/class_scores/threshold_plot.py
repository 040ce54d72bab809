"""The base of the charts in which the decision threshold can be dragged."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.experiment.class_scores.scores import ClassScores
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.drawing.plot import Plot


class ThresholdPlot(Plot):
    """A chart of two classes. A click, a drag or an arrow key sets the threshold, and Esc resets it."""

    throttle_redraw = True

    @property
    def scores(self) -> ClassScores:
        return self.frame.evaluation.class_scores

    @property
    def class_names(self) -> tuple[str, str]:
        """The names of the positive and of the negative class."""
        positive, classes = self.scores.positive, self.scores.coding.classes
        assert positive is not None
        return classes[positive], classes[1 - positive]

    @property
    def can_drag(self) -> bool:
        """Whether the threshold may be set here. One that was tuned on the test set would flatter it."""
        return not self.empty_text() and self.frame.evaluation.split != "test"

    def threshold_for(self, point: QPointF) -> float:
        """Return the threshold that a click at this point of the canvas chooses."""
        raise NotImplementedError

    def next_threshold(self, way: int) -> float:
        """Return the threshold that is one key press to the right, or with −1 to the left."""
        raise NotImplementedError

    def empty_text(self) -> str:
        if len(self.frame.problem.coding.classes) != 2:
            return "This chart needs two classes. The setting One class puts one class against all the rest."
        return ""

    def describe(self, threshold: float) -> str:
        """Return what the answers would be like at this threshold."""
        scores = self.scores.at_threshold(threshold)
        precision, recall, _ = (percent(float(each[scores.positive])) for each in scores.by_class)
        return (
            f"threshold {number(threshold, 4)}\nprecision {precision}, recall {recall}\n"
            f"false positive rate {percent(scores.false_positive_rate)}"
        )

    def about(self, point: QPointF) -> str:
        return self.describe(self.scores.threshold if self.by_keys else self.threshold_for(point))

    def drags_at(self, point: QPointF) -> bool:
        return self.can_drag and self.inside.contains(point)

    def takes_double_click(self, position: QPointF) -> bool:
        return self.drags_at(self.from_widget(position)) or super().takes_double_click(position)

    def click(self, point: QPointF) -> None:
        if self.can_drag and not self.by_keys and self.inside.adjusted(-10, -10, 10, 10).contains(point):
            self._choose(self.threshold_for(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position() / theme.zoom, by_keys=False)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.drags_at(event.position() / theme.zoom):
            self.setCursor(Qt.CursorShape.CrossCursor)
        if self.gesture is not None:
            self.click(event.position() / theme.zoom)

    def move_pointer(self, way: QPointF) -> bool:
        if self.empty_text():
            return False
        if self.can_drag and way.x():
            self._choose(self.next_threshold(round(way.x())))
        self.point_at(self.inside.center(), by_keys=True)
        return True

    def escape(self) -> bool:
        return self.frame.display.decision_threshold is not None and self._choose(None)

    def _choose(self, threshold: float | None) -> bool:
        is_done = self.edit(lambda workspace: workspace.show({"decision_threshold": threshold}))
        self.present(self.editor.frame)  # the next key press must start from this threshold
        return is_done
