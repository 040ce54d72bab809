"""The views of the error surface, and their options."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from mlpsim.settings import ANY_CASE, AS_PARTS, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "surface": ("inside", "the training error over a plane of weights, with the run's path"),
    "descents": ("inside", "the error by step of plain descent, momentum and adaptive rates in that plane"),
}


def _address(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d{0,5}\.[1-9]\d{0,5}\.([1-9]\d{0,6}|bias)", text):
        raise ValueError("it needs a layer, a unit and a source, as in 1.2.3 or 1.2.bias")
    return text


Address = Annotated[str, ANY_CASE, AfterValidator(_address)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


class SurfaceOptions(Settings):
    plane: Annotated[Literal["weights", "path"], ANY_CASE] = setting(
        "Plane",
        "Two weights vary while the others stay as they are, or all vary along the two directions in "
        "which the run has traveled most.",
        Effect.LIVE,
        default="weights",
        choices={"weights": "two weights", "path": "the run's path"},
    )
    weight_across: Address | None = setting(
        "Across", "The weight that varies from left to right.", Effect.LIVE, default=None, unset="auto"
    )
    weight_up: Address | None = setting(
        "Up", "The weight that varies from bottom to top.", Effect.LIVE, default=None, unset="auto"
    )
    reach: Annotated[Literal["close", "usual", "wide"], ANY_CASE] = setting(
        "Reach",
        "How much of the plane is shown: the present weights' surroundings, the whole path, or far more.",
        Effect.LIVE,
        default="usual",
        choices={"close": "close up", "usual": "whole path", "wide": "far out"},
    )
    descent_start: Annotated[tuple[Coordinate, Coordinate], AS_PARTS] | None = setting(
        "Start", "Where in the plane the descents start.", Effect.LIVE, default=None, unset="nowhere"
    )
    descent_steps: Annotated[Literal["20", "50", "200", "1000"], ANY_CASE] = setting(
        "Steps",
        "How many steps each descent takes. Each uses all the training examples.",
        Effect.LIVE,
        default="50",
        choices={steps: f"{int(steps):,} steps" for steps in ("20", "50", "200", "1000")},
    )
    plain_descent: bool = setting(
        "Plain",
        "Plain gradient descent, with the learning rate from the settings.",
        Effect.LIVE,
        default=True,
    )
    momentum_descent: bool = setting(
        "Momentum",
        "Gradient descent with the learning rate and the momentum from the settings. Try 0.5 to 0.9.",
        Effect.LIVE,
        default=True,
    )
    adaptive_descent: bool = setting(
        "Adaptive",
        "Delta-bar-delta without momentum: each axis starts at the learning rate from the settings, which "
        "grows while the slope keeps its sign and halves when it flips.",
        Effect.LIVE,
        default=True,
    )
