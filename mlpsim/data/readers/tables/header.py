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


class RowProfile:
    """Describes the rows of examples, judged from some that are well below the top."""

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
        """Return how many numbers and how many words a row has where numbers belong."""
        cells = [row[place] for place in self.numeric if place < len(row)]
        return sum(bool(numeral(cell)) for cell in cells), sum(map(is_word, cells))

    def count_typical_cells(self, row: Row) -> int:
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
        """Return whether a row above or below the examples is a title, a comment or a footnote."""
        cells, (numbers, words) = filled(row), self.tally(row)
        if is_comment(row) and (len(row) != self.width or len(cells) < self.filled or words >= numbers > 0):
            return True
        if not cells or not is_word(cells[0]):
            return 2 * len(row) < self.width
        if len(cells) == 1:
            return self.filled > 1 and not self.has_usual_word(row)
        if len(row) == self.width and (2 * len(cells) > self.filled or self.count_typical_cells(row) > words):
            return False
        return numbers <= words and not self.has_usual_word(row)

    def has_usual_word(self, row: Row) -> bool:
        """Return whether the row's first word is one that other rows have in that column."""
        place = next(place for place, cell in enumerate(row) if cell.strip())
        holds_words = place < self.width and place not in self.numeric
        return holds_words and self._counts_in_other_rows(row, place)[_key(row[place])] > 0

    def novelty(self, row: Row) -> int:
        """Count the columns of recurring words where the row has a new word, less those where it has not."""
        votes = 0
        for place in set(range(min(len(row), self.width))).difference(self.numeric):
            others = self._counts_in_other_rows(row, place)
            if others[_key(row[place])] and not is_missing_mark(row[place].strip()):
                votes -= 1
            elif 1.5 * len(others) <= others.total() and is_word(row[place]):
                votes += 1
        return votes

    def has_numbered_names(self, row: Row) -> bool:
        """Return whether the row has names such as 0, 1, 2 or 2019, 2020, which are unlike the values."""
        found = {place: numeral(row[place]) for place in self.numeric if place < len(row)}
        numbers = {place: each.point for place, each in found.items() if each and each.point is not None}
        values = list(numbers.values())
        if len(values) < 2 or any(not row[place].strip().isdecimal() for place in numbers):
            return False
        steps = {after - before for before, after in pairwise(values)}
        years = 1900 <= values[0] <= 2100 or (len(values) > 4 and values[0] > 1)
        from_zero = steps == {1} and values[0] == 0 and len(values) > 2
        counting = from_zero or (years and len(steps) == 1 and min(steps) > 0)
        if not counting or len(self.rows) < 2:
            return False
        return any(not self._counts_in_other_rows(row, place)[_key(row[place])] for place in numbers)

    def _counts_in_other_rows(self, row: Row, place: int) -> Counter[str]:
        return Counter(_key(other[place]) for other in self.rows if other is not row)


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row[0]))


def find_header(grid: CellGrid, profile: RowProfile, chosen: int | None) -> tuple[int | None, int, bool]:
    """Return the header's place among the rows, that of the first example, and whether that is in doubt."""
    rows = grid.rows
    if chosen:
        if chosen not in grid.lines:
            raise InputError(f"Row {chosen} of {grid.title} is blank or absent, so it cannot be the header.")
        return grid.lines.index(chosen), grid.lines.index(chosen) + 1, False
    candidates = range(_end_of_properties(rows), min(len(rows), _MOST_ABOVE))
    top = next((place for place in candidates if not _is_title(rows[place], profile)), 0)
    if chosen == 0:
        return None, top, False
    if not profile.numeric:
        novelty = profile.novelty(rows[top])
        named = novelty >= 0 and len(set(filled(rows[top]))) > len(filled(rows[top])) // 2
        if named:
            return top, top + 1, novelty < 2
        return None, top, novelty == 0
    candidates = range(top, len(rows))[:_MOST_ABOVE]
    start = next((place for place in candidates if _is_example(rows[place], profile)), top)
    header = _likeliest_header(rows[:start], grid.lines, profile)
    if header is not None:
        start = _first_example(rows, header, start, profile)
    if header is not None and not is_comment(rows[header]) and len(rows[header]) >= profile.width:
        return header, start, bool(profile.tally(rows[header])[0])
    first = rows[start]
    if profile.has_numbered_names(first) or (profile.tally(first)[1] and profile.novelty(first) > 0):
        return start, start + 1, True
    if header is None:
        return None, top, bool(profile.tally(first)[1]) or profile.novelty(first) > 0
    return header, start, False


def names_in(row: Row, width: int) -> Row:
    """Return the row without the # that NumPy and gnuplot put before a header."""
    if row[0] in ("#", "%", "//") and len(row) > width:
        return row[1:]
    return (re.sub(r"^\s*#\s*(?!of\b)(?=\w)", "", row[0]), *row[1:])


def _key(cell: str) -> str:
    return cell.strip().casefold()


def _end_of_properties(rows: list[Row]) -> int:
    """Return how many rows at the top are comments that end with a property, as Octave's "# rows: 120"."""
    comments = enumerate(takewhile(is_comment, rows), start=1)
    return max((count for count, row in comments if any(cell.endswith(":") for cell in row[:2])), default=0)


def _is_title(row: Row, profile: RowProfile) -> bool:
    if len(row) == profile.width and len(filled(row)) >= profile.filled:
        return is_comment(row) and row[0].strip() != "#" and not profile.numeric
    dated = len(filled(row)) <= 2 and 2 * len(filled(row)) < profile.filled and row[0].strip().endswith(":")
    return profile.is_remark(row) or dated


def _is_example(row: Row, profile: RowProfile) -> bool:
    numbers, words = profile.tally(row)
    if words:
        return len(row) == profile.width and profile.count_typical_cells(row) > words
    if set(filled(row)) == {"-"}:  # the units of columns that have none
        return False
    gaps = any(is_missing_mark(cell) for cell in filled(row))
    usual = (
        numbers
        or gaps
        or not any(map(is_word, row))
        or profile.has_usual_word(row)
        or profile.novelty(row) < 0
    )
    return bool(usual) and not _is_title(row, profile)


def _first_example(rows: list[Row], header: int, first_certain: int, profile: RowProfile) -> int:
    """Return where the examples begin below a header. Only remarks and a few rows of units may come first."""
    whole = [place for place in range(header + 1, first_certain) if not _is_title(rows[place], profile)]
    if len(whole) > _MOST_UNIT_ROWS and not is_comment(rows[header]):
        return whole[0]
    return next((place for place in whole if profile.count_typical_cells(rows[place])), first_certain)


def _likeliest_header(rows: list[Row], lines: list[int], profile: RowProfile) -> int | None:
    """Return the row with the most names. Of equals, prefer one that is not units or above a blank line."""

    def rank(place: int) -> tuple[int, ...]:
        names = filled(row := names_in(rows[place], profile.width))
        units = any(_UNIT.fullmatch(name) for name in names)
        blanks = lines[len(rows)] - lines[place] - (len(rows) - place)
        order = -place if profile.width > 2 else place  # a title with one comma fills two columns
        plain, unlike_examples = (
            not is_comment(rows[place]),
            not profile.count_typical_cells(row) or len(names) > 2,
        )
        return len(row) == profile.width, plain, unlike_examples, len(set(names)), not units, -blanks, order

    def could_be_header(place: int) -> bool:
        names = filled(row := names_in(rows[place], profile.width))
        if is_comment(rows[place]) and len(row) != profile.width:
            return False
        return len(names) >= max(min(2, profile.filled), profile.filled / 2) and any(map(is_word, names))

    return max(filter(could_be_header, range(_end_of_properties(rows), len(rows))), key=rank, default=None)
