"""Tells what a path holds, and reads it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mlpsim.data.columns import some
from mlpsim.data.dataset import SPLITS, Dataset, Report, Skipped, portion
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.data.readers import cmu, idx
from mlpsim.data.readers.file import File, needed, on_disk
from mlpsim.data.readers.files import files_directly_in, files_in, holds_files
from mlpsim.data.readers.images import NoImages, Photo, photos_in, read_images
from mlpsim.data.readers.joining import subset
from mlpsim.data.readers.label_file import with_label_files
from mlpsim.data.readers.labels import OUTSIDE, folder_split, path_labels
from mlpsim.data.readers.lists import is_list, listed_paths, listed_photos
from mlpsim.data.readers.names import image_stem, is_label_file
from mlpsim.data.readers.npz import is_npz, read_npz
from mlpsim.data.readers.stacks import Size
from mlpsim.data.readers.tables import is_table, read_table, table_from_bytes
from mlpsim.data.settings import DataSettings
from mlpsim.data.table import Table
from mlpsim.errors import InputError

Parts = dict[int, Dataset | Table]  # by place in SPLITS; most sources have only the first

_TABLE_ENDINGS = (".csv", ".tsv", ".data", ".arff", ".xlsx", ".xls", ".ods", ".npz")


@dataclass
class SourceReader:
    """Reads the sources of one dataset, looking through each folder or archive only once."""

    settings: DataSettings
    size: Size | None  # None leaves an array's pictures at their own
    locate: Callable[[str], Path]
    closing: ExitStack
    _files: dict[Path, list[File]] = field(default_factory=dict)

    def read(self, path: Path, title: str, report: Report) -> Parts:
        try:
            if is_list(path):
                return self._listed(path, title, report)
            if holds_files(path):
                return self._contents(
                    self._files_in(path, portion(report, 0, 0.3)), title, portion(report, 0.3, 1)
                )
            if idx.is_idx(file := on_disk(path)):
                return {**idx.read_idx(title, idx.with_siblings(path), self.size, self.settings, report)}
            if is_npz(file):
                return read_npz(file, self.size, self.settings, report)
            if is_table(path):
                return {0: read_table(path, self.settings, report)}
            return self._images(title, [Photo([file])], [], report)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error

    @property
    def _image_size(self) -> Size:
        return self.size or self.settings.size

    def _files_in(self, path: Path, report: Report) -> list[File]:
        if path not in self._files:
            self._files[path] = files_in(path, self.closing, report)
        return self._files[path]

    def _contents(self, files: Sequence[File], title: str, report: Report) -> Parts:
        if arrays := [file for file in files if idx.named_idx(file)]:
            return {**idx.read_idx(title, arrays, self.size, self.settings, report)}
        photos = photos_in(files, self._image_size, portion(report, 0, 0.02))
        try:
            return self._images(title, photos, files, portion(report, 0.02, 1))
        except NoImages:
            tables = [file for file in files if _is_named_as_table(file)]
            # Where the images are all damaged, their labels.csv must not pass for the data.
            if not tables or any(image_stem(file.path.name) != file.path.name for file in files):
                raise
        return self._only_table(tables, title, report)

    def _only_table(self, tables: Sequence[File], title: str, report: Report) -> Parts:
        sure = [
            file for file in tables if file.path.name.lower().removesuffix(".gz").endswith(_TABLE_ENDINGS)
        ]
        file, *others = sure or tables
        if others:
            names = some([str(each.path) for each in (file, *others)], 6)
            raise InputError(f"{title} holds several tables: {names}. Give the one to learn from on its own.")
        if is_npz(file):
            return read_npz(file, self.size, self.settings, report)
        with needed(file):
            return {0: table_from_bytes(file.read(), file.path.name, self.settings, report)}

    def _images(
        self,
        title: str,
        photos: Sequence[Photo],
        files: Sequence[File],
        report: Report,
        missing: list[Skipped] | None = None,
    ) -> Parts:
        """`missing` is given for a list, which decides its own split and may name only some of the images."""
        listed = missing is not None
        settings = self.settings.updated({"size": self._image_size})
        dataset, paths = read_images(title, photos, settings, portion(report, 0, 0.85))
        split = folder_split(paths)
        labels = path_labels(paths, split is not None, portion(report, 0.85, 0.9))
        dataset = replace(dataset, labels=labels, skipped=(missing or []) + dataset.skipped)
        label_files = [file for file in files if is_label_file(file.path)]
        dataset = with_label_files(dataset, paths, label_files, settings, portion(report, 0.9, 1), listed)
        if split is None or listed:
            return {0: dataset}
        reason = "it is in none of the train, validation and test folders"
        outside = [Skipped(str(paths[row]), reason) for row in np.flatnonzero(split == OUTSIDE)]
        parts = {
            place: replace(subset(dataset, rows), title=f"{title} ({name})", skipped=[])
            for place, name in enumerate(SPLITS)
            if (rows := np.flatnonzero(split == place).tolist())
        }
        return {**parts, 0: replace(parts[0], title=title, skipped=dataset.skipped + outside)}

    def _listed(self, list_file: Path, title: str, report: Report) -> Parts:
        looking = portion(report, 0, 0.3)
        for files in self._candidates(list_file, looking):
            photos, missing = listed_photos(list_file, photos_in(files, self._image_size, looking))
            if photos:
                return self._images(title, photos, files, portion(report, 0.3, 1), missing)
        where = f"in {self.settings.images}" if self.settings.images else "beside it"
        raise InputError(
            f"None of the images named in {list_file} is {where}. Say which folder or archive holds them: "
            "with --images, or by dropping it on the window together with the list."
        )

    def _candidates(self, list_file: Path, report: Report) -> Iterator[list[File]]:
        """The images the user named; else where the list's paths lead, then CMU faces near it or cached."""
        if self.settings.images:
            yield self._files_in(self.locate(self.settings.images), report)
            return
        folder = list_file.resolve().parent
        named = {(folder / path).parent for _, path in listed_paths(list_file) if (folder / path).is_file()}
        yield files_directly_in({path.resolve() for path in named})
        near = [p / name for p in (folder, folder.parent) for name in ("faces", "faces_4", cmu.ARCHIVE)]
        yield from (self._files_in(p, report) for p in (*near, DOWNLOADS[CMU_FACES].path) if p.exists())


def _is_named_as_table(file: File) -> bool:
    name = file.path.name.lower().removesuffix(".gz")
    return name.endswith((*_TABLE_ENDINGS, ".txt", ".dat", ".tab", ".tra", ".train")) and not name.startswith(
        ("readme", "licen")
    )
