"""Carries out the Compare tab's slow commands. It belongs to the window, so a study outlives the tab."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.outcome import first_step
from mlpsim.experiment.run import Run
from mlpsim.experiment.studies import current_study, run_list
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.rows import row_run
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.experiment.studies.summary import row_name
from mlpsim.gui.editor import Notice
from mlpsim.gui.files.dialogs import Dialogs
from mlpsim.gui.session import Session
from mlpsim.storage.exporters.study_csv import write_study

_REDRAW_SECONDS = 0.25


class StudyController(QObject):
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        super().__init__(session)
        self._session, self._workspace, self._dialogs = session, session.workspace, dialogs
        self._executor = current_study.all_cores()
        self.job: Job | None = None
        self.plan: Plan | None = None  # the job's
        self.complaint = ""
        self._noted = 0.0
        self._next_number = 1
        session.polled.connect(self._follow)
        session.polled.connect(self._forget_other_runs)

    @staticmethod
    def of(widget: QWidget | Session) -> "StudyController":
        found = (widget.window() if isinstance(widget, QWidget) else widget).findChild(StudyController)
        assert found
        return found

    def start(self) -> None:
        self._begin(current_study.new_study(self._workspace))

    def go_on(self) -> None:
        self._workspace.check_unlocked("run-study", "train")
        self._begin(current_study.required_study(self._workspace))

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def close(self) -> None:
        self.cancel()
        self._executor.shutdown(cancel_futures=True)

    def complain(self, about: object = "") -> None:
        self.complaint = str(about)
        self._session.announce()

    def remove(self) -> None:
        workspace, study = self._workspace, current_study.required_study(self._workspace)
        source = workspace.run.experiment.source

        def bring_back() -> None:
            if workspace.run.experiment.source == source:
                workspace.note(lambda notebook: notebook.with_study(study))
                current_study.show_study(workspace)

        workspace.note(lambda notebook: notebook.without_study(study.plan))
        current_study.show_study(workspace)
        self._session.notify(Notice(f"Deleted: {study.plan.describe()}.", False, "Undelete", bring_back))

    def export(self) -> None:
        plan = current_study.required_study(self._workspace).plan
        stem = self._workspace.path.stem if self._workspace.path else "untitled"
        path = self._dialogs.where("Export the study", {".csv": "CSV table"}, f"{stem} study")
        if path and (study := self._workspace.project.notebook.study_of(plan)):
            self._session.tasks.write(
                f"Writing {path.name}",
                partial(write_study, study, path),
                lambda _: self._session.say(f"Saved {path}."),
            )

    def load_row(self, study: Study, row: int) -> None:
        self._load(row_name(study, row), partial(row_run, study.plan, row, self._workspace.run))

    def restore(self, entry: run_list.ListedRun) -> None:
        self._load(entry.name, partial(run_list.restored, entry.record, self._workspace.run))

    def _load(self, name: str, work: Callable[[Report], Run]) -> None:
        def tell(run: Run) -> None:
            self._session.say(
                f"Restored {name} with its weights."
                if run.begun
                else f"Loaded the settings ({name}). {first_step(run)}"
            )

        self._session.load(f"Loading {name}", work, tell, asking=False)

    def _begin(self, study: Study) -> None:
        def take(job: Job) -> None:
            if self._workspace.project.notebook.study_of(study.plan) is None:
                current_study.show_study(self._workspace)
            self.cancel()
            self.job, self.plan = job, study.plan
            self._note(job.study)
            job.start(self._executor)

        self.complain()
        work = partial(Job, study, self._workspace.run)
        # As a read, it gives way to any other data that is opened meanwhile.
        self._session.tasks.read("Preparing the study", work, take).failed = self.complain

    def _follow(self) -> None:
        job, plan = self.job, self.plan
        if not (job and plan):
            return
        kept = self._workspace.project.notebook.study_of(plan)
        if kept is None:  # other data, another project or a walkthrough has taken the workspace
            job.cancel()
            self.job = self.plan = None
            self._session.announce()
        elif not job.running:
            self.job = self.plan = None
            self._note(job.study)
            self._session.say(_ending(job.study))
            try:
                job.finish()
            except InputError as error:
                self.complain(error)
        elif job.done_count != len(kept.trials) and time.monotonic() - self._noted > _REDRAW_SECONDS:
            self._note(job.study)

    def _forget_other_runs(self) -> None:
        """Another project numbers its runs afresh, and must not find them hidden."""
        before, self._next_number = self._next_number, self._workspace.project.notebook.next_number
        if self._next_number < before:
            self._workspace.show({"hidden_runs": (), "selected_run": 0})

    def _note(self, study: Study) -> None:
        self._noted = time.monotonic()
        self._workspace.note(lambda notebook: notebook.with_study(study))


def _ending(study: Study) -> str:
    if study.complete:
        more = " Pick two rows to compare them, or click a result to load it." * (len(study.plan.rows) > 1)
        return f"The study is finished.{more}"
    return f"The study stopped after {len(study.trials):,} of {study.plan.run_count:,} runs, which are kept."
