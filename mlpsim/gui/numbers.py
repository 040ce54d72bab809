"""Numbers as the window writes them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data.settings import COLORS


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "–"
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def pixel_text(values: ArrayLike, digits: int = 3) -> str:
    """Write what belongs to one pixel: a number, or in color a number for each channel."""
    numbers = [number(value, digits) for value in np.atleast_1d(values)]
    if len(numbers) == 1:
        return numbers[0]
    return ", ".join(f"{color} {text}" for color, text in zip(COLORS, numbers, strict=True))


def error_text(value: float) -> str:
    """With a fixed count of decimals where that suits, so that a falling error does not flicker."""
    return f"{value:.4f}" if 0.001 <= value < 100 else number(value)


def unit_value(value: float) -> str:
    """Short enough to fit inside a unit's circle."""
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−") if abs(value) < 10 else number(value, 2)


def column_style(values: ArrayLike, exact: bool = True) -> Callable[[float], str]:
    """Writes numbers like these with one count of decimals: if `exact`, no more than they have."""
    numbers = np.asarray(values, float).ravel()
    sizes = np.abs(numbers[np.isfinite(numbers)])
    largest = float(sizes.max(initial=0)) or 1.0
    if not 1e-4 <= largest < 1e9:
        return lambda value: f"{value:.2e}".replace("-", "−") if math.isfinite(value) else "–"
    decimals = max(3 - math.floor(math.log10(largest)), 0)
    if exact:
        fewest = (n for n in range(decimals + 2) if np.allclose(sizes.round(n), sizes, rtol=2e-7, atol=0))
        decimals = next(fewest, decimals)
    style = f"{',' * (largest >= 1e4)}.{decimals}f"  # a year has no comma
    return lambda value: (
        format(round(float(value), decimals) + 0.0, style).replace("-", "−") if math.isfinite(value) else "–"
    )


def percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else "–"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
