"""The Compare tab's controls: the study form, and the commands for what is on show."""

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from mlpsim.data.words import counted
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import kept_epoch
from mlpsim.experiment.studies import current_study, run_list
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.numbers import error_text, percent
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.views.studies.form import StudyForm
from mlpsim.gui.widgets import Chooser, ElidedLabel, column, label, named, option_list, row, show_unless_empty
from mlpsim.gui.wrapping_row import WrappingRow

_BESIDE = "Side by side"
_EVALUATE = "Evaluate on the test set"


class CompareBar(Bar):
    _selected: run_list.ListedRun

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._controller = StudyController.of(session)
        self._form = StudyForm(session)
        self._compared = option_list("compared")
        self._compared.chosen.connect(self._show)
        self._for_runs, self._for_study = self._run_commands(), self._study_commands()
        self._meter = named(QProgressBar(textVisible=False), "study-progress", "Study progress", "Runs done.")
        self._progress = named(ElidedLabel(), "study-status")
        about = "The last step, once you have chosen and trained a network. Every look is counted."
        self._evaluate = self.add_command("evaluate", _EVALUATE, current_study.evaluate, about)
        self._score = named(label(role="heading"), "test-result", "Test score", "Of the current run.")
        for_choice = self._compared, self._for_runs, self._for_study
        line = WrappingRow(
            *for_choice, self._meter, self._progress, self._score, self._evaluate, grow=self._progress
        )
        self._notes = named(label(role="muted", wrap=True), "study-notes", "Cautions", "About this study.")
        column(self._form, line, self._notes, on=self)
        self.refresh()  # before it is shown: all its controls at once would widen the window

    def refresh(self) -> None:
        project, display = self.session.frame.project, self.session.frame.display
        studies, study = project.notebook.studies, current_study.study_on_show(project, display)
        self._form.refresh()
        titles = {str(n): f"Study {n}: {each.plan.describe()}" for n, each in enumerate(studies, 1)}
        current = str(studies.index(study) + 1) if study else "runs"
        self._compared.offer_unless_open({"runs": "Your runs", **titles}, current)
        self._compared.setFixedWidth(theme.px(240 if study else 100))
        notes = [_note_on_looking_back(project)] if project.future else []
        # One set of commands is hidden before the other is shown, or the two would widen the window.
        if study:
            self._for_runs.hide()
            self._for_study.show()
            self._resume.setVisible(not study.complete and not self._controller.job)
            self._export.setEnabled(bool(study.trials))
            notes += study.notes
        else:
            self._for_study.hide()
            self._for_runs.show()
            self._refresh_run_commands(run_list.listed_runs(project, display))
        show_unless_empty(self._notes, " ".join(notes))
        self._refresh_progress(study)
        self._refresh_test()

    def _run_commands(self) -> QWidget:
        self._name = named(QLineEdit(), "run-name", "Name of the run", "Type to rename the selected run.")
        self._name.setMaxLength(run_list.LONGEST_NAME)
        self._name.editingFinished.connect(self._rename)
        about = "A pinned run stays near the top, and keeps its weights however many follow."
        self._pin = self.add_button("pin-run", "Pin", self._toggle_pinned, about)
        about = "Takes the selected run off the list, or puts it back."
        self._delete = self.add_button("delete-run", "Delete", self._toggle_deleted, about)
        about = "Makes the selected run the current one, with its weights if they were kept."
        self._restore = self.add_command(
            "restore-run", "Restore", lambda _: self._controller.restore(self._selected), about
        )
        about = "Puts the selected run side by side with the one that you choose here."
        self._beside = named(Chooser("chip"), "run-beside", "Side by side with", about)
        self._beside.chosen.connect(self._put_side_by_side)
        commands = QWidget()
        row(self._name, self._pin, self._delete, self._restore, self._beside, on=commands)
        return commands

    def _study_commands(self) -> QWidget:
        add, controller = self.add_button, self._controller
        self._resume = add("resume-study", "Go on", controller.resume, "Does the runs that are missing.")
        self._export = add("export-study", "CSV…", controller.export, "Exports this study as a table.")
        delete = add("delete-study", "Delete", controller.delete, "Deletes this study.")
        commands = named(QWidget(), "show-study")
        row(self._resume, self._export, delete, on=commands)
        return commands

    def _refresh_run_commands(self, listed: list[run_list.ListedRun]) -> None:
        selected = run_list.selected_run(listed, self.session.frame.display)
        others = {
            str(each.record.number): ": ".join(filter(None, (each.name, each.rarest_first)))
            for each in listed
            if each is not selected and not each.record.deleted
        }
        self._beside.offer_unless_open({"": _BESIDE, **others}, "")
        self._beside.setFixedWidth(self._beside.fontMetrics().horizontalAdvance(_BESIDE) + theme.px(32))
        self._beside.setEnabled(bool(others) and "compare-with" not in self.session.frame.locked)
        self._selected, record = selected, selected.record
        if not self._name.isModified() and self._name.text() != selected.name:
            self._name.setText(selected.name)
        self._name.setFixedWidth(theme.px(110))
        self._pin.setText("Unpin" if record.pinned else "Pin")
        self._delete.setText("Undelete" if record.deleted else "Delete")
        for widget in (self._name, self._pin):
            widget.setEnabled(bool(record.history.epochs[-1]) and not record.deleted)
        for widget in (self._delete, self._restore):
            widget.setEnabled(not selected.current)

    def _refresh_progress(self, shown: Study | None) -> None:
        job = self._controller.job
        self._meter.setVisible(job is not None and shown is not None)
        self._meter.setFixedWidth(theme.px(70))
        if job:
            self._meter.setMaximum(job.plan.run_count)
            self._meter.setValue(job.done_count)
            left = _time_left(job.seconds_left)
            self._progress.say(f"{job.done_count:,} of {job.plan.run_count:,}, {left}", left)
        elif shown and not shown.complete:
            self._progress.say(f"{len(shown.trials):,} of {shown.plan.run_count:,} runs done")
        else:
            self._progress.say("")

    def _refresh_test(self) -> None:
        frame, score = self.session.frame, self.session.frame.test_score
        epoch = f"epoch {kept_epoch(frame.run):,}" if frame.project.future else ""
        self._evaluate.setText(f"Evaluate {epoch}" if epoch else _EVALUATE)
        self._evaluate.setVisible(score is None)
        self._evaluate.setEnabled(not {"evaluate", "reveal"} & frame.locked)
        self._score.setVisible(score is not None)
        if score:
            value = f"RMSE {error_text(score.rmse)}" if score.accuracy is None else percent(score.accuracy)
            if epoch:
                value += f" at {epoch}"
            self._score.setText(f"Test {value}, {counted(frame.project.test_looks, 'look')}")

    def _show(self, name: str) -> None:
        if name == "runs":
            self.session.show({"compared": "runs"})
        else:
            self.edit(lambda workspace: current_study.show_study(workspace, int(name)))

    def _put_side_by_side(self, other: str) -> None:
        if other:
            self.edit(lambda _: self._controller.put_side_by_side(self._selected.record.number, int(other)))

    def _edit_selected(self, **changes: object) -> None:
        self.edit(lambda workspace: run_list.edit_selected(workspace, **changes))

    def _toggle_pinned(self) -> None:
        self._edit_selected(pinned=not self._selected.record.pinned)

    def _toggle_deleted(self) -> None:
        self._edit_selected(deleted=not self._selected.record.deleted, pinned=False)

    def _rename(self) -> None:
        if self._name.isModified():
            self._name.setModified(False)
            self._edit_selected(name=" ".join(self._name.text().split()))


def _note_on_looking_back(project: Project) -> str:
    return (
        f"Looking back at epoch {project.run.state.epoch:,} of {project.whole_run.state.epoch:,}. The test "
        f"set scores the weights of epoch {kept_epoch(project.run):,}, and a new study takes the settings as "
        "they were then. The list of runs and its buttons go by the whole run."
    )


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return "starting"
    if seconds >= 90:
        return f"{round(seconds / 60):,} min left"
    return f"{max(round(seconds), 1)} s left"
