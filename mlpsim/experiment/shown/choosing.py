"""The views of choosing, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class ChoosingOptions(Settings):
    pass
