"""Keeps the surface up to date from another thread: roughly at once, and finely when nothing changes."""

import time
from functools import partial

from mlpsim.errors import InputError
from mlpsim.experiment.error_surface.computation import (
    SurfaceRequest,
    SurfaceResult,
    compute_surface,
    why_no_surface,
)
from mlpsim.gui.frame import Frame
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.memo import memo
from mlpsim.network.activations import Floats

_TASK_KEY = "error surface"
_LEAST_PAUSE = 0.15  # seconds between surfaces during training, which needs the processor too


class SurfaceController:
    """Computes one surface at a time. None waits: the next is of whatever is wanted by then."""

    def __init__(self, session: Session) -> None:
        self.surface: SurfaceResult | None = None
        self._session = session
        self._begun: tuple[Task, SurfaceRequest, bool] | None = None  # the last says whether it is fine
        self._paused_until = 0.0

    def update(self) -> None:
        request = request_of(self._session.frame)
        tasks, training = self._session.tasks, self._session.trainer.running
        if self._begun:
            task, earlier, fine = self._begun
            # A rough one may finish, or training and dragging would show nothing. A failure is not repeated.
            may_finish = tasks.is_busy(_TASK_KEY) and not fine and earlier.subject == request.subject
            if not task.cancelled and (may_finish or earlier == request):
                return
            self.stop()
        if self.surface is None or self.surface.request != request:
            if not training or time.monotonic() >= self._paused_until:
                self._begin(request, fine=False)
        elif not self.surface.fine and not training:
            self._begin(request, fine=True)

    def stop(self) -> None:
        self._session.tasks.cancel_key(_TASK_KEY)
        self._begun = None

    def _begin(self, request: SurfaceRequest, fine: bool) -> None:
        work, began = partial(compute_surface, request, fine, self.surface), time.monotonic()

        def show(surface: SurfaceResult) -> None:
            self.surface, self._begun, now = surface, None, time.monotonic()
            self._paused_until = now + max(now - began, _LEAST_PAUSE)
            self._session.redraw()

        self._begun = self._session.tasks.begin("", work, show, _TASK_KEY), request, fine


@memo
def controller_of(session: Session) -> SurfaceController:
    """Return the controller that a window's bar and views share."""
    return SurfaceController(session)


def request_of(frame: Frame) -> SurfaceRequest:
    return SurfaceRequest.of(frame.project.whole_run, frame.run, frame.evaluation.network, frame.display)


def surface_for(view: Canvas, frame: Frame, descending: bool = False) -> SurfaceResult | None:
    """Return the controller's latest surface. Without a window, as for a figure, compute it at once.

    A figure that is `descending` starts at the run's first weights, if no start was chosen.
    """
    if isinstance(view.editor, Session):
        surface = controller_of(view.editor).surface
        return surface if surface and surface.request.subject == request_of(frame).subject else None
    if why := why_no_surface(frame.run):
        raise InputError(why)
    surface = compute_surface(request_of(frame), fine=True)
    if descending and not surface.tracks:
        return compute_surface(surface.request._replace(start=tuple(surface.path[0].tolist())), True, surface)
    return surface


def start_descents(view: Canvas, point: Floats) -> None:
    view.editor.show({"descent_start": point.clip(-1e9, 1e9).tolist()})
