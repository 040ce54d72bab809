"""Numbers as the window writes them."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data.settings import COLORS


def _formatted(style: str, value: float) -> str:
    """Format a number with a true minus sign, or as a dash if it is not finite."""
    return format(float(value), style).replace("-", "−") if math.isfinite(value) else "–"


def number(value: float, digits: int = 3) -> str:
    return _formatted(",.0f" if 10**digits <= abs(value) < 1e7 else f"z.{digits}g", value)


def pixel_text(values: ArrayLike, digits: int = 3) -> str:
    """Write what belongs to one pixel: a number, or in color a number for each channel."""
    numbers = [number(value, digits) for value in np.atleast_1d(values)]
    if len(numbers) == 1:
        return numbers[0]
    return ", ".join(f"{color} {text}" for color, text in zip(COLORS, numbers, strict=True))


def error_text(value: float) -> str:
    """Write an error with a fixed count of decimals where that suits, so that it does not flicker."""
    return f"{value:.4f}" if 0.001 <= value < 100 else number(value)


def unit_value(value: float) -> str:
    """Write a value briefly enough to fit inside a unit's circle."""
    return _formatted("z.2f", round(value, 2)) if abs(value) < 10 else number(value, 2)


def column_style(values: ArrayLike, exact: bool = True) -> Callable[[float], str]:
    """Return a function that writes numbers like these with one count of decimals."""
    numbers = np.asarray(values, float).ravel()
    sizes = np.abs(numbers[np.isfinite(numbers)])
    largest = float(sizes.max(initial=0)) or 1.0
    if not 1e-4 <= largest < 1e9:
        return partial(_formatted, ".2e")
    decimals = max(3 - math.floor(math.log10(largest)), 0)
    if exact:  # no more decimals than the numbers have
        fewest = (n for n in range(decimals + 2) if np.allclose(sizes.round(n), sizes, rtol=2e-7, atol=0))
        decimals = next(fewest, decimals)
    style = f"z,.{decimals}f" if largest >= 1e4 else f"z.{decimals}f"  # a year has no comma
    return partial(_formatted, style)


def percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else "–"
