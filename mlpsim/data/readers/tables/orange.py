"""Reads Orange's header, which declares types and roles in two more rows, or before a # in each name."""

import re
from dataclasses import replace
from typing import NamedTuple

from mlpsim.data.readers.tables.grid import CellGrid, Row
from mlpsim.data.tables.table import Table

_TYPES = dict.fromkeys(["c", "continuous", "numeric", "n"], "C")
_TYPES |= dict.fromkeys(["d", "discrete", "categorical"], "D")
_TYPES |= {"s": "S", "string": "S", "text": "S", "t": "T", "time": "T", "": ""}
_ROLES = {"class": "c", "meta": "m", "ignore": "i", "weight": "i", "c": "c", "m": "m", "i": "i", "w": "i"}
_PREFIX = re.compile(r"([cmi]?[CDST]|[CDST]?[cmi])#([^\W\d].*)")  # C#4 is a musical note


class OrangeHeader(NamedTuple):
    grid: CellGrid  # with one plain row of names
    letters: list[str]  # for each column, as Orange writes them before a #: CDST for types, cmi for roles


def orange_header(grid: CellGrid) -> OrangeHeader | None:
    """Return what the header declares, or None if it is not Orange's."""
    if len(grid.rows) < 2:
        return None
    names, types, *below = grid.rows
    prefixes = [_PREFIX.fullmatch(name.strip()) for name in names]
    if any(prefixes):
        plain = tuple(found[2] if found else name for found, name in zip(prefixes, names, strict=True))
        letters = [found[1] if found else "" for found in prefixes]
        return OrangeHeader(replace(grid, rows=[plain, *grid.rows[1:]]), letters)

    if not below or grid.lines[:2] != [1, 2] or len(types) != len(names):
        return None
    has_flags = grid.lines[2] == 3  # a blank third row is not in the grid
    roles = _roles(below[0] if has_flags else (), len(names))
    kinds = [_type(cell) for cell in types]
    if roles is None or None in kinds or not any(cell.strip() in _TYPES for cell in types if cell.strip()):
        return None
    start = 3 if has_flags else 2
    if any(all(cell.strip() in _TYPES for cell in row) for row in grid.rows[start : start + 20]):
        return None  # the examples themselves are such letters
    grid = replace(grid, rows=[names, *grid.rows[start:]], lines=[1, *grid.lines[start:]])
    return OrangeHeader(grid, [f"{kind}{role}" for kind, role in zip(kinds, roles, strict=True)])


def with_declarations(table: Table, letters: list[str]) -> Table:
    declared = dict(zip(table.names, letters, strict=False))
    roles = {name: "ignored" for name, own in declared.items() if set(own) & set("miST")}
    roles |= {name: "target" for name, own in declared.items() if "c" in own}
    return replace(
        table,
        categorical=[name for name, own in declared.items() if "D" in own],
        numeric=[name for name, own in declared.items() if "C" in own],
        roles=roles,
    )


def _type(cell: str) -> str | None:
    """Return the letter of a type, or None. A discrete column may list its values in place of its type."""
    return "D" if len(cell.split()) > 1 else _TYPES.get(cell.strip())


def _roles(flags: Row, width: int) -> list[str] | None:
    """Return each column's role, or None if the row holds anything but flags and key=value pairs."""
    words = [
        [word for word in re.split(r"(?<!\\) ", cell.strip()) if word and "=" not in word] for cell in flags
    ]
    if len(flags) > width or any(word not in _ROLES for cell in words for word in cell):
        return None
    return ["".join(_ROLES[word] for word in cell) for cell in words] + [""] * (width - len(flags))
