"""The views of steps, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class StepsOptions(Settings):
    pass
