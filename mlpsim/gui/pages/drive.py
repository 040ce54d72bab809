"""The Drive tab."""

from mlpsim.experiment.driving.trip import can_drive
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Page
from mlpsim.gui.views.driving.bar import DriveBar
from mlpsim.gui.views.driving.layers import CameraView, RoadUnitsView, SteeringView
from mlpsim.gui.views.driving.route import RouteView
from mlpsim.gui.views.driving.windshield import WindshieldView


def _arrange(frame: Frame) -> Arrangement | Absence:
    if not can_drive(frame.evaluation.model):
        return Absence(
            "Here a network learns to steer a car along a simulated road. It needs the road camera's "
            "pictures as its inputs and 30 steering directions as its outputs. This preset has them:",
            ("alvinn",),
        )
    return Arrangement(
        "drive",
        [(62, {"windshield": 72, "route": 28}), (38, {"camera": 20, "road-units": 38, "steering": 42})],
    )


PAGE = Page(
    _arrange,
    {
        "windshield": WindshieldView,
        "route": RouteView,
        "camera": CameraView,
        "road-units": RoadUnitsView,
        "steering": SteeringView,
    },
    lambda _: DriveBar,
)
