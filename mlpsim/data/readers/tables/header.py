"""Finds where the examples begin, and which row above them names the columns."""

import re
from collections import Counter
from itertools import pairwise, takewhile
from statistics import median_high

from mlpsim.data.readers.tables.grid import CellGrid, Row, filled, usual_width
from mlpsim.data.readers.tables.numerals import is_word, numeral
from mlpsim.data.tables.missing import is_missing_mark
from mlpsim.errors import InputError

_COMMENT = re.compile(r"\s*(#(?!N/?A)|%|//)")
_UNIT = re.compile(r"[(\[].*[)\]]")
_MOST_ABOVE = 1200
_MOST_UNIT_ROWS = 2
_SAMPLE_CELLS = 20_000


class Body:
    """What the rows of examples are like, judged from some that are well below the top."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows[: 2 * _MOST_ABOVE] if not is_comment(row)] or rows
        self.width = usual_width(rows)
        self.rows = [row for row in rows if len(row) == self.width]
        wide = [row for row in self.rows if len(filled(row)) > 1] or self.rows
        lower = wide[len(wide) // 2 :]
        sample = lower[:: len(lower) * self.width // _SAMPLE_CELLS + 1]
        self.filled = median_high(len(filled(row)) for row in sample)
        self._distinct_rows = set(self.rows)
        self._words: dict[int, Counter[str]] = {}
        self.numeric = [
            place
            for place, cells in enumerate(zip(*sample, strict=True))
            if sum(bool(numeral(cell)) for cell in cells) >= max(1, sum(map(is_word, cells)))
        ]

    def tally(self, row: Row) -> tuple[int, int]:
        """How many numbers and how many words a row has where numbers belong."""
        cells = [row[place] for place in self.numeric if place < len(row)]
        return sum(bool(numeral(cell)) for cell in cells), sum(map(is_word, cells))

    def fitting(self, row: Row) -> int:
        """Return how many cells are like an example's: a number among numbers, or a recurring word."""
        own = row in self._distinct_rows  # a header that is printed again does not recur
        count = self.tally(row)[0]
        for place, cell in enumerate(row[: self.width]):
            if is_word(cell):
                if place not in self._words:
                    self._words[place] = Counter(_key(other[place]) for other in self._distinct_rows)
                count += self._words[place][_key(cell)] > own
        return count

    def is_remark(self, row: Row) -> bool:
        """Whether it is a title, a comment or a footnote, if it stands above or below the examples."""
        cells, (numbers, words) = filled(row), self.tally(row)
        if is_comment(row) and (len(row) != self.width or len(cells) < self.filled or words >= numbers > 0):
            return True
        if not cells or not is_word(cells[0]):
            return 2 * len(row) < self.width
        if len(cells) == 1:
            return self.filled > 1 and not self.is_usual(row)
        return (2 * len(cells) <= self.filled or len(row) != self.width) and not (
            numbers > words or self.is_usual(row) or (len(row) == self.width and self.fitting(row) > words)
        )

    def is_usual(self, row: Row) -> bool:
        """Whether its first word is one that other rows have in that column."""
        place = next(place for place, cell in enumerate(row) if cell.strip())
        return (
            place < self.width
            and place not in self.numeric
            and self._others(row, place)[_key(row[place])] > 0
        )

    def novelty(self, row: Row) -> int:
        """Over columns of recurring words: in how many the row has a word of its own, less the others."""
        votes = 0
        for place in set(range(min(len(row), self.width))).difference(self.numeric):
            others = self._others(row, place)
            if others[_key(row[place])] and not is_missing_mark(row[place].strip()):
                votes -= 1
            elif 1.5 * len(others) <= others.total() and is_word(row[place]):
                votes += 1
        return votes

    def counts_columns(self, row: Row) -> bool:
        """Whether it has names such as 0, 1, 2 or 2019, 2020, which do not belong among the values."""
        found = {place: numeral(row[place]) for place in self.numeric if place < len(row)}
        numbers = {place: each.point for place, each in found.items() if each and each.point is not None}
        values = list(numbers.values())
        if len(values) < 2 or any(not row[place].strip().isdecimal() for place in numbers):
            return False
        steps = {after - before for before, after in pairwise(values)}
        years = 1900 <= values[0] <= 2100 or (len(values) > 4 and values[0] > 1)
        counting = (years and len(steps) == 1 and min(steps) > 0) or (
            steps == {1} and values[0] == 0 and len(values) > 2
        )
        return (
            counting and len(self.rows) > 1 and any(not self._others(row, p)[_key(row[p])] for p in numbers)
        )

    def _others(self, row: Row, place: int) -> Counter[str]:
        return Counter(_key(other[place]) for other in self.rows if other is not row)


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row[0]))


def find_header(grid: CellGrid, body: Body, chosen: int | None) -> tuple[int | None, int, bool]:
    """The header's place among the rows, that of the first example, and whether that is in doubt."""
    rows = grid.rows
    if chosen:
        if chosen not in grid.lines:
            raise InputError(f"Row {chosen} of {grid.title} is blank or absent, so it cannot be the header.")
        return grid.lines.index(chosen), grid.lines.index(chosen) + 1, False
    candidates = range(_end_of_properties(rows), min(len(rows), _MOST_ABOVE))
    top = next((place for place in candidates if not _is_title(rows[place], body)), 0)
    if chosen == 0:
        return None, top, False
    if not body.numeric:
        novelty = body.novelty(rows[top])
        named = novelty >= 0 and len(set(filled(rows[top]))) > len(filled(rows[top])) // 2
        return top if named else None, top + named, novelty == 0 or (named and novelty < 2)
    start = next(
        (place for place in range(top, len(rows))[:_MOST_ABOVE] if _is_example(rows[place], body)), top
    )
    header = _best_above(rows[:start], grid.lines, body)
    if header is not None:
        start = _first_example(rows, header, start, body)
    if header is not None and not is_comment(rows[header]) and len(rows[header]) >= body.width:
        return header, start, bool(body.tally(rows[header])[0])
    first = rows[start]
    if body.counts_columns(first) or (body.tally(first)[1] and body.novelty(first) > 0):
        return start, start + 1, True
    if header is None:
        return None, top, bool(body.tally(first)[1]) or body.novelty(first) > 0
    return header, start, False


def names_in(row: Row, width: int) -> Row:
    """Without the # that NumPy and gnuplot put before a header."""
    if row[0] in ("#", "%", "//") and len(row) > width:
        return row[1:]
    return (re.sub(r"^\s*#\s*(?!of\b)(?=\w)", "", row[0]), *row[1:])


def _key(cell: str) -> str:
    return cell.strip().casefold()


def _end_of_properties(rows: list[Row]) -> int:
    """Return how many rows at the top are comments that end with a property, as Octave's "# rows: 120"."""
    comments = enumerate(takewhile(is_comment, rows), start=1)
    return max((count for count, row in comments if any(cell.endswith(":") for cell in row[:2])), default=0)


def _is_title(row: Row, body: Body) -> bool:
    if len(row) == body.width and len(filled(row)) >= body.filled:
        return is_comment(row) and row[0].strip() != "#" and not body.numeric
    dated = len(filled(row)) <= 2 and 2 * len(filled(row)) < body.filled and row[0].strip().endswith(":")
    return body.is_remark(row) or dated


def _is_example(row: Row, body: Body) -> bool:
    numbers, words = body.tally(row)
    if words:
        return len(row) == body.width and body.fitting(row) > words
    if set(filled(row)) == {"-"}:  # the units of columns that have none
        return False
    gaps = any(is_missing_mark(cell) for cell in filled(row))
    usual = numbers or gaps or not any(map(is_word, row)) or body.is_usual(row) or body.novelty(row) < 0
    return bool(usual) and not _is_title(row, body)


def _first_example(rows: list[Row], header: int, surely: int, body: Body) -> int:
    """Return where the examples begin below a header. Only remarks and a few rows of units may come first."""
    whole = [place for place in range(header + 1, surely) if not _is_title(rows[place], body)]
    if len(whole) > _MOST_UNIT_ROWS and not is_comment(rows[header]):
        return whole[0]
    return next((place for place in whole if body.fitting(rows[place])), surely)


def _best_above(rows: list[Row], lines: list[int], body: Body) -> int | None:
    """The row with the most names. Of equals, one with no blank line below, and not the units under it."""

    def merit(place: int) -> tuple[int, ...]:
        names = filled(row := names_in(rows[place], body.width))
        units = any(_UNIT.fullmatch(name) for name in names)
        blanks = lines[len(rows)] - lines[place] - (len(rows) - place)
        order = -place if body.width > 2 else place  # a title with one comma fills two columns
        plain, unlike_examples = not is_comment(rows[place]), not body.fitting(row) or len(names) > 2
        return len(row) == body.width, plain, unlike_examples, len(set(names)), not units, -blanks, order

    def could_be(place: int) -> bool:
        names = filled(row := names_in(rows[place], body.width))
        if is_comment(rows[place]) and len(row) != body.width:
            return False
        return len(names) >= max(min(2, body.filled), body.filled / 2) and any(map(is_word, names))

    return max(filter(could_be, range(_end_of_properties(rows), len(rows))), key=merit, default=None)
