"""A dataset made ready to learn from: a target chosen, the examples split, the inputs scaled."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.coding import Coding, as_numbers, guess_task, sorted_classes
from mlpsim.data.dataset import SPLITS, Dataset, Skipped
from mlpsim.data.scaling import Floats, Scaling, fit_scaling
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

UNUSED = -1  # the split of an example that lacks the target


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
    split: NDArray[np.int8]  # for each example, a place in SPLITS or UNUSED
    truth: NDArray[Any]  # for each example, its class number or the number to predict
    scaling: Scaling
    coding: Coding

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts = {}
        for place, name in enumerate(SPLITS):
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

    @property
    def skipped(self) -> list[Skipped]:
        reason = f"it has no {self.coding.target} label"
        unlabeled = [Skipped(self.dataset.names[row], reason) for row in np.flatnonzero(self.split == UNUSED)]
        return self.dataset.skipped + unlabeled

    def class_counts(self, part: str) -> NDArray[np.int64]:
        return np.bincount(self.parts[part].truth, minlength=len(self.coding.classes))

    def with_targets(self, low: float, high: float, output_per_class: bool) -> "Problem":
        coding = replace(self.coding, low=low, high=high, output_per_class=output_per_class)
        return self if coding == self.coding else replace(self, coding=coding)

    def score(self, part: Part, outputs: Floats) -> Score:
        squares = ((part.targets - outputs) * self.coding.spread) ** 2
        right = self.coding.answers(outputs) == part.truth
        accuracy = float(right.mean()) if self.coding.classes else None
        return Score(
            len(part), float(squares.sum() / 2 / len(part)), float(np.sqrt(squares.mean())), accuracy
        )


def prepare(dataset: Dataset, settings: DataSettings) -> Problem:
    target = dataset.label_called(settings.target)
    values = dataset.labels[target]
    known = values != "" if values.dtype.kind == "U" else np.isfinite(values)
    classes, known_truth = _truth(dataset, target, values[known], settings.task)
    truth = np.zeros(len(dataset), known_truth.dtype)
    truth[known] = known_truth

    split = np.full(len(dataset), UNUSED, np.int8)
    if dataset.given_split is not None:
        split[known] = dataset.given_split[known]
        for place in np.setdiff1d(dataset.given_split, split):
            raise InputError(
                f"No image given for the {SPLITS[place]} split has a {target} label. "
                f"Name or arrange them as those in {dataset.title} are."
            )
    elif settings.group_by:
        label = dataset.label_called(settings.group_by)
        groups = dataset.labels[label][known]
        split[known] = splits.grouped(groups, settings.split, settings.data_seed)
        if any(share and place not in split for place, share in enumerate(settings.split)):
            raise InputError(
                f"{dataset.title} has too few values of {label} ({len(np.unique(groups))}) to keep each "
                f"together in a {settings.text('split')} split. Group by another label, or change the split."
            )
    else:
        strata = known_truth if classes else np.zeros(len(known_truth))
        split[known] = splits.stratified(strata, settings.split, settings.data_seed)
    training = split == 0
    if not training.any():
        raise InputError(f"No example in {dataset.title} is left for training. Give training a larger share.")

    held_out = split > 0
    if classes and held_out.any() and not np.isin(truth[held_out], truth[training]).any():
        cure = (
            "Group by another label." if dataset.given_split is None else "Give the classes the same names."
        )
        raise InputError(
            f"No {target} in the validation or test examples of {dataset.title} occurs in training, "
            f"so none could be answered correctly. {cure}"
        )

    coding = Coding(target, classes)
    if not classes and not dataset.synthetic:  # the usual rates suit targets of about ±1
        spread = float(truth[training].std()) or 1.0
        coding = replace(coding, mean=float(truth[training].mean()), spread=spread)
    scaling = fit_scaling(dataset.inputs[training], settings.scale, settings.components)
    return Problem(dataset, split, truth, scaling, coding)


def _truth(
    dataset: Dataset, target: str, values: NDArray[Any], task: str | None
) -> tuple[tuple[str, ...], NDArray[Any]]:
    # A generator's text labels are classes even when they are many and numbered, as an encoder's are.
    named = dataset.synthetic and values.dtype.kind == "U"
    if (task or ("classification" if named else guess_task(values))) == "regression":
        numbers = as_numbers(values)
        if numbers is None:
            raise InputError(f"The {target} labels in {dataset.title} are text, so they can only be classes.")
        return (), numbers
    classes, places = sorted_classes(values)
    if len(classes) < 2:
        raise InputError(
            f"Every example in {dataset.title} has the same {target}, so there is nothing to learn. "
            "Choose another target, or add a second class."
        )
    return classes, places
