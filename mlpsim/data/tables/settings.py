"""Declares the settings that overrule a guess about a table."""

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mlpsim.data.spelling import Spelling
from mlpsim.settings import ANY_CASE, AS_PARTS, Control, Effect, Settings, setting

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}


def _as_comma_list(value: object) -> object:
    """Return a column's number, or a list of columns, as the text that a user would type."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value)) or None
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


def _separator_name(value: object) -> object:
    names = {mark: name for name, mark in SEPARATORS.items()} | {"\\t": "tab", "space": "spaces"}
    return names.get(value, value.strip().lower()) if isinstance(value, str) else value


def _checked_encoding(name: str) -> str:
    try:
        b"ok".decode(name, "replace")
    except LookupError:
        raise ValueError("it must name an encoding, such as utf-8, cp1252 or utf-16") from None
    return name.lower()


# The control of a setting on how a table's file is read.
_file_control = partial(Control, effect=Effect.READ, needs=("a table file",), unset="auto")


def _columns_setting(label: str, about: str) -> Any:
    about += " Give names or numbers from 1, with commas between; 3-7 is a range."
    return setting(label, about, Effect.PREPARE, default=None, needs=("a table",), unset="none")


Listed = Annotated[str | None, BeforeValidator(_as_comma_list)]
_Side = Annotated[int, Field(ge=2, le=512)]


class TableSettings(Settings):
    ignore: Listed = _columns_setting("Leave out", "Columns that are not used as inputs.")
    categorical: Listed = _columns_setting(
        "Categories", "Columns whose numbers only name categories, or all."
    )
    numeric: Listed = _columns_setting(
        "Numbers", "Columns that are numbers. Any word in them counts as missing."
    )
    use: Listed = _columns_setting(
        "Use anyway", "Columns to use although they look like ids, dates or free text."
    )
    missing: Listed = setting(
        "Missing marks",
        "What stands for a missing value besides an empty cell, such as ?,9999, or age:9999 for one "
        "column. Other marks among words, such as NA, then count as values.",
        Effect.PREPARE,
        default=None,
        needs=("a table",),
        place="Data more",
        unset="auto",
    )
    spelling: Annotated[Spelling, ANY_CASE] | None = setting(
        "Spelling",
        "Which spellings are one class or category. Loose treats Yes, yes and 'yes.' as the same. Exact "
        "treats even a and A as different.",
        Effect.PREPARE,
        default=None,
        choices={"exact": "exact", "any-case": "any letter case", "loose": "loose"},
        needs=("own data",),
        place="Data more",
        unset="auto",
    )
    shape: Annotated[tuple[_Side, _Side], AS_PARTS] | None = setting(
        "Picture shape",
        "Width × height, such as 8 × 8, if the input columns are a picture's pixels, row by row.",
        Effect.PREPARE,
        default=None,
        needs=("a table",),
        unset="none",
        separator=" × ",
    )
    separator: Annotated[
        Annotated[Literal["comma", "semicolon", "tab", "bar", "spaces"], BeforeValidator(_separator_name)]
        | None,
        _file_control(
            "Separator",
            "What stands between the columns of a text file.",
            choices={name: name for name in SEPARATORS},
        ),
    ] = None
    decimal: Annotated[
        Annotated[Literal["point", "comma"], ANY_CASE] | None,
        _file_control(
            "Decimal mark",
            "Whether one and a half is written 1.5 or 1,5.",
            choices={"point": "point: 1.5", "comma": "comma: 1,5"},
        ),
    ] = None
    header: Annotated[
        Annotated[int, Field(ge=0)] | None,
        _file_control("Header row", "The row of the file that names the columns, from 1, or 0 if none does."),
    ] = None
    encoding: Annotated[
        Annotated[str, AfterValidator(_checked_encoding)] | None,
        _file_control(
            "Encoding",
            "How a text file's letters are stored, such as utf-8 or cp1252. Set it if accents look wrong.",
        ),
    ] = None
    sheet: Annotated[
        Listed,
        _file_control(
            "Sheet",
            "A workbook's sheet, by name or number from 1. The default is the first that holds a table.",
        ),
    ] = None

    @property
    def all_categorical(self) -> bool:
        return (self.categorical or "").strip().lower() == "all"
