"""Keeps the surface up to date from another thread: roughly at once, and finely when all is at rest."""

import threading
import time
from dataclasses import replace
from typing import NamedTuple

from mlpsim.data.dataset import Report
from mlpsim.errors import Cancelled
from mlpsim.experiment.error_surface.computation import SurfaceRequest, SurfaceResult, surveyed
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.gui.views.error_surface.findings import POSTED, wish_of

_LEAST_REST = 0.15  # seconds between surveys during training, which needs the processor too


class _Job(NamedTuple):
    task: Task
    wish: SurfaceRequest
    fine: bool
    stale: threading.Event


class SurfaceController:
    """One survey runs, and none waits: the next is of whatever is wanted by then."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._job: _Job | None = None
        self._rested = 0.0

    @property
    def survey(self) -> SurfaceResult | None:
        return POSTED.get(self._session.workspace)

    def keep_up(self) -> None:
        wish, survey, job = wish_of(self._session.frame), self.survey, self._job
        if job and not job.task.cancelled and not (_failed(job.task) and job.wish != wish):
            # A rough one may finish, or training and dragging would show nothing.
            if job.wish.subject != wish.subject or (job.fine and job.wish != wish):
                job.stale.set()
            return
        self._job, training = None, self._session.trainer.running
        if survey is None or survey.wish != wish:
            if not training or time.monotonic() >= self._rested:
                self._begin(wish, fine=False)
        elif not survey.fine and not training:
            self._begin(wish, fine=True)

    def drop(self) -> None:
        if self._job:
            self._job.stale.set()

    def _begin(self, wish: SurfaceRequest, fine: bool) -> None:
        session, last, stale, began = self._session, self.survey, threading.Event(), time.monotonic()

        def work(report: Report) -> SurfaceResult | None:
            def check(fraction: float) -> None:
                if stale.is_set():
                    raise Cancelled
                report(0)  # for the window's closing

            try:
                return surveyed(wish, fine, last, check)
            except Cancelled:
                return None

        def take(survey: SurfaceResult | None) -> None:
            self._job, now = None, time.monotonic()
            self._rested = now + max(now - began, _LEAST_REST)
            if survey and not stale.is_set():
                POSTED[session.workspace] = survey
                session.frame = replace(session.frame)  # views are presented only with a new frame

        self._job = _Job(session.tasks.begin("", work, take), wish, fine, stale)


def _failed(task: Task) -> bool:
    return task.future.done() and task.future.exception() is not None
