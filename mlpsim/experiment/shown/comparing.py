"""The views of comparing, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class ComparingOptions(Settings):
    pass
