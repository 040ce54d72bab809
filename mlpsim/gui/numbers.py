"""Numbers as the window writes them."""

import math


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "–"
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def error_text(value: float) -> str:
    """With a fixed count of decimals where that suits, so that a falling error does not flicker."""
    return f"{value:.4f}" if 0.001 <= value < 100 else number(value)


def unit_value(value: float) -> str:
    """Short enough to fit inside a unit's circle."""
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−") if abs(value) < 10 else number(value, 2)


def percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else "–"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
