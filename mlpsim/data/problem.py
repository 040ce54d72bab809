"""A dataset made ready to learn from: a target chosen, the examples split, the inputs scaled."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.coding import Coding, as_numbers, guess_task, sorted_classes
from mlpsim.data.columns import some
from mlpsim.data.dataset import PARTS, SPLITS, Dataset, Skipped
from mlpsim.data.grouping import first_copies, shared_out
from mlpsim.data.grouping import groups_of as groups_of
from mlpsim.data.scaling import Floats, Scaling, fit_scaling, known_means
from mlpsim.data.settings import DataSettings
from mlpsim.data.tabular import row_name, tabulated, why_unlabeled
from mlpsim.data.words import counted
from mlpsim.errors import InputError, unknown_name

MOST_CLASSES = 2000
UNUSED = -1  # the split of an example that lacks the target
SET_ASIDE = -2  # and of one that is only left out of this run


class Score(NamedTuple):
    examples: int
    error: float  # the mean over examples of ½Σ(t − y)²
    rmse: float
    accuracy: float | None  # None for regression


@dataclass(frozen=True, eq=False)
class Part:
    """The examples of one split, as the network meets them."""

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

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts = {}
        for place, name in enumerate(PARTS if (self.split == len(SPLITS)).any() else SPLITS):
            rows = np.flatnonzero(self.split == place)
            inputs = self.scaling.apply(self.dataset.inputs[rows])
            parts[name] = Part(rows, inputs, self.coding.targets(self.truth[rows]), self.truth[rows])
        return parts

    @property
    def train(self) -> Part:
        return self.parts["train"]

    @property
    def validation(self) -> Part:
        return self.parts["validation"]

    @cached_property
    def skipped(self) -> list[Skipped]:
        dataset, rows = self.dataset, np.flatnonzero(self.split == UNUSED).tolist()
        return dataset.skipped + [
            Skipped(row_name(dataset, row), why_unlabeled(dataset, self.coding.target, row)) for row in rows
        ]

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know about the data, beyond what was skipped."""
        notes = list(self.dataset.notes)
        if (classes := self.coding.classes) and not self.coding.graded:
            unseen = [classes[place] for place in np.flatnonzero(self.class_counts("train") == 0)]
            if unseen:
                notes.append(
                    f"Training has no example of {some(unseen)}, so the network cannot learn that answer."
                )
        return notes + self._notes_on_copies()

    def _notes_on_copies(self) -> list[str]:
        if not (self.split > 0).any():
            return []
        rows = np.argsort(self.split, kind="stable")[np.count_nonzero(self.split < 0) :]
        originals = rows[first_copies(self.dataset, rows)]
        crossing = self.split[originals] != self.split[rows]
        copies = np.flatnonzero(crossing if crossing.any() else originals != rows)
        if not len(copies):
            return []
        first, again = (row_name(self.dataset, each[copies[0]]) for each in (originals, rows))
        cases = f"{counted(len(copies), 'case')}, such as {first} and {again}"
        if crossing.any():
            return [f"The same example is in two splits in {cases}. That flatters the held-out scores."]
        return [f"Examples have the same inputs in {cases}. Such copies are kept in one split."]

    def class_counts(self, part: str) -> NDArray[np.int64]:
        return np.bincount(self.parts[part].truth, minlength=len(self.coding.classes))

    def with_targets(self, low: float, high: float, output_per_class: bool) -> "Problem":
        coding = replace(self.coding, low=low, high=high, output_per_class=output_per_class)
        return self if coding == self.coding else replace(self, coding=coding)

    def score(self, part: Part, outputs: Floats) -> Score:
        squares = ((part.targets - outputs) * np.array(self.coding.spread)) ** 2
        right = self.coding.are_right(self.coding.answers(outputs), part.truth)
        accuracy = float(right.mean()) if self.coding.classes else None
        return Score(
            len(part), float(squares.sum() / 2 / len(part)), float(np.sqrt(squares.mean())), accuracy
        )


def prepare(dataset: Dataset, settings: DataSettings, earlier_classes: tuple[str, ...] = ()) -> Problem:
    """Return the problem that the settings make of a dataset. Classes that it had before keep their order."""
    if dataset.table:
        dataset = tabulated(dataset, settings)
    target = dataset.label_called(None if dataset.table else settings.target)
    values = dataset.labels[target]
    known = values != "" if values.dtype.kind == "U" else np.isfinite(values).reshape(len(values), -1).all(1)
    if not known.any():
        raise InputError(f"No example in {dataset.title} has a value for {target}. Choose another target.")
    classes, known_truth = _truth(dataset, target, values[known], settings)
    if classes and sorted(classes) == sorted(earlier_classes) and not settings.versus:
        known_truth = np.array([earlier_classes.index(name) for name in classes])[known_truth]
        classes = earlier_classes
    truth = np.zeros((len(dataset), *known_truth.shape[1:]), known_truth.dtype)
    truth[known] = known_truth

    split = _split(dataset, settings, target, np.flatnonzero(known), strata_of(classes, truth))
    training = split == 0
    if not training.any():
        raise InputError(f"No example in {dataset.title} is left for training. Give training a larger share.")

    held_out = split > 0
    if classes and held_out.any() and not np.isin(truth[held_out], truth[training]).any():
        cure = (
            "Keep another label together."
            if dataset.given_split is None
            else "Give the classes the same names."
        )
        raise InputError(
            f"No {target} in the validation or test examples of {dataset.title} occurs in training, "
            f"so none could be answered correctly. {cure}"
        )

    if settings.train_share < 100:
        split[
            splits.beyond_share(
                np.flatnonzero(training), truth if classes else None, settings.train_share, settings.data_seed
            )
        ] = SET_ASIDE
        training = split == 0
    dataset, scaling = _scaled(dataset, training, settings)
    return Problem(dataset, split, truth, scaling, _coding(dataset, target, classes, truth[training]))


def with_split(problem: Problem, split: NDArray[np.int8], settings: DataSettings) -> Problem:
    """Shared out anew, with all that was fitted to the training examples fitted again."""
    dataset, coding, training = problem.dataset, problem.coding, split == 0
    dataset, scaling = _scaled(tabulated(dataset, settings) if dataset.table else dataset, training, settings)
    fitted = _coding(dataset, coding.target, coding.classes, problem.truth[training])
    return Problem(
        dataset, split, problem.truth, scaling, replace(coding, mean=fitted.mean, spread=fitted.spread)
    )


def strata_of(classes: tuple[str, ...], truth: NDArray[Any]) -> NDArray[Any]:
    """Return what each example is stratified by: a rank for its class, which fixes the order of dealing."""
    if not classes:
        return np.zeros(len(truth))
    names = np.array([name.casefold() for name in classes])
    if as_numbers(names) is not None or classes == (f"not {classes[1]}", classes[1]):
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
            raise InputError(
                f"No example given for the {SPLITS[unlabeled[0]]} split has a {target} label. "
                f"Name or arrange them as those in {dataset.title} are."
            )
        if not dataset.draws_validation:
            if selection:  # no file is given for selection, so it takes every second validation example
                split[np.flatnonzero(split == 1)[1::2]] = PARTS.index("selection")
            return split
        rows, shares[PARTS.index("test")] = np.flatnonzero(split == 0), 0
    split[rows] = shared_out(dataset, settings, rows, strata, shares)
    groups = groups_of(dataset, settings)
    if groups is not None and any(share and place not in split for place, share in enumerate(shares)):
        raise InputError(
            f"{dataset.title} has too few values of {settings.group_by} ({len(np.unique(groups[rows]))}) "
            f"to keep each together in a {settings.text('split')} split. "
            "Keep another label together, or change the split."
        )
    return split


def _scaled(dataset: Dataset, training: NDArray[np.bool_], settings: DataSettings) -> tuple[Dataset, Scaling]:
    """With the gaps in a table filled, so that no view need allow for them."""
    if not dataset.table:
        return dataset, fit_scaling(dataset.inputs[training], settings.scale, settings.components)
    fill = known_means(dataset.inputs[training])
    inputs = np.asarray(np.where(np.isnan(dataset.inputs), fill, dataset.inputs))
    one_hot = np.repeat([c.kind != "number" for c in dataset.schema], [c.width for c in dataset.schema])
    scaling = fit_scaling(
        inputs[training], settings.scale, settings.components, one_hot, not dataset.image_size
    )
    return replace(dataset, inputs=inputs), replace(scaling, fill=fill)


def _coding(dataset: Dataset, target: str, classes: tuple[str, ...], training: NDArray[Any]) -> Coding:
    if classes or dataset.synthetic:
        return Coding(target, classes, graded=dataset.graded == (target, len(classes)))
    numbers, table = training.reshape(len(training), -1), dataset.table
    names = [table.names[place] for place in table.places(target)] if table and training.ndim > 1 else []
    spread = numbers.std(axis=0)  # the usual rates suit targets of about ±1
    mean, spread = (
        tuple(each.tolist()) for each in (numbers.mean(axis=0), np.where(spread > 0, spread, 1.0))
    )
    return Coding(target, mean=mean, spread=spread, numbers=tuple(names))


def _truth(
    dataset: Dataset, target: str, values: NDArray[Any], settings: DataSettings
) -> tuple[tuple[str, ...], NDArray[Any]]:
    # A generator's text labels are classes even when they are many and numbered, as an encoder's are.
    named = values.dtype.kind == "U" and (dataset.synthetic or settings.versus)
    named = named or target in dataset.categorical
    declared = dataset.table and (values.dtype.kind == "U" or settings.versus)
    if (settings.task or ("classification" if named or declared else guess_task(values))) == "regression":
        numbers = as_numbers(values)
        if numbers is None:
            raise InputError(f"The {target} labels in {dataset.title} are text, so they can only be classes.")
        return (), numbers
    if dataset.graded and target == dataset.graded[0] and not settings.versus:  # even steps that never occur
        return tuple(str(step + 1) for step in range(dataset.graded[1])), values.astype(np.int64) - 1
    classes, places = sorted_classes(values)
    if len(classes) < 2:
        raise InputError(
            f"Every example in {dataset.title} has the same {target}, so there is nothing to learn. "
            "Choose another target, or add a second class."
        )
    if settings.versus:
        folded = [name.casefold() for name in classes]
        if (wanted := unicodedata.normalize("NFC", settings.versus.strip()).casefold()) not in folded:
            raise unknown_name(f"class of {target}", settings.versus, classes[:40])
        one = folded.index(wanted)
        return (f"not {classes[one]}", classes[one]), (places == one).astype(np.int64)
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{target} has {len(classes):,} different values in {dataset.title}, and the limit is "
            f"{MOST_CLASSES:,} classes. Choose another target."
        )
    return classes, places
