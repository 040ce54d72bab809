"""The views of the inputs on their way through the scaling, and their options."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, AS_DECIMAL, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "input-cloud": ("data", "the training inputs on their way from raw values to what the network sees"),
    "input-spreads": ("data", "the standard deviation of each input at that step of the scaling"),
    "input-correlations": ("data", "the correlations between the inputs at that step of the scaling"),
}


class ScalingOptions(Settings):
    data: Annotated[Literal["examples", "scaling"], ANY_CASE] = setting(
        "Data",
        "What the Data tab shows.",
        Effect.LIVE,
        default="examples",
        choices={"examples": "Examples", "scaling": "Scaling"},
    )
    scaling_progress: Annotated[float, AS_DECIMAL, Field(ge=0, le=100)] = setting(
        "Progress of the scaling",
        "How far the inputs have come, from the raw values at 0 to what the network sees at 100.",
        Effect.LIVE,
        default=0.0,
    )
