"""Everything that decides a run, as one frozen value."""

from collections.abc import Iterable

from mlpsim.data.builtins import builtin
from mlpsim.data.settings import DataSettings
from mlpsim.learning.method_choice import LearningSettings
from mlpsim.settings import Effect


class Experiment(LearningSettings, DataSettings):
    def effect_of(self, keys: Iterable[str]) -> Effect:
        """Return what would have to be done again if these settings changed."""
        effects = {key: self.controls()[key].effect for key in keys}
        if "data_seed" in effects and builtin(self.source):
            return Effect.READ
        return max(effects.values(), default=Effect.LIVE)

    def describe(self, keys: Iterable[str]) -> str:
        """Write these settings with their values, as in "rate 0.03, hidden 10"."""
        return ", ".join(f"{key.replace('_', ' ')} {self.text(key)}" for key in keys)
