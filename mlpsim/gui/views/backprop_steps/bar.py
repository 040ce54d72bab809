"""The controls above one example's steps: the stage, and the selected weight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton

from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.stages import goes_back
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.backprop_steps.base import stepping_of
from mlpsim.gui.views.backprop_steps.handling import KEY_STEP
from mlpsim.gui.widgets import STRETCH, Chooser, ElidedLabel, button, column, label, row, tip

_MOST_SOURCES = 2000  # a longer list takes too long to fill, and nobody could scroll through it
_APPLY = "Takes this example's step for every weight, as training on it would."


def _listed_sources(count: int, selected: int) -> list[int]:
    """Return all places, or of very many those near the selected one, an even sample and the bias."""
    if count <= _MOST_SOURCES:
        return list(range(count))
    reach = _MOST_SOURCES // 4
    near = range(max(selected - reach, 0), min(selected + reach, count))
    return sorted({*near, *range(0, count, count // reach), count - 1})


class _Field(QLineEdit):
    def __init__(self, nudge: Callable[[float], object]) -> None:
        super().__init__()
        self._nudge = nudge

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.editingFinished.emit()
            self._nudge(KEY_STEP if event.key() == Qt.Key.Key_Up else -KEY_STEP)
        else:
            super().keyPressEvent(event)


class StepsBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        workspace, controls = session.workspace, Display.controls()
        move = partial(current_stage.move_stage, workspace)
        self._back = self._button("previous-stage", "‹ Back", partial(move, -1), "The stage before this one.")
        self._next = self._button("next-stage", "Next ›", partial(move, 1), "The stage after this one.")
        self._stage = self._chooser(
            "show-stage", "Stage", controls["stage"].help, lambda name: workspace.show({"stage": name})
        )
        self._apply = self._button(
            "apply-step", "Apply", partial(current_stage.apply_step, workspace), _APPLY
        )
        example = self._button(
            "next-example",
            "Next example",
            partial(current_stage.next_example, workspace),
            "Runs the next training example through the network.",
        )
        self._note = ElidedLabel()
        self._note.setObjectName("step-note")
        self._source = self._chooser("show-link", "Weight from", controls["link"].help, self._choose_source)
        self._unit = self._chooser("edit-unit", "Weight into", "The selected unit.", self._choose_unit)
        self._value = _Field(lambda by: session.attempt(partial(self._nudge, by)))
        self._value.setObjectName("edit-weight")
        self._value.setAccessibleName("Weight")
        self._value.setToolTip(tip("Type a weight, such as -0.5. The up and down keys move it by 0.1."))
        self._value.editingFinished.connect(lambda: session.attempt(self._take_typed))
        self._offered: object = None
        self._typed_for: tuple[Weight, list[int]] | None = None
        self._freeze = self._toggle(
            "freeze",
            "Freeze",
            weight_edits.freeze,
            "Training leaves this weight alone. It is drawn in brackets.",
        )
        self._cut = self._toggle("cut", "Cut", weight_edits.cut, "Removes this link. Press again to join it.")
        self._off = self._toggle(
            "switch-off",
            "Unit off",
            lambda _, at, off: weight_edits.switch_off(workspace, Unit(at.layer, at.unit), off),
            "Cuts every link that leaves this hidden unit. Press again to join them.",
        )
        first = row(self._back, self._stage, self._next, self._apply, example, self._note)
        first.setStretch(5, 1)
        weight = (label("Weight"), self._source, label("→"), self._unit, label("="), self._value)
        second = row(*weight, self._freeze, self._cut, self._off, STRETCH)
        column(first, second, on=self, spacing=5).setContentsMargins(2, 0, 2, 0)

    def refresh(self) -> None:
        now, locked = stepping_of(self.session.frame), self.session.workspace.locked
        network, at, back = now.network, now.weight, goes_back(now.run)
        layers, unit = len(network.layers), Unit(at.layer, at.unit)
        self._offer(now)
        self._back.setEnabled(now.stage != now.stages[0])
        self._next.setEnabled(now.stage != now.stages[-1])
        self._apply.setVisible(back)
        self._apply.setEnabled(not now.why_not_applied and "apply-step" not in locked)
        self._note.say((now.why_not_applied or now.caveat) if back else "")
        self._show_value(now)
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

    def _offer(self, now: CurrentStage) -> None:
        """Only after a change, since a picture has too many sources to list for every frame."""
        at, layers = now.weight, len(now.network.layers)
        choosers = self._stage, self._unit, self._source
        feeds = [layer.sources for layer in now.network.layers]
        current = now.stage.name, f"{at.layer} {at.unit}", str(at.source)
        offered = now.run.problem, feeds, now.network.sizes, now.stages, at.layer
        if offered == self._offered and current == tuple(each.currentData() for each in choosers):
            return
        stages = {each.name: f"{n}. {each.title(layers)}" for n, each in enumerate(now.stages, start=1)}
        units = {
            f"{layer} {number}": name
            for layer, names in enumerate(now.unit_names)
            for number, name in enumerate(names)
        }
        names = now.source_names(at.layer)
        sources = {str(place): names[place] for place in _listed_sources(len(names), at.source)}
        self._offered = offered
        for chooser, choices, name in zip(choosers, (stages, units, sources), current, strict=True):
            if chooser.view().isVisible():
                self._offered = None
            else:
                chooser.offer(choices, name)

    def _show_value(self, now: CurrentStage) -> None:
        """Not over what is being typed, or selected to be typed over."""
        field, shown = self._value, (now.weight, now.network.sizes)
        field.setFixedWidth(theme.px(88))
        text = f"{now.trace.weight(now.weight) + 0.0:.6g}"
        if shown != self._typed_for or not (field.isModified() or text == field.text()):
            selected = field.hasSelectedText()
            field.setText(text)
            if selected:
                field.selectAll()
        self._typed_for = shown

    def _take_typed(self) -> None:
        workspace = self.session.workspace
        if self._value.isModified() and self._typed_for:
            self._value.setModified(False)
            self.session.announce()
            at, sizes = self._typed_for  # the click that ended the typing may have selected another
            if sizes == workspace.evaluation.network.sizes:
                weight_edits.set_weight(workspace, at, weight_edits.weight_from(self._value.text()))
                self.session.notify(None)

    def _nudge(self, by: float) -> None:
        now = CurrentStage.of(self.session.workspace)
        weight_edits.set_weight(
            self.session.workspace, now.weight, round(now.trace.weight(now.weight) + by, 6)
        )

    def _choose_source(self, name: str) -> None:
        at = CurrentStage.of(self.session.workspace).weight
        current_stage.select(self.session.workspace, Unit(at.layer, at.unit), int(name))

    def _choose_unit(self, name: str) -> None:
        unit, sizes = Unit(*map(int, name.split())), self.session.workspace.evaluation.network.sizes[1:]
        if unit.layer < len(sizes):  # a growing network may have changed while the list was open
            current_stage.select(self.session.workspace, unit)

    def _chooser(self, name: str, title: str, about: str, chosen: Callable[[str], object]) -> Chooser:
        chooser = Chooser("chip")
        chooser.setObjectName(name)
        chooser.setAccessibleName(title)
        chooser.setToolTip(tip(about))
        chooser.chosen.connect(lambda choice: self.session.attempt(partial(chosen, choice)))
        return chooser

    def _button(self, name: str, text: str, command: Callable[[], object], about: str) -> QPushButton:
        made = button(text, partial(self.session.attempt, command), "chip", about)
        made.setObjectName(name)
        return made

    def _toggle(
        self, name: str, text: str, edit: Callable[[Workspace, Weight, bool], object], about: str
    ) -> QPushButton:
        workspace = self.session.workspace
        made: QPushButton = self._button(
            name, text, lambda: edit(workspace, CurrentStage.of(workspace).weight, made.isChecked()), about
        )
        made.setCheckable(True)
        return made
