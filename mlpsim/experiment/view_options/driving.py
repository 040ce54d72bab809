"""The views of driving, and their options."""

from typing import Annotated, Literal

from pydantic import Field, InstanceOf

from mlpsim.data.generators.roads.camera import Conditions
from mlpsim.experiment.driving.drive import Drive
from mlpsim.settings import ANY_CASE, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "windshield": ("drive", "the simulated road, as the driver sees it"),
    "route": ("drive", "a map with the car's track and its departures from the lane"),
    "camera": ("drive", "the 30 × 32 pixels that the network sees"),
    "steering": ("drive", "the 30 outputs as a hill, beside the teacher's"),
    "road-units": ("drive", "each hidden unit's weights, and its value on this frame"),
}
_LIGHTS = {"day": 1.0, "dusk": 0.45, "night": 0.15}
_NOISES = {"none": 0.0, "usual": Conditions().noise, "heavy": 0.15, "blizzard": 0.5}


class DrivingOptions(Settings):
    road_number: Annotated[int, Field(ge=0)] = setting(
        "New road", "Draws another road. None of them is in the training data.", Effect.LIVE, default=1
    )
    road_surface: Annotated[Literal["mixed", "paved", "dirt"], ANY_CASE] = setting(
        "Road",
        "Asphalt with lane marks, dirt with ragged edges, or stretches of each.",
        Effect.LIVE,
        default="mixed",
        choices={"mixed": "mixed road", "paved": "paved road", "dirt": "dirt road"},
    )
    road_light: Annotated[Literal["day", "dusk", "night"], ANY_CASE] = setting(
        "Light",
        "In poor light the camera brightens its image, which also magnifies its noise.",
        Effect.LIVE,
        default="day",
        choices={name: name for name in _LIGHTS},
    )
    camera_noise: Annotated[Literal["none", "usual", "heavy", "blizzard"], ANY_CASE] = setting(
        "Camera noise",
        "Random error in each pixel: a standard deviation of 0, 0.03, 0.15 or 0.5, where white is 1.",
        Effect.LIVE,
        default="usual",
        choices={
            "none": "no noise",
            "usual": "usual noise",
            "heavy": "heavy noise",
            "blizzard": "blizzard",
        },
    )
    steering: Annotated[Literal["center", "peak"], ANY_CASE] = setting(
        "Steering read from",
        "The most active output, or the center of mass of the hill around it, which can lie between two.",
        Effect.LIVE,
        default="center",
        choices={"center": "center of mass", "peak": "peak"},
    )
    fast_forward: bool = setting(
        "Fast", "Runs four times as fast, unless you are steering.", Effect.LIVE, default=False
    )
    # Here it goes wherever the workspace does: into a walkthrough's copies, its checks and the figures.
    drive: InstanceOf[Drive] | None = setting(
        "Drive", "The drive on show. Only driving changes it.", Effect.LIVE, default=None, unset="none"
    )

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.road_surface, _LIGHTS[self.road_light], _NOISES[self.camera_noise])
