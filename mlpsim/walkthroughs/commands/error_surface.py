"""What can be done and measured on the error surface."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.error_surface.computation import (
    LONGEST_REPLAY,
    SurfaceRequest,
    error_function_of,
    why_no_surface,
)
from mlpsim.experiment.error_surface.descents import KINDS, TrialDescent, descents
from mlpsim.experiment.error_surface.error_function import ErrorFunction
from mlpsim.experiment.error_surface.weight_path import weight_path_of
from mlpsim.experiment.view_options.error_surface import SurfaceOptions
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.pruning import flat
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure

Point = tuple[float, float]


def _request(workspace: Workspace) -> SurfaceRequest:
    return SurfaceRequest.of(
        workspace.project.whole_run, workspace.run, workspace.evaluation.network, workspace.display
    )


@lru_cache(maxsize=1)  # a condition reads several measures of one moment
def _surface_and_tracks(request: SurfaceRequest) -> tuple[ErrorFunction, dict[str, TrialDescent]]:
    path = weight_path_of(request.run, LONGEST_REPLAY) if request.along_path else None
    error_function = error_function_of(request, path)
    if not request.start:
        return error_function, {}
    return error_function, descents(error_function, request.start, request.stride, request.steps)


def _point(given: Any) -> Point | None:
    return SurfaceOptions().updated({"descent_start": given}).descent_start if given else None


def _descend(workspace: Workspace, start: Point | None) -> None:
    workspace.check_unlocked("descend")
    if why := why_no_surface(workspace.run):
        raise InputError(why)
    if start is None:
        first = flat.values(workspace.run.restore_points[0].state.network)
        start = _surface_and_tracks(_request(workspace))[0].plane.project(first).tolist()
    workspace.show({"descent_start": start})


def _describe(start: Point | None) -> str:
    return f"click the surface at ({start[0]:g}, {start[1]:g})" if start else "press Descend"


def _of_track(kind: str, read: Callable[[TrialDescent], float], workspace: Workspace) -> float:
    tracks = {} if why_no_surface(workspace.run) else _surface_and_tracks(_request(workspace))[1]
    return read(tracks[kind]) if tracks else math.nan


def _last_error(track: TrialDescent) -> float:
    return math.inf if track.diverged else float(track.errors[-1])


def _rises(track: TrialDescent) -> float:
    return int((np.diff(track.errors) > 1e-9 * track.errors[0]).sum())  # rounding at the bottom is no rise


def _path_share(workspace: Workspace) -> float:
    if why_no_surface(workspace.run):
        return math.nan
    return sum(_surface_and_tracks(_request(workspace)._replace(along_path=True, start=None))[0].plane.shares)


_TRACK_MEASURES = {
    "error": ("Training error after the {} descent's last step; infinite if it diverged", _last_error),
    "rises": ("Steps of the {} descent in which the error went up", _rises),
}
MEASURES = {
    "descending": Measure("Descents have been started", lambda w: w.display.descent_start is not None),
    "start_error": Measure(
        "Training error where the descents start",
        partial(_of_track, KINDS[0], lambda track: float(track.errors[0])),
    ),
    "path_share": Measure("The share of the run's path that its plane holds, 0 to 1", _path_share),
    **{
        f"{kind}_{name}": Measure(about.format(kind), partial(_of_track, kind, read))
        for name, (about, read) in _TRACK_MEASURES.items()
        for kind in KINDS
    },
}
BUTTONS = ("descend",)
ACTIONS = {"descend": ActionKind(_point, _descend, _describe, slow=True)}
