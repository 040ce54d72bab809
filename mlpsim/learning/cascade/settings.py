"""Declares the settings of cascade correlation. The defaults are the published ones."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, AS_DECIMAL, Effect, Settings, setting

MOST_GROWN_UNITS = 200
MOST_CANDIDATES = 64
MOST_PHASE_EPOCHS = 10_000


class CascadeSettings(Settings):
    candidates: Annotated[int, Field(ge=1, le=MOST_CANDIDATES)] = setting(
        "Candidates",
        "How many units compete for each place, from different first weights. 8 is usual, and 1 is the "
        "textbook form.",
        Effect.NEW_RUN,
        default=8,
        place="Network",
    )
    unit_type: Annotated[Literal["sigmoid", "gaussian", "mixed"], ANY_CASE] = setting(
        "Unit type",
        "A sigmoid unit rises from low to high, and a Gaussian unit rises and falls again. Mixed "
        "trains candidates of both kinds.",
        Effect.NEW_RUN,
        default="sigmoid",
        choices={"sigmoid": "sigmoid", "gaussian": "Gaussian", "mixed": "mixed"},
        place="Network",
    )
    first_range: Annotated[float, AS_DECIMAL, Field(gt=0, le=100)] | None = setting(
        "First weights",
        "Outputs and candidates start within ± this. Auto is 1 for up to 12 inputs, and 1/√fan-in for more.",
        Effect.NEW_RUN,
        default=None,
        place="Network more",
        unset="auto",
    )
    output_rate: Annotated[float, Field(gt=0, le=1000), AS_DECIMAL] = setting(
        "Output rate",
        "ε for the output weights, which is divided by the number of examples. Try 0.1 to 1. "
        "Rprop needs none.",
        Effect.LIVE,
        default=0.35,
        slider=(0.001, 10),
        place="Learning",
        needs=("a rate",),
    )
    candidate_rate: Annotated[float, Field(gt=0, le=1_000_000), AS_DECIMAL] = setting(
        "Candidate rate",
        "ε for the candidates, which is divided by the number of examples and by the fan-in. "
        "Try 1 to 1,000. Rprop needs none.",
        Effect.LIVE,
        default=1.0,
        slider=(0.1, 10_000),
        place="Learning",
        needs=("a rate",),
    )
    output_patience: Annotated[int, Field(ge=1, le=MOST_PHASE_EPOCHS)] = setting(
        "Output wait",
        "The outputs have stalled once the error has not moved by 1% for this many epochs. Try 8 to 20.",
        Effect.LIVE,
        default=8,
        place="Learning more",
    )
    candidate_patience: Annotated[int, Field(ge=1, le=MOST_PHASE_EPOCHS)] = setting(
        "Candidate wait",
        "Candidates stop once the best score has not moved by 3% for this many epochs. Try 8 to 20.",
        Effect.LIVE,
        default=8,
        place="Learning more",
    )
    phase_epochs: Annotated[int, Field(ge=1, le=MOST_PHASE_EPOCHS)] = setting(
        "Longest phase",
        "A phase ends after this many epochs even if it has not stalled. Try 100 to 200.",
        Effect.LIVE,
        default=100,
        place="Learning more",
    )
    output_decay: Annotated[float, Field(ge=0, le=100), AS_DECIMAL] = setting(
        "Output decay",
        "This share of each output weight is added to its slope, to keep it small. Try 0.0001 to 0.1.",
        Effect.LIVE,
        default=0.0001,
        slider=(1e-5, 1),
        place="Learning more",
    )
    max_units: Annotated[int, Field(ge=0, le=MOST_GROWN_UNITS)] = setting(
        "Most units",
        "Growth stops at this many hidden units. The two spirals need about 15.",
        Effect.LIVE,
        default=25,
        place="Stopping",
    )
    tolerance: Annotated[float, Field(ge=0, le=10), AS_DECIMAL] = setting(
        "Tolerance",
        "Solved means that every training output is this close to its target. Try 0.4 for classes, whose "
        "targets are 0 and 1, and 0.05 for a number. One from a file is in standard deviations.",
        Effect.LIVE,
        default=0.4,
        place="Stopping",
    )
    unit_patience: Annotated[int, Field(ge=1, le=MOST_GROWN_UNITS)] | None = setting(
        "Idle units",
        "Growth stops once this many units in a row have not lowered the validation error. Try 2 to 5.",
        Effect.LIVE,
        default=3,
        needs=("validation",),
        place="Stopping",
        unset="off",
    )
