"""Works out all that the error surface's views show."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.error_surface.contour_grid import FINE, ROUGH, ContourGrid, Extent, contour_grid_of
from mlpsim.experiment.error_surface.descents import DescentSettings, TrialDescent, descents
from mlpsim.experiment.error_surface.error_function import ErrorFunction
from mlpsim.experiment.error_surface.plane import WeightPlane
from mlpsim.experiment.error_surface.weight_pairs import Pair, chosen_pair
from mlpsim.experiment.error_surface.weight_path import WeightPath, weight_path_of
from mlpsim.experiment.run import Run
from mlpsim.experiment.view_options.error_surface import SurfaceOptions
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

_QUICK_REPLAY, LONGEST_REPLAY = 0.05, 10.0  # in seconds of training


def why_no_surface(run: Run) -> str | None:
    return run.method.why_no_error_surface or None


class SurfaceRequest(NamedTuple):
    run: Run  # the whole of it, even while an earlier epoch is on show
    network: Network  # the weights on show
    pair: Pair
    along_path: bool
    reach: str
    start: tuple[float, float] | None
    stride: DescentSettings
    steps: int

    @classmethod
    def of(cls, whole: Run, shown: Run, network: Network, options: SurfaceOptions) -> "SurfaceRequest":
        return cls(
            whole,
            network,
            chosen_pair(network, options.weight_across, options.weight_up),
            options.plane == "path",
            options.reach,
            options.descent_start,
            DescentSettings.of(shown),
            int(options.descent_steps),
        )

    @property
    def problem(self) -> tuple[object, ...]:
        return self.run.experiment.source, self.run.problem.coding.target, self.network.sizes

    @property
    def descents(self) -> tuple[object, ...]:
        return self.start, self.stride, self.steps

    @property
    def subject(self) -> tuple[object, ...]:
        """What the surface is of. While this stays the same, an old result can stand in for the next."""
        return self.problem, self.pair, self.along_path


@dataclass(frozen=True, eq=False)
class SurfaceResult:
    request: SurfaceRequest
    fine: bool
    weight_path: WeightPath
    error_function: ErrorFunction
    path: Floats  # the weight path, as points of the plane
    contours: ContourGrid
    tracks: dict[str, TrialDescent]

    @property
    def plane(self) -> WeightPlane:
        return self.error_function.plane


def compute_surface(
    request: SurfaceRequest, fine: bool, last: SurfaceResult | None = None, report: Report = no_report
) -> SurfaceResult:
    """Reuse whatever still holds of `last`, and never give up fine contours for rough ones."""
    run = request.run
    if last and (last.request.run.state is not run.state or last.request.run.problem is not run.problem):
        last = None
    if last and (last.weight_path.complete or last.fine or not fine):
        weight_path = last.weight_path
    else:
        weight_path, last = weight_path_of(run, LONGEST_REPLAY if fine else _QUICK_REPLAY, report), None
    if last and last.request.subject != request.subject:
        last = None
    if last and last.plane.pair and last.request.network is not request.network:
        last = None
    with np.errstate(all="ignore"):  # far out, the errors may overflow
        error_function = last.error_function if last else error_function_of(request, weight_path)
        path = error_function.plane.project(weight_path.weights)
        extent = _extent(request, error_function.plane, path[weight_path.before_divergence])
        if last and last.contours.extent == extent and last.fine >= fine:
            surface = replace(last, request=request, tracks={})
        else:
            contours = contour_grid_of(error_function, extent, FINE if fine else ROUGH, report)
            surface = SurfaceResult(request, fine, weight_path, error_function, path, contours, {})
    if request.start is None:
        return surface
    if last and last.request.descents == request.descents:
        return replace(surface, tracks=last.tracks)
    tracks = descents(error_function, request.start, request.stride, request.steps, report)
    return replace(surface, tracks=tracks)


def error_function_of(request: SurfaceRequest, weight_path: WeightPath | None) -> ErrorFunction:
    """Return the error over the requested plane. Two weights stand in for a path that has not begun."""
    plane = WeightPlane.of_path(request.network, weight_path) if weight_path and request.along_path else None
    return ErrorFunction(plane or WeightPlane.of_pair(request.network, request.pair), request.run.problem)


def _extent(request: SurfaceRequest, plane: WeightPlane, path: Floats) -> Extent:
    least = 2.0 if plane.pair else 1e-3
    extent = Extent.around(path, least)
    if request.reach == "close":
        return Extent.around(plane.project(flat.values(request.network))[None], extent.half / 4)
    if request.reach == "wide":
        extent = extent._replace(half=4 * extent.half)
    if request.start and not extent.holds(request.start):
        return Extent.around(np.vstack([path, request.start]), extent.half)
    return extent
