"""The Compare tab's controls: the study form, and the commands for what is on show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QProgressBar, QPushButton, QSizePolicy, QWidget

from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import kept_epoch
from mlpsim.experiment.studies import current_study, run_list
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.numbers import counted, error_text, percent
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.views.studies.form import StudyForm, for_option, named, offer
from mlpsim.gui.widgets import Chooser, ElidedLabel, button, column, label, row

_EVALUATE = "Evaluate on the test set"


class CompareBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._workspace, self._studier = session.workspace, StudyController.of(session)
        self._form = StudyForm(session)
        self._showing = for_option(Chooser("chip"), "compared")
        self._showing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._showing.chosen.connect(self._show)
        self._for_runs, self._for_study = self._run_commands(), self._study_commands()
        self._meter = named(QProgressBar(textVisible=False), "study-progress", "Study progress", "Runs done.")
        self._progress = ElidedLabel()
        self._progress.setObjectName("study-status")
        self._evaluate = self._button(
            "evaluate",
            _EVALUATE,
            partial(current_study.evaluate, self._workspace),
            "The last step, once you have chosen and trained a network. Every look is counted.",
        )
        self._score = named(label(role="heading"), "test-result", "Test score", "Of the current run.")
        line = row(self._showing, self._for_runs, self._for_study, self._meter, self._progress)
        line.setStretch(0, 2)
        line.setStretch(4, 1)
        line.addWidget(self._score)
        line.addWidget(self._evaluate)
        self._notes = named(label(role="muted", wrap=True), "study-notes", "Cautions", "About this study.")
        column(self._form, line, self._notes, on=self)
        self.refresh()  # before it is shown: all its controls at once would widen the window

    def refresh(self) -> None:
        project, display = self.session.frame.project, self._workspace.display
        studies, study = project.notebook.studies, current_study.study_on_show(project, display)
        self._form.refresh()
        titles = {str(n): f"Study {n}: {each.plan.describe()}" for n, each in enumerate(studies, 1)}
        offer(
            self._showing, {"runs": "Your runs", **titles}, str(studies.index(study) + 1) if study else "runs"
        )
        self._showing.setMinimumWidth(theme.px(90))
        self._showing.setMaximumWidth(theme.px(300 if study else 110))
        (self._for_runs if study else self._for_study).hide()
        (self._for_study if study else self._for_runs).show()
        if study:
            self._go_on.setVisible(not study.complete and not self._studier.job)
            self._export.setEnabled(bool(study.trials))
        else:
            self._refresh_runs()
        self._notes.setText(" ".join([*_looking_back(project), *(study.notes if study else ())]))
        self._notes.setVisible(bool(self._notes.text()))
        self._refresh_progress(study)
        self._refresh_test()

    def _run_commands(self) -> QWidget:
        self._name = named(QLineEdit(), "run-name", "Name of the run", "Type to rename the selected run.")
        self._name.setMaxLength(run_list.LONGEST_NAME)
        self._name.editingFinished.connect(lambda: self.session.attempt(self._rename))
        self._pin = self._button(
            "pin-run",
            "Pin",
            lambda: run_list.edit_selected(self._workspace, pinned=not self._selected.record.pinned),
            "A pinned run stays near the top, and keeps its weights however many follow.",
        )
        self._delete = self._button(
            "delete-run",
            "Delete",
            lambda: run_list.edit_selected(
                self._workspace, deleted=not self._selected.record.deleted, pinned=False
            ),
            "Takes the selected run off the list, or puts it back.",
        )
        self._restore = self._button(
            "restore-run",
            "Restore",
            lambda: self._studier.restore(self._selected),
            "Makes the selected run the current one, with its weights if they were kept.",
        )
        commands = QWidget()
        row(self._name, self._pin, self._delete, self._restore, on=commands)
        return commands

    def _study_commands(self) -> QWidget:
        studier = self._studier
        self._go_on = self._button("resume-study", "Go on", studier.go_on, "Does the runs that are missing.")
        self._export = self._button("export-study", "CSV…", studier.export, "Exports this study as a table.")
        remove = self._button("delete-study", "Delete", studier.remove, "Deletes this study.")
        commands = QWidget()
        commands.setObjectName("show-study")
        row(self._go_on, self._export, remove, on=commands)
        return commands

    @property
    def _selected(self) -> run_list.ListedRun:
        display = self._workspace.display
        return run_list.selected(run_list.entries(self._workspace.project, display), display)

    def _refresh_runs(self) -> None:
        entry = self._selected
        trained = bool(entry.record.history.epochs[-1])
        if not self._name.isModified() and self._name.text() != entry.name:
            self._name.setText(entry.name)
        self._name.setFixedWidth(theme.px(120))
        self._pin.setText("Unpin" if entry.record.pinned else "Pin")
        self._delete.setText("Undelete" if entry.record.deleted else "Delete")
        for widget in (self._name, self._pin):
            widget.setEnabled(trained and not entry.record.deleted)
        for each in (self._delete, self._restore):
            each.setEnabled(not entry.current)

    def _refresh_progress(self, shown: Study | None) -> None:
        job, plan = self._studier.job, self._studier.plan
        self._meter.setVisible(job is not None and shown is not None)
        self._meter.setFixedWidth(theme.px(70))
        if job and plan:
            self._meter.setMaximum(plan.run_count)
            self._meter.setValue(job.done_count)
            left = _time_left(job.seconds_left)
            self._progress.say(f"{job.done_count:,} of {plan.run_count:,}, {left}", left)
        elif shown and not shown.complete:
            self._progress.say(f"{len(shown.trials):,} of {shown.plan.run_count:,} runs done")
        else:
            self._progress.say("")

    def _refresh_test(self) -> None:
        workspace, score = self._workspace, self._workspace.test_score
        epoch = f"epoch {kept_epoch(workspace.run):,}" if workspace.project.future else ""
        self._evaluate.setText(f"Evaluate {epoch}" if epoch else _EVALUATE)
        self._evaluate.setVisible(score is None)
        self._evaluate.setEnabled(not {"evaluate", "reveal"} & workspace.locked)
        self._score.setVisible(score is not None)
        if score:
            value = f"RMSE {error_text(score.rmse)}" if score.accuracy is None else percent(score.accuracy)
            value += f" at {epoch}" * bool(epoch)
            self._score.setText(f"Test {value}, {counted(workspace.project.test_looks, 'look')}")

    def _button(self, name: str, text: str, command: Callable[[], object], about: str) -> QPushButton:
        made = button(text, partial(self.session.attempt, command), "chip", about)
        made.setObjectName(name)
        return made

    def _show(self, name: str) -> None:
        if name == "runs":
            self._workspace.show({"compared": "runs"})
        else:
            current_study.show_study(self._workspace, int(name))

    def _rename(self) -> None:
        if self._name.isModified():
            self._name.setModified(False)
            run_list.edit_selected(self._workspace, name=" ".join(self._name.text().split()))


def _looking_back(project: Project) -> list[str]:
    if not project.future:
        return []
    return [
        f"Looking back at epoch {project.run.state.epoch:,} of {project.future.state.epoch:,}. The test set "
        f"scores the weights of epoch {kept_epoch(project.run):,}, and a new study takes the settings as "
        "they were then. The list of runs and its buttons go by the whole run."
    ]


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return "starting"
    return f"{round(seconds / 60):,} min left" if seconds >= 90 else f"{max(round(seconds), 1)} s left"
