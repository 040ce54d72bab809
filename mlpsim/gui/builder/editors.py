"""An editor for each kind of setting, built from the setting's own declaration."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds
from mlpsim.gui import theme
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.importing.form import target_classes
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import CheckBox, Chooser, Slider, row

_NOTCHES = 100


class SettingEditor(QWidget):
    """The controls of one setting. A subclass makes them in `build`, and fills them in `show_run`."""

    edited = Signal(object, object)  # the changed settings, and the gesture that they are part of
    refused = Signal(str)  # why what was typed makes no setting at all

    def __init__(self, key: str, session: Session, files: Files) -> None:
        super().__init__()
        self.key, self.control = key, Experiment.controls()[key]
        self.session, self.files, self.frame = session, files, session.frame
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show_run(self, run: Run) -> None:
        raise NotImplementedError

    def set_value(self, value: Any, gesture: object = None) -> None:
        """Ask for a value of the setting, which means the same in every frame."""
        self.edited.emit({self.key: value}, gesture)

    def edit(self, action: Callable[..., object], *arguments: object) -> None:
        """Call an action that refers to what is on show, such as a layer, unless the frame is outdated."""
        if self.session.edit(self.frame, lambda _: action(*arguments)):
            self.frame = self.session.frame
            self.show_run(self.frame.run)


class TextField(QLineEdit):
    """A field that emits its text once the user is done, and is not overwritten until then."""

    entered = Signal(str)

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAcceptDrops(False)  # a file dropped anywhere is for the window
        self.textEdited.connect(lambda: theme.application().installEventFilter(self))
        self.editingFinished.connect(self.finish)

    def show_text(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            selected = self.hasFocus() and self.selectedText() == self.text()  # as Tab leaves it
            self.setText(text)
            if selected:
                self.selectAll()
            else:
                self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False  # with no typing to undo, they are the project's
        return super().event(event)

    def finish(self) -> None:
        theme.application().removeEventFilter(self)
        if self.isModified():
            typed = self.text()
            self.setText(typed)  # forgets the typing, so that Undo goes to the project
            self.entered.emit(typed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter the typing before a button, menu or shortcut acts, since those leave the focus here."""
        pressed = event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget)
        if (pressed and watched is not self) or event.type() == QEvent.Type.Shortcut:
            self.finish()
        return False


class TextEditor(SettingEditor):
    def build(self) -> None:
        self.field = TextField()
        self.field.setPlaceholderText(self.control.unset)
        self.field.entered.connect(self.set_value)
        self.items = row(self.field, on=self)

    def show_run(self, run: Run) -> None:
        unset = getattr(run.experiment, self.key) is None
        self.field.show_text("" if unset else run.experiment.text(self.key))


class SliderEditor(TextEditor):
    """A slider over the sensible range, beside a field that takes any allowed value."""

    def build(self) -> None:
        super().build()
        assert self.control.slider
        low, high = self.control.slider
        shares = [notch / _NOTCHES for notch in range(_NOTCHES + 1)]
        values = [low * math.pow(high / low, share) if low else high * share for share in shares]
        self._values = [float(f"{value:.2g}") for value in values]
        if Experiment.model_fields[self.key].default == 0:
            self._values[0] = 0
        self._gesture = object()
        self.field.setProperty("role", "number")
        self.slider = Slider(_NOTCHES)
        self.items.insertWidget(0, self.slider)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(self._slide)

    def _slide(self, notch: int) -> None:
        self.field.show_text(f"{self._values[notch]:.10g}")  # the run may take a moment to follow
        self.set_value(self._values[notch], self._gesture)

    def show_run(self, run: Run) -> None:
        super().show_run(run)
        value = getattr(run.experiment, self.key)
        if not self.slider.isSliderDown() and self._values[self.slider.value()] != value:
            with QSignalBlocker(self.slider):
                self.slider.setValue(min(range(_NOTCHES + 1), key=lambda i: abs(self._values[i] - value)))


class ToggleEditor(SettingEditor):
    def build(self) -> None:
        self.box = CheckBox()
        self.box.clicked.connect(self.set_value)
        row(self.box, on=self)

    def show_run(self, run: Run) -> None:
        self.box.setChecked(getattr(run.experiment, self.key))


class ChoiceEditor(SettingEditor):
    chooser_type: type[Chooser] = Chooser

    def build(self) -> None:
        self.chooser = self.chooser_type()
        self.chooser.chosen.connect(self.set_value)
        row(self.chooser, on=self)

    def choices(self, run: Run) -> Mapping[str, str]:
        needs = self.control.choice_needs
        return {k: text for k, text in self.control.choices.items() if k not in needs or holds(needs[k], run)}

    def show_run(self, run: Run) -> None:
        unset = {"": self.control.unset} if self.control.unset and self.key != "target" else {}
        choices, value = {**unset, **self.choices(run)}, getattr(run.experiment, self.key) or ""
        current = next((name for name in choices if name.casefold() == value.strip().casefold()), value)
        if current not in choices:  # a project or script may hold such a value, such as several targets
            choices = {current: current, **choices}
        self.chooser.offer(choices, current)


class LabelEditor(ChoiceEditor):
    """Chooses among a table's columns, or other data's labels."""

    def choices(self, run: Run) -> Mapping[str, str]:
        dataset = run.problem.dataset
        return (
            dataset.target_choices if self.key == "target" else {name: name for name in dataset.label_names}
        )


class ClassEditor(ChoiceEditor):
    """Chooses among the target's own classes, which the run no longer has once one is set apart."""

    def choices(self, run: Run) -> Mapping[str, str]:
        return {
            name: name
            for name in (target_classes(run) if run.experiment.versus else run.problem.coding.classes)
        }


class BatchEditor(SettingEditor):
    def build(self) -> None:
        self.chooser, self.size_field = Chooser(), TextField("number")
        self._usual_size = 32
        self.chooser.chosen.connect(lambda name: self.set_value(self._usual_size if name == "some" else name))
        self.size_field.entered.connect(self.set_value)
        row(self.chooser, self.size_field, on=self, grow=self.chooser)

    def show_run(self, run: Run) -> None:
        batch = str(run.experiment.batch)
        choices = {"1": "after each example", "some": "batches of", "all": "after all examples"}
        self._usual_size = max(min(32, len(run.problem.train) // 2), 2)
        self.chooser.offer(choices, batch if batch in choices else "some")
        self.size_field.setVisible(batch not in choices)
        self.size_field.show_text(batch)


class PathEditor(SettingEditor):
    def build(self) -> None:
        self.chooser = Chooser()
        self.chooser.chosen.connect(self._choose)
        row(self.chooser, on=self)

    def show_run(self, run: Run) -> None:
        path, choices = getattr(run.experiment, self.key), {"": self.control.unset}
        if path:
            choices["set"] = Path(path).name
        self.chooser.offer({**choices, "folder": "A folder…", "file": "A file…"}, "set" if path else "")

    def _choose(self, name: str) -> None:
        ask = {"folder": self.files.dialogs.folder, "file": self.files.dialogs.file}.get(name)
        if not name:
            self.set_value(None)
        elif ask and (path := ask()):
            self.set_value(str(path))
        else:
            self.show_run(self.session.frame.run)


def usual_editor(key: str) -> type[SettingEditor]:
    """Return the kind of editor that a setting's declaration calls for."""
    control = Experiment.controls()[key]
    if Experiment.model_fields[key].annotation is bool:
        return ToggleEditor
    if control.choices:
        return ChoiceEditor
    return SliderEditor if control.slider else TextEditor
