"""The views of one example's steps, and their options."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from mlpsim.settings import ANY_CASE, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "steps": ("inside", "one example in the network, with the present stage lit"),
    "formula": ("inside", "that stage's formulas, in symbols and with the numbers in"),
    "slope": ("inside", "one weight's gradient, beside a finite-difference check"),
}


def _stage(name: str) -> str:
    if not re.fullmatch(r"(forward|delta)-[1-9][0-9]{0,3}|error|update", name):
        raise ValueError("it must be error, update, or forward or delta with a layer, as in forward-1")
    return name


class StepsOptions(Settings):
    stage: Annotated[str, ANY_CASE, AfterValidator(_stage)] = setting(
        "Stage",
        "How far the example has gone: forward, to the error, and back.",
        Effect.LIVE,
        default="forward-1",
    )
    notation: Annotated[Literal["delta", "chain", "from-to", "layers"], ANY_CASE] = setting(
        "Notation",
        "The delta rule has δ and t − y, and the chain rule ∂E/∂net and y − t. In both, w_ji runs from i to "
        "j. Many courses write w_jk from j to k, or J(W) with layer superscripts. The step is the same.",
        Effect.LIVE,
        default="delta",
        choices={
            "delta": "delta rule",
            "chain": "chain rule",
            "from-to": "w from j to k",
            "layers": "J(W), layers",
        },
    )
    # The source's place from 1, or 0 for the bias.
    link: Annotated[int, Field(ge=0)] | None = setting(
        "Weight from",
        "Which of the selected unit's weights is looked at and edited.",
        Effect.LIVE,
        default=None,
        unset="auto",
    )
