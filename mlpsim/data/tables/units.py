"""Numbers that are written in different units, or as a limit."""

import re

import numpy as np
from numpy.typing import NDArray

_SCALES = (
    {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "ft": 0.3048},
    {"mg": 1e-3, "g": 1.0, "kg": 1e3, "lb": 453.59237, "lbs": 453.59237},
    {"ml": 1e-3, "mL": 1e-3, "l": 1.0, "L": 1.0},
    {"ms": 1e-3, "sec": 1.0, "min": 60.0, "h": 3600.0, "day": 86400.0, "days": 86400.0},
    dict.fromkeys(["year", "years"], 1.0),
    dict.fromkeys(["$", "US$", "USD"], 1.0),
    dict.fromkeys(["€", "EUR"], 1.0),
    dict.fromkeys(["£", "GBP"], 1.0),
)
# A measurement beyond an instrument's range, such as <0.01. The comma of <1,000 could mean two things.
LIMIT = re.compile(r"(?:[<>]=?|[≤≥]) ?(-?(?:\d*\.?\d+(?:[eE][-+]?\d\d?)?|0,\d+|\d+,\d\d?))")


def conversion(unit: str, wanted: str) -> float | None:
    """Return what to multiply by to get from `unit` to `wanted`, or None if there is no such factor."""
    if unit == wanted or not unit or not wanted:
        return 1.0
    return next((scale[unit] / scale[wanted] for scale in _SCALES if unit in scale and wanted in scale), None)


def typical_size(numbers: NDArray[np.float64]) -> float:
    """Return the median size of the numbers that are neither zero nor missing, or 0 if there are none."""
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    return float(np.median(sizes)) if len(sizes) else 0.0


def percent_factor(bare: float, percent: float) -> float | None:
    """Return 0.01 if bare numbers count percent, as 15 does, 1 if they are fractions, and None if unclear.

    The arguments are the typical sizes of the bare numbers, and of those written with %, as fractions.
    """
    if not bare or (bare < 3 * percent and (bare < 1 or percent > 0.75)):
        return 1.0
    return 0.01 if bare > 20 * percent or (bare > 1 >= percent) else None
