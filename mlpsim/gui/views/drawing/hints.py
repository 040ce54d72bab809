"""Leaves the hints for the mouse and the keys out of figures, where nobody can follow them.

A hint is a sentence, or a clause after a semicolon, that begins like "click a cell" or "Press Train",
or that ends in "(Esc)".
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# The second word tells a hint from a name in the user's data, such as "click rate".
_HINT = re.compile(
    r"(?i:(or )?(click|double-click|drag|scroll|point at|pinch) (a|an|the|one|two|it|to|or|for|here)\b)"
    r"|(Press|Or press) [A-Z]|← or → |.*\(Esc\)$"
)
_BETWEEN_CLAUSES = re.compile(r"(; |(?<=\.)\s+)")
_drawing_figure = False


@contextmanager
def hidden() -> Iterator[None]:
    """Make `as_shown` leave out the hints, while a figure is drawn."""
    global _drawing_figure
    before, _drawing_figure = _drawing_figure, True
    try:
        yield
    finally:
        _drawing_figure = before


def is_drawing_figure() -> bool:
    """Return whether a figure is being drawn, which leaves out the marks of what is selected too."""
    return _drawing_figure


def as_shown(text: str) -> str:
    """Return the text as it is for the window, and without its hints for a figure."""
    if not _drawing_figure:
        return text
    pieces = ["", *_BETWEEN_CLAUSES.split(text)]
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return "".join(gap + clause for gap, clause in pairs if not _HINT.match(clause)).lstrip("; \n")
