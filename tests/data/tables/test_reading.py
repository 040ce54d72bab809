import datetime
import gzip
import io
import zipfile

import pytest
from PIL import Image

from mlpsim.data.readers.data_formats import is_table, table_in
from mlpsim.data.readers.tables import formats, grid, table_from_bytes, table_from_text
from mlpsim.data.tables.settings import TableSettings
from mlpsim.errors import Cancelled, InputError
from tests.data.tables.support import columns, read, said, workbook

CLEAN = "x,y,kind\n1.5,10,a\n2.5,20,b\n3.5,35,a\n4.5,40,b\n"
BODY = CLEAN.partition("\n")[2]
WANTED = {"x": [1.5, 2.5, 3.5, 4.5], "y": [10, 20, 35, 40], "kind": ["a", "b", "a", "b"]}
ARFF = """% A comment
@RELATION test
@attribute\t'leaf size' integer
@attribute day date "yyyy-MM-dd"
@attribute grade {1, 2, NA}
@data
1.5,2024-01-31,1
% another
?,2024-02-01,NA
"""


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Plants\n\n" + CLEAN, "Plants"),
        ("Plants, by size,\nExported:,2024-01-31,\n,,\n" + CLEAN, "Row 1, 2 "),
        ("# made by hand, in May, 2024\n" + CLEAN, "made by hand"),
        ("# " + CLEAN, ""),
        ("size,,\n" + CLEAN, "size"),
        ("x,y,kind\n(cm),(g),(-)\n" + BODY, "(cm)"),
        ("x,y,kind\n-,-,-\n" + BODY, "Row 2"),
        (CLEAN + "Total,105,\n", "row 6"),
        (CLEAN + "Mean,26.25,\n", "row 6"),
        (CLEAN + ",,\nSource: our garden,,\n* estimated\n", "our garden"),
        (CLEAN.replace("3.5", "x,y,kind\n3.5"), "repeats the header"),
        (CLEAN.replace("3.5", "# a pause\n3.5"), "a pause"),
        (CLEAN.replace("3.5", "1,2,3,a\n3.5"), "row 4 of t.csv: it has 4 cells"),
        (CLEAN.replace("\n", ",\n"), ""),
        ("sep=;\n" + CLEAN.replace(",", ";"), ""),
        (CLEAN.replace(",", "   ").replace(".", ","), ""),
        (CLEAN.replace("10", "10 kg"), ""),
        (CLEAN.replace("1.5", "１．５").replace("b", "b\0"), ""),
        (CLEAN.replace(",a", ",'a'").replace(",b", ",'b'"), ""),
        ("```csv\n" + CLEAN + "```", ""),
        (
            "".join(f"| {row.replace(',', ' | ')} |\n" for row in ["x,y,kind", "---,---,---", *BODY.split()]),
            "",
        ),
    ],
)
def test_what_stands_around_a_table_is_set_aside_and_named(text, told):
    table = read(text)
    assert columns(table) == WANTED
    assert told in said(table) if told else not said(table)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column 1", "column 2", "column 3"], 4),
        ("Plants\n" + BODY, ["column 1", "column 2", "column 3"], 4),
        ("1,2,3", ["column 1", "column 2", "column 3"], 1),
        ("oops,5,1,a\n2,6,1,b\n3,7,2,a\n", ["column 1", "column 2", "column 3", "column 4"], 3),
        ("0,1,2\n0.5,0.1,7\n0.2,0.3,8\n", ["0", "1", "2"], 2),
        ("land,2019,2020\nPeru,5,6\nChad,7,8\n", ["land", "2019", "2020"], 2),
        ("sky,play\nsun,no\nrain,yes\nsun,no\nrain,no\n", ["sky", "play"], 4),
        ("sun,no\nrain,yes\nsun,no\nrain,no\n", ["column 1", "column 2"], 4),
        ("file,gender\na.png,f\nb.png,m\n", ["file", "gender"], 2),
        ("a,A,,a (2)\n1,2,3,4\n", ["a", "A (3)", "column 3", "a (2)"], 1),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["row name", "x", "y"], 2),
        ("# x y\n1 2\n3 4\n", ["x", "y"], 2),
        ("#,x\n1,5\n2,7\n", ["#", "x"], 2),
        ("x\n1\n2\n", ["x"], 2),
        ("?,?,a\n1,2,a\n3,4,b\n", ["column 1", "column 2", "column 3"], 3),
        ("x,y,z\ncm,kg,s\n1,2,3\n4,5,6\n", ["x", "y", "z"], 2),
        ("Plants, by size, in May\n\nx,y,z\n1,2,3\n4,5,6\n", ["x", "y", "z"], 2),
        ("x\ty\n1 2\t3\n4 5\t6\n", ["x", "y"], 2),
        ('"size,\nin cm",y\n1,2\n3,4\n', ["size, in cm", "y"], 2),
    ],
)
def test_the_header_is_found_or_not_invented(text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("1.234,5|2.000|-0,5", [1234.5, 2000, -0.5]),
        ("1,234.5|2,000|.5", [1234.5, 2000, 0.5]),
        ("1\xa0234,5|1'000|1,5E3", [1234.5, 1000, 1500]),
        ("$1,200.50|-$3|($4.00)", [1200.5, -3, -4]),
        ("12,5 €|−3 €|4- €", [12.5, -3, -4]),
        ("12.5%|7 %|100%", [0.125, 0.07, 1]),
        ("1|?|NA|N/A|NaN|null|#N/A|-|", [1, *[None] * 8]),
    ],
)
def test_numbers_are_read_however_they_are_written(cells, numbers):
    assert columns(read("v\tk\n" + "".join(f"{cell}\ta\n" for cell in cells.split("|"))))["v"] == numbers


def test_a_number_with_two_readings_is_never_guessed_in_silence():
    text = "v;k\n12;a\n1,234;b\n"
    with pytest.raises(InputError, match=r"'1,234' in row 3 .* 1234 or 1\.234.* decimal"):
        read(text)
    assert columns(read(text, decimal="comma"))["v"] == [12, 1.234]
    assert columns(read(text, decimal="point"))["v"] == [12, 1234]
    with pytest.raises(InputError, match=r"'1\.234' in row 3 .* 1\.234 or 1234.* decimal"):
        read(text.replace(",", "."))
    assert "is read as 1234" in said(read("v;w\n1.234;0,5\n2.345;1,5\n"))
    assert "mixes units" in said(read("v,k\n5%,a\n7,b\n"))
    assert "mixes units" in said(read("v,k\n5 kg,a\n700 g,b\n"))


def test_settings_overrule_the_guesses_and_the_form_repeats_them():
    content = "Plänts\nx;y\n1,5;2\n2,5;3\n".encode("cp1252")
    table = read(content)
    assert table.form == {"separator": "semicolon", "header": "2", "decimal": "comma", "encoding": "cp1252"}
    assert columns(read(content, **table.form)) == columns(table)
    assert len(read(CLEAN, header=0)) == 5
    assert read(CLEAN, header=2).names == ["1.5", "10", "a"]
    assert read(CLEAN, separator="tab").names == ["x,y,kind"]
    assert read("имя,x\nа,1\n".encode("cp1251"), encoding="cp1251").names == ["имя", "x"]


def test_rows_keep_their_numbers_in_the_file():
    table = read('x,note,y\n\n1,"two\nlines",5\r\n2,b\r3,c,6\n')
    assert table.lines.tolist() == [3, 5, 6]
    assert columns(table)["y"] == [5, None, 6]
    assert "row 5" in said(table)


def test_a_last_row_of_sums_needs_no_label():
    table = read("x,y\n" + "".join(f"{n},{2 * n}\n" for n in range(1, 7)) + "21,42\n")
    assert len(table) == 6
    assert "row 8" in said(table)


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("", {}, "empty"),
        ("x,y\n", {}, "no rows"),
        ('x,y\n1,"a\n2,b\n3,c\n', {}, "Row 2 .* never closed"),
        ('x,y\n1,"a\n2,"b"\n3,c\n', {}, "Row 2 .* never closed"),
        ("x,y,k\n1,5,2,5,a\n1,6,2,7,b\n", {}, "3 names .* 5 cells"),
        ("1 2 a\n" * 6 + "1 2 b c\n" * 3, {}, "row 7 has 4"),
        ('[{"x": 1}]', {}, "JSON"),
        (CLEAN, {"header": 9}, "Row 9"),
        (b"x,y\n1,\xe9\n", {"encoding": "utf-8"}, "Row 2 .* not utf-8"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "damaged"),
        (workbook(a=[[1, 2]])[:-99], {}, "damaged"),
        (workbook(a=[[1, 2]]), {"sheet": "b"}, "no sheet"),
        (workbook(a=[]), {}, "empty"),
        (ARFF + "1,x,3\n", {}, "Row 10 .* does not list"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_names_its_cause(content, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **settings)


def test_a_workbook_gives_its_first_table_or_the_sheet_asked_for():
    day = datetime.date(2024, 1, 31)
    rows = [[], [None, "x", "day", "ok", "t"], [None, 1.234, day, True, "1,5"], [None, 2, day, False, "2,5"]]
    content = workbook(Cover=[["Our data"]], Data=rows, Other=[["z"], [1]])
    table = read(content, "t.xlsx")
    assert columns(table) == {
        "x": [1.234, 2],
        "day": [str(day)] * 2,
        "ok": ["TRUE", "FALSE"],
        "t": [1.5, 2.5],
    }
    assert table.lines.tolist() == [3, 4]
    assert (table.form["sheet"], table.form["sheets"]) == ("Data", "Cover\nData\nOther")
    assert read(content, sheet=3).names == read(content, sheet="other").names == ["z"]


def test_arff_declares_its_categories():
    table = read(ARFF)
    assert columns(table) == {
        "leaf size": [1.5, None],
        "day": ["2024-01-31", "2024-02-01"],
        "grade": ["1", "NA"],
    }
    assert (table.categorical, table.lines.tolist()) == (["grade"], [7, 9])


def test_a_paste_from_a_spreadsheet():
    pasted = "x\ty\tkind\r\n1,5\t\tbig cat\r\n2,5\t3\tdog\r\n"
    table = table_from_text(pasted, "Pasted", TableSettings())
    assert columns(table) == {"x": [1.5, 2.5], "y": [None, 3], "kind": ["big cat", "dog"]}


def test_tables_are_told_from_other_files(tmp_path):
    tables = dict.fromkeys(["a.data", "a.tra", "a.TXT", "a", "a.xls"], CLEAN.encode())
    tables |= {"a.data.gz": gzip.compress(CLEAN.encode()), "wide.txt": CLEAN.encode("utf-16")}
    idx = b"\0\0\x08\x01\0\0\0\x02\x01\x02"
    others = {"a.list": b"a.pgm\n", "a.npz": b"PK", "a.zip": b"PK", "a.jpg": b"x", "idx": idx}
    others |= {"idx.gz": gzip.compress(idx), "text-pgm": b"P2\n2 1\n255\n0 1\n"}
    for kind in ("PNG", "JPEG", "BMP", "GIF", "TIFF", "PPM", "WEBP"):
        Image.new("L", (64, 64), 200).save(stream := io.BytesIO(), kind)
        others[kind] = stream.getvalue()
    for name, content in (tables | others).items():
        (tmp_path / name).write_bytes(content)
        assert is_table(tmp_path / name) == (name in tables), name
    for name in tables:
        assert columns(table_in(formats.content_of(tmp_path / name), name, TableSettings())) == WANTED
    assert not is_table(tmp_path)


def test_progress_rises_and_can_cancel():
    content, seen = (CLEAN + BODY * 500).encode(), []
    table_from_bytes(content, "t", TableSettings(), seen.append)
    assert seen == sorted(seen) and len(seen) > 10 and seen[-1] == 1

    def cancel(fraction):
        if fraction > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        table_from_bytes(content, "t", TableSettings(), cancel)


def test_limits_are_refused_before_the_rows_are_read(monkeypatch):
    monkeypatch.setattr(grid, "MOST_VALUES", 1000)
    seen = []
    with pytest.raises(InputError, match="limit of 1,000 values"):
        table_from_text(BODY * 100, "t", TableSettings(), seen.append)
    assert not seen
    monkeypatch.setattr(formats, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read(gzip.compress(b"1,2\n" * 1000))


def test_an_opendocument_sheet():
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{cell.format(n)}{cell.format(n / 2)}</table:table-row>" for n in (3, 5))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>'
        )
    assert columns(read(stream.getvalue(), "t.ods")) == {"column 1": [3, 5], "column 2": [1.5, 2.5]}
