"""Tells what a path holds, and reads it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

import numpy as np

from mlpsim.data.dataset import SPLITS, TRAIN, Dataset, Report, Skipped, portion
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.data.readers import cmu, idx, lists
from mlpsim.data.readers.data_formats import format_of, is_table, table_in
from mlpsim.data.readers.file import File, on_disk, required
from mlpsim.data.readers.file_formats import SIGNATURE_BYTES, refuse_unread_format
from mlpsim.data.readers.files import files_directly_in, files_in, holds_files
from mlpsim.data.readers.images.photos import NoImages, Photo, photos_in, read_images
from mlpsim.data.readers.images.stacks import Size, StackReader
from mlpsim.data.readers.labels import from_paths
from mlpsim.data.readers.labels.label_tables import LabelTables, Split, label_files_among, rows_naming_images
from mlpsim.data.readers.labels.split_folders import OUTSIDE, folder_layout
from mlpsim.data.readers.names import has_image_extension, is_label_file, split_mentioned
from mlpsim.data.readers.nearby import folders_named
from mlpsim.data.readers.npz import refuse_bare_array
from mlpsim.data.readers.tables.formats import content_of
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import Table, as_text
from mlpsim.errors import InputError

Parts = dict[int, Dataset | Table]  # by place in SPLITS, or UNLABELED; most sources have only the first


@dataclass
class SourceReader:
    """This reads the sources of one dataset, looking through each folder or archive only once."""

    settings: DataSettings
    size: Size | None  # None leaves an array's pictures at their own
    locate: Callable[[str], Path]
    closing: ExitStack
    earlier: Dataset | None = None  # the same data as read before, whose faces are not sought again
    _files: dict[Path, list[File]] = field(default_factory=dict)

    def read(self, path: Path, title: str, report: Report) -> Parts:
        try:
            if holds_files(path):
                files = self._files_in(path, portion(report, 0, 0.3))
                return self._read_folder(files + _labels_beside(path, files), title, portion(report, 0.3, 1))
            file = on_disk(path)
            with required(file):
                refuse_unread_format(file.path, file.read(SIGNATURE_BYTES))
            refuse_bare_array([file])
            if idx.is_idx(file):
                return {**idx.read_idx(title, idx.with_siblings(path), self._stack_reader, report)}
            if (known := format_of(path.name)) and known.read_arrays:
                return known.read_arrays(file, self._stack_reader, report)
            if lists.is_list(path) or is_table(path):
                return self._read_list_or_table(path, title, report)
            return _by_split(*self._labeled(title, [Photo([file])], [], report))
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error

    @property
    def _image_size(self) -> Size:
        return self.size or self.settings.size

    @property
    def _stack_reader(self) -> StackReader:
        return StackReader(self.settings, self.size, self.earlier)

    def _files_in(self, path: Path, report: Report) -> list[File]:
        if path not in self._files:
            self._files[path] = files_in(path, self.closing, report)
        return self._files[path]

    def _photos_in(self, files: Sequence[File], report: Report) -> list[Photo]:
        tables = {file.path for file in label_files_among(files)}
        return photos_in([file for file in files if file.path not in tables], self._image_size, report)

    def _read_folder(self, files: Sequence[File], title: str, report: Report) -> Parts:
        if arrays := [file for file in files if idx.is_named_as_idx(file)]:
            return {**idx.read_idx(title, arrays, self._stack_reader, report)}
        photos, label_files = self._photos_in(files, portion(report, 0, 0.02)), label_files_among(files)
        try:
            return _by_split(*self._labeled(title, photos, label_files, portion(report, 0.02, 1)))
        except NoImages:
            # Where the images are all damaged, their labels.csv must not pass for the data.
            if any(has_image_extension(file.path.name) for file in files):
                raise
            if not (candidates := _data_files(files)):
                refuse_bare_array(files)
                raise
        if len(candidates) > 1:
            names = first_few([str(file.path) for file in candidates], 6)
            raise InputError(f"{title} holds several tables: {names}. Give the one to learn from on its own.")
        [file] = candidates
        if (known := format_of(file.path.name)) and known.read_arrays:
            return known.read_arrays(file, self._stack_reader, report)
        with required(file):
            return {TRAIN: table_in(file.read(), file.path.name, self.settings, report)}

    def _labeled(
        self,
        title: str,
        photos: Sequence[Photo],
        label_files: Sequence[File],
        report: Report,
        listed: bool = False,
    ) -> tuple[Dataset, Split, list[PurePosixPath]]:
        """Return the labeled images, their split and their paths. `listed` says that a list chose them."""
        settings = self.settings.updated({"size": self._image_size})
        dataset, paths = read_images(title, photos, settings, portion(report, 0, 0.85), self.earlier)
        asked = from_paths.asked_labels(settings)
        layout = folder_layout(paths, dates_asked=from_paths.FOLDER in asked)
        labels = from_paths.path_labels(paths, layout.classes, asked)
        labels |= from_paths.level_labels(layout.other_levels)
        dataset = replace(dataset, labels=labels, categorical=from_paths.numbered_classes(labels))
        tables = LabelTables(dataset, paths, layout.split, settings)
        dataset, split = tables.read(label_files, listed, portion(report, 0.9, 1))
        if not settings.target:
            dataset = replace(dataset, notes=dataset.notes + from_paths.level_notes(dataset.labels))
        return dataset, split, paths

    def _read_list_or_table(self, path: Path, title: str, report: Report) -> Parts:
        """Read the images that the file names. A table that names none is the data itself."""
        content = content_of(path)
        table = lists.path_label_table(content, path.name)
        if table is not None:
            if not len(table):
                raise InputError(f"{path} names no images.")
            columns, is_data = [as_text(table.cells[0]).tolist()], False
        else:
            table = table_in(content, path.name, self.settings, report)
            columns = [] if self.settings.ignore else lists.file_name_columns(table)
            is_data = len(table.names) > 2 or not any(map(lists.are_image_names, columns))
        for files in self._places_to_look(path, columns, portion(report, 0, 0.3)):
            if parts := self._read_listed(path, title, files, len(table.names) > 1, report):
                return parts
        if is_data:
            return {TRAIN: table}
        where = f"in {self.settings.images}" if self.settings.images else "beside it"
        raise InputError(
            f"None of the images named in {path} is {where}. Say which folder or archive holds them: "
            "with --images, or by dropping it on the window together with the list."
        )

    def _read_listed(
        self, path: Path, title: str, files: Sequence[File], has_labels: bool, report: Report
    ) -> Parts:
        """Read those of the files that the list or table names. Return nothing if it names none of them."""
        searching, own = portion(report, 0, 0.3), on_disk(path)
        available = self._photos_in(files, searching)
        lines = rows_naming_images(own, [photo.path for photo in available], self.settings, searching)
        photos, missing = lists.listed_photos(path.name, lines, available, searching)
        if not photos:
            return {}
        label_files = [own] if has_labels else [file for file in files if is_label_file(file.path)]
        dataset, split, paths = self._labeled(
            title, photos, label_files, portion(report, 0.3, 1), listed=True
        )
        if lists.is_list(path) or split_mentioned(path.stem):
            split = None  # train.txt is one split, in whichever folders its images lie
        return _by_split(replace(dataset, skipped=missing + dataset.skipped), split, paths)

    def _places_to_look(
        self, list_file: Path, columns: Sequence[Sequence[str]], report: Report
    ) -> Iterator[list[File]]:
        """Yield the files among which a list's images may be, the likeliest first."""
        if self.settings.images:
            yield self._files_in(self.locate(self.settings.images), report)
            return
        for texts in columns:
            if folders := folders_named(list_file, texts):
                yield files_directly_in(folders)
        if lists.is_list(list_file) or any(map(lists.are_image_names, columns)):
            folder = list_file.resolve().parent
            near = [p / name for p in (folder, folder.parent) for name in ("faces", "faces_4", cmu.ARCHIVE)]
            yield from (self._files_in(p, report) for p in (*near, DOWNLOADS[CMU_FACES].path) if p.exists())
            with suppress(InputError):  # the list may lie in a folder that is past the limits
                yield self._files_in(folder, report)


def _by_split(dataset: Dataset, split: Split, paths: Sequence[PurePosixPath]) -> Parts:
    if split is None:
        return {TRAIN: dataset}
    reason = "it is in none of the train, validation and test folders or tables"
    outside = [Skipped(str(paths[row]), reason) for row in np.flatnonzero(split == OUTSIDE).tolist()]
    parts = {
        place: replace(dataset.with_rows(rows), title=f"{dataset.title} ({name})", skipped=[])
        for place, name in enumerate((*SPLITS, "to predict"))
        if (rows := np.flatnonzero(split == place).tolist())
    }
    return {**parts, TRAIN: replace(parts[TRAIN], title=dataset.title, skipped=dataset.skipped + outside)}


def _labels_beside(source: Path, files: Sequence[File]) -> list[File]:
    """Return the label tables beside a folder of images that has neither tables nor class folders."""
    has_images = any(has_image_extension(file.path.name) for file in files)
    is_flat = len({file.path.parent for file in files}) == 1
    if source.is_dir() and has_images and is_flat and not label_files_among(files):
        return label_files_among([on_disk(path) for path in lists.tables_beside(source)])
    return []


def _data_files(files: Sequence[File]) -> list[File]:
    """Return the files that could be the data of a folder without images."""
    formats = {
        file: known
        for file in files
        if (known := format_of(file.path.name)) and not file.path.name.lower().startswith(("readme", "licen"))
    }
    return [file for file, known in formats.items() if not known.last_resort] or list(formats)
