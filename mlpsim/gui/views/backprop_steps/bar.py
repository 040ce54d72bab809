"""The controls above one example's steps: the stage, and the selected weight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton

from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.backprop_steps.steps_canvas import stage_of
from mlpsim.gui.views.network.weight_editing import KEY_STEP
from mlpsim.gui.widgets import Chooser, ElidedLabel, column, label, named
from mlpsim.gui.wrapping_row import WrappingRow

_MOST_SOURCES = 2000  # a longer list takes too long to fill, and nobody could scroll through it
_APPLY = "Takes this example's step for every weight, as training on it would."
_LEAST_NOTE_WIDTH = 200  # with less, the note goes on a line of its own


def _listed_sources(count: int, selected: int) -> list[int]:
    """Return all places, or of very many those near the selected one, an even sample and the bias."""
    if count <= _MOST_SOURCES:
        return list(range(count))
    reach = _MOST_SOURCES // 4
    near = range(max(selected - reach, 0), min(selected + reach, count))
    return sorted({*near, *range(0, count, count // reach), count - 1})


class _WeightField(QLineEdit):
    """A field for a weight, which the up and down keys move in small steps."""

    def __init__(self, nudge: Callable[[float], object]) -> None:
        super().__init__()
        self._nudge = nudge
        about = "Type a weight, such as -0.5. The up and down keys move it by 0.1."
        named(self, "edit-weight", "Weight", about)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.editingFinished.emit()
            self._nudge(KEY_STEP if event.key() == Qt.Key.Key_Up else -KEY_STEP)
        else:
            super().keyPressEvent(event)


class StepsBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        controls = Display.controls()
        back, onward = (partial(current_stage.move_stage, by=by) for by in (-1, 1))
        self._back = self.add_command("previous-stage", "‹ Back", back, "The stage before this one.")
        self._next = self.add_command("next-stage", "Next ›", onward, "The stage after this one.")
        self._stage = named(Chooser("chip"), "show-stage", "Stage", controls["stage"].help)
        self._stage.chosen.connect(lambda name: session.show({"stage": name}))
        self._apply = self.add_command("apply-step", "Apply", current_stage.apply_step, _APPLY)
        about = "Runs the next training example through the network."
        self._example = self.add_command("next-example", "Next example", current_stage.next_example, about)
        self._note = named(ElidedLabel(), "step-note")
        self._source = named(Chooser("chip"), "show-link", "Weight from", controls["link"].help)
        self._source.chosen.connect(self._choose_source)
        self._unit = named(Chooser("chip"), "edit-unit", "Weight into", "The selected unit.")
        self._unit.chosen.connect(self._choose_unit)
        self._value = _WeightField(self._nudge)
        self._value.editingFinished.connect(self._take_typed)
        self._offered: object = None
        self._weight_in_field: tuple[Weight, int] | None = None  # with the revision that it is from
        about = "Training leaves this weight alone. It is drawn in brackets."
        self._freeze = self._add_toggle("freeze", "Freeze", weight_edits.freeze, about)
        about = "Removes this link. Press again to join it."
        self._cut = self._add_toggle("cut", "Cut", weight_edits.cut, about)
        self._off = self._add_toggle(
            "switch-off",
            "Unit off",
            lambda workspace, at, off: weight_edits.switch_off(workspace, Unit(at.layer, at.unit), off),
            "Cuts every link that leaves this hidden unit. Press again to join them.",
        )
        first = WrappingRow(
            self._back, self._stage, self._next, self._apply, self._example, self._note, grow=self._note
        )
        weight = (label("Weight"), self._source, label("→"), self._unit, label("="), self._value)
        second = WrappingRow(*weight, self._freeze, self._cut, self._off)
        column(first, second, on=self, spacing=5, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        current, locked = stage_of(self.session.frame), self.session.frame.locked
        network, at, back = current.network, current.weight, current.run.method.has_backward_steps
        layers, unit = len(network.layers), Unit(at.layer, at.unit)
        self._offer(current)
        self._back.setEnabled(current.stage != current.stages[0] and "previous-stage" not in locked)
        self._next.setEnabled(current.stage != current.stages[-1] and "next-stage" not in locked)
        self._example.setEnabled("next-example" not in locked)
        self._apply.setVisible(back)
        self._apply.setEnabled(not current.why_not_applied and "apply-step" not in locked)
        self._note.say((current.why_not_applied or current.caveat) if back else "")
        self._note.setMinimumWidth(theme.px(_LEAST_NOTE_WIDTH) if self._note.text() else 0)
        self._show_value(current)
        cut = weight_edits.is_cut(network, at)
        self._value.setEnabled(not cut and "edit-weight" not in locked)
        self._freeze.setVisible(back)
        for toggle, checked, applies in (
            (self._freeze, weight_edits.is_frozen(network, at), not cut),
            (self._cut, cut, not weight_edits.is_bias(network, at)),
            (self._off, weight_edits.is_off(network, unit), at.layer < layers - 1),
        ):
            toggle.setChecked(checked)
            toggle.setEnabled(applies and toggle.objectName() not in locked)

    def _offer(self, current: CurrentStage) -> None:
        """Fill the lists, but only after a change: a picture has too many sources to list for each frame."""
        at, layers = current.weight, len(current.network.layers)
        choosers = self._stage, self._unit, self._source
        feeds = [layer.sources for layer in current.network.layers]
        selected = current.stage.name, f"{at.layer} {at.unit}", str(at.source)
        offered = current.run.problem, feeds, current.network.sizes, current.stages, at.layer
        if offered == self._offered and selected == tuple(each.currentData() for each in choosers):
            return
        stages = {each.name: f"{n}. {each.title(layers)}" for n, each in enumerate(current.stages, start=1)}
        units = {
            f"{layer} {number}": name
            for layer, names in enumerate(current.unit_names)
            for number, name in enumerate(names)
        }
        names = current.source_names(at.layer)
        sources = {str(place): names[place] for place in _listed_sources(len(names), at.source)}
        self._offered = offered
        for chooser, choices, name in zip(choosers, (stages, units, sources), selected, strict=True):
            if chooser.view().isVisible():
                self._offered = None
            else:
                chooser.offer(choices, name)

    def _show_value(self, current: CurrentStage) -> None:
        """Show the selected weight, but not over what is being typed for it."""
        field, shown = self._value, (current.weight, self.session.frame.revision)
        field.setFixedWidth(theme.px(104))
        text = f"{current.trace.weight(current.weight) + 0.0:.6g}"
        if shown != self._weight_in_field or not (field.isModified() or text == field.text()):
            selected = field.hasSelectedText()
            field.setText(text)
            if selected:
                field.selectAll()
        self._weight_in_field = shown

    def _take_typed(self) -> None:
        if self._value.isModified() and self._weight_in_field:
            self._value.setModified(False)
            at, text = self._weight_in_field[0], self._value.text()
            self.session.notify(None)
            self.edit(lambda workspace: weight_edits.set_weight(workspace, at, text))

    def _nudge(self, by: float) -> None:
        self.edit(partial(current_stage.nudge_weight, by=by))

    def _choose_source(self, name: str) -> None:
        at = stage_of(self.session.frame).weight
        self.edit(lambda workspace: current_stage.select(workspace, Unit(at.layer, at.unit), int(name)))

    def _choose_unit(self, name: str) -> None:
        self.edit(lambda workspace: current_stage.select(workspace, Unit(*map(int, name.split()))))

    def _add_toggle(self, name: str, text: str, change: Callable[..., object], about: str) -> QPushButton:
        """Make a button that calls `change` with the workspace, the selected weight and its own state."""
        toggle: QPushButton = self.add_command(
            name,
            text,
            lambda workspace: change(workspace, CurrentStage.of(workspace).weight, toggle.isChecked()),
            about,
        )
        toggle.setCheckable(True)
        return toggle
