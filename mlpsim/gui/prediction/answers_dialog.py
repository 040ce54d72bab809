"""What a trained network says of new examples, beside their true answers where those are known."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from mlpsim.data.words import counted
from mlpsim.experiment.prediction.prediction import Prediction, TrueAnswer
from mlpsim.gui import icons, theme
from mlpsim.gui.importing.sample import picture_icon
from mlpsim.gui.numbers import number
from mlpsim.gui.widgets import STRETCH, CheckBox, button, column, dropped_paths, label, row, styled_frame, tip

_MOST_ROWS, _MOST_NOTES = 300, 4
_PICTURE_SIZE = QSize(80, 80)
_EXAMPLE, _SAID, _TRUE, _VERDICT, _OUTPUTS = range(5)


class AnswerActions(NamedTuple):
    save: Callable[[], object]
    invert: Callable[[], object]
    answer_others: Callable[[Sequence[Path]], object]  # files or folders that are dropped on the dialog


class AnswersDialog(QDialog):
    def __init__(
        self,
        prediction: Prediction,
        image_size: tuple[int, int] | None,
        about: str,
        actions: AnswerActions,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._prediction, self._image_size, self._actions = prediction, image_size, actions
        self._gives_classes = isinstance(prediction.answers[0], str)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The network's answers")
        self.setAcceptDrops(True)

        self.score = label(prediction.score_text, "heading")
        self.mistakes = CheckBox("Largest errors first")
        if self._gives_classes:
            self.mistakes.setText(f"Only the mistakes ({len(prediction.mistakes):,})")
        self.mistakes.setEnabled(bool(prediction.mistakes) or not self._gives_classes)
        self.mistakes.toggled.connect(self._fill)
        heading = QWidget()
        row(self.score, STRETCH, self.mistakes, on=heading)

        notes = list(prediction.notes)
        negatives = sum(prediction.looks_inverted)
        self.invert = button(f"Invert {counted(negatives, 'picture')}", self._invert, "primary")
        self.offer = label(notes.pop(0) if negatives else "", wrap=True)
        offer = styled_frame("notice")
        row(self.offer, self.invert, on=offer, grow=self.offer, margins=(10, 6, 10, 6))

        self.table = self._new_table()
        self.notes = label(_joined_notes(f"{about} {prediction.details_text}".strip(), notes), "muted", True)
        self.shown = label("", "muted")
        self.save = button("Save as CSV…", actions.save)
        footer = row(self.save, self.shown, STRETCH, button("Close", self.accept, "primary"))
        column(offer, heading, self.table, self.notes, footer, on=self, spacing=8, margins=(12, 12, 12, 12))
        heading.setVisible(bool(prediction.score_text))
        offer.setVisible(negatives > 0)
        self._fill()
        rows = min(self.table.rowCount() * self.table.verticalHeader().defaultSectionSize(), theme.px(430))
        around = 170 + 30 * bool(prediction.score_text) + 55 * bool(negatives)
        width = theme.px(960 if image_size else 760)
        self.resize(QSize(width, rows + theme.px(around)).boundedTo(parent.size()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._actions.answer_others(dropped_paths(event))

    def _invert(self) -> None:
        self._actions.invert()
        self.accept()

    def _new_table(self) -> QTableWidget:
        table = QTableWidget(0, 5)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setIconSize(_PICTURE_SIZE * theme.zoom)
        table.setAccessibleName("Answers")
        first = "As it is seen" if self._image_size else "Row"
        verdict = "Result" if self._gives_classes else "Error"
        said = "Reconstruction" if self._prediction.reconstructs else "Said"
        table.setHorizontalHeaderLabels([first, said, "True", verdict, "Outputs"])
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme.px(86 if self._image_size else 24))
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setColumnHidden(_OUTPUTS, not self._gives_classes)  # a number is its own output
        for place in (_TRUE, _VERDICT):
            table.setColumnHidden(place, not self._prediction.score_text)
        if self._prediction.reconstructs:  # the first column shows the true picture
            table.setColumnHidden(_TRUE, True)
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        return table

    def _listed(self) -> list[int]:
        """Return the examples to list, in order."""
        prediction = self._prediction
        if not self.mistakes.isChecked():
            return list(range(len(prediction.examples)))
        if self._gives_classes:
            return prediction.mistakes
        labeled: list[int] = np.flatnonzero(prediction.labeled).tolist()
        return sorted(labeled, key=lambda example: -prediction.rmse_of(example))

    def _errors(self, example: int) -> tuple[float, ...]:
        return tuple(self._prediction.outputs[example] - np.array(self._prediction.true_answers[example]))

    def _fill(self) -> None:
        listed = self._listed()
        self.table.setRowCount(min(len(listed), _MOST_ROWS))
        for place, example in enumerate(listed[:_MOST_ROWS]):
            for at, item in enumerate(self._items(example)):
                item.setToolTip(tip(item.text()))
                self.table.setItem(place, at, item)
        for at in (_EXAMPLE, _SAID, _TRUE, _VERDICT):
            wanted = self.table.sizeHintForColumn(at) + theme.px(24)
            widest = theme.px(300 if at == _EXAMPLE else 200)
            self.table.setColumnWidth(
                at, min(max(wanted, theme.px(120 if self._prediction.reconstructs else 80)), widest)
            )
        self.table.scrollToTop()
        cut = f"The first {_MOST_ROWS} of {len(listed):,} are shown. The CSV holds all the answers."
        self.shown.setText(cut if len(listed) > _MOST_ROWS else "")

    def _items(self, example: int) -> list[QTableWidgetItem]:
        prediction, outputs = self._prediction, self._prediction.outputs[example]
        if prediction.reconstructs:
            return self._reconstruction_items(example)
        names, strongest = prediction.output_names, (-outputs).argsort()[:4]
        texts = (
            prediction.examples[example],
            _answer_text(prediction.answers[example]),
            _answer_text(prediction.true_answers[example]),
            self._verdict(example),
            " · ".join(f"{names[unit]}: {_output_text(outputs[unit])}" for unit in strongest),
        )
        items = [QTableWidgetItem(text) for text in texts]
        if doubt := prediction.crop_doubts[example]:
            items[_SAID].setText(f"{texts[_SAID]}\n({doubt})")
            items[_SAID].setForeground(QColor(theme.colors.wrong))
        else:
            items[_SAID].setFont(theme.font(theme.px(15 if self._image_size else theme.TEXT_SIZE), bold=True))
        if self._image_size:
            items[_EXAMPLE].setIcon(picture_icon(prediction.inputs[example], self._image_size, _PICTURE_SIZE))
        if (correct := prediction.correct[example]) is not None:
            color = theme.colors.validation if correct else theme.colors.wrong
            sign = icons.icon(icons.verdict_icon(correct), color).pixmap(theme.px(14))
            items[_VERDICT].setData(Qt.ItemDataRole.DecorationRole, sign)
            items[_VERDICT].setForeground(QColor(color))
        if correct is False:
            for item in items:
                item.setBackground(QColor(theme.colors.wrong_tint))
        return items

    def _reconstruction_items(self, example: int) -> list[QTableWidgetItem]:
        prediction, miss = self._prediction, f"RMSE {number(self._prediction.rmse_of(example))}"
        texts = (prediction.examples[example], prediction.crop_doubts[example], "", miss, "")
        items = [QTableWidgetItem(text) for text in texts]
        for at, pictures in ((_EXAMPLE, prediction.inputs), (_SAID, prediction.outputs)):
            items[at].setIcon(picture_icon(pictures[example], self._image_size, _PICTURE_SIZE))
        return items

    def _verdict(self, example: int) -> str:
        if self._prediction.true_answers[example] is None:
            return ""
        if not self._gives_classes:
            return _answer_text(self._errors(example))
        return "correct" if self._prediction.correct[example] else "mistake"


def _output_text(output: float) -> str:
    """Return an output with two decimals, or with more where two would round it up to 1."""
    if 0.995 <= output < 1:
        return f"{min(output, 0.999):.3f}"
    return f"{output:z.2f}"


def _answer_text(answer: TrueAnswer) -> str:
    if answer is None or isinstance(answer, str):
        return answer or ""
    return ", ".join(number(value, 4) for value in np.atleast_1d(answer))


def _joined_notes(about: str, notes: Sequence[str]) -> str:
    lines = [about, *notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        lines.append(f"And {counted(len(notes) - _MOST_NOTES, 'more note')}.")
    return "\n".join(lines)
