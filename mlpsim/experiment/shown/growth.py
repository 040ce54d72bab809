"""The views of growth, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class GrowthOptions(Settings):
    pass
