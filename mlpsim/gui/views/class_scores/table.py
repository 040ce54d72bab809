"""The table of each class's precision, recall and F1."""

from PySide6.QtCore import QRectF

from mlpsim.experiment.class_scores.scores import ClassScores
from mlpsim.gui import theme
from mlpsim.gui.numbers import percent
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.gui.views.network.descriptions import SPLIT_NAMES

_COLUMNS = {
    "examples": "How many of these examples truly have the class.",
    "precision": "Of the examples for which the network said the class, the share that have it.",
    "recall": "Of the examples that have the class, the share for which the network said it.",
    "F1": "2 × precision × recall / (precision + recall). It is high only if both are.",
}
_LEAST_NAME_WIDTH, _WIDEST_COLUMN = 46, 110


class ClassScoresView(Gallery):
    """Lists the classes, followed by their mean and the accuracy."""

    options = ("split",)
    header_height = 18
    line_height = 21
    text_if_empty = "Precision and recall need classes, and this network predicts a number."

    @property
    def _scores(self) -> ClassScores:
        return self.frame.evaluation.class_scores

    def heading(self) -> tuple[str, str]:
        return "By class", f"{SPLIT_NAMES[self.frame.evaluation.split]} examples"

    def count(self) -> int:
        classes = len(self.frame.problem.coding.classes)
        return classes + 2 if classes else 0

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        sketch.underline(rect)
        for name, cell in self._cells(rect).items():
            sketch.text(cell, name, RIGHT)
            self.spots.append(Spot(name, cell, _COLUMNS[name]))

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        scores, colors = self._scores, theme.colors
        classes, (_, _, true) = scores.coding.classes, scores.counts
        if index < len(classes):
            name, about = classes[index], self._about_class(index)
            texts = [f"{true[index]:,}", *(percent(each[index]) for each in scores.by_class)]
        elif index == len(classes):
            name, texts = "mean", ["", *map(percent, scores.means)]
            about = "The mean over the classes, in which a rare class counts as much as a common one."
            sketch.line(rect.topLeft(), rect.topRight(), colors.border)
        else:
            accuracy = percent(1 - float(self.frame.evaluation.wrong.mean()))
            if scores.positive is not None and scores.chosen_threshold is not None:
                accuracy += " at this threshold"
            sketch.text(rect.adjusted(4, 0, 0, 0), f"accuracy {accuracy}", LEFT, colors.muted, 12)
            commonest = (
                f"Always saying “{classes[true.argmax()]}” would get {percent(true.max() / true.sum())}."
            )
            self.spots.append(Spot("accuracy", rect, f"The share of right answers. {commonest}"))
            return
        cells, is_positive = self._cells(rect), index == scores.positive
        color = colors.text if index < len(classes) else colors.muted
        if is_positive:
            sketch.box(rect.adjusted(0, 1, 0, -1), colors.tint, radius=3)
        room = QRectF(rect.topLeft(), next(iter(cells.values())).bottomLeft()).adjusted(4, 0, 0, 0)
        sketch.text(room, shortened(name, room.width(), 12), LEFT, color, 12)
        for cell, text in zip(cells.values(), texts[-len(cells) :], strict=True):
            sketch.text(cell, text, RIGHT, color, 12, bold=is_positive)
        self.spots.append(Spot(index, rect, about))

    def _about_class(self, index: int) -> str:
        scores = self._scores
        right, said, true = (int(each[index]) for each in scores.counts)
        name = scores.coding.classes[index]
        return "\n".join(
            [
                f"{name}, the positive class" if index == scores.positive else name,
                f"precision: {right:,} right of {said:,} said"
                if said
                else "never said, so its precision counts as 0",
                f"recall: {right:,} found of {true:,}" if true else "no examples, so its recall counts as 0",
            ]
        )

    def _cells(self, rect: QRectF) -> dict[str, QRectF]:
        """Return where each column's text goes in a line. A narrow view leaves out the examples."""
        names, room = list(_COLUMNS), rect.width() - 4 - _LEAST_NAME_WIDTH
        least = max(text_width("examples"), text_width("100.0%", 12, True)) + 4
        if room < least * len(names):
            names = names[1:]
        width = min(max(rect.width() / (len(names) + 2), least), _WIDEST_COLUMN)
        left = rect.right() - 4 - width * len(names)
        return {
            name: QRectF(left + place * width, rect.top(), width, rect.height())
            for place, name in enumerate(names)
        }
