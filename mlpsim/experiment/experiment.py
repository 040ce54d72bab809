"""Everything that decides a run, as one frozen value."""

from collections.abc import Iterable
from typing import Annotated, Literal

from mlpsim.data.builtins import builtin
from mlpsim.data.settings import DataSettings
from mlpsim.learning.settings import BackpropSettings
from mlpsim.settings import ANY_CASE, Control, Effect


class Experiment(BackpropSettings, DataSettings):
    method: Annotated[
        Literal["backprop"],
        ANY_CASE,
        Control("Method", "How the network learns.", Effect.NEW_RUN, choices={"backprop": "Backpropagation"}),
    ] = "backprop"

    def effect_of(self, keys: Iterable[str]) -> Effect:
        """What changing these settings would take."""
        effects = {key: self.controls()[key].effect for key in keys}
        if "data_seed" in effects and builtin(self.source):
            return Effect.READ
        return max(effects.values(), default=Effect.LIVE)

    def describe(self, keys: Iterable[str]) -> str:
        """Such as "rate 0.03, hidden 10"."""
        return ", ".join(f"{key.replace('_', ' ')} {self.text(key)}" for key in keys)
