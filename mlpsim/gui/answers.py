"""What a trained network says of examples that it has never seen."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mlpsim.experiment.answering import Prediction
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views import scale
from mlpsim.gui.widgets import STRETCH, button, column, label, row

_MOST_ROWS, _MOST_NOTES = 300, 4


class AnswersDialog(QDialog):
    def __init__(
        self,
        prediction: Prediction,
        image_size: tuple[int, int] | None,
        about: str,
        save: Callable[[], object],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The network's answers")
        count = min(len(prediction.examples), _MOST_ROWS)
        self.table = QTableWidget(count, 3)
        self.table.setAccessibleName("Answers")
        self.table.setTabKeyNavigation(False)
        self.table.setHorizontalHeaderLabels(
            ["As the network sees it" if image_size else "Row", "Answer", "Outputs"]
        )
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setIconSize(QSize(80, 80) * theme.zoom)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(theme.px(86 if image_size else 24))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place in range(count):
            self._fill(place, prediction, image_size)
        more = [f"The first {count} of {len(prediction.examples):,} are shown."] * (
            count < len(prediction.examples)
        )
        self.notes = label("\n".join([about, *more, *prediction.notes[:_MOST_NOTES]]), "muted", wrap=True)
        self.save = button("Save as CSV…", save)
        footer = row(self.save, STRETCH, button("Close", self.accept, "primary"))
        column(self.table, self.notes, footer, on=self, spacing=8).setContentsMargins(12, 12, 12, 12)
        rows = min(count * self.table.verticalHeader().defaultSectionSize(), theme.px(430))
        self.resize(QSize(theme.px(760), rows + theme.px(150)).boundedTo(parent.size()))

    def _fill(self, place: int, prediction: Prediction, image_size: tuple[int, int] | None) -> None:
        answer, outputs = prediction.answers[place], prediction.outputs[place]
        strongest = (-outputs).argsort()[:4] if isinstance(answer, str) else range(len(outputs))
        texts = (
            prediction.examples[place],
            answer if isinstance(answer, str) else ", ".join(number(value, 4) for value in outputs),
            " · ".join(f"{prediction.output_names[unit]} {number(outputs[unit], 2)}" for unit in strongest),
        )
        items = [QTableWidgetItem(text) for text in texts]
        items[1].setFont(theme.font(theme.px(15 if image_size else theme.TEXT_SIZE), bold=True))
        if image_size:
            photo = scale.photo(prediction.inputs[place], image_size)
            photo = photo.scaled(self.table.iconSize(), Qt.AspectRatioMode.KeepAspectRatio)
            items[0].setIcon(QIcon(QPixmap.fromImage(photo)))
        for at, item in enumerate(items):
            self.table.setItem(place, at, item)
