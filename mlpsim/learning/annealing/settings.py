"""The settings of annealing."""

from mlpsim.settings import Settings


class AnnealingSettings(Settings):
    pass
