"""The editor of the hidden layers and their activations."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from mlpsim.data.words import counted
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.gui import theme
from mlpsim.gui.builder.editors import ChoiceEditor, SettingEditor, TextField
from mlpsim.gui.widgets import (
    STRETCH,
    Chooser,
    ElidedLabel,
    button,
    column,
    label,
    row,
    styled_frame,
    tip,
)
from mlpsim.network.settings import MOST_LAYERS

_MOST_NEW_UNITS = 10  # a copy of a wide layer would square its weights


class ActivationChooser(Chooser):
    """A list of activations, which is narrow enough to stand beside the number of units."""

    def sizeHint(self) -> QSize:
        return QSize(theme.px(80), theme.px(25))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class OutputActivationEditor(ChoiceEditor):
    chooser_type = ActivationChooser


class LayerLine(QWidget):
    def __init__(self, editor: "LayersEditor", index: int) -> None:
        super().__init__()
        name = f"hidden layer {index + 1}"
        self.units, self.activation = TextField(), ActivationChooser()
        self.units.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.units.setAccessibleName(f"Units in {name}")
        self.activation.setObjectName("activation")
        self.activation.setAccessibleName(f"Activation of {name}")
        self.activation.setToolTip(
            tip("The activation function, which turns each unit's net input into its output.")
        )
        add_units = partial(editor.edit, editor.add_units, index)
        set_units = partial(editor.edit, editor.set_units, index)
        self.fewer = button("−", partial(add_units, -1), "sign", f"Remove a unit from {name}")
        self.more = button("+", partial(add_units, 1), "sign", f"Add a unit to {name}")
        self.remove = button("", partial(set_units, "0"), "sign", f"Remove {name}", "cross")
        self.units.entered.connect(set_units)
        self.activation.chosen.connect(partial(editor.edit, editor.set_activation, index))
        stepper = styled_frame("stepper")
        row(self.fewer, self.units, self.more, on=stepper, spacing=0)
        self.title = label(f"Layer {index + 1}", "field")
        row(STRETCH, self.remove, on=self.title, margins=(0, 0, 4, 0))
        line = row(self.title, stepper, self.activation, on=self, spacing=0, grow=self.activation)
        line.insertSpacing(2, 4)


class LayersEditor(SettingEditor):
    def build(self) -> None:
        self.lines: list[LayerLine] = []
        self._column = column(spacing=4)
        add_layer = partial(self.edit, self._add_layer)
        self.add = button("+ Add a layer", add_layer, "link", "Adds a hidden layer before the outputs.")
        self.add.setAccessibleName("Add a layer")
        self.summary = ElidedLabel()
        holder = styled_frame("field")
        row(self.add, STRETCH, on=holder)
        column(self._column, row(holder, self.summary, spacing=0, grow=self.summary), on=self, spacing=4)

    @property
    def _experiment(self) -> Experiment:
        return self.frame.run.experiment

    def show_run(self, run: Run) -> None:
        experiment, activations = run.experiment, Experiment.controls()["activation"].choices
        while len(self.lines) < len(experiment.hidden):
            self._add_line()
        for index, line in enumerate(self.lines):
            line.setVisible(index < len(experiment.hidden))
            if index < len(experiment.hidden):
                line.units.show_text(str(experiment.hidden[index]))
                line.activation.offer(activations, experiment.activations[index])
                line.activation.setVisible("activation" in run.method.uses)
        network = run.state.network
        sizes = [network.inputs, *experiment.hidden, network.sizes[-1]]
        weights = counted(network.weight_count, "weight")
        if run.method.epochs_each:
            of_one_member = sum((fan_in + 1) * units for fan_in, units in pairwise(sizes))
            weights = f"{counted(of_one_member, 'weight')} each"
        self.summary.say(f"{'-'.join(map(str, sizes))}, {weights}", shorter=weights)

    def show_locks(self, locked: frozenset[str]) -> None:
        self.add.setEnabled("hidden" not in locked and len(self._experiment.hidden) < MOST_LAYERS)
        for line in self.lines:
            line.activation.setEnabled("activation" not in locked)
            for part in (line.title, line.fewer, line.units, line.more):
                part.setEnabled("hidden" not in locked)

    def add_units(self, index: int, count: int) -> None:
        self.set_units(index, str(self._experiment.hidden[index] + count))

    def set_units(self, index: int, units: str) -> None:
        """Give a layer the typed number of units, or remove it if that is zero."""
        sizes, activations = list(map(str, self._experiment.hidden)), self._experiment.activations[:-1]
        if not units.strip().isdecimal():  # or "4,5" would make two layers, and "" none
            self.refused.emit(f"The units cannot be '{units}': it must be a whole number, or 0 for no layer.")
            return
        sizes[index] = units
        if not units.strip("0 "):
            del sizes[index], activations[index]
        self._set_layers(sizes, activations)

    def set_activation(self, index: int, name: str) -> None:
        activations = self._experiment.activations[:-1]
        activations[index] = name
        self._set_layers(list(map(str, self._experiment.hidden)), activations)

    def _add_line(self) -> None:
        line = LayerLine(self, len(self.lines))
        self.lines.append(line)
        self._column.addWidget(line)
        # Qt puts a late widget last in the tab order. These go after the link, which then moves behind them.
        order = (self.add, line.remove, line.fewer, line.units, line.more, line.activation, self.add)
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _add_layer(self) -> None:
        sizes = self._experiment.hidden
        units = min(sizes[-1], _MOST_NEW_UNITS) if sizes else 3
        self.set_value(",".join(map(str, [*sizes, units])))

    def _set_layers(self, sizes: list[str], activations: list[str]) -> None:
        if len(set(activations)) <= 1:
            activations = activations[:1] or list(self._experiment.activation[:1])
        self.edited.emit({"hidden": ",".join(sizes) or "0", "activation": activations}, None)
