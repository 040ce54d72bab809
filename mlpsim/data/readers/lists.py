"""Reads files that name images: the course's `.list` files, `path label` lists, and tables of names."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np

from mlpsim.data.dataset import TEST, TRAIN, VALIDATION, Report, Skipped
from mlpsim.data.readers.data_formats import is_named_as_table
from mlpsim.data.readers.images.photos import Photo
from mlpsim.data.readers.labels.label_columns import FILE_COLUMN, LABEL
from mlpsim.data.readers.labels.matching import by_file
from mlpsim.data.readers.names import has_image_extension, plain, split_mentioned
from mlpsim.data.readers.text import decoded
from mlpsim.data.tables.table import Table, as_floats, as_text

_TEXT_EXTENSIONS = (".list", ".lst", ".txt")
_EXTENSION = re.compile(r"(\.\w+)[\"']?(?=\s|$)")
_SEVERAL_COLUMNS = re.compile(r"\t|^[-+\d.]+\s+[-+\d.]+(\s|$)")
_LABEL_BEFORE_PATH = re.compile(r"[\t,;]|^[^\s/]+ +\S+$")
_SAMPLE = 20


def is_list(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".list"


def may_name_images(name: str) -> bool:
    """Return whether a file of this name could be a list or a label table."""
    return is_named_as_table(name) or name.lower().removesuffix(".gz").endswith(_TEXT_EXTENSIONS)


def path_label_table(content: bytes, name: str) -> Table | None:
    """Read lines such as `my photos/1.png cat`, where a path may hold spaces and the label may be left out.

    Return None if the file has another form. Any line of a `.list` file is a path, whatever its extension.
    """
    if not name.lower().endswith(_TEXT_EXTENSIONS):
        return None
    lines = enumerate((line.strip(" \t,;") for line in decoded(content)[0].splitlines()), start=1)
    rows = {number: _path_and_label(line) for number, line in lines if line and not line.startswith("#")}
    if not is_list(name):
        if not _are_paths_and_labels(list(rows.values())):
            return None
        header, _ = rows[min(rows)]
        if not has_image_extension(header):
            del rows[min(rows)]
    columns = {"path": [path for path, _ in rows.values()], LABEL: [label for _, label in rows.values()]}
    if not any(columns[LABEL]):
        del columns[LABEL]
    cells = [np.array(values, str) for values in columns.values()]
    return Table(name, list(columns), cells, np.array(list(rows), np.int64), header=False)


def _are_paths_and_labels(rows: Sequence[tuple[str, str]]) -> bool:
    """Return whether most lines start with an image's path, and have at most one column after it."""
    images = [(path, label) for path, label in rows if has_image_extension(path)]
    if 2 * len(images) <= len(rows) or any(_SEVERAL_COLUMNS.search(label) for _, label in images):
        return False
    return not all(_LABEL_BEFORE_PATH.search(path) and not label for path, label in images)


def _path_and_label(line: str) -> tuple[str, str]:
    """Cut the line after the first image extension that is followed by a space."""
    for extension in _EXTENSION.finditer(line):
        if has_image_extension(line[: extension.end(1)]):
            return line[: extension.end(1)].lstrip("\"'"), line[extension.end() :].strip(" \t\"'")
    return line.strip('"'), ""


def file_name_columns(table: Table) -> list[list[str]]:
    """Return the columns that may name images, if the table could be there to label them.

    A table with measurements is data in itself, even if it says which photo each row was measured on.
    """
    numbers = [as_floats(cells[:_SAMPLE]) for cells in table.cells]
    if sum(bool((np.nan_to_num(column) % 1).any()) for column in numbers) > 1:
        return []
    not_one_hot = sum(not np.isin(column, (0, 1)).all() for column in numbers)
    columns = []
    for name, cells, own_numbers in zip(table.names, table.cells, numbers, strict=True):
        sample = as_text(cells[:_SAMPLE]).tolist()
        if np.isnan(own_numbers).all():
            could_be_ids = not_one_hot <= 4
        else:
            could_be_ids = not_one_hot <= 2 and bool(FILE_COLUMN.search(name))
        if are_image_names(sample) or (could_be_ids and 2 * len(set(sample)) > len(sample)):
            columns.append(as_text(cells).tolist())
    return columns


def are_image_names(texts: Sequence[str]) -> bool:
    return 2 * sum(map(has_image_extension, texts)) > len(texts)


def companions(training_list: Path) -> dict[int, Path]:
    """Return the validation and test lists beside a training list, as val.txt is beside train.txt."""
    own = split_mentioned(training_list.stem)
    if own is None or own.place != TRAIN:
        return {}
    found: dict[int, list[Path]] = {VALIDATION: [], TEST: []}
    for path in training_list.parent.iterdir():
        other = split_mentioned(path.stem)
        is_alike = path.suffix.lower() == training_list.suffix.lower() and path.is_file()
        if is_alike and other and other.place in found and plain(other.rest) == plain(own.rest):
            found[other.place].append(path)
    return {place: paths[0] for place, paths in found.items() if len(paths) == 1}


def tables_beside(folder: Path) -> list[Path]:
    """Return the tables beside a folder that are called after it, as train_labels.csv is for train."""
    folder = folder.resolve()
    own = split_mentioned(folder.name)
    try:
        tables = [path for path in sorted(folder.parent.iterdir()) if may_name_images(path.name)]
    except OSError:
        return []
    return [
        path
        for path in tables
        if plain(path.stem) == plain(folder.name) or (own is not None and split_mentioned(path.stem) == own)
    ]


def listed_photos(
    title: str, lines: Sequence[tuple[int, str]], available: Sequence[Photo], report: Report
) -> tuple[list[Photo], list[Skipped]]:
    """Return the photos that the numbered lines name, in their order, and the lines that add none."""
    find = by_file([photo.path for photo in available], PurePosixPath(), report)
    photos, skipped = [], []
    first_lines: dict[int, int] = {}
    for number, text in lines:
        found = find(text)
        if len(found) != 1:
            reason = "several images have this name" if found else "no image has this name"
        elif (first := first_lines.setdefault(found[0], number)) != number:
            reason = f"line {first} names the same photo"
        else:
            photos.append(available[found[0]])
            continue
        name = text.replace("\\", "/").rpartition("/")[2]
        skipped.append(Skipped(f"{title}, line {number}: {name}", reason))
    return photos, skipped
