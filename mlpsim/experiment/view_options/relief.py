"""The options of the views that can be turned in three dimensions."""

from typing import Annotated

from pydantic import Field

from mlpsim.settings import AS_DECIMAL, Effect, Settings, setting

USUAL_TURN, USUAL_TILT = 30.0, 35.0
_HOW_TO_TURN = "Drag it or press the arrow keys to turn it, and press Home to turn it back."


class ReliefOptions(Settings):
    output_3d: bool = setting(
        "3-D",
        f"Shows the output, or the selected unit, as a surface over the two inputs. {_HOW_TO_TURN}",
        Effect.LIVE,
        default=False,
    )
    surface_3d: bool = setting(
        "3-D", f"Shows the error as a height over the plane. {_HOW_TO_TURN}", Effect.LIVE, default=False
    )
    turn: Annotated[float, AS_DECIMAL, Field(ge=-360, le=360)] = setting(
        "Turn",
        "The degrees by which a 3-D view is turned about its upright axis. At 0 the first axis runs from "
        "left to right.",
        Effect.LIVE,
        default=USUAL_TURN,
    )
    tilt: Annotated[float, AS_DECIMAL, Field(ge=0, le=90)] = setting(
        "Tilt",
        "The degrees by which a 3-D view is seen from above: 0 is from the side, and 90 is straight down.",
        Effect.LIVE,
        default=USUAL_TILT,
    )
