"""Declares the settings of ensembles. Each member also has all those of backpropagation."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, Effect, Settings, setting

MOST_MEMBERS = 100


class EnsembleSettings(Settings):
    members: Annotated[int, Field(ge=1, le=MOST_MEMBERS)] = setting(
        "Members",
        "How many networks are trained, one after another, each from its own first weights and for all "
        "the epochs. Try 5 to 30. Raise it after a run to add more.",
        Effect.LIVE,
        default=10,
        place="Network",
    )
    combine: Annotated[Literal["average", "vote"], ANY_CASE] = setting(
        "Combine by",
        "When the outputs are averaged, a member with a clear answer counts for more than an uncertain one. "
        "In a vote only each member's answer counts, and a tie goes to the first class.",
        Effect.NEW_RUN,
        default="average",
        choices={"average": "averaging", "vote": "voting"},
        needs=("classes",),
        place="Network",
    )
