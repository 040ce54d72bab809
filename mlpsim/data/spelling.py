"""Decides which spellings are one class or category."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.tables.table import as_floats, as_text

# "loose" also passes over a final period and full-width letters.
Spelling = Literal["exact", "any-case", "loose"]
_ANSWER_LETTERS = ({"y", "n"}, {"j", "n"}, {"t", "f"}, {"m", "f"}, {"m", "w"}, {"ok", "no"}, {"si", "no"})


def spelling_key(text: str, spelling: Spelling) -> str:
    """Return what two spellings of the same value have in common."""
    if spelling == "loose":
        return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", text).strip().casefold())
    text = unicodedata.normalize("NFC", text.strip())
    return text if spelling == "exact" else text.casefold()


def guess_spelling(values: NDArray[Any]) -> Spelling:
    """Return "exact" for codes that are common in two letter cases, such as a and A, or AA, Aa and aa."""
    if values.dtype.kind != "U":
        return "loose"
    counts = Counter(values[values != ""].tolist())
    by_key: dict[str, list[int]] = {}
    for text, count in counts.most_common():
        by_key.setdefault(text.casefold(), []).append(count)
    common_twice = any(len(own) > 1 and own[1] >= max(2, own[0] / 5) for own in by_key.values())
    short = all(len(key) <= 2 for key in by_key) and set(by_key) not in _ANSWER_LETTERS
    genotypes = all(re.fullmatch(r"(?:([a-z])\1)+", key) for key in by_key)
    return "exact" if common_twice and (short or genotypes) else "loose"


def places_among(known: Sequence[str], values: NDArray[Any], spelling: Spelling) -> NDArray[np.int64]:
    """Return each value's place among the known ones, or −1. The very same spelling is tried first."""
    by_text = {text: place for place, text in enumerate(known)}
    by_key = {spelling_key(text, spelling): place for place, text in enumerate(known)}
    for place, number in enumerate(as_text(as_floats(np.array(known, str))).tolist()):
        if number:  # 01 is read as 1 in a file where no word stands beside it
            by_key.setdefault(number, place)
    distinct, places = np.unique(as_text(values), return_inverse=True)
    found = [by_text.get(text, by_key.get(spelling_key(text, spelling), -1)) for text in distinct.tolist()]
    return np.array(found, np.int64)[places]


def spelling_note(name: str, values: NDArray[Any], spelling: Spelling) -> str | None:
    """Return a note on two spellings that may or may not be one value, if there are any."""
    if values.dtype.kind != "U":
        return None
    first_with_key: dict[str, str] = {}
    for text, _ in Counter(values.tolist()).most_common():
        other = first_with_key.setdefault(spelling_key(text, "loose"), text)
        if spelling_key(other, "exact") != spelling_key(text, "exact"):
            if spelling == "exact":
                return f"In {name}, '{text}' and '{other}' count as two values. For one, set spelling=loose."
            return f"In {name}, '{text}' counts as '{other}'. To keep them apart, set spelling=exact."
    return None
