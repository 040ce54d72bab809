"""Reads the ways in which a cell can spell a number, or the lack of one."""

import re
import unicodedata
from typing import NamedTuple

from mlpsim.data.tables.missing import is_missing_mark

_SIGN = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|EUR|USD|GBP|CHF"
_UNIT = r"[kcm]?m|[km]?g|m?[lL]|ms|sec|min|h|lbs?|ft|°[CF]?|years?|days?"
_NUMBER_WITH_SIGNS = re.compile(
    rf"(?P<lead>[-+]?)(?P<before>{_SIGN})? ?(?P<inner>[-+]?)(?P<digits>[\d.,]([\d.,' ]*[\d.,])?)"
    rf"(?P<power>[eE][-+]?\d+)?(?P<trail>-?) ?(?P<after>%|{_SIGN}|{_UNIT})?",
    re.ASCII,
)
_WIDE = re.compile(r"[\uff01-\uff5e\s]")
_PLAIN_MARKS = str.maketrans("−–’", "--'")


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<mark>[{thousands}' ])(\d{{3}}(?P=mark))*\d{{3}}|[1-9]\d?(,\d\d)+,\d{{3}}"
    return re.compile(rf"(?P<whole>\d*|{grouped})([{decimal}](?P<part>\d*))?")


_POINT, _COMMA = _notation(".", ","), _notation(",", ".")


class Numeral(NamedTuple):
    point: float | None  # its value if the decimal mark is a point
    comma: float | None
    sign: str = ""  # of percent, a currency or a unit

    @property
    def ambiguous(self) -> bool:
        return self.point is not None and self.comma is not None and self.point != self.comma


def numeral(text: str) -> Numeral | None:
    text = text.strip()
    if not text.isascii():  # full-width digits and no-break spaces become plain, but 10² must not be 102
        text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text).translate(_PLAIN_MARKS)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if not (found := _NUMBER_WITH_SIGNS.fullmatch(text)):
        return None
    minus = found["lead"] + found["inner"] + found["trail"]
    sign = found["before"] or found["after"] or ""
    if len(minus) > 1 or len(found["power"] or "") > 5:
        return None
    power = int((found["power"] or "e0")[1:]) - 2 * (sign == "%")
    point, comma = (_value(notation, minus, found["digits"], power) for notation in (_POINT, _COMMA))
    return None if point is None and comma is None else Numeral(point, comma, sign)


def is_word(cell: str) -> bool:
    return not is_missing_mark(cell.strip(), among_numbers=True) and not numeral(cell)


def _value(notation: re.Pattern[str], minus: str, digits: str, power: int) -> float | None:
    found = notation.fullmatch(digits)
    if not found or not (found["whole"] or found["part"]):
        return None
    whole = "".join(filter(str.isdigit, found["whole"]))
    value = float(f"{minus}{whole}.{found['part'] or 0}e{power}")
    return value if abs(value) != float("inf") else None
