"""Defines a line of a calculation, and writes the numbers in it."""

from typing import NamedTuple

ROW_BREAK = "\n"  # marks where a line's symbols may go on in another row


class FormulaLine(NamedTuple):
    caption: str
    symbols: str  # LaTeX, in which a name after $ is a field of Symbols until it is filled in
    terms: list[str]  # the right side in numbers, cut where a row may break
    value: float
    lit: int | None = None  # the term that has the selected weight in it


class StageCalculation(NamedTuple):
    lines: list[FormulaLine]
    note: str = ""


def figure(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def factor(value: float) -> str:
    """Return a number as it is written in a product: in parentheses if it is negative."""
    return f"({figure(value)})" if value < 0 else figure(value)


def product(*values: float) -> str:
    return " × ".join(map(factor, values))


def added(terms: list[str]) -> list[str]:
    """Return the terms with a plus sign before all but the first."""
    return [*terms[:1], *(f"+ {term}" for term in terms[1:])]
