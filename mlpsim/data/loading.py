"""From data settings to a dataset: a built-in, a download, or the user's files."""

import difflib
import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np

from mlpsim.data.builtins import BUILTINS, builtin
from mlpsim.data.dataset import SPLITS, Dataset, Report, Skipped, check_size, no_report
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.data.readers import cmu
from mlpsim.data.readers.files import files_directly_in, files_in
from mlpsim.data.readers.images import Photo, photos_in, read_images
from mlpsim.data.readers.lists import is_list, listed_paths, listed_photos
from mlpsim.data.readers.tables import is_table, read_table
from mlpsim.data.settings import TYPED, DataSettings
from mlpsim.data.tabular import holding_all
from mlpsim.errors import InputError


def load(settings: DataSettings, report: Report = no_report) -> Dataset:
    own = builtin(settings.source)
    if own:
        if settings.validation or settings.test:
            raise InputError(
                f"{own.title} is built in, and takes no validation or test files. Use the split."
            )
        return own.generate(own.title, settings, report)

    if settings.source == TYPED:
        raise InputError("This table lives in the project alone, so there is no file to read again.")
    sources = (settings.source, settings.validation, settings.test)
    if is_table(locate(settings.source)):
        paths = {place: locate(source) for place, source in enumerate(sources) if source is not None}
        return holding_all(
            {place: read_table(path, settings, report) for place, path in paths.items()}, settings
        )
    reader = _Reader(settings, report)
    parts = {place: reader.read(source) for place, source in enumerate(sources) if source is not None}
    return parts[0] if len(parts) == 1 else _joined(_without_overlap(parts))


def locate(source: str) -> Path:
    """The file or folder behind a path or the name of a download."""
    download = DOWNLOADS.get(source.lower())
    if download:
        if not download.cached:
            raise InputError(f"The {download.title} are not downloaded yet. Run: mlpsim download {source}")
        return download.path
    try:
        path = Path(source).expanduser()
        found = bool(source) and path.exists()
    except RuntimeError:  # as in ~nobody/faces
        found = False
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}.") from error
    if not found:
        nearest = difflib.get_close_matches(source, [*BUILTINS, *DOWNLOADS], n=1)
        advice = f" Did you mean the built-in '{nearest[0]}'?" if nearest else ""
        raise InputError(f"There is no file or folder called '{source}'.{advice}")
    return path


class _Reader:
    """Reads the sources of one dataset, looking through each folder or archive only once."""

    def __init__(self, settings: DataSettings, report: Report) -> None:
        self.settings, self.report = settings, report
        self.photos_in = cache(lambda path: photos_in(files_in(path), settings.size))

    def read(self, source: str) -> Dataset:
        path = locate(source)
        download = DOWNLOADS.get(source.lower())
        title = download.title if download else path.resolve().name
        try:
            photos, missing = self._listed(path) if is_list(path) else (self.photos_in(path), [])
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        dataset = read_images(title, photos, self.settings, self.report)
        return replace(dataset, skipped=missing + dataset.skipped)

    def _listed(self, list_file: Path) -> tuple[list[Photo], list[Skipped]]:
        for available in self._candidates(list_file):
            photos, missing = listed_photos(list_file, available)
            if photos:
                return photos, missing
        where = f"in {self.settings.images}" if self.settings.images else "beside it"
        raise InputError(
            f"None of the images named in {list_file} is {where}. Say which folder or archive holds them: "
            "with --images, or by dropping it on the window together with the list."
        )

    def _candidates(self, list_file: Path) -> Iterator[list[Photo]]:
        """The images the user named; else where the list's paths lead, then CMU faces near it or cached."""
        if self.settings.images:
            yield self.photos_in(locate(self.settings.images))
            return
        folder = list_file.resolve().parent
        named = [folder / path for _, path in listed_paths(list_file)]
        folders = {path.parent.resolve() for path in named if path.is_file()}
        yield photos_in(files_directly_in(folders), self.settings.size)
        near = [p / name for p in (folder, folder.parent) for name in ("faces", "faces_4", cmu.ARCHIVE)]
        yield from (self.photos_in(place) for place in (*near, DOWNLOADS[CMU_FACES].path) if place.exists())


def _without_overlap(parts: dict[int, Dataset]) -> dict[int, Dataset]:
    """Leaves each photo in the first split that has it. A score on photos it has learned would flatter."""
    first_places: dict[object, int] = {}
    separate = {}
    for place, part in parts.items():
        firsts = [first_places.setdefault(_identity(part, row), place) for row in range(len(part))]
        rows = [row for row, first in enumerate(firsts) if first == place]
        if not rows:
            raise InputError(
                f"Every image in {part.title} is already in {parts[firsts[0]].title} or another split, "
                f"so none is left for the {SPLITS[place]} set. Give it images of its own."
            )
        repeats = [
            Skipped(f"{part.title}: {name}", f"it is already in the {SPLITS[first]} split")
            for name, first in zip(part.names, firsts, strict=True)
            if first != place
        ]
        separate[place] = replace(
            part,
            inputs=part.inputs[rows] if repeats else part.inputs,
            names=[part.names[row] for row in rows],
            labels={label: values[rows] for label, values in part.labels.items()},
            skipped=part.skipped + repeats,
        )
    return separate


def _identity(part: Dataset, row: int) -> object:
    """A CMU photo goes by its name at any size. Other names, such as 1.png, recur in every folder."""
    name = PurePosixPath(part.names[row]).name
    face = cmu.face_name(name)
    return face.photo if face else (name, hashlib.sha256(part.inputs[row].tobytes()).digest())


def _joined(parts: dict[int, Dataset]) -> Dataset:
    """One dataset whose split is the part each example came from."""
    train = parts[0]
    check_size(sum(map(len, parts.values())), train.inputs.shape[1])
    return replace(
        train,
        inputs=np.concatenate([part.inputs for part in parts.values()]),
        names=[name for part in parts.values() for name in part.names],
        labels={
            label: np.concatenate([part.labels.get(label, np.full(len(part), "")) for part in parts.values()])
            for label in train.labels
        },
        given_split=np.repeat(list(parts), [len(part) for part in parts.values()]).astype(np.int8),
        skipped=[item for part in parts.values() for item in part.skipped],
    )
