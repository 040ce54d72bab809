"""Carries out the Compare tab's slow commands. It belongs to the window, so a study outlives the tab."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.notebook import Notebook
from mlpsim.experiment.outcome import first_step
from mlpsim.experiment.run import Run
from mlpsim.experiment.studies import current_study, run_list
from mlpsim.experiment.studies.job import Job, all_cores
from mlpsim.experiment.studies.rows import row_run
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.gui.editor import Notice
from mlpsim.gui.files.dialogs import Dialogs
from mlpsim.gui.session import Session
from mlpsim.storage.exporters.study_csv import write_study

_REDRAW_SECONDS = 0.25


class StudyController(QObject):
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        super().__init__(session)
        self._session, self._dialogs = session, dialogs
        self._executor = all_cores()
        self.job: Job | None = None
        self.error_message = ""  # why the last study could not be carried out
        self._stored_at = 0.0
        self._next_run_number = 1
        session.polled.connect(self._poll)

    @staticmethod
    def of(owner: QWidget | Session) -> "StudyController":
        """Return the controller of a session, or of the window that a widget is in."""
        parent = owner.window() if isinstance(owner, QWidget) else owner
        found = parent.findChild(StudyController)
        assert found
        return found

    def start(self, study: Study) -> None:
        """Check the study's rows in the background, and then begin the runs that it lacks."""

        def begin(job: Job) -> None:
            if self._session.frame.project.notebook.study_of(study.plan) is None:
                self._session.edit_latest(current_study.show_study)
            self.cancel()
            self.job = job
            self._store(job.study)
            job.start(self._executor)

        self.show_error()
        work = partial(Job, study, self._session.frame.run)
        # As a read, it gives way to any other data that is opened meanwhile.
        self._session.tasks.read("Preparing the study", work, begin).failed = self.show_error

    def resume(self) -> None:
        if self._session.edit_latest(lambda workspace: workspace.check_unlocked("run-study", "train")):
            self.start(self._selected())

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def close(self) -> None:
        self.cancel()
        self._executor.shutdown(cancel_futures=True)

    def show_error(self, error: object = "") -> None:
        """Show the error in the study form. Without an argument, clear it."""
        self.error_message = str(error)
        self._session.announce()

    def delete(self) -> None:
        study, source = self._selected(), self._session.frame.run.experiment.source

        def undelete() -> None:
            if self._session.frame.run.experiment.source == source:
                self._store(study)
                self._session.edit_latest(current_study.show_study)

        self._change_notebook(lambda notebook: notebook.without_study(study.plan))
        self._session.edit_latest(current_study.show_study)
        self._session.notify(Notice(f"Deleted: {study.plan.describe()}.", False, "Undelete", undelete))

    def export(self) -> None:
        session, plan = self._session, self._selected().plan
        stem = session.frame.path.stem if session.frame.path else "untitled"
        path = self._dialogs.where("Export the study", {".csv": "CSV table"}, f"{stem} study")
        if path and (study := session.frame.project.notebook.study_of(plan)):
            session.write_file(path, partial(write_study, study, path))

    def load_row(self, plan: Plan, row: int) -> None:
        self._load(plan.row_name(row), partial(row_run, plan, row, self._session.frame.run))

    def restore(self, listed: run_list.ListedRun) -> None:
        self._load(listed.name, partial(run_list.restored_run, listed.record, self._session.frame.run))

    def put_side_by_side(self, first: int, second: int) -> None:
        """Put the runs with these numbers side by side."""
        self._session.load_pair(partial(run_list.restored_pair, self._session.frame.project, first, second))

    def _selected(self) -> Study:
        return current_study.required_study(self._session.frame.project, self._session.frame.display)

    def _store(self, study: Study) -> None:
        self._stored_at = time.monotonic()
        self._change_notebook(lambda notebook: notebook.with_study(study))

    def _change_notebook(self, change: Callable[[Notebook], Notebook]) -> None:
        """Change it in the latest frame, since a study stays valid when the run changes."""
        self._session.edit_latest(lambda workspace: workspace.note(change))

    def _load(self, name: str, work: Callable[[Report], Run]) -> None:
        def announce(run: Run) -> None:
            if run.begun:
                self._session.say(f"Restored {name} with its weights.")
            else:
                self._session.say(f"Loaded the settings ({name}). {first_step(run)}")

        self._session.load(f"Loading {name}", work, announce, asking=False)

    def _poll(self) -> None:
        self._session.refresh_frame()
        notebook = self._session.frame.project.notebook
        if notebook.next_number < self._next_run_number:
            # Another project numbers its runs afresh, and must not find them hidden.
            self._session.show({"hidden_runs": (), "selected_run": 0})
        self._next_run_number = notebook.next_number
        if self.job:
            self._collect_results(self.job, notebook.study_of(self.job.plan))

    def _collect_results(self, job: Job, stored: Study | None) -> None:
        if stored is None:  # other data, another project or a walkthrough has replaced the study's project
            job.cancel()
            self.job = None
            self._session.announce()
        elif not job.running:
            self.job = None
            self._store(job.study)
            self._session.say(_ending(job.study))
            try:
                job.finish()
            except InputError as error:
                self.show_error(error)
        elif job.done_count != len(stored.trials) and time.monotonic() - self._stored_at > _REDRAW_SECONDS:
            self._store(job.study)


def _ending(study: Study) -> str:
    done, planned = len(study.trials), study.plan.run_count
    if not study.complete:
        return f"The study stopped after {done:,} of {planned:,} runs, which are kept."
    if len(study.plan.rows) == 1:
        return "The study is finished."
    return "The study is finished. Pick two rows to compare them, or click a result to load it."
