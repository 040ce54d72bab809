"""The views of the error surface, and their options."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from mlpsim.settings import ANY_CASE, AS_PARTS, Control, Effect, Settings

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
    plane: Annotated[
        Literal["weights", "path"],
        ANY_CASE,
        Control(
            "Plane",
            "Two weights vary while the others stay as they are, or all vary along the two directions in "
            "which the run has traveled most.",
            Effect.LIVE,
            choices={"weights": "two weights", "path": "the run's path"},
        ),
    ] = "weights"
    weight_across: Annotated[
        Address | None,
        Control("Across", "The weight that varies from left to right.", Effect.LIVE, unset="auto"),
    ] = None
    weight_up: Annotated[
        Address | None, Control("Up", "The weight that varies from bottom to top.", Effect.LIVE, unset="auto")
    ] = None
    reach: Annotated[
        Literal["close", "usual", "wide"],
        ANY_CASE,
        Control(
            "Reach",
            "How much of the plane is shown: the present weights' surroundings, the whole path, or far more.",
            Effect.LIVE,
            choices={"close": "close up", "usual": "whole path", "wide": "far out"},
        ),
    ] = "usual"
    descent_start: Annotated[
        Annotated[tuple[Coordinate, Coordinate], AS_PARTS] | None,
        Control("Start", "Where in the plane the descents start.", Effect.LIVE, unset="nowhere"),
    ] = None
    descent_steps: Annotated[
        Literal["20", "50", "200", "1000"],
        ANY_CASE,
        Control(
            "Steps",
            "How many steps each descent takes. Each uses all the training examples.",
            Effect.LIVE,
            choices={steps: f"{int(steps):,} steps" for steps in ("20", "50", "200", "1000")},
        ),
    ] = "50"
    plain_descent: Annotated[
        bool, Control("Plain", "Steps straight downhill, at the builder's learning rate.", Effect.LIVE)
    ] = True
    momentum_descent: Annotated[
        bool,
        Control("Momentum", "The same rate, and the builder's momentum. Try 0.5 to 0.9.", Effect.LIVE),
    ] = True
    adaptive_descent: Annotated[
        bool,
        Control(
            "Adaptive",
            "Delta-bar-delta without momentum: each axis starts at the builder's rate, which grows while the "
            "slope keeps its sign and halves when it flips.",
            Effect.LIVE,
        ),
    ] = True
