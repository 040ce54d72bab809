"""Declares the settings of annealing."""

from typing import Annotated

from pydantic import Field

from mlpsim.learning.settings import MOST_EPOCHS
from mlpsim.settings import AS_DECIMAL, Effect, Settings, setting

MOST_TRIALS = 1000


class AnnealingSettings(Settings):
    temperature: Annotated[float, Field(ge=1e-12, le=1000), AS_DECIMAL] = setting(
        "Temperature",
        "The temperature T at the start. A step that raises the error by T is accepted about one time in "
        "three. Try 0.0001 to 0.01.",
        Effect.LIVE,
        default=0.001,
        slider=(1e-6, 1),
        place="Learning",
    )
    cooling: Annotated[float, Field(gt=0, le=1), AS_DECIMAL] = setting(
        "Cooling",
        "The share of the temperature that is left after each epoch. Try 0.9 to 0.99; 1 never cools.",
        Effect.LIVE,
        default=0.97,
        slider=(0.5, 1),
        place="Learning",
    )
    trial_size: Annotated[float, Field(gt=0, le=1000), AS_DECIMAL] = setting(
        "Trial size",
        "The size of the largest random changes to one unit's weights. The smallest changes are a tenth of "
        "this. Try 0.3 to 3.",
        Effect.LIVE,
        default=1.0,
        slider=(0.01, 10),
        place="Learning",
    )
    trials: Annotated[int, Field(ge=1, le=MOST_TRIALS)] = setting(
        "Trials",
        "How many random changes are tried in each epoch. The error of each is measured on all the training "
        "examples. Try 20 to 200.",
        Effect.LIVE,
        default=50,
        place="Learning more",
    )
    backprop_after: Annotated[int, Field(ge=1, le=MOST_EPOCHS)] | None = setting(
        "Backprop after",
        "After this epoch, backpropagation goes on from the best weights, with the learning rate and "
        "momentum. Try three quarters of the epochs.",
        Effect.LIVE,
        default=None,
        place="Learning",
        unset="never",
    )
