"""The views of driving, and their options."""

from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class DrivingOptions(Settings):
    pass
