"""The settings of C2fs."""

from mlpsim.settings import Settings


class C2fsSettings(Settings):
    pass
