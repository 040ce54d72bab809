"""All that the surface's views show, worked out from what is asked for."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.error_surface.contour_grid import FINE, ROUGH, ContourGrid, Extent, relief_of
from mlpsim.experiment.error_surface.descents import Stride, Track, descents
from mlpsim.experiment.error_surface.error_function import ErrorFunction
from mlpsim.experiment.error_surface.plane import WeightPlane
from mlpsim.experiment.error_surface.weight_pairs import Pair, chosen_pair
from mlpsim.experiment.error_surface.weight_path import WeightPath, trail_of
from mlpsim.experiment.run import Run
from mlpsim.experiment.view_options.error_surface import SurfaceOptions
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

_QUICK_REPLAY, _LONGEST_REPLAY = 0.05, 10.0  # in seconds of training


def why_no_surface(run: Run) -> str | None:
    return run.method.why_no_error_surface or None


class SurfaceRequest(NamedTuple):
    run: Run  # the whole of it, even while an earlier epoch is on show
    network: Network  # the weights on show
    pair: Pair
    along_path: bool
    reach: str
    start: tuple[float, float] | None
    stride: Stride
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
            Stride.of(shown),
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
        """While this stays the same, an old survey can stand in for the next."""
        return self.problem, self.pair, self.along_path


@dataclass(frozen=True, eq=False)
class SurfaceResult:
    wish: SurfaceRequest
    fine: bool
    trail: WeightPath
    terrain: ErrorFunction
    path: Floats  # the trail, as points of the plane
    relief: ContourGrid
    tracks: dict[str, Track]

    @property
    def plane(self) -> WeightPlane:
        return self.terrain.plane


def surveyed(
    wish: SurfaceRequest, fine: bool, last: SurfaceResult | None = None, report: Report = no_report
) -> SurfaceResult:
    """Whatever still holds of `last` is used again, and a fine relief is not given up for a rough one."""
    run = wish.run
    if last and (last.wish.run.state is not run.state or last.wish.run.problem is not run.problem):
        last = None
    if last and (last.trail.complete or last.fine or not fine):
        trail = last.trail
    else:
        trail, last = trail_of(run, _LONGEST_REPLAY if fine else _QUICK_REPLAY, report), None
    if last and last.wish.subject != wish.subject:
        last = None
    if last and last.plane.pair and last.wish.network is not wish.network:
        last = None
    with np.errstate(all="ignore"):  # far out, the errors may overflow
        terrain = last.terrain if last else terrain_of(wish, trail)
        path = terrain.plane.project(trail.weights)
        extent = _extent(wish, terrain.plane, path[trail.sound])
        if last and last.relief.extent == extent and last.fine >= fine:
            survey = replace(last, wish=wish, tracks={})
        else:
            relief = relief_of(terrain, extent, FINE if fine else ROUGH, report)
            survey = SurfaceResult(wish, fine, trail, terrain, path, relief, {})
    if wish.start is None:
        return survey
    if last and last.wish.descents == wish.descents:
        return replace(survey, tracks=last.tracks)
    return replace(survey, tracks=descents(terrain, wish.start, wish.stride, wish.steps, report))


def terrain_of(wish: SurfaceRequest, trail: WeightPath | None) -> ErrorFunction:
    """Two weights stand in for the plane of a path that has not begun."""
    plane = WeightPlane.of_trail(wish.network, trail) if trail and wish.along_path else None
    return ErrorFunction(plane or WeightPlane.of_pair(wish.network, wish.pair), wish.run.problem)


def whole_trail(run: Run) -> WeightPath:
    return trail_of(run, _LONGEST_REPLAY)


def _extent(wish: SurfaceRequest, plane: WeightPlane, path: Floats) -> Extent:
    least = 2.0 if plane.pair else 1e-3
    extent = Extent.around(path, least)
    if wish.reach == "close":
        return Extent.around(plane.project(flat.values(wish.network))[None], extent.half / 4)
    if wish.reach == "wide":
        extent = extent._replace(half=4 * extent.half)
    if wish.start and not extent.holds(wish.start):
        return Extent.around(np.vstack([path, wish.start]), extent.half)
    return extent
