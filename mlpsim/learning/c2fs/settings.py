"""Declares the settings of C2FS."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, Effect, Settings, setting

SELECTIONS = {"c2fs": "C2FS", "gain-ratio": "gain ratio", "wrapper": "wrapper"}


class C2fsSettings(Settings):
    selection: Annotated[Literal["c2fs", "gain-ratio", "wrapper"], ANY_CASE] = setting(
        "Choose by",
        "C2FS tries every input on one new unit. Gain ratio ranks each input alone, once, and takes them "
        "in that order. A wrapper trains a whole new network for every subset that it tries.",
        Effect.NEW_RUN,
        default="c2fs",
        choices=SELECTIONS,
        place="Network",
    )
    own_input_only: bool = setting(
        "One input a unit",
        "A new unit sees only its own input and the earlier units, and not the inputs chosen before. "
        "A wrapper's units always see the whole subset.",
        Effect.NEW_RUN,
        default=False,
        place="Network more",
        needs=("no wrapper",),
    )
    wrapper_units: Annotated[int, Field(ge=1, le=50)] = setting(
        "Wrapper's units",
        "Hidden units in each network that a wrapper trains. Try 2 to 10.",
        Effect.NEW_RUN,
        default=4,
        place="Network more",
        needs=("a wrapper",),
    )
    round_epochs: Annotated[int, Field(ge=1, le=10_000)] = setting(
        "Epochs a round",
        "How long the candidates train. Each keeps the weights of its best epoch on the stopping set. "
        "Try 20 to 60, and more for a wrapper, which starts from nothing each time.",
        Effect.LIVE,
        default=25,
        place="Learning",
    )
    idle_rounds: Annotated[int, Field(ge=1, le=200)] | None = setting(
        "Idle rounds",
        "Stops once this many rounds together have lowered the selection error by less than one "
        "standard error. Try 3 to 10.",
        Effect.LIVE,
        default=4,
        place="Stopping",
        unset="off",
    )
