"""What a trained network says of examples that it has never seen."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from mlpsim.experiment.answering import Prediction
from mlpsim.gui import theme
from mlpsim.gui.numbers import counted, number
from mlpsim.gui.views import scale
from mlpsim.gui.widgets import STRETCH, button, column, label, row, tip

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
        self.table.setHorizontalHeaderLabels(["As it is seen" if image_size else "Row", "Answer", "Outputs"])
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setIconSize(QSize(80, 80) * theme.zoom)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(theme.px(86 if image_size else 24))
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        for place in range(count):
            self._fill(place, prediction, image_size)
        self._fit_columns(classes=isinstance(prediction.answers[0], str))
        self.notes = label("\n".join([about, *_notes(prediction)]), "muted", wrap=True)
        self.save = button("Save as CSV…", save)
        footer = row(self.save, STRETCH, button("Close", self.accept, "primary"))
        column(self.table, self.notes, footer, on=self, spacing=8).setContentsMargins(12, 12, 12, 12)
        rows = min(count * self.table.verticalHeader().defaultSectionSize(), theme.px(430))
        self.resize(QSize(theme.px(760), rows + theme.px(150)).boundedTo(parent.size()))

    def _fit_columns(self, classes: bool) -> None:
        self.table.setColumnHidden(2, not classes)  # a number is its own output
        for place in (0, 1):
            wanted = self.table.sizeHintForColumn(place) + theme.px(24)
            self.table.setColumnWidth(place, min(max(wanted, theme.px(90)), theme.px(260)))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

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
            item.setToolTip(tip(item.text()))
            self.table.setItem(place, at, item)


def _notes(prediction: Prediction) -> list[str]:
    notes, count = prediction.notes[:_MOST_NOTES], len(prediction.examples)
    if more := len(prediction.notes) - len(notes):
        notes.append(f"And {counted(more, 'more note')}.")
    if count > _MOST_ROWS:
        notes.insert(0, f"The first {_MOST_ROWS} of {count:,} are shown. The CSV holds them all.")
    return notes
