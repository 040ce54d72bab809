"""The form that describes a study. Its entries live in the Display, where walkthroughs can reach them."""

from functools import partial
from typing import Any, TypeVar

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies import form
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.view_options.studies import NOTHING
from mlpsim.gui import theme
from mlpsim.gui.numbers import counted
from mlpsim.gui.session import Session
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.widgets import Chooser, ElidedLabel, button, column, label, row, tip

Widget = TypeVar("Widget", bound=QWidget)
_VALUES_OF = {"vary": "vary_values", "also_vary": "also_values"}


def named(widget: Widget, name: str, title: str, about: str) -> Widget:
    widget.setObjectName(name)
    widget.setAccessibleName(title)
    widget.setToolTip(tip(about))
    return widget


def for_option(widget: Widget, key: str) -> Widget:
    control = Display.controls()[key]
    return named(widget, f"show-{key}", control.label, control.help)


def offer(chooser: Chooser, choices: dict[str, str], current: str) -> None:
    if not chooser.view().isVisible():
        chooser.offer(choices, current)


class StudyForm(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._workspace, self._studier = (
            session,
            session.workspace,
            StudyController.of(session),
        )
        self._refused: dict[str, str] = {}  # fields whose text could not be taken, and why
        self._shown: object = None
        self._problem = ""  # with the plan as a whole
        self._fields: dict[str, QLineEdit] = {}
        self._choosers: dict[str, Chooser] = {}
        self._and = label("and")
        first = row(label("Vary"), self._chooser("vary"), self._field("vary_values"), self._and)
        first.addWidget(self._chooser("also_vary"))
        first.addWidget(self._field("also_values"), 100)
        first.setStretch(2, 100)
        first.addStretch(1)
        seeds, scoring, folds = (
            self._field("seeds", "number"),
            self._chooser("score_on"),
            self._field("folds", "number"),
        )
        self._groups = named(
            Chooser("chip"),
            "fold-groups",
            "How folds are cut",
            "Stratified folds share out each class alike. Grouped ones keep a person's examples together. "
            "This sets Keep together for the whole project, so that the test set holds whole groups too.",
        )
        self._groups.chosen.connect(lambda name: session.attempt(partial(session.change, {"group_by": name})))
        self._folds, self._count = label("folds"), ElidedLabel()
        self._count.setObjectName("study-size")
        self._run = button("Run study", self._start, "primary", "Trains every combination, on all cores.")
        self._run.setObjectName("run-study")
        self._run.setStyleSheet("padding-top: 3px; padding-bottom: 3px;")
        second = row(label("Seeds"), seeds, label(" Score on"), scoring, folds, self._folds, self._groups)
        second.addWidget(self._count, 1)
        second.addWidget(self._run)
        self.complaint = label(role="complaint", wrap=True)
        self.complaint.setObjectName("study-complaint")
        column(first, second, self.complaint, on=self, spacing=5).setContentsMargins(12, 7, 10, 7)

    def refresh(self) -> None:
        workspace = self._workspace
        state = workspace.display, workspace.run.experiment, workspace.run.problem
        if state != self._shown:
            self._shown = state
            self._fill()
        complaint = next(iter(self._refused.values()), "") or self._problem or self._studier.complaint
        self.complaint.setText(complaint)
        self.complaint.setVisible(bool(complaint))
        self._groups.setEnabled("group_by" not in workspace.locked)
        self._run.setEnabled(bool(self._studier.job) or not {"run-study", "train"} & workspace.locked)
        self._run.setText("Cancel" if self._studier.job else "Run study")

    def _fill(self) -> None:
        display, run = self._workspace.display, self._workspace.run
        keys, varied = form.variable(run), form.varied(display, run)
        for (option, values), (key, text) in zip(_VALUES_OF.items(), varied, strict=True):
            own = {k: title for k, title in keys.items() if option == "vary" or k != varied[0][0]}
            offer(self._choosers[option], {NOTHING: NOTHING, **own}, key)
            self._set_text(values, text)
            self._fields[values].setVisible(key != NOTHING)
            if key != NOTHING:
                control = Experiment.controls()[key]
                choices = f" Any of: {', '.join(control.choices)}." * bool(control.choices)
                self._fields[values].setToolTip(
                    tip(f"{Display.controls()[values].help} {control.help}{choices}")
                )
        for widget in (self._and, self._choosers["also_vary"]):
            widget.setVisible(varied[0][0] != NOTHING)
        for chooser in (*self._choosers.values(), self._groups):  # a long name must not widen the window
            chooser.setMinimumWidth(theme.px(80))
        offer(self._choosers["score_on"], dict(Display.controls()["score_on"].choices), display.score_on)
        offer(self._groups, form.groupings(run), run.experiment.group_by or NOTHING)
        for key in ("seeds", "folds"):
            self._set_text(key, display.text(key))
        for each in (self._fields["folds"], self._folds, self._groups):
            each.setVisible(display.score_on == "folds")
        try:
            self._count.say(" " + counted(form.plan_of(display, run).run_count, "run"))
            self._problem = ""
        except InputError as error:
            self._count.say("")
            self._problem = str(error)

    def _set_text(self, key: str, text: str) -> None:
        field = self._fields[key]
        if not field.isModified() and key not in self._refused and field.text() != text:
            field.setText(text)
            field.setCursorPosition(0)

    def _chooser(self, key: str) -> Chooser:
        chooser = self._choosers[key] = for_option(Chooser("chip"), key)
        chooser.chosen.connect(partial(self._choose, key))
        return chooser

    def _field(self, key: str, role: str = "") -> QLineEdit:
        field = self._fields[key] = for_option(QLineEdit(), key)
        field.setProperty("role", role)
        field.editingFinished.connect(partial(self._take, key))
        return field

    def _choose(self, key: str, name: str) -> None:
        changes: dict[str, Any] = {key: name}
        if key in _VALUES_OF:
            changes[_VALUES_OF[key]] = ""
            self._fields[_VALUES_OF[key]].setModified(False)
        elif name != self._workspace.display.score_on:  # folds repeat the runs already
            changes["seeds"] = 1 if name == "folds" else Display().seeds
            self._refused.clear()
        self._workspace.show(changes)
        self._studier.complain()

    def _take(self, key: str) -> None:
        field, workspace = self._fields[key], self._workspace
        if not field.isModified():
            return
        field.setModified(False)
        changes = {key: field.text()}
        if key == "vary_values":  # they are for the setting on show, which may stand in for another
            changes["vary"] = form.varied(workspace.display, workspace.run)[0][0]
        try:
            workspace.show(changes)
            self._refused.pop(key, None)
        except InputError as error:
            self._refused[key] = str(error)
        self._shown = None
        self._studier.complain()

    def _start(self) -> None:
        if self._studier.job:
            self._studier.cancel()
            return
        for key in self._fields:  # the button takes no focus, so a field may be half typed
            self._take(key)
        try:
            if not self._refused and not self._session.tasks.reading:
                self._studier.start()
        except InputError as error:
            self._studier.complain(error)
