"""The views of growth."""

VIEWS: dict[str, tuple[str | None, str]] = {
    "cascade": ("grow", "the staircase of a growing network, with its frozen and learning weights"),
    "pool": ("grow", "the candidates racing on their score S"),
    "remaining": ("grow", "the remaining error that the candidates chase"),
}
