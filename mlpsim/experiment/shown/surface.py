"""The views of surface, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class SurfaceOptions(Settings):
    pass
