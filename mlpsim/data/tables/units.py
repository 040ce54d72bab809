"""Reads numbers that are written in different units, as a duration or as a limit."""

import re

import numpy as np
from numpy.typing import NDArray

from mlpsim.errors import InputError

DURATION = "h:mm:ss"  # the unit of a column of cells such as 1:15:20, which are read as seconds
_SCALES = (
    {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "ft": 0.3048},
    {"mg": 1e-3, "g": 1.0, "kg": 1e3, "lb": 453.59237, "lbs": 453.59237},
    {"ml": 1e-3, "mL": 1e-3, "l": 1.0, "L": 1.0},
    {"ms": 1e-3, "sec": 1.0, DURATION: 1.0, "min": 60.0, "h": 3600.0, "day": 86400.0, "days": 86400.0},
    dict.fromkeys(["year", "years"], 1.0),
    dict.fromkeys(["$", "US$", "USD"], 1.0),
    dict.fromkeys(["€", "EUR"], 1.0),
    dict.fromkeys(["£", "GBP"], 1.0),
)
# A measurement beyond an instrument's range, such as <0.01. The comma of <1,000 could mean two things.
LIMIT = re.compile(r"(?:[<>]=?|[≤≥]) ?(-?(?:\d*\.?\d+(?:[eE][-+]?\d\d?)?|0,\d+|\d+,\d\d?))")
_DURATION = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:\.\d+)?)", re.ASCII)


def seconds_in(text: str) -> float | None:
    """Return the seconds in a duration such as 1:15:20 or 15:20, or None for any other text."""
    found = _DURATION.fullmatch(text)
    if not found:
        return None
    hours, minutes, seconds = map(float, found.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def conversion(unit: str, wanted: str) -> float | None:
    """Return what to multiply by to get from `unit` to `wanted`, or None if there is no such factor."""
    if unit == wanted or not unit or not wanted:
        return 1.0
    return next((scale[unit] / scale[wanted] for scale in _SCALES if unit in scale and wanted in scale), None)


def typical_size(numbers: NDArray[np.float64], unit: str) -> float:
    """Return the median size of the numbers other than 0, or for percentages the smallest size."""
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    if not len(sizes):
        return 0.0
    return float(sizes.min() if unit == "%" else np.median(sizes))


def as_fractions(bare: NDArray[np.float64], smallest: float, where: str) -> NDArray[np.float64]:
    """Return numbers that lack the % sign of their column as fractions: 15 and 0.15 both become 0.15.

    Each number's own size decides, so that no row changes the reading of another. It is refused if the
    other reading is also plausible beside the `smallest` percentage that was written with its sign.
    """
    sizes = np.abs(bare)
    doubtful = np.where(sizes > 1, sizes < 3 * smallest, sizes / 100 >= smallest / 10)
    if doubtful.any():
        number = bare[doubtful][0]
        raise InputError(
            f"{number:g} in {where} could mean {number:g}% or {100 * number:g}%. Write it with a % sign."
        )
    return np.where(sizes > 1, bare / 100, bare)
