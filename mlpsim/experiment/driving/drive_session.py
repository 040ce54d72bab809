"""Driving and teaching on a workspace. The window moves it on by a timer, and a walkthrough all at once."""

from dataclasses import replace
from typing import NamedTuple

from mlpsim.data.generators.roads.camera import Pixels
from mlpsim.data.generators.roads.car import SPEED, STEERING_SECONDS, autopilot, curvature_of, read_steering
from mlpsim.data.scaling import Floats
from mlpsim.errors import InputError
from mlpsim.experiment.driving import keyboard_steering
from mlpsim.experiment.driving.drive import Drive, Driver
from mlpsim.experiment.driving.lesson import Lesson, learns_on_the_fly
from mlpsim.experiment.driving.trip import can_drive
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.workspace import Workspace

BUTTONS: dict[Driver, str] = {"autopilot": "teach", "you": "take-wheel", "network": "hand-over"}
_MARK = "driving lesson"


class Sight(NamedTuple):
    """One camera frame, and what the network makes of it."""

    pixels: Pixels
    hidden: Floats
    outputs: Floats
    unit: float  # the steering that is read from them


class DriveSession:
    """It goes on from the drive on display. `keep` hands that back, with whatever has been learned."""

    def __init__(self, workspace: Workspace) -> None:
        if not can_drive(workspace.evaluation.model):
            raise InputError("Driving needs the simulated roads. Choose the preset ALVINN.")
        self._workspace, self._kept = workspace, workspace.display.drive
        dataset = workspace.run.problem.dataset
        kept = self._kept if self._kept and self._kept.dataset is dataset else None
        self.drive = kept.copy() if kept else Drive(dataset, workspace.display.road_number)
        self.moving = False
        self._lesson: Lesson | None = None
        self._began_from = workspace.run.state
        self._gesture, self._hands = object(), 0.0
        self._seen: tuple[tuple[object, ...], Sight] | None = None
        self.follow()

    @property
    def stale(self) -> bool:
        """The workspace has moved on to other data, or to another drive."""
        workspace = self._workspace
        return (
            workspace.display.drive is not self._kept
            or workspace.run.problem.dataset is not self.drive.dataset
        )

    @property
    def learning(self) -> bool:
        return self._lesson is not None

    @property
    def evaluation(self) -> Evaluation:
        """With the weights as they are this instant."""
        if not self._lesson:
            return self._workspace.evaluation
        run = self._workspace.run
        return Evaluation(
            replace(run, state=replace(run.state, network=self._lesson.network)), False, "train"
        )

    @property
    def lesson_seconds(self) -> float:
        network, seconds = self.drive.taught
        return seconds if self._lesson or network is self._workspace.evaluation.network else 0.0

    @property
    def teacher(self) -> float:
        """The curvature that the user steers, or else that the autopilot does or would."""
        drive = self.drive
        return drive.curvature if drive.driver == "you" else autopilot(drive.trip.road, drive.trip.car)

    @property
    def sight(self) -> Sight:
        trip, evaluation, steering = self.drive.trip, self.evaluation, self._workspace.display.steering
        network, key = evaluation.network, (trip.car, trip.conditions, evaluation.network, steering)
        if not self._seen or self._seen[0] != key:
            pixels = trip.look()
            values = evaluation.values(pixels[None])[0]
            outputs = values[network.places[-1]]
            hidden = values[network.inputs : network.places[-1].start]
            self._seen = key, Sight(pixels, hidden, outputs, read_steering(outputs, steering == "center"))
        return self._seen[1]

    def follow(self) -> None:
        """Takes up what the user has changed. A tally holds for one driver in one set of conditions."""
        workspace, drive, display = self._workspace, self.drive, self._workspace.display
        if self._lesson and workspace.run.state is not self._began_from:  # as by Undo, Train or New weights
            self._lesson, self.moving = None, False
        if drive.trip.road.seed != display.road_number:
            drive.take_road(display.road_number)
        drive.trip.conditions = display.conditions
        by_network = (workspace.evaluation.network, display.steering) if drive.driver == "network" else ()
        if (terms := (drive.driver, display.conditions, *by_network)) != drive.terms:
            drive.terms = terms
            drive.restart_tally()

    def start(self, driver: Driver) -> None:
        workspace = self._workspace
        workspace.check_unlocked(BUTTONS[driver])
        self.stop()
        if driver != "network" and learns_on_the_fly(workspace.run):
            self.drive.taught = workspace.evaluation.network, self.lesson_seconds
            self._lesson = Lesson(workspace.evaluation.network, self.drive.buffer)
            self._began_from, self._gesture = workspace.run.state, object()
        self.drive.driver, self.moving, self._hands = driver, True, 0.0
        self.keep()

    def advance(self, seconds: float, keys: int = 0) -> None:
        """`keys` is −1 while the user steers left, and 1 for right."""
        drive, trip = self.drive, self.drive.trip
        if drive.driver == "network":
            curvature = curvature_of(self.sight.unit)
        else:
            curvature = autopilot(trip.road, trip.car)
        if drive.driver == "you":
            self._hands = keyboard_steering.eased(self._hands, keys, seconds)
            curvature = keyboard_steering.helped(self._hands, curvature)
        if self._lesson:
            self._lesson.watch(self._workspace.run, trip, curvature, seconds)
            drive.taught = drive.taught[0], drive.taught[1] + seconds
        if (
            drive.driver == "autopilot"
        ):  # a good driver feels the wind and cancels it, so the car never strays
            curvature -= trip.road.pull(trip.car.along + SPEED * STEERING_SECONDS)
        drive.steer(curvature, seconds)

    def shove(self) -> None:
        self._workspace.check_unlocked("shove")
        self.drive.shove()
        self.keep()

    def stop(self) -> None:
        if self.moving:
            self.keep()
        self._lesson, self.moving = None, False

    def keep(self) -> None:
        """However often this is called in a lesson, one Undo takes all of it back."""
        if self.stale:
            return
        self.follow()
        workspace, drive = self._workspace, self.drive
        if self._lesson and (network := self._lesson.network) is not drive.taught[0]:
            workspace.intervene(lambda run: run.with_network(_MARK, network), self._gesture)
            self._began_from, drive.taught = workspace.run.state, (network, drive.taught[1])
        self._kept = drive.copy()
        workspace.show({"drive": self._kept})
