"""labels.csv: one column says which images a row is about, and each other column is a label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import MOST_NUMERIC_CLASSES
from mlpsim.data.columns import some
from mlpsim.data.dataset import Dataset, Report, Skipped, portion, varies
from mlpsim.data.readers.file import File
from mlpsim.data.readers.labels import Labels, repeats
from mlpsim.data.readers.matching import Finder, by_file, by_value
from mlpsim.data.readers.names import image_stem, plain
from mlpsim.data.readers.tables import table_from_bytes
from mlpsim.data.settings import DataSettings
from mlpsim.data.table import Table, as_floats, as_text
from mlpsim.errors import InputError

_FILE_COLUMN = re.compile(r"file|image|img|path|photo|picture|^id$", re.IGNORECASE)
_TARGET_COLUMN = re.compile(r"labels?|class|target|category|y", re.IGNORECASE)
_TRIED = 2000  # rows on which each column is tried as the key


@dataclass(frozen=True)
class _Key:
    """The column that says which images a row is about."""

    place: int
    label: str | None  # whose values it holds, or None for file names
    find: Finder


def with_label_files(
    dataset: Dataset,
    paths: Sequence[PurePosixPath],
    label_files: Sequence[File],
    settings: DataSettings,
    report: Report,
    subset: bool = False,
) -> Dataset:
    """Each file speaks of the images below it, or of all if there are none. A `subset` leaves rows over."""
    if not label_files:
        return dataset
    below: dict[tuple[str, ...], list[int]] = {file.path.parts[:-1]: [] for file in label_files}
    for row, path in enumerate(paths):
        for depth in range(len(path.parts)):
            below.get(path.parts[:depth], []).append(row)
    columns: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    skipped, notes = list(dataset.skipped), list(dataset.notes)
    for done, file in enumerate(label_files):
        step = portion(report, done / len(label_files), (done + 1) / len(label_files))
        rows = below[file.path.parts[:-1]] or list(range(len(paths)))
        finders: dict[str | None, Finder] = {
            None: by_file([paths[row] for row in rows], file.path.parent, portion(step, 0, 0.4)),
            **{name: by_value(values[rows]) for name, values in dataset.labels.items()},
        }
        try:
            table, key = _read(file, settings, finders, portion(step, 0.4, 0.8))
        except InputError as error:
            skipped.append(Skipped(str(file.path), str(error).rstrip(".")))
            continue
        sources, spare = _rows_for_images(table, key, len(rows), subset, portion(step, 0.8, 1))
        found = [(row, source) for row, source in zip(rows, sources, strict=True) if source is not None]
        skipped += spare
        notes += [_summary(table, key, [dataset.names[row] for row in rows], sources), *table.notes]
        for place, name in enumerate(table.names):
            if place != key.place:
                if (name := spellings.setdefault(plain(name), name)) not in columns:
                    columns[name] = [""] * len(paths)
                cells = _values(table, place, notes).tolist()
                for row, source in found:
                    columns[name][row] = cells[source]
    added = {name: np.array(values) for name, values in columns.items()}
    return replace(dataset, labels=_ordered(added, dataset.labels), skipped=skipped, notes=notes)


def _read(
    file: File, settings: DataSettings, finders: dict[str | None, Finder], report: Report
) -> tuple[Table, _Key]:
    content = file.read()
    table = table_from_bytes(content, str(file.path), settings, report)
    key = _key(table, finders, report)
    if settings.header is not None:
        return table, key
    # A table of words does not show whether it has a header, but the images do.
    if table.header and _names_images(table.names[key.place], key):
        table = table_from_bytes(content, table.title, settings.updated({"header": 0}), report)
        key = _key(table, finders, report)
    if not table.header and not _names_images(str(as_text(table.cells[key.place][:1])[0]), key):
        header = {"header": int(table.lines[0])}
        table = table_from_bytes(content, table.title, settings.updated(header), report)
        key = _key(table, finders, report)
    return table, key


def _names_images(text: str, key: _Key) -> bool:
    return bool(key.find(text)) or image_stem(text) != text or text.isdecimal()


def _key(table: Table, finders: dict[str | None, Finder], report: Report) -> _Key:
    """The column in which most rows name something of their own: a class column repeats itself."""
    best, chosen = (0, False, 0), None
    for place, (name, cells) in enumerate(zip(table.names, table.cells, strict=True)):
        report(1)
        sample = as_text(cells[:: len(cells) // _TRIED + 1])
        texts = set(sample.tolist())
        for label, find in finders.items():
            found = [rows for rows in map(find, texts) if rows and (label or len(rows) == 1)]
            named = plain(name) == label if label else bool(_FILE_COLUMN.search(name))
            score = (len(found), named, sum(map(len, found)))
            if found and score > best and (named or 2 * len(texts) > np.sum(sample != "")):
                best, chosen = score, _Key(place, label, find)
    if chosen is None:
        raise InputError("none of its columns names the images, or holds the values of one of their labels")
    if len(table.names) < 2:
        raise InputError("it names the images, but has no second column to label them")
    return chosen


def _rows_for_images(
    table: Table, key: _Key, images: int, subset: bool, report: Report
) -> tuple[list[int | None], list[Skipped]]:
    """Each image's row in the table, and the rows that label nothing."""
    sources: list[int | None] = [None] * images
    spare = []
    for row, text in enumerate(as_text(table.cells[key.place]).tolist()):
        report(row / len(table))
        found = key.find(text)
        if not found:
            reason = "" if subset else f"no image has this {key.label or 'name'}"
        elif len(found) > 1 and not key.label:
            reason = "several images have this name; add its folder"
        elif (first := sources[found[0]]) is not None:
            reason = f"row {table.lines[first]} already labels it"
        else:
            reason = ""
            for image in found:
                sources[image] = row
        if reason:
            spare.append(Skipped(f"{table.title}, row {table.lines[row]}: {text}", reason))
    return sources, [*table.skipped, *spare]


def _summary(table: Table, key: _Key, names: Sequence[str], sources: Sequence[int | None]) -> str:
    left = [name for name, source in zip(names, sources, strict=True) if source is None]
    what = f"the label {key.label}" if key.label else "the file names"
    gaps = f" It has no row for {len(left):,} of the {len(names):,} images: {some(left)}." if left else ""
    return f"{table.title} is matched to {what} by its column '{table.names[key.place]}'.{gaps}"


def _values(table: Table, place: int, notes: list[str]) -> NDArray[Any]:
    """A stray word among many numbers is reported, lest it turn them all into classes."""
    texts, numbers = as_text(table.cells[place]), as_floats(table.cells[place])
    words, known = (texts != "") & np.isnan(numbers), numbers[np.isfinite(numbers)]
    if not 0 < words.sum() <= len(known) / 10 or len(np.unique(known)) <= MOST_NUMERIC_CLASSES:
        return texts
    where = some(
        [f"'{text}' in row {line}" for text, line in zip(texts[words], table.lines[words], strict=True)]
    )
    notes.append(f"What is not a number counts as missing in {table.names[place]} of {table.title}: {where}.")
    return np.where(words, "", texts)


def _ordered(added: Labels, own: Labels) -> Labels:
    """The user wrote the file for its columns, so they lead, unless they look like remarks or ids."""

    def rank(name: str) -> int:
        known = added[name][added[name] != ""]
        if _TARGET_COLUMN.fullmatch(name):
            return 0
        if repeats(known):
            return 1
        return (
            2
            if varies(known) and np.isfinite(as_floats(known)).all() and not _FILE_COLUMN.search(name)
            else 4
        )

    taken = set(map(plain, added))
    own = {f"{name} (files)" if name in taken else name: values for name, values in own.items()}
    ranks = {name: rank(name) for name in added} | dict.fromkeys(own, 3)
    return {name: (added | own)[name] for name in sorted(ranks, key=ranks.__getitem__)}
