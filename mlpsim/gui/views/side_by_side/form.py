"""The form in which the user chooses the change to compare the open run with."""

from functools import partial

from PySide6.QtWidgets import QFrame, QLineEdit

from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.side_by_side import suggestions
from mlpsim.experiment.side_by_side.differences import value_text
from mlpsim.experiment.side_by_side.pairing import pair_with_change
from mlpsim.gui import theme
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import (
    Chooser,
    ElidedLabel,
    button,
    column,
    label,
    named,
    show_unless_empty,
    tip,
)
from mlpsim.gui.wrapping_row import WrappingRow

_ABOUT_STARTING = (
    "Both networks start from the beginning. What this run has learned stays in the Compare tab."
)


class ChangeForm(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self._key = ""  # the setting that is chosen
        self._filled_from: object = None
        self._suggestions: list[suggestions.Suggestion] = []
        self._buttons = [
            named(button("", partial(self._take_suggestion, place), "chip"), f"suggestion-{place + 1}")
            for place in range(suggestions.MOST_SUGGESTIONS)
        ]
        close = partial(session.show, {"change_form": False})
        self._close = named(button("Cancel", close, "chip"), "cancel-change", about="Closes this form.")
        self._setting = named(
            Chooser("chip"), "changed-setting", "Setting", "The setting in which B differs."
        )
        self._setting.chosen.connect(self._choose_setting)
        self._own_value, self._hint = label(), ElidedLabel()
        self._choice = named(Chooser("chip"), "changed-value", "Value", "Its value for the second network.")
        self._field = named(QLineEdit(), "changed-value", "Value")
        self._field.returnPressed.connect(self._take_entry)
        self._start = named(
            button("Compare", self._take_entry, "primary"), "compare-with", about=_ABOUT_STARTING
        )
        self._start.setStyleSheet("padding-top: 3px; padding-bottom: 3px;")
        self._error = named(label(role="complaint", wrap=True), "change-complaint")
        self._error.hide()
        first = WrappingRow(label("Compare with", "heading"), *self._buttons)
        entry = label("Or change"), self._setting, self._own_value, self._choice, self._field, self._hint
        second = WrappingRow(*entry, self._close, self._start, grow=self._hint)
        column(first, second, self._error, on=self, spacing=5, margins=(12, 7, 10, 7))

    def refresh(self) -> None:
        frame = self._session.frame
        if (state := (frame.run.experiment, frame.problem)) != self._filled_from:
            self._filled_from = state
            self._fill_suggestions()
            self._fill_entry()
        self._field.setFixedWidth(theme.px(80))
        for each in (*self._buttons, self._start):
            each.setEnabled("compare-with" not in frame.locked)

    def _fill_suggestions(self) -> None:
        run = self._session.frame.run
        self._suggestions = suggestions.suggestions(run)
        for each in self._buttons[len(self._suggestions) :]:
            each.hide()
        for each, (key, _, title) in zip(self._buttons, self._suggestions, strict=False):
            show_unless_empty(each, title)
            setting = Experiment.controls()[key].label
            each.setToolTip(tip(f"{setting} is {value_text(run, key)} in this run. {_ABOUT_STARTING}"))

    def _fill_entry(self) -> None:
        run = self._session.frame.run
        labels = suggestions.changeable_settings(run)
        if self._key not in labels:
            self._key = next(iter(labels))
        control, values = Experiment.controls()[self._key], suggestions.other_values(self._key, run)
        self._setting.offer(labels, self._key)
        self._own_value.setText(f"from {value_text(run, self._key)} to")
        is_choice = bool(control.choices) or isinstance(getattr(run.experiment, self._key), bool)
        self._choice.setVisible(is_choice)
        self._field.setVisible(not is_choice)
        first, *others = values or [""]
        self._choice.offer(values, first)
        self._field.setText(first)
        self._field.setToolTip(tip(control.help))
        self._hint.say(f"or try {', '.join(others)}" if others and not is_choice else "", shorter=" ")
        self._complain("")

    def _choose_setting(self, key: str) -> None:
        self._key = key
        self._fill_entry()

    def _take_suggestion(self, place: int) -> None:
        self._compare(self._suggestions[place].key, self._suggestions[place].value)

    def _take_entry(self) -> None:
        self._compare(self._key, self._choice.currentData() if self._field.isHidden() else self._field.text())

    def _compare(self, key: str, value: str) -> None:
        self._complain("")
        try:
            task = self._session.load_pair(partial(pair_with_change, self._session.frame.run, {key: value}))
        except InputError as error:
            self._complain(error)
        else:
            task.failed = self._complain

    def _complain(self, error: object) -> None:
        show_unless_empty(self._error, str(error))
