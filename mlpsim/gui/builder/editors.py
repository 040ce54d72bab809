"""An editor for each kind of setting, built from the setting's own declaration."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from mlpsim.data.coding import sorted_classes
from mlpsim.data.problem import UNUSED
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.widgets import CheckBox, Chooser, Slider, row

_NOTCHES = 100


class Editor(QWidget):
    edited = Signal(object, object)  # the changed settings, and the gesture that they are part of
    refused = Signal(str)  # why what was typed makes no setting at all

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key, self.control = key, Experiment.controls()[key]

    def show_run(self, run: Run) -> None:
        raise NotImplementedError

    def set_value(self, value: Any, gesture: object = None) -> None:
        self.edited.emit({self.key: value}, gesture)


class TextField(QLineEdit):
    """Hands on its text once the user is done, and keeps it from being overwritten until then."""

    entered = Signal(str)

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAcceptDrops(False)  # a file dropped anywhere is for the window
        self._watcher = _CommandWatcher(self)
        self.textEdited.connect(lambda: self._watcher.watch(True))
        self.editingFinished.connect(self.finish)

    def show_text(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            selected = self.hasFocus() and self.selectedText() == self.text()  # as Tab leaves it
            self.setText(text)
            self.selectAll() if selected else self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False  # with no typing to undo, they are the project's
        return super().event(event)

    def finish(self) -> None:
        self._watcher.watch(False)
        if self.isModified():
            typed = self.text()
            self.setText(typed)  # forgets the typing, so that Undo goes to the project
            self.entered.emit(typed)


class _CommandWatcher(QObject):
    """Buttons, menus and shortcuts leave the focus in a field, yet must act on what was typed there."""

    def __init__(self, field: TextField) -> None:
        super().__init__(field)
        self._field = field

    def watch(self, on: bool) -> None:
        if application := QApplication.instance():
            (application.installEventFilter if on else application.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget)
        if (pressed and watched is not self._field) or event.type() == QEvent.Type.Shortcut:
            self._field.finish()
        return False


class TextEditor(Editor):
    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.field = TextField()
        self.field.setPlaceholderText(self.control.unset)
        self.field.entered.connect(self.set_value)
        self.items = row(self.field, on=self)

    def show_run(self, run: Run) -> None:
        unset = getattr(run.experiment, self.key) is None
        self.field.show_text("" if unset else run.experiment.text(self.key))


class SliderEditor(TextEditor):
    """The slider covers the sensible range; the field takes any allowed value."""

    def __init__(self, key: str) -> None:
        super().__init__(key)
        assert self.control.slider
        low, high = self.control.slider
        shares = [notch / _NOTCHES for notch in range(_NOTCHES + 1)]
        values = [low * math.pow(high / low, share) if low else high * share for share in shares]
        self._values = [float(f"{value:.2g}") for value in values]
        if Experiment.model_fields[key].default == 0:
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
            self.slider.blockSignals(True)
            self.slider.setValue(min(range(_NOTCHES + 1), key=lambda i: abs(self._values[i] - value)))
            self.slider.blockSignals(False)


class ToggleEditor(Editor):
    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.box = CheckBox()
        self.box.clicked.connect(self.set_value)
        row(self.box, on=self)

    def show_run(self, run: Run) -> None:
        self.box.setChecked(getattr(run.experiment, self.key))


class ChoiceEditor(Editor):
    def __init__(self, key: str, chooser: Chooser | None = None) -> None:
        super().__init__(key)
        self.chooser = chooser or Chooser()
        self.chooser.chosen.connect(self.set_value)
        row(self.chooser, on=self)

    def choices(self, run: Run) -> Mapping[str, str]:
        needs = self.control.choice_needs
        return {k: text for k, text in self.control.choices.items() if k not in needs or holds(needs[k], run)}

    def show_run(self, run: Run) -> None:
        unset = {"": self.control.unset} if self.control.unset and self.key != "target" else {}
        choices, value = {**unset, **self.choices(run)}, getattr(run.experiment, self.key) or ""
        current = next((name for name in choices if name.casefold() == value.strip().casefold()), value)
        # A project or script may hold what no one entry stands for, such as several targets.
        self.chooser.offer({current: current, **choices} if current not in choices else choices, current)


class LabelEditor(ChoiceEditor):
    """Chooses among a table's columns, or other data's labels."""

    def choices(self, run: Run) -> Mapping[str, str]:
        dataset = run.problem.dataset
        return {name: name for name in (dataset.table.names if dataset.table else dataset.labels)}


class ClassEditor(ChoiceEditor):
    """Chooses among the target's own classes, which the run no longer has once one is set apart."""

    def choices(self, run: Run) -> Mapping[str, str]:
        problem, classes = run.problem, run.problem.coding.classes
        if classes and run.experiment.versus:
            classes = sorted_classes(problem.dataset.labels[problem.coding.target][problem.split != UNUSED])[
                0
            ]
        return {name: name for name in classes}


class BatchEditor(Editor):
    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.chooser, self.size_field = Chooser(), TextField("number")
        self._usual_size = 32
        self.chooser.chosen.connect(lambda name: self.set_value(self._usual_size if name == "some" else name))
        self.size_field.entered.connect(self.set_value)
        row(self.chooser, self.size_field, on=self).setStretch(0, 1)

    def show_run(self, run: Run) -> None:
        batch = str(run.experiment.batch)
        choices = {"1": "after each example", "some": "batches of", "all": "after all examples"}
        self._usual_size = max(min(32, len(run.problem.train) // 2), 2)
        self.chooser.offer(choices, batch if batch in choices else "some")
        self.size_field.setVisible(batch not in choices)
        self.size_field.show_text(batch)


class PathEditor(Editor):
    def __init__(self, key: str, files: Files) -> None:
        super().__init__(key)
        self._askers: dict[str, Callable[[], Path | None]] = {
            "folder": files.ask_folder,
            "file": files.ask_file,
        }
        self.chooser = Chooser()
        self.chooser.chosen.connect(self._choose)
        row(self.chooser, on=self)

    def show_run(self, run: Run) -> None:
        path = getattr(run.experiment, self.key)
        choices = {"": self.control.unset, **({"set": Path(path).name} if path else {})}
        self.chooser.offer({**choices, "folder": "A folder…", "file": "A file…"}, "set" if path else "")

    def _choose(self, name: str) -> None:
        path = self._askers[name]() if name in self._askers else None
        self.edited.emit({self.key: str(path)} if path else {} if name else {self.key: None}, None)


def editor_for(key: str, files: Files) -> Editor:
    control = Experiment.controls()[key]
    if key in ("validation", "test", "images"):
        return PathEditor(key, files)
    if key in ("target", "group_by"):
        return LabelEditor(key)
    if key == "versus":
        return ClassEditor(key)
    if key == "batch":
        return BatchEditor(key)
    if Experiment.model_fields[key].annotation is bool:
        return ToggleEditor(key)
    return ChoiceEditor(key) if control.choices else SliderEditor(key) if control.slider else TextEditor(key)
