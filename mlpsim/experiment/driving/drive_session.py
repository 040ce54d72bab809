"""Driving and teaching on a workspace. The window moves it on by a timer, and a walkthrough all at once."""

from dataclasses import replace
from typing import NamedTuple, Protocol

from mlpsim.data.generators.roads.camera import Pixels
from mlpsim.data.generators.roads.car import SPEED, STEERING_SECONDS, autopilot, curvature_of, read_steering
from mlpsim.data.scaling import Floats
from mlpsim.errors import InputError
from mlpsim.experiment.driving import keyboard_steering
from mlpsim.experiment.driving.drive import Drive, Driver
from mlpsim.experiment.driving.lesson import Lesson
from mlpsim.experiment.driving.trip import can_drive
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace

BUTTONS: dict[Driver, str] = {"autopilot": "teach", "you": "take-wheel", "network": "hand-over"}


class Sight(NamedTuple):
    """One camera frame, and what the network makes of it."""

    pixels: Pixels
    hidden: Floats
    outputs: Floats
    unit: float  # the steering that is read from them


class Shown(Protocol):
    """What driving reads. A workspace has it, and so has a frame of the window."""

    @property
    def evaluation(self) -> Evaluation: ...

    @property
    def display(self) -> Display: ...


class DriveSession:
    """Goes on from the drive on display. `keep` puts that into the workspace, with what has been learned."""

    def __init__(self, shown: Shown) -> None:
        if not can_drive(shown.evaluation.model):
            raise InputError("Driving needs the simulated roads. Choose the preset ALVINN.")
        self._kept, run = shown.display.drive, shown.evaluation.run
        if self._kept and self._kept.dataset is run.problem.dataset:
            self.drive = self._kept.copy()
        else:
            self.drive = Drive(run.problem.dataset, shown.display.road_number)
        self.moving = False
        self._lesson: Lesson | None = None
        self._began_from = run.state
        self._gesture, self._user_curvature = object(), 0.0
        self._seen: tuple[tuple[object, ...], Sight] | None = None
        self.follow(shown)

    def belongs_to(self, shown: Shown) -> bool:
        """Return whether its data and its drive are still the ones on display."""
        return (
            shown.display.drive is self._kept and shown.evaluation.run.problem.dataset is self.drive.dataset
        )

    @property
    def learning(self) -> bool:
        return self._lesson is not None

    @property
    def evaluation(self) -> Evaluation:
        """The evaluation with the weights as they are at this instant of a lesson."""
        if not self._lesson:
            return self._evaluation
        run = self._evaluation.run
        return Evaluation(
            replace(run, state=replace(run.state, network=self._lesson.network)), False, "train"
        )

    @property
    def lesson_seconds(self) -> float:
        network, seconds = self.drive.taught
        return seconds if self._lesson or network is self._evaluation.network else 0.0

    @property
    def teacher(self) -> float:
        """The curvature that the user steers, or else that the autopilot does or would."""
        drive = self.drive
        return drive.curvature if drive.driver == "you" else autopilot(drive.trip.road, drive.trip.car)

    @property
    def sight(self) -> Sight:
        trip, evaluation, steering = self.drive.trip, self.evaluation, self._display.steering
        network, key = evaluation.network, (trip.car, trip.conditions, evaluation.network, steering)
        if not self._seen or self._seen[0] != key:
            pixels = trip.look()
            values = evaluation.values(pixels[None])[0]
            outputs = values[network.places[-1]]
            hidden = values[network.inputs : network.places[-1].start]
            self._seen = key, Sight(pixels, hidden, outputs, read_steering(outputs, steering == "center"))
        return self._seen[1]

    def follow(self, shown: Shown) -> None:
        """Take up what the user has changed. The totals hold for one driver in one set of conditions."""
        self._evaluation, self._display = shown.evaluation, shown.display
        drive, display = self.drive, shown.display
        if self._lesson and shown.evaluation.run.state is not self._began_from:  # as by Undo or New weights
            self._lesson, self.moving = None, False
        if drive.trip.road.seed != display.road_number:
            drive.take_road(display.road_number)
        drive.trip.conditions = display.conditions
        by_network = (shown.evaluation.network, display.steering) if drive.driver == "network" else ()
        if (terms := (drive.driver, display.conditions, *by_network)) != drive.terms:
            drive.terms = terms
            drive.restart_tally()

    def start(self, workspace: Workspace, driver: Driver) -> None:
        workspace.check_unlocked(BUTTONS[driver])
        self.stop(workspace)
        if driver != "network" and workspace.run.method.learns_while_driving:
            self.drive.taught = workspace.evaluation.network, self.lesson_seconds
            self._lesson = Lesson(workspace.evaluation.network, self.drive.buffer)
            self._began_from, self._gesture = workspace.run.state, object()
        self.drive.driver, self.moving, self._user_curvature = driver, True, 0.0
        self.keep(workspace)

    def advance(self, seconds: float, keys: int = 0) -> None:
        """Drive on for so long. `keys` is −1 while the user steers left, and 1 for right."""
        drive, trip = self.drive, self.drive.trip
        if drive.driver == "network":
            curvature = curvature_of(self.sight.unit)
        else:
            curvature = autopilot(trip.road, trip.car)
        if drive.driver == "you":
            self._user_curvature = keyboard_steering.eased(self._user_curvature, keys, seconds)
            curvature = keyboard_steering.helped(self._user_curvature, curvature)
        if self._lesson:
            self._lesson.watch(self._evaluation.run, trip, curvature, seconds)
            drive.taught = drive.taught[0], drive.taught[1] + seconds
        if drive.driver == "autopilot":  # it cancels the wind as a good driver does, so the car never strays
            curvature -= trip.road.pull(trip.car.along + SPEED * STEERING_SECONDS)
        drive.steer(curvature, seconds)

    def shove(self, workspace: Workspace) -> None:
        workspace.check_unlocked("shove")
        self.drive.shove()
        self.keep(workspace)

    def stop(self, workspace: Workspace) -> None:
        if self.moving:
            self.keep(workspace)
        self._lesson, self.moving = None, False

    def keep(self, workspace: Workspace) -> None:
        """Put the drive and the learned weights into the workspace. One Undo takes a whole lesson back."""
        if not self.belongs_to(workspace):
            return
        self.follow(workspace)
        drive = self.drive
        if self._lesson and (network := self._lesson.network) is not drive.taught[0]:
            workspace.intervene(lambda run: run.with_network("driving lesson", network), self._gesture)
            self._began_from, drive.taught = workspace.run.state, (network, drive.taught[1])
        self._kept = drive.copy()
        workspace.show({"drive": self._kept})
        self.follow(workspace)
