"""What can be done and measured on the Drive tab."""

import math
from collections.abc import Callable
from typing import Any

from mlpsim.data.generators.roads.car import SPEED
from mlpsim.errors import InputError
from mlpsim.experiment.driving.drive import Driver
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.experiment.driving.lesson import ENOUGH_SECONDS
from mlpsim.experiment.driving.trip import FRAME_SECONDS, can_drive
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import (
    ActionKind,
    Measure,
    Value,
    button,
    read_count,
)

_USUAL_METRES = 400
_MOST_SECONDS = 600


def _up_to(most: float, usual: int) -> Callable[[Any], int | None]:
    def read(given: Any) -> int | None:
        if given and read_count(given) > most:
            raise InputError(f"It can be at most {most:,.0f}, not {given}. Without a value it is {usual}.")
        return read_count(given) if given else None

    return read


def _drive(
    workspace: Workspace, driver: Driver, far_enough: Callable[[DriveSession], float], more: float
) -> None:
    session = DriveSession(workspace)
    session.start(workspace, driver)
    if driver != "network" and not session.learning:
        raise InputError("Only backpropagation learns on the fly.")
    goal = far_enough(session) + more
    while far_enough(session) < goal:
        session.advance(FRAME_SECONDS)
    session.stop(workspace)


def _teach(workspace: Workspace, seconds: int | None) -> None:
    _drive(workspace, "autopilot", lambda session: session.lesson_seconds, seconds or ENOUGH_SECONDS)


def _hand_over(workspace: Workspace, metres: int | None) -> None:
    _drive(workspace, "network", lambda session: 1000 * session.drive.trip.tally.km, metres or _USUAL_METRES)


def _of_session(about: str, read: Callable[[DriveSession], Value]) -> Measure:
    return Measure(about, lambda w: read(DriveSession(w)) if can_drive(w.evaluation.model) else math.nan)


def _of_network(about: str, read: Callable[[DriveSession], float]) -> Measure:
    return _of_session(about, lambda session: read(session) if session.drive.driver == "network" else 0)


MEASURES = {
    "driver": _of_session(
        "Who drove last: 'autopilot', 'you', 'network' or 'nobody'", lambda o: o.drive.driver or "nobody"
    ),
    "lesson_seconds": _of_session("How long this network has learned on the fly", lambda o: o.lesson_seconds),
    "metres_driven": _of_network(
        "By the network, since it took the wheel or the conditions changed",
        lambda o: round(1000 * o.drive.trip.tally.km),
    ),
    "departures": _of_network("From the lane, in those metres", lambda o: o.drive.trip.tally.departures),
    "mean_offset": _of_network(
        "From the lane's center over those metres", lambda o: o.drive.trip.tally.mean_offset_m
    ),
    "shoves": _of_network("How often the car was shoved in those metres", lambda o: o.drive.shoves),
}
BUTTONS = ("teach", "take-wheel", "hand-over", "shove", "extra-views")
ACTIONS = {
    "teach": ActionKind(
        _up_to(_MOST_SECONDS, ENOUGH_SECONDS),
        _teach,
        lambda seconds: f"let the autopilot teach for {seconds or ENOUGH_SECONDS} seconds",
        slow=True,
    ),
    "hand-over": ActionKind(
        _up_to(_MOST_SECONDS * SPEED, _USUAL_METRES),
        _hand_over,
        lambda metres: f"let the network drive {metres or _USUAL_METRES} m",
        slow=True,
    ),
    "shove": button("Shove", lambda workspace: DriveSession(workspace).shove(workspace)),
}
