"""The views of hidden, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class HiddenOptions(Settings):
    pass
