"""Turns the two arrow keys, which are either down or up, into smooth steering."""

import math

from mlpsim.data.generators.roads.car import SHARPEST

_REACH = 1 / 42  # the curvature that a held key comes to, a little over the tightest bend's
_EASE_SECONDS = 0.55
_HELP = 0.4  # of the autopilot's steering: it calms a swerve, but takes no tight bend alone


def eased(curvature: float, keys: int, seconds: float) -> float:
    """Return the curvature that the user steers after holding `keys` (−1 left, 0 or 1) for so long."""
    wanted = keys * _REACH
    return wanted + (curvature - wanted) * math.exp(-seconds / _EASE_SECONDS)


def helped(curvature: float, autopilot: float) -> float:
    return min(max(curvature + _HELP * autopilot, -SHARPEST), SHARPEST)
