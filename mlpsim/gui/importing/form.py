"""The import's settings, each showing what was guessed until the user says otherwise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from mlpsim.data.coding import sorted_classes
from mlpsim.experiment.importing.draft import Preview
from mlpsim.experiment.settings import Experiment
from mlpsim.gui.widgets import STRETCH, Chooser, column, label, row, tip

_FILE = ("sheet", "separator", "decimal", "header", "encoding")
_KEYS = ("target", "task", "versus", "split", *_FILE, "missing", "spelling", "shape", "size", "fit", "color")
_LISTED = ("target", "task", "versus", "spelling", "sheet", "separator", "decimal", "fit", "color")


class Form(QWidget):
    def __init__(self, change: Callable[[str, str], object]) -> None:
        super().__init__()
        self.fields: dict[str, Chooser | QLineEdit] = {}
        self._shown: set[str] = set()
        self._rows = {key: self._row(key, partial(change, key)) for key in _KEYS}
        column(*self._rows.values(), STRETCH, on=self)

    def present(self, preview: Preview) -> None:
        settings = preview.run.experiment if preview.run else preview.draft.settings
        shown = _applying(preview)
        if preview.trouble:  # whatever was chosen may be the cause, and must stay within reach
            shown |= self._shown & preview.draft.chosen.keys()
        self._shown = shown
        for key, field in self.fields.items():
            self._rows[key].setVisible(key in shown)
            unset, guess = getattr(settings, key) is None, _guess(key, preview)
            automatic = f"{guess} (guessed)" if guess else Experiment.controls()[key].unset
            if isinstance(field, Chooser):
                choices = _choices(key, preview)
                if not unset:  # it may be several columns
                    choices.setdefault(settings.text(key), settings.text(key))
                if key != "target" and Experiment.controls()[key].unset:
                    choices = {"": automatic, **choices}
                current = "" if unset else settings.text(key)
                if key == "target" and unset:
                    current = next((c.name for c in preview.columns if c.kind == "target"), "")
                    if preview.dataset and preview.dataset.table and not (preview.run or preview.draft.sheet):
                        choices, current = {"": "choose one", **choices}, ""  # the guess led to no run
                if not field.view().isVisible():  # or the list would change under the pointer
                    field.offer(choices, current)
            elif not field.isModified():
                field.setText("" if unset else settings.text(key))
                field.setPlaceholderText(automatic)

    def finish_typing(self) -> None:
        """A click on a button leaves the focus in the field."""
        for field in self.fields.values():
            if isinstance(field, QLineEdit):
                field.editingFinished.emit()

    def _row(self, key: str, change: Callable[[str], object]) -> QWidget:
        control, made = Experiment.controls()[key], QWidget()
        field = self.fields[key] = Chooser() if key in _LISTED else QLineEdit()
        field.setObjectName(f"import-{key}")
        field.setAccessibleName(control.label)
        if isinstance(field, Chooser):
            field.chosen.connect(change)
        else:
            field.editingFinished.connect(partial(_entered, field, change))
        made.setToolTip(tip(control.help))
        row(label(control.label, "field"), field, on=made, spacing=0).setStretch(1, 1)
        return made


def _entered(field: QLineEdit, change: Callable[[str], object]) -> None:
    if field.isModified():
        field.setModified(False)
        change(field.text())


def _applying(preview: Preview) -> set[str]:
    """Where nothing could be read, all that might help."""
    dataset, draft, run = preview.dataset, preview.draft, preview.run
    from_text = not draft.is_typed
    if dataset is None:
        if draft.sheet or not preview.trouble:
            return {"target"} if draft.sheet else set()
        source = Path(draft.chosen["source"])
        return set(_FILE) if draft.text is not None or _may_be_a_table(source) else {"size", "fit", "color"}
    if draft.sheet and not run:  # a few rows get another split than the settings would show
        return {"target"}
    shown = {"target", *(("split",) if dataset.given_split is None or dataset.draws_validation else ())}
    if run:
        shown |= {
            "task",
            *(("versus",) if len(run.problem.coding.classes) > 2 or run.experiment.versus else ()),
        }
    if dataset.table is None:
        return shown | (
            set() if not dataset.image_size else {"size"} if dataset.synthetic else {"size", "fit", "color"}
        )
    guessed = {key for key in _FILE if key in dataset.table.form or getattr(draft.settings, key) is not None}
    return shown | {"missing", "spelling", "shape"} | (guessed if from_text else set())


def _may_be_a_table(source: Path) -> bool:
    return source.is_file() and not {".zip", ".tar", ".tgz"} & {*map(str.lower, source.suffixes)}


def _guess(key: str, preview: Preview) -> str:
    if key == "task" and preview.run and not preview.run.experiment.task:
        return "classes" if preview.run.problem.coding.classes else "a number"
    table = preview.dataset and preview.dataset.table
    guess = table.form.get(key, "") if table and getattr(preview.draft.settings, key) is None else ""
    return "0, none" if (key, guess) == ("header", "0") else guess


def _choices(key: str, preview: Preview) -> dict[str, str]:
    dataset, run = preview.dataset, preview.run
    table = dataset and dataset.table
    if key == "target" and preview.draft.sheet:
        return {name: name for name in preview.draft.sheet.names}
    if key == "target" and dataset:
        return {name: name for name in (table.names if table else dataset.labels)}
    if key == "versus" and run:
        labels = run.problem.dataset.labels[run.problem.coding.target][run.problem.split >= 0]
        return {name: name for name in sorted_classes(labels)[0]} if run.problem.coding.classes else {}
    if key == "color":
        return {"no": "no, gray", "yes": "yes"}
    if key == "sheet" and table:
        return {name: name for name in table.form.get("sheets", "").splitlines()}
    return dict(Experiment.controls()[key].choices)
