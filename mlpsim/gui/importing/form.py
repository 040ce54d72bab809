"""The import's settings, each showing what was guessed until the user says otherwise."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from mlpsim.data.coding import sorted_classes
from mlpsim.data.readers.files import holds_files
from mlpsim.experiment.importing.draft import Preview
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.gui.widgets import STRETCH, Chooser, column, label, named, row, tip

_FILE = ("sheet", "separator", "decimal", "header", "encoding")
_PHOTOS = ("size", "fit", "color")
_KEYS = ("target", "task", "versus", "split", *_FILE, "missing", "spelling", "shape", *_PHOTOS)
_LISTED = ("target", "task", "versus", "spelling", "sheet", "separator", "decimal", "fit", "color")


def target_classes(run: Run) -> Sequence[str]:
    """Return the target's own classes, which the run does not have once one is set against the rest."""
    problem = run.problem
    if not problem.coding.classes:
        return ()
    return sorted_classes(problem.dataset.labels[problem.coding.target][problem.split >= 0])[0]


class ImportForm(QWidget):
    def __init__(self, change: Callable[[str, str], object]) -> None:
        super().__init__()
        self.fields: dict[str, Chooser | QLineEdit] = {}
        self._shown: set[str] = set()
        self._rows = {key: self._row(key, partial(change, key)) for key in _KEYS}
        column(*self._rows.values(), STRETCH, on=self)

    def present(self, preview: Preview) -> None:
        settings = preview.run.experiment if preview.run else preview.draft.settings
        shown = _settings_that_apply(preview)
        if preview.trouble:  # whatever was chosen may be the cause, and must stay within reach
            shown |= self._shown & preview.draft.chosen.keys()
        self._shown = shown
        for key, field in self.fields.items():
            self._rows[key].setVisible(key in shown)
            text = "" if getattr(settings, key) is None else settings.text(key)
            guess = _guess(key, preview)
            automatic = f"{guess} (guessed)" if guess else Experiment.controls()[key].unset
            if isinstance(field, QLineEdit) and not field.isModified():
                field.setText(text)
                field.setPlaceholderText(automatic)
            elif isinstance(field, Chooser):
                field.offer_unless_open(*_list_entries(key, text, automatic, preview))

    def finish_typing(self) -> None:
        """Enter what was typed, since a click on a button leaves the focus in the field."""
        for field in self.fields.values():
            if isinstance(field, QLineEdit):
                field.editingFinished.emit()

    def _row(self, key: str, change: Callable[[str], object]) -> QWidget:
        control, made = Experiment.controls()[key], QWidget()
        field = self.fields[key] = Chooser() if key in _LISTED else QLineEdit()
        named(field, f"import-{key}", control.label)
        if isinstance(field, Chooser):
            field.chosen.connect(change)
        else:
            field.editingFinished.connect(partial(_entered, field, change))
        made.setToolTip(tip(control.help))
        row(label(control.label, "field"), field, on=made, spacing=0, grow=field)
        return made


def _entered(field: QLineEdit, change: Callable[[str], object]) -> None:
    if field.isModified():
        field.setModified(False)
        change(field.text())


def _settings_that_apply(preview: Preview) -> set[str]:
    """Return the settings to show. Where nothing could be read, they are all that might help."""
    dataset, draft, run = preview.dataset, preview.draft, preview.run
    if draft.sheet and not (dataset and run):  # a few rows get another split than the settings would show
        return {"target"}
    if dataset is None:
        if not preview.trouble:
            return set()
        source = Path(draft.chosen["source"])
        may_be_text = draft.text is not None or (source.is_file() and not holds_files(source))
        return set(_FILE if may_be_text else _PHOTOS)
    shown = {"target", "task"} if run and not run.problem.coding.reconstructs else {"target"}
    if dataset.given_split is None or dataset.draws_validation:
        shown.add("split")
    if run and (len(run.problem.coding.classes) > 2 or run.experiment.versus):
        shown.add("versus")
    if dataset.table is not None:
        shown |= {"missing", "spelling", "shape"}
        if not draft.is_typed:
            shown |= {
                key for key in _FILE if key in dataset.table.form or getattr(draft.settings, key) is not None
            }
    elif dataset.image_size:
        shown |= {"size"} if dataset.synthetic else set(_PHOTOS)
    return shown


def _guess(key: str, preview: Preview) -> str:
    if key == "task" and preview.run and not preview.run.experiment.task:
        return "classes" if preview.run.problem.coding.classes else "a number"
    table = preview.dataset and preview.dataset.table
    guess = table.form.get(key, "") if table and getattr(preview.draft.settings, key) is None else ""
    return "0, none" if (key, guess) == ("header", "0") else guess


def _list_entries(key: str, text: str, automatic: str, preview: Preview) -> tuple[dict[str, str], str]:
    """Return the entries of a setting's list, and the current one. `text` is empty for an unset setting."""
    choices = _choices(key, preview)
    if text:  # it may be several columns
        choices.setdefault(text, text)
    if key != "target" and Experiment.controls()[key].unset:
        return {"": automatic, **choices}, text
    if key != "target" or text:
        return choices, text
    if preview.dataset and not (preview.run or preview.draft.sheet):
        return {"": "choose one", **choices}, ""  # the guess led to no run
    return choices, next((each.name for each in preview.columns if each.kind == "target"), "")


def _choices(key: str, preview: Preview) -> dict[str, str]:
    dataset, run = preview.dataset, preview.run
    table = dataset and dataset.table
    if key == "target" and preview.draft.sheet:
        return {name: name for name in preview.draft.sheet.names}
    if key == "target" and dataset:
        return dataset.target_choices
    if key == "versus" and run:
        return {name: name for name in target_classes(run)}
    if key == "color":
        return {"no": "no, gray", "yes": "yes"}
    if key == "sheet" and table:
        return {name: name for name in table.form.get("sheets", "").splitlines()}
    return dict(Experiment.controls()[key].choices)
