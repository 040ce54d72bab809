"""The views of pruning, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class PruningOptions(Settings):
    pass
