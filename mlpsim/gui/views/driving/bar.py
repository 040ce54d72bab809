"""The Drive tab's controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from mlpsim.experiment.driving.drive import Driver
from mlpsim.experiment.driving.drive_session import BUTTONS
from mlpsim.experiment.driving.trip import can_drive
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.driving.controller import DriveController
from mlpsim.gui.views.driving.road_view import RoadView
from mlpsim.gui.widgets import STRETCH, Chooser, ElidedLabel, button, column, restyle, row, tip

_DRIVERS: dict[Driver, tuple[str, str]] = {
    "autopilot": ("Autopilot teaches", "The autopilot drives, and the network learns from it. Give it 30 s."),
    "you": ("I teach", "You steer with ← and →, with a little help, and the network learns from you."),
    "network": ("Network drives", "The network steers by the camera alone. ← or → takes the wheel back."),
}


class DriveBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chauffeur = chauffeur = DriveController(session, self)
        chauffeur.moved.connect(self._show_outing)
        controls, show = Display.controls(), session.workspace.show
        self._drivers = {
            driver: self._button(BUTTONS[driver], text, partial(self._choose, driver), about, role="")
            for driver, (text, about) in _DRIVERS.items()
        }
        self._stop = self._button("park", "Stop", chauffeur.stop, "Parks the car.", role="")
        self._shove = self._button(
            "shove",
            "Shove",
            lambda: chauffeur.outing.shove(),
            "Knocks the car a metre off center and 6° askew.",
            role="",
        )
        self._tally = ElidedLabel("heading")
        self._tally.setObjectName("tally")
        self._choosers = {key: self._chooser(key) for key in ("road_surface", "road_light", "camera_noise")}
        new_road = self._button(
            "show-road_number",
            controls["road_number"].label,
            lambda: show({"road_number": session.workspace.display.road_number + 1}),
            controls["road_number"].help,
        )
        self._fast = self._button(
            "show-fast_forward",
            controls["fast_forward"].label,
            lambda: show({"fast_forward": not session.workspace.display.fast_forward}),
            controls["fast_forward"].help,
        )
        self._extra = self._button(
            "extra-views",
            "Extra views",
            lambda: session.change({"extra_views": not session.workspace.run.experiment.extra_views}),
            f"{Experiment.controls()['extra_views'].help} Switching it starts an untrained network.",
        )
        for toggle in (self._fast, self._extra):
            toggle.setCheckable(True)
        first = row(*self._drivers.values(), self._stop, self._shove, STRETCH)
        second = row(new_road, *self._choosers.values(), self._extra, self._fast, self._tally)
        second.setStretch(second.indexOf(self._tally), 1)
        column(first, second, on=self, spacing=5).setContentsMargins(2, 0, 2, 0)

    def refresh(self) -> None:
        workspace = self.session.workspace
        if not can_drive(workspace.evaluation.model):  # the window is a moment behind
            return
        self._show_outing()
        at_wheel = self.chauffeur.driver
        for driver, each in self._drivers.items():
            each.setEnabled(BUTTONS[driver] not in workspace.locked)
            restyle(each, "role", "primary" if driver == at_wheel else "")
        self._stop.setEnabled(at_wheel is not None)
        self._shove.setEnabled("shove" not in workspace.locked)
        self._fast.setChecked(workspace.display.fast_forward)
        self._extra.setChecked(workspace.run.experiment.extra_views)
        self._extra.setEnabled(not {"extra_views", "extra-views"} & workspace.locked)
        for key, chooser in self._choosers.items():
            if not chooser.view().isVisible():
                chooser.offer(Display.controls()[key].choices, getattr(workspace.display, key))

    def hideEvent(self, event: QHideEvent) -> None:
        self.chauffeur.stop()

    def _show_outing(self) -> None:
        outing = self.chauffeur.outing
        km, departures, offset = outing.drive.trip.tally
        counted = f"  {km:.2f} km · {departures} departure{'s' * (departures != 1)}"
        self._tally.say(f"{counted} · mean offset {offset:.2f} m", f"{counted} · {offset:.2f} m off")
        for view in self.window().findChildren(RoadView):
            view.show_outing(outing)

    def _choose(self, driver: Driver) -> None:
        if driver == self.chauffeur.driver:
            self.chauffeur.stop()
        else:
            self.chauffeur.start(driver)

    def _chooser(self, key: str) -> Chooser:
        chooser, control = Chooser("chip"), Display.controls()[key]
        chooser.setObjectName(f"show-{key}")
        chooser.setAccessibleName(control.label)
        chooser.setToolTip(tip(control.help))
        chooser.chosen.connect(lambda name: self.session.workspace.show({key: name}))
        return chooser

    def _button(
        self, name: str, text: str, command: Callable[[], object], about: str, role: str = "chip"
    ) -> QPushButton:
        made = button(text, partial(self.session.attempt, command), role, about)
        made.setObjectName(name)
        return made
