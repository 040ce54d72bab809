"""From data settings to a dataset: a built-in, a download, or the user's files."""

import difflib
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mlpsim.data.builtins import BUILTINS, builtin
from mlpsim.data.dataset import SPLITS, Dataset, Report, no_report, portion
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.readers.joining import joined
from mlpsim.data.readers.labels import likely
from mlpsim.data.readers.source import Parts, SourceReader
from mlpsim.data.settings import TYPED, USUAL_SIZE, DataSettings
from mlpsim.data.table import Table
from mlpsim.data.tabular import holding_all
from mlpsim.errors import InputError


def load(settings: DataSettings, report: Report = no_report, *, exact_size: bool = False) -> Dataset:
    """With `exact_size`, as a trained network needs, even an array's pictures get the default size."""
    own = builtin(settings.source)
    if own:
        if settings.validation or settings.test:
            raise InputError(
                f"{own.title} is built in, and takes no validation or test files. Use the split."
            )
        return own.generate(own.title, settings, report)
    if settings.source == TYPED:
        raise InputError("This table lives in the project alone, so there is no file to read again.")

    report = _never_back(report)
    size = settings.size if exact_size or settings.size != USUAL_SIZE else None
    with ExitStack() as closing:
        parts, notes = _parts(SourceReader(settings, size, locate, closing), portion(report, 0, 0.95))
    if tables := {place: part for place, part in parts.items() if isinstance(part, Table)}:
        return holding_all({**tables, 0: replace(tables[0], notes=tables[0].notes + notes)}, settings)
    images = {place: part for place, part in parts.items() if isinstance(part, Dataset)}
    dataset = joined(images, portion(report, 0.95, 1))
    return replace(dataset, labels=likely(dataset.labels), notes=dataset.notes + notes)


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


def _parts(reader: SourceReader, report: Report) -> tuple[Parts, list[str]]:
    """The examples of each split, and notes on where they came from."""
    settings = reader.settings
    named = enumerate((settings.source, settings.validation, settings.test))
    sources = {place: (source, locate(source)) for place, source in named if source is not None}
    parts: Parts = {}
    notes = []
    for done, (place, (source, path)) in enumerate(sources.items()):
        download = DOWNLOADS.get(source.lower())
        title = download.title if download else path.resolve().name
        found = reader.read(path, title, portion(report, done / len(sources), (done + 1) / len(sources)))
        if not place:
            parts = found
            reader.size = parts[0].image_size if isinstance(parts[0], Dataset) else None
            continue
        if type(found[0]) is not type(parts[0]):
            raise InputError(f"{parts[0].title} and {title} must both be images, or both be tables.")
        if len(found) > 1 and place not in found:
            raise InputError(
                f"{title} has splits of its own, and none for {SPLITS[place]}. Give one of them."
            )
        if place in parts:
            notes.append(f"{title} takes the place of the {SPLITS[place]} examples in {parts[0].title}.")
        elif len(found) > 1:
            notes.append(f"Only the {SPLITS[place]} examples of {title} are used.")
        parts[place] = found.get(place, found[0])
    if parts.keys() == {0, 2} and settings.test is None:
        notes.append(
            f"{parts[0].title} has train and test examples but none for validation, so nothing shows when "
            "to stop training. Add a val folder, or give a validation set."
        )
    return dict(sorted(parts.items())), notes


def _never_back(report: Report) -> Report:
    """Some phases pass over a file twice. A report for each small step is also a chance to cancel."""
    furthest = 0.0

    def forward(fraction: float) -> None:
        nonlocal furthest
        furthest = min(max(furthest, fraction), 1.0)
        report(furthest)

    return forward
