"""The form that describes a study. Its entries live in the Display, where walkthroughs can reach them."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QLineEdit

from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies import form
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.view_options.studies import NOTHING
from mlpsim.gui.session import Session
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.widgets import (
    Chooser,
    GrowingField,
    button,
    column,
    for_option,
    label,
    named,
    option_list,
    show_unless_empty,
    tip,
)
from mlpsim.gui.wrapping_row import WrappingRow

_VALUES_OF = {"vary": "vary_values", "also_vary": "also_values"}


class StudyForm(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._controller = session, StudyController.of(session)
        self._field_errors: dict[str, str] = {}  # by the option whose text was refused
        self._plan_error = ""
        self._filled_from: object = None
        self._fields: dict[str, QLineEdit] = {}
        self._choosers: dict[str, Chooser] = {}
        self._and = label("and")
        varied = label("Vary"), self._add_chooser("vary"), self._add_field("vary_values")
        also_varied = self._and, self._add_chooser("also_vary"), self._add_field("also_values")
        first = WrappingRow(*varied, *also_varied)
        seeds, scoring = self._add_field("seeds", "number"), self._add_chooser("score_on")
        folds = self._add_field("folds", "number")
        about = (
            "Stratified folds share out each class alike. Grouped ones keep a person's examples together. "
            "This sets Keep together for the whole project, so that the test set holds whole groups too."
        )
        self._groups = named(Chooser("chip"), "fold-groups", "How folds are cut", about)
        self._groups.chosen.connect(lambda name: session.attempt(partial(session.change, {"group_by": name})))
        self._folds, self._count = label("folds"), label(role="muted")
        self._count.setObjectName("study-size")
        self._run = button("Run study", self._start, "primary", "Trains every combination, on all cores.")
        self._run.setObjectName("run-study")
        self._run.setStyleSheet("padding-top: 3px; padding-bottom: 3px;")
        scoring_parts = label(" Score on"), scoring, folds, self._folds, self._groups
        second = WrappingRow(label("Seeds"), seeds, *scoring_parts, self._count, self._run, grow=self._count)
        self._error = named(label(role="complaint", wrap=True), "study-complaint")
        column(first, second, self._error, on=self, spacing=5, margins=(12, 7, 10, 7))

    def refresh(self) -> None:
        frame, job = self._session.frame, self._controller.job
        if (state := (frame.display, frame.run.experiment, frame.problem)) != self._filled_from:
            self._filled_from = state
            self._fill()
        errors = [*self._field_errors.values(), self._plan_error, self._controller.error_message]
        show_unless_empty(self._error, next(filter(None, errors), ""))
        self._groups.setEnabled("group_by" not in frame.locked)
        self._run.setEnabled(bool(job) or not {"run-study", "train"} & frame.locked)
        self._run.setText("Cancel" if job else "Run study")

    def _fill(self) -> None:
        display, run = self._session.frame.display, self._session.frame.run
        labels = form.variable_settings(run)
        (first, first_values), (second, second_values) = form.varied_settings(display, run)
        self._fill_varied("vary", labels, first, first_values)
        labels.pop(first, None)
        self._fill_varied("also_vary", labels, second, second_values)
        for widget in (self._and, self._choosers["also_vary"]):
            widget.setVisible(first != NOTHING)
        scorings = Display.controls()["score_on"].choices
        self._choosers["score_on"].offer_unless_open(scorings, display.score_on)
        self._groups.offer_unless_open(form.groupings(run), run.experiment.group_by or NOTHING)
        for key in ("seeds", "folds"):
            self._set_text(key, display.text(key))
        for each in (self._fields["folds"], self._folds, self._groups):
            each.setVisible(display.score_on == "folds")
        try:
            self._count.setText(" " + counted(form.plan_of(display, run).run_count, "run"))
            self._plan_error = ""
        except InputError as error:
            self._count.clear()
            self._plan_error = str(error)

    def _fill_varied(self, option: str, labels: dict[str, str], setting: str, values: str) -> None:
        """Show one varied setting among those on offer, with its values."""
        values_key = _VALUES_OF[option]
        self._choosers[option].offer_unless_open({NOTHING: NOTHING, **labels}, setting)
        self._set_text(values_key, values)
        self._fields[values_key].setVisible(setting != NOTHING)
        if control := Experiment.controls().get(setting):
            about = f"{Display.controls()[values_key].help} {control.help}"
            if control.choices:
                about += f" Any of: {', '.join(control.choices)}."
            self._fields[values_key].setToolTip(tip(about))

    def _set_text(self, key: str, text: str) -> None:
        field = self._fields[key]
        if not field.isModified() and key not in self._field_errors and field.text() != text:
            field.setText(text)
            field.setCursorPosition(0)

    def _add_chooser(self, key: str) -> Chooser:
        chooser = self._choosers[key] = option_list(key)
        chooser.chosen.connect(partial(self._choose, key))
        return chooser

    def _add_field(self, key: str, role: str = "") -> QLineEdit:
        field = self._fields[key] = for_option(QLineEdit() if role else GrowingField(), key)
        field.setProperty("role", role)
        field.editingFinished.connect(partial(self._apply_field, key))
        return field

    def _choose(self, key: str, name: str) -> None:
        changes: dict[str, Any] = {key: name}
        if key in _VALUES_OF:
            changes[_VALUES_OF[key]] = ""
            self._fields[_VALUES_OF[key]].setModified(False)
        elif name != self._session.frame.display.score_on:  # folds repeat the runs already
            changes["seeds"] = 1 if name == "folds" else Display().seeds
            self._field_errors.clear()
        self._session.show(changes)
        self._controller.show_error()

    def _apply_field(self, key: str) -> None:
        field, frame = self._fields[key], self._session.frame
        if not field.isModified():
            return
        field.setModified(False)
        changes = {key: field.text()}
        if key == "vary_values":  # they are for the setting on show, which may stand in for another
            changes["vary"] = form.varied_settings(frame.display, frame.run)[0][0]
        try:
            frame.display.updated(changes)
        except InputError as error:  # it belongs beside the field, and not in a notice
            self._field_errors[key] = str(error)
        else:
            self._field_errors.pop(key, None)
            self._session.show(changes)
        self._filled_from = None
        self._controller.show_error()

    def _start(self) -> None:
        if self._controller.job:
            self._controller.cancel()
            return
        for key in self._fields:  # the button takes no focus, so a field may be half typed
            self._apply_field(key)
        frame = self._session.frame
        try:
            if not self._field_errors and not self._session.tasks.reading:
                self._controller.start(Study(form.plan_of(frame.display, frame.run)))
        except InputError as error:
            self._controller.show_error(error)
