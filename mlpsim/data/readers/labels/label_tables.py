"""Reads label tables. One column says which images a row is about, and each other column is a label."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import MOST_NUMERIC_CLASSES
from mlpsim.data.dataset import TRAIN, Dataset, Report, Skipped, portion
from mlpsim.data.readers.data_formats import table_in
from mlpsim.data.readers.file import File
from mlpsim.data.readers.labels import label_columns
from mlpsim.data.readers.labels.from_paths import Labels
from mlpsim.data.readers.labels.label_columns import FILE_COLUMN, LABEL
from mlpsim.data.readers.labels.matching import Finder, by_file, by_value
from mlpsim.data.readers.labels.split_folders import OUTSIDE
from mlpsim.data.readers.lists import is_list, may_name_images, path_label_table
from mlpsim.data.readers.names import (
    composed,
    has_image_extension,
    image_stem,
    is_label_file,
    plain,
    split_mentioned,
    split_of,
)
from mlpsim.data.readers.progress import in_steps
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.guessing import without_missing_marks
from mlpsim.data.tables.table import Table, as_floats, as_text
from mlpsim.errors import InputError

Split = NDArray[np.int8] | None  # each image's place, if the files give the split

# Kaggle's sample_submission.csv gives every test image a made-up label.
_NOT_LABELS = re.compile(r"^(readme|licen[cs]e)|submission", re.IGNORECASE)
_ROWS_TRIED = 2000  # rows on which each column is tried as the key


@dataclass(frozen=True)
class _KeyColumn:
    """This column says which images a row is about."""

    place: int
    label: str | None  # whose values it holds, or None for file names
    find: Finder


def label_files_among(files: Sequence[File]) -> list[File]:
    """Return the files that may be label tables. A text file named after an image describes only that one."""
    image_stems = {image_stem(file.path.name) for file in files if has_image_extension(file.path.name)}
    return [
        file
        for file in files
        if is_label_file(file.path)
        or (
            may_name_images(file.path.name)
            and not is_list(file.path.name)  # the course's lists overlap, so the user chooses among them
            and not _NOT_LABELS.search(file.path.name)
            and not (file.path.suffix.lower() == ".txt" and file.path.stem in image_stems)
        )
    ]


def rows_naming_images(
    file: File, paths: Sequence[PurePosixPath], settings: DataSettings, report: Report
) -> list[tuple[int, str]]:
    """Return the number and the file name of each row, or nothing if no column names these images."""
    try:
        table, key = _read_with_key(file, settings, {None: by_file(paths, file.path.parent, report)}, report)
    except InputError:
        return []
    return list(zip(table.lines.tolist(), as_text(table.cells[key.place]).tolist(), strict=True))


class LabelTables:
    """This gathers what the label tables of one source say about its images."""

    def __init__(
        self, dataset: Dataset, paths: Sequence[PurePosixPath], split: Split, settings: DataSettings
    ) -> None:
        self._dataset, self._paths, self._folder_split, self._settings = dataset, paths, split, settings
        self._columns: dict[str, list[str]] = {}
        self._spellings: dict[str, str] = {}
        self._in_labels_csv: set[str] = set()
        self._split_by_table = np.full(len(paths), OUTSIDE, np.int8)
        self._skipped, self._notes = list(dataset.skipped), list(dataset.notes)
        self._finders: dict[object, dict[str | None, Finder]] = {}
        self._rows_below: dict[tuple[str, ...], list[int]] = defaultdict(list)

    def read(self, files: Sequence[File], some_images_only: bool, report: Report) -> tuple[Dataset, Split]:
        """Return the labeled dataset and its split. With `some_images_only`, rows may match no image."""
        if not files:
            return self._dataset, self._folder_split
        for row, path in enumerate(self._paths):
            for depth in range(len(path.parts)):
                self._rows_below[path.parts[:depth]].append(row)
        for file, step in in_steps(files, report):
            try:
                self._add_table(file, some_images_only, step)
            except InputError as error:
                reason = str(error).rstrip(".")
                if not is_label_file(file.path):  # it may never have been meant as one
                    reason = f"it is not an image, and cannot be used as a label table: {reason}"
                self._skipped.append(Skipped(str(file.path), reason))
        columns = {name: np.array(values) for name, values in self._columns.items()}
        split_columns = self._take_split_columns(columns)
        if one_hot := label_columns.one_hot_columns(columns):
            columns[LABEL], note = label_columns.one_hot_label(columns, one_hot)
            self._notes.append(note)
        labels = label_columns.in_order_of_likelihood(columns, self._dataset.labels, self._in_labels_csv)
        from_paths = [name for name in self._dataset.categorical if name not in map(plain, columns)]
        dataset = replace(
            self._dataset,
            labels=labels | split_columns,
            categorical=(*from_paths, *label_columns.numbered_class_columns(columns)),
            skipped=self._skipped,
            notes=self._notes,
        )
        return dataset, self._split()

    def _add_table(self, file: File, some_images_only: bool, report: Report) -> None:
        """Take the labels of one file. Raise InputError with the reason if it has none."""
        place = _split_of_table(file.path)
        rows, finders = self._images_described(file.path, place, portion(report, 0, 0.4))
        table, key = _read_with_key(file, self._settings, finders, portion(report, 0.4, 0.8))
        table = without_missing_marks(table, self._settings)
        if len(table.names) < 2 and place is None:
            raise InputError("it names the images, but has no second column to label them")
        if self._folder_split is not None and place is None:
            key = _preferring_training(table, key, self._folder_split[rows])
        sources, unmatched = _rows_for_images(
            table, key, len(rows), some_images_only, portion(report, 0.8, 1)
        )
        found = [(row, source) for row, source in zip(rows, sources, strict=True) if source is not None]
        is_meant_as_labels = is_label_file(file.path) or some_images_only
        if not is_meant_as_labels and not _is_about_the_images(table, key, sources):
            raise InputError("too few of its rows name an image of their own for it to be a label table")
        self._skipped += unmatched
        unlabeled = [row for row, source in zip(rows, sources, strict=True) if source is None]
        if place is not None and key.label is None:
            self._assign_to_split([row for row, _ in found], place)
            if len(rows) == len(self._paths) and not some_images_only:
                unlabeled = []  # they may be another split's
        names = [self._dataset.names[row] for row in unlabeled]
        self._notes += [_summary(table, key, names, len(rows)), *table.notes]
        for column, name in enumerate(table.names):
            if column == key.place:
                continue
            name = self._spellings.setdefault(plain(name), composed(name))
            if name not in self._columns:
                self._columns[name] = [""] * len(self._paths)
            if is_meant_as_labels:
                self._in_labels_csv.add(name)
            cells = _label_values(table, column, self._notes).tolist()
            for row, source in found:
                self._columns[name][row] = composed(cells[source])

    def _images_described(
        self, path: PurePosixPath, place: int | None, report: Report
    ) -> tuple[list[int], dict[str | None, Finder]]:
        """Return the images that a table speaks of, and the ways to look them up.

        They are those below its folder, or all if there are none. train.csv speaks of the training folder.
        """
        rows = self._rows_below.get(path.parts[:-1]) or list(range(len(self._paths)))
        if self._folder_split is not None:
            rows = [row for row in rows if self._folder_split[row] == place] or rows
        if (path.parent, place) not in self._finders:
            self._finders[path.parent, place] = {
                None: by_file([self._paths[row] for row in rows], path.parent, report),
                **{name: by_value(values[rows]) for name, values in self._dataset.labels.items()},
            }
        return rows, self._finders[path.parent, place]

    def _assign_to_split(self, rows: list[int], place: int) -> None:
        """Put the images in this split, unless a table has put them in an earlier one."""
        before = self._split_by_table[rows]
        self._split_by_table[rows] = np.where(before == OUTSIDE, place, np.minimum(before, place))

    def _take_split_columns(self, columns: Labels) -> Labels:
        """Move the columns that name splits from the labels to the split. Return those to keep as labels."""
        kept = {}
        for name in list(columns):
            if (split := label_columns.split_in_column(columns[name])) is not None:
                self._split_by_table = np.where(split == OUTSIDE, self._split_by_table, split)
                values = columns.pop(name)
                if plain(name) == plain(self._settings.target or ""):
                    kept[name] = values
        return kept

    def _split(self) -> Split:
        """Return the split. The tables may share out all images, or those of the training folder."""
        by_table = self._split_by_table
        if self._folder_split is None:
            return by_table if TRAIN in by_table and by_table.max() > TRAIN else None
        if TRAIN not in by_table:
            return self._folder_split
        return np.where((self._folder_split == TRAIN) & (by_table != OUTSIDE), by_table, self._folder_split)


def _split_of_table(path: PurePosixPath) -> int | None:
    mention = split_mentioned(path.name.partition(".")[0])
    return mention.place if mention else split_of(path)


def _read_with_key(
    file: File, settings: DataSettings, finders: dict[str | None, Finder], report: Report
) -> tuple[Table, _KeyColumn]:
    content = file.read()
    if (table := path_label_table(content, str(file.path))) is not None:
        return table, _KeyColumn(0, None, finders[None])
    table = table_in(content, str(file.path), settings, report)
    key = _key_column(table, finders, report)
    if settings.header is not None:
        return table, key
    # A table of words does not show whether it has a header, but the images do.
    if table.header and _names_images(table.names[key.place], key):
        table = table_in(content, table.title, settings.updated({"header": 0}), report)
        key = _key_column(table, finders, report)
    if not table.header and not _names_images(str(as_text(table.cells[key.place][:1])[0]), key):
        header = {"header": int(table.lines[0])}
        table = table_in(content, table.title, settings.updated(header), report)
        key = _key_column(table, finders, report)
    return table, key


def _names_images(text: str, key: _KeyColumn) -> bool:
    return bool(key.find(text)) or has_image_extension(text) or text.isdecimal()


def _key_column(table: Table, finders: dict[str | None, Finder], report: Report) -> _KeyColumn:
    """Return the column in which most rows name something of their own. A class column repeats itself."""
    best, chosen = (0, False, 0), None
    for place, (name, cells) in enumerate(zip(table.names, table.cells, strict=True)):
        report(1)
        sample = as_text(cells[:: len(cells) // _ROWS_TRIED + 1])
        texts = set(sample.tolist())
        for label, find in finders.items():
            named = plain(name) == label if label else bool(FILE_COLUMN.search(name))
            found = [rows for rows in map(find, texts) if rows and (label or named or len(rows) == 1)]
            score = (len(found), named, sum(map(len, found)))
            if found and score > best and (named or 2 * len(texts) > np.sum(sample != "")):
                best, chosen = score, _KeyColumn(place, label, find)
    if chosen is None:
        raise InputError("none of its columns names the images, or holds the values of one of their labels")
    return chosen


def _preferring_training(table: Table, key: _KeyColumn, split: NDArray[np.int8]) -> _KeyColumn:
    """Let 1.png mean train/1.png and not test/1.png, unless the table has rows for more than training."""
    if key.label or len(table) > np.count_nonzero(split == TRAIN):
        return key

    def find(text: str) -> Sequence[int]:
        found = key.find(text)
        return [row for row in found if split[row] == TRAIN] or found

    return replace(key, find=find)


def _is_about_the_images(table: Table, key: _KeyColumn, sources: Sequence[int | None]) -> bool:
    """Return whether a table of any name labels the images, and does not merely mention some."""
    matched = [source for source in sources if source is not None]
    if key.label and len(np.unique(table.cells[key.place])) < len(table):
        return False
    return 2 * len(set(matched)) >= len(table) or 2 * len(matched) >= len(sources)


def _rows_for_images(
    table: Table, key: _KeyColumn, images: int, some_images_only: bool, report: Report
) -> tuple[list[int | None], list[Skipped]]:
    """Return each image's row in the table, and the rows that label nothing."""
    sources: list[int | None] = [None] * images
    unmatched = []
    for row, text in enumerate(as_text(table.cells[key.place]).tolist()):
        report(row / len(table))
        found = key.find(text)
        if not found:
            reason = f"no image has this {key.label or 'name'}"
        elif len(found) > 1 and not key.label:
            reason = "several images have this name; add its folder"
        elif (first := sources[found[0]]) is not None:
            reason = f"row {table.lines[first]} already labels it"
        else:
            for image in found:
                sources[image] = row
            continue
        if not some_images_only:
            unmatched.append(Skipped(f"{table.title}, row {table.lines[row]}: {text}", reason))
    return sources, [*table.skipped, *unmatched]


def _summary(table: Table, key: _KeyColumn, unlabeled: Sequence[str], images: int) -> str:
    what = f"the label {key.label}" if key.label else "the file names"
    summary = f"{table.title} is matched to {what} by its column '{table.names[key.place]}'."
    if unlabeled:
        summary += f" It has no row for {len(unlabeled):,} of the {images:,} images: {first_few(unlabeled)}."
    return summary


def _label_values(table: Table, place: int, notes: list[str]) -> NDArray[Any]:
    """Return the cells. A stray word among many numbers is noted and left out, so they stay numbers."""
    texts, numbers = as_text(table.cells[place]), as_floats(table.cells[place])
    words, known = (texts != "") & np.isnan(numbers), numbers[np.isfinite(numbers)]
    if not 0 < words.sum() <= len(known) / 10 or len(np.unique(known)) <= MOST_NUMERIC_CLASSES:
        return texts
    where = first_few(
        [f"'{text}' in row {line}" for text, line in zip(texts[words], table.lines[words], strict=True)]
    )
    notes.append(f"What is not a number counts as missing in {table.names[place]} of {table.title}: {where}.")
    return np.where(words, "", texts)
