"""The settings of Cascade."""

from mlpsim.settings import Settings


class CascadeSettings(Settings):
    pass
