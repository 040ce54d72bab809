"""The settings of ensembles."""

from mlpsim.settings import Settings


class EnsembleSettings(Settings):
    pass
