import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlpsim.data.problem import prepare
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.columns import Column, with_known_cells
from mlpsim.data.tables.examples import dataset_of_table
from mlpsim.errors import InputError
from tests.data.tables.support import columns, read, workbook

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
NAMES = ["x", "Größe", "mass (g)", "a, b", "rate; net", "it's", "kind"]
WORDS = ["red", "café", "New York", "a, b", 'said "no"', "O'Neil", "x;y", "=1+1"]
NUMBERS = st.integers(-(10**6), 10**6).map(lambda n: n / 100) | st.integers(0, 9).map(float)


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    count = draw(st.integers(3, 9))
    kinds = [NUMBERS, *(draw(st.sampled_from([NUMBERS, st.sampled_from(WORDS)])) for _ in names[1:])]
    table = {
        name: draw(st.lists(kind, min_size=count, max_size=count))
        for name, kind in zip(names, kinds, strict=True)
    }
    if draw(st.booleans()):
        table[names[-1]][draw(st.integers(0, count - 1))] = None
    return table


@pytest.mark.slow
@settings(SEEDED, max_examples=250)
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    missing=st.sampled_from(["", "?", "NA", "#N/A"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Survey of 2024"], []]]),
    packed=st.booleans(),
)
def test_a_table_is_the_same_however_it_is_saved(
    table, separator, decimal, missing, quoting, end, encoding, title, packed
):
    def spelled(cell):
        return (
            missing
            if cell is None
            else cell
            if isinstance(cell, str)
            else f"{cell:.10g}".replace(".", decimal)
        )

    rows = [*title, list(table), *(map(spelled, row) for row in zip(*table.values(), strict=True))]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator=end).writerows(
        rows
    )
    content = text.getvalue().encode(encoding)
    # A few letters are too little to tell code pages apart, and a mark among words is judged later.
    found = read(
        gzip.compress(content) if packed else content, encoding="cp1252" if encoding == "cp1252" else None
    )
    assert columns(with_known_cells(found, [Column(name, "number") for name in found.names])) == table


@settings(SEEDED, max_examples=15)
@given(tables().filter(lambda table: not any("=1+1" in cells for cells in table.values())))
def test_a_workbook_holds_the_same_table(table):
    assert columns(read(workbook(data=[list(table), *zip(*table.values(), strict=True)]))) == table


PIECES = [
    *",,,;\t \"'\n\n\n#%-?.",
    "1",
    "2",
    "0.5",
    "1,234",
    "1e99",
    "a",
    "b",
    "id",
    "Total",
    "NA",
    "é",
    "@data",
]


@pytest.mark.slow
@settings(SEEDED, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary(max_size=40))
def test_anything_gives_a_problem_or_a_message(content):
    with suppress(InputError):
        table = read(content)
        assert all(len(cells) == len(table) > 0 for cells in table.cells)
        assert len({name.casefold() for name in table.names}) == len(table.cells)
        problem = prepare(dataset_of_table(table), DataSettings(scale="standardize"))
        assert len(problem.train) and None not in (problem.notes, problem.skipped)
