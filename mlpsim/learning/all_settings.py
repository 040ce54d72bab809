"""The settings of every method together, so that switching between methods loses none."""

from typing import Annotated, Literal

from mlpsim.learning.c2fs.settings import C2fsSettings
from mlpsim.learning.cascade.settings import CascadeSettings
from mlpsim.learning.settings import BackpropSettings
from mlpsim.settings import ANY_CASE, Control, Effect

_TITLES = {"backprop": "Backpropagation", "cascade": "Cascade correlation", "c2fs": "C2FS"}


class LearningSettings(C2fsSettings, CascadeSettings, BackpropSettings):
    method: Annotated[
        Literal["backprop", "cascade", "c2fs"],
        ANY_CASE,
        Control(
            "Method",
            "How the network learns. Cascade correlation adds hidden units one at a time; C2FS also "
            "chooses an input for each.",
            Effect.PREPARE,
            choices=_TITLES,
        ),
    ] = "backprop"
