"""Holds examples as they were read, before a target is chosen or anything is scaled."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.data_files import DataFiles
from mlpsim.data.faces.crops import Crop
from mlpsim.data.settings import COLORS, ITSELF
from mlpsim.data.spelling import spelling_key
from mlpsim.data.tables.columns import Column
from mlpsim.data.tables.table import Skipped as Skipped
from mlpsim.data.tables.table import Table, as_text, present
from mlpsim.errors import InputError, unknown_name

SPLITS = ("train", "validation", "test")
PARTS = (*SPLITS, "selection")  # C2FS chooses inputs on a fourth
TRAIN, VALIDATION, TEST, SELECTION = range(len(PARTS))
MOST_VALUES = 250_000_000
MOST_IMAGES = 200_000

Report = Callable[[float], None]  # told the fraction done; may raise Cancelled


def no_report(fraction: float) -> None:
    """Do nothing, for callers that show no progress."""


def portion(report: Report, start: float, end: float) -> Report:
    """Return a report for a phase that takes the work from `start` to `end`."""
    return lambda fraction: report(start + fraction * (end - start))


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    inputs: NDArray[np.float32]  # a row for each example; pixels go row by row, each with its channels
    names: list[str]
    labels: dict[str, NDArray[Any]]  # the possible targets, the default first; "" where unknown
    columns: list[str] = field(default_factory=list)  # the inputs' names, unless they are pixels
    image_size: tuple[int, int] | None = None  # width, height
    given_split: NDArray[np.int8] | None = None  # places in SPLITS, when the files decide them
    skipped: list[Skipped] = field(default_factory=list)
    synthetic: bool = False
    graded: tuple[str, int] | None = None  # a label whose classes are the steps 1 to N of a scale, and N
    table: Table | None = None  # what the inputs and labels were chosen from
    schema: tuple[Column, ...] = ()  # what each of its columns became
    notes: list[str] = field(default_factory=list)  # what was guessed or mended, for the user to read
    categorical: tuple[str, ...] = ()  # the labels that are classes even where their values are numbers
    draws_validation: bool = False  # the files give training and test only, so training gives up some
    crops: tuple[Crop, ...] = ()  # one for each example, if the pictures were cropped to their faces
    files: DataFiles = field(default_factory=DataFiles)  # what it was read from

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def channels(self) -> int:
        """Return the number of inputs for each pixel: 3 for color pictures, and otherwise 1."""
        return self.inputs.shape[1] // math.prod(self.image_size) if self.image_size else 1

    @property
    def image_shape(self) -> tuple[int, ...]:
        """Return the shape of one picture as an array: height, width and, in color, the channels."""
        assert self.image_size
        return image_shape(self.image_size, self.inputs.shape[1])

    @property
    def input_grid(self) -> tuple[int, int]:
        """Return the rows and columns of a map with a cell for each input, so three for a color pixel."""
        assert self.image_size
        width, height = self.image_size
        return height, width * self.channels

    @cached_property
    def input_names(self) -> list[str]:
        if self.image_size is None:
            return self.columns
        width, height = self.image_size
        pixels = [f"row {row + 1} column {column + 1}" for row in range(height) for column in range(width)]
        if self.channels == 1:
            return pixels
        return [f"{pixel} {color}" for pixel in pixels for color in COLORS]

    @property
    def label_names(self) -> list[str]:
        """Return the names of what can serve as a label: a table's columns, or other data's labels."""
        return list(self.table.names if self.table else self.labels)

    @property
    def target_choices(self) -> dict[str, str]:
        """Return the targets to offer, each with its title. Pictures can be their own target."""
        own = {ITSELF: f"{ITSELF} (autoencoder)"} if self.image_size else {}
        labels = {name: name for name in self.label_names}
        return {**own, **labels} if self.table else {**labels, **own}  # a table lists every pixel

    def main_label(self, row: int) -> str:
        """Return an example's value of the first label, or its name if there is no label of single values."""
        values = next((values for values in self.labels.values() if values.ndim == 1), None)
        return self.names[row] if values is None else str(as_text(values[row : row + 1])[0])

    def with_rows(self, rows: Sequence[int] | NDArray[np.int64]) -> "Dataset":
        """Return the dataset with only these examples, in this order."""
        kept = np.asarray(rows, np.int64)
        return replace(
            self,
            inputs=self.inputs[kept],
            names=[self.names[row] for row in rows],
            labels={name: values[kept] for name, values in self.labels.items()},
            crops=tuple(self.crops[row] for row in rows) if self.crops else (),
            given_split=None if self.given_split is None else self.given_split[kept],
            table=self.table and self.table.rows(kept),
        )

    def label_called(self, name: str | None) -> str:
        """Return the label that `name` means, in any letter case. None means the default."""
        if not self.labels:
            raise InputError(
                f"The images in {self.title} have no labels. Put each class in a subfolder of its own, "
                "put it in the file names, as in cat_01.png, or add a table such as labels.csv with a column "
                f"of file names and a column of labels. Or choose the target {ITSELF}, for an autoencoder."
            )
        for label in sorted(self.labels, key=lambda key: not varies(self.labels[key])):
            if name is None or spelling_key(label, "any-case") == spelling_key(name, "any-case"):
                return label
        raise unknown_name(f"label in {self.title}", str(name), self.labels)


def image_shape(size: tuple[int, int], inputs: int) -> tuple[int, ...]:
    """Return the array shape of a picture of this width and height that has this many inputs."""
    width, height = size
    return (height, width) if inputs == width * height else (height, width, len(COLORS))


def varies(label: NDArray[Any]) -> bool:
    """Return whether a label or a column has two different values."""
    known = present(label)
    return bool((known != known[:1]).any())


def check_images(title: str, count: int, size: tuple[int, int], channels: int = 1) -> None:
    if count > MOST_IMAGES:
        raise InputError(f"{title} holds {count:,} images, more than the limit of {MOST_IMAGES:,}.")
    check_size(count, size[0] * size[1] * channels)


def check_size(examples: int, inputs: int) -> None:
    """Refuse data that would not fit in memory, before anything is allocated."""
    if examples * inputs > MOST_VALUES:
        raise InputError(
            f"{examples:,} examples of {inputs:,} inputs are more than the limit of {MOST_VALUES:,} values. "
            "Use a smaller image size or fewer examples."
        )
