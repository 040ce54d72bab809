"""The settings of neurons."""

from mlpsim.settings import Settings


class NeuronSettings(Settings):
    pass
