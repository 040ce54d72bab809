"""Asks for the activations of a network from PyTorch, whose file holds only its weights."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from mlpsim.data.words import counted
from mlpsim.experiment.settings import Experiment
from mlpsim.gui.widgets import Chooser, column, label, named


class ActivationsDialog(QDialog):
    """Has a list for each layer, and passes the chosen names to `take` when Open is pressed."""

    def __init__(
        self, file_name: str, sizes: list[int], take: Callable[[list[str]], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Open a network")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lists: list[Chooser] = []
        fields = QWidget()
        self._form = QFormLayout(fields)
        self._form.setContentsMargins(0, 6, 0, 6)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        hidden_choices = dict(Experiment.controls()["activation"].choices)
        for number, units in enumerate(sizes[1:-1], start=1):
            title = f"Hidden layer {number}, {counted(units, 'unit')}"
            self._add_list(
                f"layer-activation-{number}", title, {"relu": hidden_choices["relu"], **hidden_choices}
            )
        self._add_list("outputs-activation", counted(sizes[-1], "output"), _output_choices(sizes[-1]))
        about = (
            f"{file_name} holds the weights of a {'-'.join(map(str, sizes))} network, "
            "but not its activations. Choose those that it was trained with, "
            "since any others give wrong answers."
        )
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.button(QDialogButtonBox.StandardButton.Open).setObjectName("open-network")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: take([each.currentData() for each in self._lists]))
        column(label(about, wrap=True), fields, buttons, on=self, margins=(16, 16, 16, 16))
        self.setMinimumWidth(560)

    def _add_list(self, name: str, title: str, choices: dict[str, str]) -> None:
        chooser = named(Chooser(), name, title)
        chooser.offer(choices, next(iter(choices)))
        self._form.addRow(title, chooser)
        self._lists.append(chooser)


def _output_choices(outputs: int) -> dict[str, str]:
    choices = {"softmax": "classes: softmax, as with CrossEntropyLoss"} if outputs > 1 else {}
    return choices | {
        "sigmoid": "classes: sigmoid, as with BCEWithLogitsLoss",
        "linear": "numbers: linear, as with MSELoss",
    }
