"""Makes a dataset ready to learn from: it chooses a target, splits the examples and scales the inputs."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.coding import Coding, as_numbers, guess_task, is_versus, sorted_classes
from mlpsim.data.dataset import (
    MOST_VALUES,
    PARTS,
    SELECTION,
    SPLITS,
    TEST,
    Dataset,
    Skipped,
)
from mlpsim.data.grouping import UNUSED as UNUSED
from mlpsim.data.grouping import draw_split, first_copies, first_equals, groups_of
from mlpsim.data.scaling import Floats, Scaling, fit_scaling, known_means
from mlpsim.data.settings import ITSELF, DataSettings
from mlpsim.data.spelling import guess_spelling, places_among
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.examples import (
    encoded_inputs,
    label_name,
    row_name,
    why_unlabeled,
    with_chosen_columns,
)
from mlpsim.data.tables.table import as_text
from mlpsim.data.words import counted
from mlpsim.data.wrong_labels import LabelShifts, draw_label_shifts
from mlpsim.errors import InputError, unknown_name

MOST_CLASSES = 2000
_OUTPUT_WEIGHT = 5  # an output takes this many times an input's memory, with its targets and errors
_FILE_SETTINGS = ("sheet", "encoding", "separator", "decimal", "header")
_HELD_OUT_COPY = "its group is held out, and it is a copy of an example in another split"
SET_ASIDE = -2  # the split of an example that is only left out of this run


class Score(NamedTuple):
    examples: int
    error: float  # the mean over examples of ½Σ(t − y)²
    rmse: float
    accuracy: float | None  # None for regression


@dataclass(frozen=True, eq=False)
class Part:
    """Holds the examples of one split, with their inputs scaled and their targets coded."""

    rows: NDArray[np.int64]  # in the dataset
    inputs: NDArray[np.float32]
    targets: NDArray[np.float32]
    truth: NDArray[Any]

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    split: NDArray[np.int8]  # for each example, a place in PARTS or UNUSED
    truth: NDArray[Any]  # for each example, its class number or the number to predict
    scaling: Scaling
    coding: Coding
    label_shifts: LabelShifts | None = field(default=None, kw_only=True)  # for training examples only

    @cached_property
    def has_wrong_label(self) -> NDArray[np.bool_]:
        """Return for each example whether it is trained with a wrong class on purpose."""
        if self.label_shifts is None:
            return np.zeros(len(self.split), np.bool_)
        return np.asarray((self.label_shifts != 0) & (self.split == 0))

    @cached_property
    def labels(self) -> NDArray[Any]:
        """Return each example's truth, but with the wrong class where one is given on purpose."""
        if self.label_shifts is None:
            return self.truth
        shifted = (self.truth + self.label_shifts) % len(self.coding.classes)
        return np.where(self.has_wrong_label, shifted, self.truth)

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts = {}
        for place, name in enumerate(PARTS if (self.split == len(SPLITS)).any() else SPLITS):
            rows = np.flatnonzero(self.split == place)
            inputs = self.scaling.apply(self.dataset.inputs[rows])
            parts[name] = Part(rows, inputs, self.coding.targets(self.labels[rows]), self.labels[rows])
        return parts

    @property
    def train(self) -> Part:
        return self.parts["train"]

    @property
    def validation(self) -> Part:
        return self.parts["validation"]

    @cached_property
    def skipped(self) -> list[Skipped]:
        dataset, target = self.dataset, self.coding.target
        skipped = list(dataset.skipped)
        is_labeled = _has_value(self.truth if self.coding.reconstructs else dataset.labels[target])
        for row in np.flatnonzero(self.split == UNUSED).tolist():
            reason = _HELD_OUT_COPY if is_labeled[row] else why_unlabeled(dataset, target, row)
            skipped.append(Skipped(row_name(dataset, row), reason))
        return skipped

    @cached_property
    def notes(self) -> list[str]:
        """Return what the user should know about the data, beyond what was skipped."""
        notes = list(self.dataset.notes)
        if (classes := self.coding.classes) and not self.coding.graded:
            unseen = np.flatnonzero(self.class_counts("train") == 0)
            if len(rows := np.flatnonzero(np.isin(self.truth, unseen) & (self.split != UNUSED))):
                notes.append(
                    f"Training has no example of {first_few([classes[place] for place in unseen])}, so the "
                    f"network cannot learn that answer. See {row_name(self.dataset, rows[0])}."
                )
        if wrong := int(self.has_wrong_label.sum()):
            notes.append(f"A wrong label is given on purpose to {counted(wrong, 'training example')}.")
        return notes + self._notes_on_copies()

    @property
    def reading(self) -> dict[str, str]:
        """Return how the user's data was read, as settings. Those that were not given are guesses."""
        if self.dataset.synthetic:
            return {}
        form = self.dataset.table.form if self.dataset.table else {}
        layout = {key: form[key] for key in _FILE_SETTINGS if key in form}
        return {"target": self.coding.target, "task": self.coding.task, **layout}

    def _notes_on_copies(self) -> list[str]:
        """Count the examples in two splits. Only a split that files give, or a stored one, can have any."""
        if self.dataset.synthetic or not (self.split > 0).any():
            return []
        rows = np.argsort(self.split, kind="stable")[np.count_nonzero(self.split < 0) :]
        find = first_copies if self.dataset.given_split is None else first_equals
        originals = rows[find(self.dataset, rows)]
        copies = np.flatnonzero(self.split[originals] != self.split[rows])
        if not len(copies):
            return []
        first, again = (row_name(self.dataset, each[copies[0]]) for each in (originals, rows))
        return [
            f"The split is kept as it was given, with the same example in two splits in "
            f"{counted(len(copies), 'case')}, such as {first} and {again}."
        ]

    def class_counts(self, part: str) -> NDArray[np.int64]:
        return np.bincount(self.parts[part].truth, minlength=len(self.coding.classes))

    def with_rows(self, kept: NDArray[np.bool_]) -> "Problem":
        """Return the problem with only the examples that `kept` marks, scaled and coded as before."""
        dataset = self.dataset.with_rows(np.flatnonzero(kept))
        shifts = None if self.label_shifts is None else self.label_shifts[kept]
        return replace(
            self, dataset=dataset, split=self.split[kept], truth=self.truth[kept], label_shifts=shifts
        )

    def with_targets(self, low: float, high: float, output_per_class: bool) -> "Problem":
        coding = replace(self.coding, low=low, high=high, output_per_class=output_per_class)
        return self if coding == self.coding else replace(self, coding=coding)

    def score(self, part: Part, outputs: Floats) -> Score:
        squares = ((part.targets - outputs) * np.array(self.coding.spread)) ** 2
        right = self.coding.are_right(self.coding.answers(outputs), part.truth)
        accuracy = float(right.mean()) if self.coding.classes else None
        error, rmse = float(squares.sum() / 2 / len(part)), float(np.sqrt(squares.mean()))
        return Score(len(part), error, rmse, accuracy)


def prepare(dataset: Dataset, settings: DataSettings, earlier_classes: tuple[str, ...] = ()) -> Problem:
    """Return the problem that the settings make of a dataset. Classes that it had before keep their order."""
    reconstructs = settings.asks_for_autoencoder(dataset.label_names)
    if reconstructs and not (settings.shape if dataset.table else dataset.image_size):
        raise InputError(
            f"The target {ITSELF} makes an autoencoder, which needs pictures, and {dataset.title} has none. "
            "If each row of a table holds a picture's pixels, set its shape."
        )
    if dataset.table:
        dataset = with_chosen_columns(dataset, settings)
    target = ITSELF if reconstructs else dataset.label_called(None if dataset.table else settings.target)
    classes, truth, known = classes_and_truth(dataset, target, settings)
    if classes and sorted(classes) == sorted(earlier_classes) and not settings.versus:
        classes, truth = earlier_classes, np.array([earlier_classes.index(name) for name in classes])[truth]
    if reconstructs:
        _check_reconstructions(dataset)
    _check_outputs(dataset, target, len(classes))

    split = _split(dataset, settings, target, np.flatnonzero(known), strata_of(classes, truth))
    training = split == 0
    if not training.any():
        raise InputError(f"No example in {dataset.title} is left for training. Give training a larger share.")

    held_out = split > 0
    if classes and held_out.any() and not np.isin(truth[held_out], truth[training]).any():
        cure = "Give the classes the same names."
        if dataset.given_split is None:
            cure = "Keep another label together."
        trained, tested = (
            first_few([f"'{classes[at]}'" for at in np.unique(truth[rows])]) for rows in (training, held_out)
        )
        raise InputError(
            f"No {target} in the validation or test examples of {dataset.title} occurs in training, "
            f"so none could be answered correctly: they have {tested}, and training has {trained}. {cure}"
        )

    if settings.train_share < 100:
        rows, strata = np.flatnonzero(training), truth if classes else None
        split[splits.beyond_share(rows, strata, settings.train_share, settings.data_seed)] = SET_ASIDE
        training = split == 0
    dataset, scaling = _filled_and_scaling(dataset, training, settings)
    if reconstructs:
        return Problem(dataset, split, dataset.inputs, scaling, Coding.for_pixels(dataset.input_names))
    coding = _fitted_coding(dataset, target, classes, truth[training])
    shifts = draw_label_shifts(training, len(classes), settings.wrong_labels, settings.data_seed)
    return Problem(dataset, split, truth, scaling, coding, label_shifts=shifts)


def with_split(problem: Problem, split: NDArray[np.int8], settings: DataSettings) -> Problem:
    """Return the problem under another split, with its scaling fitted to the new training examples."""
    dataset, coding, training = problem.dataset, problem.coding, split == 0
    if dataset.table:  # with its gaps open again
        dataset = replace(dataset, inputs=encoded_inputs(dataset)[0])
    dataset, scaling = _filled_and_scaling(dataset, training, settings)
    if coding.reconstructs:
        return Problem(dataset, split, dataset.inputs, scaling, coding)
    fitted = _fitted_coding(dataset, coding.target, coding.classes, problem.truth[training])
    coding = replace(coding, mean=fitted.mean, spread=fitted.spread)
    shifts = draw_label_shifts(training, len(coding.classes), settings.wrong_labels, settings.data_seed)
    return Problem(dataset, split, problem.truth, scaling, coding, label_shifts=shifts)


def strata_of(classes: tuple[str, ...], truth: NDArray[Any]) -> NDArray[Any]:
    """Return what each example is stratified by: a rank for its class, which fixes the order of dealing."""
    if not classes:
        return np.zeros(len(truth))
    names = np.array([name.casefold() for name in classes])
    if as_numbers(names) is not None or is_versus(classes):
        return truth
    return np.asarray(np.argsort(np.argsort(names, kind="stable"))[truth])


def _split(
    dataset: Dataset, settings: DataSettings, target: str, rows: NDArray[np.int64], strata: NDArray[Any]
) -> NDArray[np.int8]:
    """Return each example's place in PARTS. Only `rows` have a target, and the others are unused."""
    split = np.full(len(dataset), UNUSED, np.int8)
    train, validation, *selection, test = settings.split
    shares = [train, validation, test, *selection]  # in the order of PARTS
    if dataset.given_split is not None:
        split[rows] = dataset.given_split[rows]
        if len(unlabeled := np.setdiff1d(dataset.given_split, split)):
            first = int(np.argmax(dataset.given_split == unlabeled[0]))
            raise InputError(
                f"No example given for the {SPLITS[unlabeled[0]]} split has a {label_name(target)} "
                f"({row_name(dataset, first)}: {why_unlabeled(dataset, target, first)}). "
                f"Name or arrange them as those in {dataset.title} are."
            )
        if not dataset.draws_validation:
            if selection:  # no file is given for selection, so it takes every second validation example
                split[np.flatnonzero(split == 1)[1::2]] = SELECTION
            return split
        rows, shares[TEST] = np.flatnonzero(split == 0), 0
    split[rows] = draw_split(dataset, settings, rows, strata, shares)
    groups = groups_of(dataset, settings)
    if groups is not None and any(share and place not in split for place, share in enumerate(shares)):
        raise InputError(
            f"{dataset.title} has too few values of {settings.group_by} ({len(np.unique(groups[rows]))}) "
            f"to keep each together in a {settings.text('split')} split. "
            "Keep another label together, or change the split."
        )
    return split


def _filled_and_scaling(
    dataset: Dataset, training: NDArray[np.bool_], settings: DataSettings
) -> tuple[Dataset, Scaling]:
    """Return the dataset with a table's gaps filled, so that no view meets one, and its scaling."""
    if not dataset.table:
        return dataset, fit_scaling(dataset.inputs[training], settings.scale, settings.components)
    fill = known_means(dataset.inputs[training])
    inputs = np.asarray(np.where(np.isnan(dataset.inputs), fill, dataset.inputs))
    one_hot = np.repeat([c.kind != "number" for c in dataset.schema], [c.width for c in dataset.schema])
    scaling = fit_scaling(
        inputs[training], settings.scale, settings.components, one_hot, not dataset.image_size
    )
    return replace(dataset, inputs=inputs), replace(scaling, fill=fill)


def _fitted_coding(dataset: Dataset, target: str, classes: tuple[str, ...], training: NDArray[Any]) -> Coding:
    if classes or dataset.synthetic:
        return Coding(target, classes, graded=dataset.graded == (target, len(classes)))
    numbers, table = training.reshape(len(training), -1), dataset.table
    names = [table.names[place] for place in table.places(target)] if table and training.ndim > 1 else []
    spread = numbers.std(axis=0)  # the usual rates suit targets of about ±1
    mean, spread = tuple(numbers.mean(axis=0).tolist()), tuple(np.where(spread > 0, spread, 1.0).tolist())
    return Coding(target, mean=mean, spread=spread, numbers=tuple(names))


def classes_and_truth(
    dataset: Dataset, target: str, settings: DataSettings
) -> tuple[tuple[str, ...], NDArray[Any], NDArray[np.bool_]]:
    """Return the classes (none for a regression), each example's truth, and which examples have one."""
    if target == ITSELF and target not in dataset.labels:
        return (), dataset.inputs, np.ones(len(dataset), np.bool_)
    values = dataset.labels[target]
    known = _has_value(values)
    if not known.any():
        raise InputError(f"No example in {dataset.title} has a value for {target}. Choose another target.")
    training = values[known if dataset.given_split is None else known & (dataset.given_split == 0)]
    classes: tuple[str, ...] = ()
    known_truth: NDArray[Any]
    if _task(dataset, target, training, settings) == "classification":
        classes, known_truth = _classes(dataset, target, values[known], training, settings)
    elif (numbers := as_numbers(values[known])) is not None:
        known_truth = numbers
    else:
        raise InputError(f"The {target} labels in {dataset.title} are text, so they can only be classes.")
    truth = np.zeros((len(dataset), *known_truth.shape[1:]), known_truth.dtype)
    truth[known] = known_truth
    return classes, truth, known


def _has_value(label: NDArray[Any]) -> NDArray[np.bool_]:
    known = label != "" if label.dtype.kind == "U" else np.isfinite(label)
    return np.asarray(known.reshape(len(label), -1).all(axis=1))


def _task(dataset: Dataset, target: str, training: NDArray[Any], settings: DataSettings) -> str:
    is_text = training.dtype.kind == "U"
    if settings.task:
        return settings.task
    if dataset.table:  # `with_chosen_columns` has decided
        return "classification" if is_text else "regression"
    # A generator's text labels are classes even when they are many and numbered, as an encoder's are.
    if target in dataset.categorical or (is_text and (dataset.synthetic or settings.versus)):
        return "classification"
    return guess_task(training)


def _classes(
    dataset: Dataset, target: str, values: NDArray[Any], training: NDArray[Any], settings: DataSettings
) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    if dataset.graded and target == dataset.graded[0] and not settings.versus:  # even steps that never occur
        return tuple(str(step + 1) for step in range(dataset.graded[1])), values.astype(np.int64) - 1
    declared = [column.spelling for column in dataset.schema if column.kind == "target"]
    spelling = settings.spelling or ("exact" if "exact" in declared else guess_spelling(training))
    # Held-out examples take the spelling that training uses.
    usual = sorted_classes(training, spelling)[0]
    places = places_among(usual, values, spelling)
    respelled = np.where(places < 0, as_text(values), np.array([*usual, ""])[places])
    classes, places = sorted_classes(respelled, spelling)
    if len(classes) < 2:
        raise InputError(
            f"Every example in {dataset.title} has the same {target}, so there is nothing to learn. "
            "Choose another target, or add a second class."
        )
    if settings.versus:
        one = places_among(classes, np.array([settings.versus.strip()]), "any-case")[0]
        if one < 0:
            raise unknown_name(f"class of {target}", settings.versus, classes[:40])
        return (f"not {classes[one]}", classes[one]), (places == one).astype(np.int64)
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{target} has {len(classes):,} different values in {dataset.title}, and the limit is "
            f"{MOST_CLASSES:,} classes. Choose another target."
        )
    return classes, places


def _check_reconstructions(dataset: Dataset) -> None:
    """Refuse pictures whose reconstructions would not fit in memory beside them."""
    examples, inputs = dataset.inputs.shape
    most = MOST_VALUES // (_OUTPUT_WEIGHT * inputs)
    if examples > most:
        raise InputError(
            f"{dataset.title} has {examples:,} pictures. For an autoencoder of {counted(inputs, 'input')}, "
            f"the limit is {most:,}. Use fewer or smaller pictures."
        )


def _check_outputs(dataset: Dataset, target: str, classes: int) -> None:
    """Refuse data whose outputs would not fit in memory beside its inputs, before any is allocated."""
    examples, inputs = dataset.inputs.shape
    most = MOST_VALUES // (inputs + _OUTPUT_WEIGHT * classes)
    if classes > 2 and examples > most:
        raise InputError(
            f"{dataset.title} has {examples:,} examples. With {counted(inputs, 'input')} and an output "
            f"for each of the {classes:,} classes of {target}, the limit is {most:,}. "
            "Use fewer examples or classes."
        )
