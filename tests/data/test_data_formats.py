import gzip

import numpy as np
import pytest

from mlpsim.data.readers.data_formats import DATA_FORMATS, format_of, is_named_as_table
from mlpsim.errors import InputError
from tests.data.support import load, npz, saved, tarred, write_files, zipped
from tests.data.tables.support import workbook

ROWS = [["file", "kind"], *([f"{number}.pgm", "ab"[number % 2]] for number in range(8))]
NUMBERS = [["x1", "x2", "y"], *([row + 0.5, row * row + 0.25, "ab"[row % 2]] for row in range(8))]
SUFFIXES = [suffix for known in DATA_FORMATS for suffix in known.suffixes]


def delimited(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def arff(rows):
    kinds = ["string" if isinstance(cell, str) else "numeric" for cell in rows[1]]
    attributes = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(rows[0], kinds, strict=True))
    return f"@relation t\n{attributes}@data\n".encode() + delimited(rows[1:])


# A function for each format that writes these rows in it. Any workbook is told by its content.
WRITERS = {
    "Delimited text": delimited,
    "Workbooks": lambda rows: workbook(data=rows),
    "Weka's ARFF": arff,
    "UCI's data files": delimited,
    "Text": delimited,
    "NumPy arrays": lambda rows: npz(X=[row[:-1] for row in rows[1:]], y=[row[-1] for row in rows[1:]]),
}


def written(suffix, rows):
    return WRITERS[format_of(f"t{suffix}").name](rows)


def test_no_suffix_belongs_to_two_formats():
    assert len(set(SUFFIXES)) == len(SUFFIXES)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_loads_alone_from_its_folder_and_from_an_archive(tmp_path, suffix):
    content = written(suffix, NUMBERS)
    files = {f"t{suffix.upper()}": content, "README.txt": b"Some words about the data.\n"}
    sources = [
        saved(tmp_path, f"t{suffix}", content),
        write_files(tmp_path / "folder", files),
        saved(tmp_path, "all.zip", zipped(files)),
        saved(tmp_path, "all.tgz", tarred(files)),
    ]
    if format_of(f"t{suffix}").read_table:
        sources.append(write_files(tmp_path / "packed", {f"t{suffix}.gz": gzip.compress(content)}))
    for source in sources:
        table = load(source).table
        assert list(table.names) == NUMBERS[0], source
        assert [list(row) for row in zip(*table.cells, strict=True)] == NUMBERS[1:], source


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if is_named_as_table(f"t{suffix}")])
def test_every_table_format_labels_images(tmp_path, suffix):
    write_files(tmp_path, [name for name, _ in ROWS[1:]])
    saved(tmp_path, f"kinds{suffix}", written(suffix, ROWS))
    assert np.array_equal(load(tmp_path).labels["kind"], [kind for _, kind in ROWS[1:]])


def test_plain_text_gives_way_to_a_table_but_two_tables_are_refused(tmp_path):
    write_files(tmp_path, {"t.xlsm": written(".xlsm", NUMBERS), "notes.txt": b"Measured in May.\n"})
    assert load(tmp_path).title == "t.xlsm"
    saved(tmp_path, "u.csv", delimited(NUMBERS))
    with pytest.raises(InputError, match=r"several tables: t\.xlsm"):
        load(tmp_path)
