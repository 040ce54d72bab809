"""Loads the dataset that the data settings name: a built-in, a download, or the user's files."""

import difflib
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mlpsim.data.builtins import BUILTINS, Builtin, builtin
from mlpsim.data.data_files import DataFiles, exists, protect, recording_reads
from mlpsim.data.dataset import SPLITS, TEST, TRAIN, Dataset, Report, no_report, portion
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.faces.crops import crop_notes
from mlpsim.data.readers.data_formats import is_table
from mlpsim.data.readers.joining import joined
from mlpsim.data.readers.labels.from_paths import asked_labels, likely_targets, with_training_target
from mlpsim.data.readers.lists import companions
from mlpsim.data.readers.names import UNLABELED, composed
from mlpsim.data.readers.progress import forward_only, in_steps
from mlpsim.data.readers.source import Parts, SourceReader
from mlpsim.data.settings import FROM_PYTHON, TYPED, USUAL_SIZE, DataSettings
from mlpsim.data.tables.examples import dataset_of_tables
from mlpsim.data.tables.table import Table
from mlpsim.data.words import counted
from mlpsim.errors import InputError


def load(
    settings: DataSettings,
    report: Report = no_report,
    *,
    exact_size: bool = False,
    for_answers: bool = False,
    earlier: Dataset | None = None,
) -> Dataset:
    """Read the data that the settings name.

    With `exact_size`, as a trained network needs, even an array's pictures get the default size. With
    `for_answers`, unlabeled images are kept, and train.txt does not bring in the lists beside it.
    The faces that were found for an `earlier` dataset are not sought again, and the same images keep their
    order, task and split.
    """
    if built_in := builtin(settings.source):
        return _built_in_data(built_in, settings, report)
    if settings.source == TYPED:
        raise InputError("This table lives in the project alone, so there is no file to read again.")
    if settings.source == FROM_PYTHON:
        raise InputError(
            "These examples came from Python, so only a new call there can read them in another way."
        )
    named = [each for each in (settings.source, settings.validation, settings.test, settings.images) if each]
    if earlier is not None:
        _check_still_there(named)
    with recording_reads() as opened:
        dataset = _from_files(settings, forward_only(report), exact_size, for_answers, earlier)
    # A table among the images that labels none of them may be an export, which can be written again.
    unused = {Path(skipped.what).name for skipped in dataset.skipped}
    sources = [Path(each).expanduser() for each in named if each not in DOWNLOADS]
    files = DataFiles.at([*sources, *(path for path in opened if path.name not in unused)])
    protect(files)
    return replace(dataset, files=files)


def _built_in_data(built_in: Builtin, settings: DataSettings, report: Report) -> Dataset:
    title = built_in.title
    if settings.validation or settings.test:
        raise InputError(f"{title} is built in, and takes no validation or test files. Use the split.")
    if built_in.generate:
        return built_in.generate(title, settings, report)
    dataset = load(settings.updated({"source": str(locate(settings.source))}), report)
    return replace(dataset, title=title, table=dataset.table and replace(dataset.table, title=title))


def _check_still_there(sources: Collection[str]) -> None:
    for source in sources:
        if source not in DOWNLOADS and not exists(source):
            raise InputError(
                f"This change needs to read {Path(source).name} again, and it was not found. Put it, or a "
                f"link to it, at {source} and try again, or open it as new data."
            )


def _from_files(
    settings: DataSettings, report: Report, exact_size: bool, for_answers: bool, earlier: Dataset | None
) -> Dataset:
    size = settings.size if exact_size or settings.size != USUAL_SIZE else None
    with ExitStack() as closing:
        reader = SourceReader(settings, size, locate, closing, earlier)
        parts, notes = _read_splits(reader, for_answers, portion(report, 0, 0.95))
    if tables := {place: part for place, part in parts.items() if isinstance(part, Table)}:
        return dataset_of_tables(
            {**tables, TRAIN: replace(tables[TRAIN], notes=tables[TRAIN].notes + notes)}, settings
        )
    images = {place: part for place, part in parts.items() if isinstance(part, Dataset)}
    dataset = joined(images, portion(report, 0.95, 1))
    if earlier is not None and _are_the_same_images(earlier, dataset):
        dataset = _arranged_as(earlier, dataset)
    if dataset.draws_validation:
        notes.append(
            f"{dataset.title} has train and test examples but none for validation, so the split says how "
            "many of the training examples are used for that."
        )
    labels = likely_targets(dataset.labels, asked_labels(settings))
    return replace(
        dataset, labels=labels, notes=dataset.notes + notes + crop_notes(dataset.names, dataset.crops)
    )


def _are_the_same_images(earlier: Dataset, dataset: Dataset) -> bool:
    return earlier.title == dataset.title and sorted(map(composed, earlier.names)) == sorted(dataset.names)


def _arranged_as(earlier: Dataset, dataset: Dataset) -> Dataset:
    """Keep what a project had decided about its images, when they are read again at another size."""
    categorical = [
        name for name in dataset.categorical if name in earlier.categorical or name not in earlier.labels
    ]
    dataset = replace(dataset, categorical=tuple(categorical))
    if dataset.given_split is not None:
        same_split = earlier.given_split is not None and set(earlier.given_split) == set(dataset.given_split)
        return replace(dataset, draws_validation=earlier.draws_validation) if same_split else dataset
    rows = {name: row for row, name in enumerate(dataset.names)}
    if earlier.names == dataset.names or len(rows) < len(dataset):
        return dataset
    return dataset.with_rows([rows[composed(name)] for name in earlier.names])


def locate(source: str) -> Path:
    """Return the file or folder that a path or the name of a download stands for."""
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


def _read_splits(reader: SourceReader, for_answers: bool, report: Report) -> tuple[Parts, list[str]]:
    """Return the examples of each split, and notes on where they came from."""
    settings = reader.settings
    named = enumerate((settings.source, settings.validation, settings.test))
    sources = {place: (source, locate(source)) for place, source in named if source is not None}
    parts: Parts = {}
    notes = []
    lacks_validation = False
    for (place, (source, path)), step in in_steps(sources.items(), report):
        download = DOWNLOADS.get(source.lower())
        title = download.title if download else path.resolve().name
        found = reader.read(path, title, step)
        if place == TRAIN:
            parts = found
            if isinstance(training := parts[TRAIN], Dataset):
                reader.size = training.image_size
                if for_answers:
                    _join_unlabeled_to_test(parts, step)
                else:
                    notes += _add_companions(reader, path, parts, sources.keys(), step)
                    notes += _set_aside_unlabeled(training, parts, asked_labels(settings))
            lacks_validation = parts.keys() == {TRAIN, TEST} and settings.validation is None
            continue
        if type(found[TRAIN]) is not type(parts[TRAIN]):
            raise InputError(f"{parts[TRAIN].title} and {title} must both be images, or both be tables.")
        if len(found) > 1 and place not in found:
            raise InputError(
                f"{title} has splits of its own, and none for {SPLITS[place]}. Give one of them."
            )
        if place in parts:
            notes.append(f"{title} takes the place of the {SPLITS[place]} examples in {parts[TRAIN].title}.")
        elif len(found) > 1:
            notes.append(f"Only the {SPLITS[place]} examples of {title} are used.")
        parts[place] = found.get(place, found[TRAIN])
    if lacks_validation:
        if isinstance(training := parts[TRAIN], Dataset):
            parts[TRAIN] = replace(training, draws_validation=True)
        else:
            notes.append(
                f"{training.title} has train and test examples but none for validation, so nothing shows "
                "when to stop training. Give a validation set."
            )
    return dict(sorted(parts.items())), notes


def _add_companions(
    reader: SourceReader, source: Path, parts: Parts, named: Collection[int], report: Report
) -> list[str]:
    """Add the images of val.txt and test.txt to those of train.txt, and return notes that say so."""
    if not is_table(source):
        return []
    notes = []
    for place, path in companions(source).items():
        if place in named or place in parts:
            continue
        try:
            found = reader.read(path, path.name, report)[TRAIN]
        except InputError as error:
            notes.append(f"{path.name} is not used. {error}")
            continue
        if isinstance(found, Dataset):
            parts[place] = found
            notes.append(f"{path.name}, beside {source.name}, names the {SPLITS[place]} images.")
    return notes


def _set_aside_unlabeled(training: Dataset, parts: Parts, asked: Collection[str]) -> list[str]:
    """Remove the splits that cannot be scored, as a contest's test folder, and return a note on each."""
    notes = []
    for place, part in list(parts.items()):
        assert isinstance(part, Dataset)
        if place == TRAIN:  # a label that only a held-out split has cannot be learned
            labels = {name: values for name, values in part.labels.items() if (values != "").any()}
            parts[place] = replace(part, labels=labels)
            continue
        found = with_training_target(part.labels, training.labels, asked)
        if place != UNLABELED and found is not None:
            parts[place] = replace(part, labels=found)
        else:
            del parts[place]
            notes.append(
                f"{part.title} is set aside with its {counted(len(part), 'image')}, since it has no labels. "
                "A trained network can still answer them."
            )
    return notes


def _join_unlabeled_to_test(parts: Parts, report: Report) -> None:
    """Count the images of a folder such as `pred` as test images, so that they are answered too."""
    if UNLABELED in parts:
        held_out = [parts.pop(place) for place in (TEST, UNLABELED) if place in parts]
        images = dict(enumerate(part for part in held_out if isinstance(part, Dataset)))
        parts[TEST] = replace(joined(images, report), given_split=None)
