"""The Drive tab's controls."""

from functools import partial

from PySide6.QtGui import QHideEvent

from mlpsim.data.words import counted
from mlpsim.experiment.driving.drive import Driver
from mlpsim.experiment.driving.drive_session import BUTTONS
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.driving.controller import DriveController
from mlpsim.gui.views.driving.road_view import RoadView
from mlpsim.gui.widgets import ElidedLabel, column, named, restyle
from mlpsim.gui.wrapping_row import WrappingRow

_DRIVERS: dict[Driver, tuple[str, str]] = {
    "autopilot": ("Autopilot teaches", "The autopilot drives, and the network learns from it. Give it 30 s."),
    "you": ("I teach", "You steer with ← and →, with a little help, and the network learns from you."),
    "network": ("Network drives", "The network steers by the camera alone. Press ← or → to steer yourself."),
}
_WIDEST_TALLY = "00.00 km · 00 departures · 0.00 m off "  # where there is less room, it gets its own line


class DriveBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controller = controller = DriveController(session, self)
        controller.moved.connect(self._show_drive)
        self._drivers = {
            driver: self.add_button(BUTTONS[driver], text, partial(self._choose, driver), about, role="")
            for driver, (text, about) in _DRIVERS.items()
        }
        self._stop = self.add_button("park", "Stop", controller.stop, "Parks the car.", role="")
        about = "Pushes the car 1 m from the lane's center, and turns it 6° toward the edge."
        self._shove = self.add_button("shove", "Shove", controller.shove, about, role="")
        self._tally = named(ElidedLabel("heading"), "tally")
        conditions = map(self.add_option_list, ("road_surface", "road_light", "camera_noise"))
        road = Display.controls()["road_number"]
        new_road = self.add_button("show-road_number", road.label, self._next_road, road.help)
        fast = self.add_option_switch("fast_forward")
        self._extra = self.add_button(
            "extra-views",
            "Extra views",
            lambda: session.change({"extra_views": not session.frame.run.experiment.extra_views}),
            f"{Experiment.controls()['extra_views'].help} Switching it starts an untrained network.",
        )
        self._extra.setCheckable(True)
        first = WrappingRow(*self._drivers.values(), self._stop, self._shove)
        second = WrappingRow(new_road, *conditions, self._extra, fast, self._tally, grow=self._tally)
        column(first, second, on=self, spacing=5, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame = self.session.frame
        self._show_drive()
        at_wheel = self.controller.driver
        for driver, each in self._drivers.items():
            each.setEnabled(BUTTONS[driver] not in frame.locked)
            restyle(each, "role", "primary" if driver == at_wheel else "")
        self._stop.setEnabled(at_wheel is not None)
        self._shove.setEnabled("shove" not in frame.locked)
        self._extra.setChecked(frame.run.experiment.extra_views)
        self._extra.setEnabled(not {"extra_views", "extra-views"} & frame.locked)

    def hideEvent(self, event: QHideEvent) -> None:
        self.controller.stop()

    def _show_drive(self) -> None:
        driving = self.controller.driving
        km, departures, offset = driving.drive.trip.tally
        self._tally.setMinimumWidth(self._tally.fontMetrics().horizontalAdvance(_WIDEST_TALLY))
        totals = f"{km:.2f} km · {counted(departures, 'departure')}"
        self._tally.say(f"{totals} · mean offset {offset:.2f} m", f"{totals} · {offset:.2f} m off")
        for view in self.window().findChildren(RoadView):
            view.show_drive(driving)

    def _next_road(self) -> None:
        self.session.show({"road_number": self.session.frame.display.road_number + 1})

    def _choose(self, driver: Driver) -> None:
        if driver == self.controller.driver:
            self.controller.stop()
        else:
            self.controller.start(driver)
