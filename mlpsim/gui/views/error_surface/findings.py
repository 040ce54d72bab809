"""How the views come by a survey, which takes a while."""

from weakref import WeakKeyDictionary

from mlpsim.errors import InputError
from mlpsim.experiment.error_surface.computation import (
    SurfaceRequest,
    SurfaceResult,
    surveyed,
    why_no_surface,
)
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas

POSTED: WeakKeyDictionary[Workspace, SurfaceResult] = WeakKeyDictionary()  # each window's latest


def wish_of(frame: Frame) -> SurfaceRequest:
    return SurfaceRequest.of(frame.project.whole_run, frame.run, frame.evaluation.network, frame.display)


def survey_for(view: Canvas, descending: bool = False) -> SurfaceResult | None:
    """In the window the tab's bar has the work done meanwhile. A view drawn as a figure must do it itself.

    A figure that is `descending` starts at the run's first weights, if no start was chosen.
    """
    if view.parentWidget() is not None:
        survey = POSTED.get(view.workspace)
        return survey if survey and survey.wish.subject == wish_of(view.frame).subject else None
    if why := why_no_surface(view.frame.run):
        raise InputError(why)
    survey = surveyed(wish_of(view.frame), fine=True)
    if descending and not survey.tracks:
        return surveyed(survey.wish._replace(start=tuple(survey.path[0].tolist())), True, survey)
    return survey
