"""A trained network with all that it needs to answer new examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlpsim.data.coding import Coding
from mlpsim.data.scaling import Floats, Scaling
from mlpsim.data.tables.columns import Column
from mlpsim.data.tables.table import Table
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.provenance import Provenance, RunProvenance
from mlpsim.learning.pruning import flat
from mlpsim.network.network import Network

# The settings that say how files are read. None is a path, so they may travel in an exported model.
IMAGE_KEYS = ("size", "fit", "color", "pixels", "pixel_range")
TABLE_KEYS = ("separator", "decimal", "header", "encoding", "sheet")

Answers = list[str] | list[float] | list[tuple[float, ...]]


@dataclass(frozen=True, eq=False)
class Model:
    scaling: Scaling
    network: Network
    coding: Coding
    input_names: list[str]
    image_size: tuple[int, int] | None
    schema: tuple[Column, ...] = ()  # what each column of the training table became
    header: bool = True  # whether that table named its columns
    settings: Mapping[str, Any] = field(default_factory=dict)  # those it was made with, as far as known
    numbered: bool = False  # its file names no classes, so numbers stand in for them
    provenance: Provenance | RunProvenance = field(default_factory=Provenance)

    @property
    def reading(self) -> dict[str, Any]:
        """The settings that read new files as the training data was read."""
        if not (self.schema or self.image_size):
            return {}
        keys = TABLE_KEYS if self.schema else IMAGE_KEYS
        known = {key: self.settings[key] for key in keys if self.settings.get(key) is not None}
        return {**known, "size": self.image_size} if self.image_size else known

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The training table's columns, or without a table a column of numbers for each input."""
        return self.schema or tuple(Column(name, "number") for name in self.input_names)

    @cached_property
    def used_inputs(self) -> NDArray[np.bool_]:
        """For each input, whether any weight reads it. Principal axes mix all the inputs."""
        if self.scaling.axes is not None:
            return np.ones(len(self.input_names), np.bool_)
        return flat.fan_out(self.network)[: self.network.inputs] > 0

    def names_columns_of(self, table: Table) -> bool:
        """Return whether the table's columns are matched by name, rather than by their order.

        The columns of a training table without a header are known as `column 1` and so on.
        """
        has_known_name = any(table.place_of(column.name) is not None for column in self.schema)
        return table.header and (self.header or has_known_name)

    def outputs(self, inputs: ArrayLike) -> Floats:
        """Return the outputs for rows of unscaled inputs. A regression's are in the target's own units."""
        rows = np.atleast_2d(np.asarray(inputs, self.scaling.mean.dtype))
        if rows.ndim != 2 or rows.shape[1] != len(self.input_names):
            raise InputError(
                f"The network takes {counted(len(self.input_names), 'input')}, "
                f"but these examples have {rows.shape[-1]}."
            )
        if self.scaling.fill is None and np.isnan(rows).any():  # a weight of zero would still spread a NaN
            rows = np.where(self.used_inputs, rows, np.float32(0))
        with np.errstate(over="ignore"):
            scaled = self.scaling.apply(rows)
        if (overflowed := np.isinf(scaled).any(axis=1)).any():
            raise InputError(
                f"Example {overflowed.argmax() + 1} has a number far outside the network's range."
            )
        return self.coding.in_own_units(self.network.outputs(scaled))

    def answers(self, outputs: Floats) -> Answers:
        """Return for each row of outputs a class name, a number, or a number for each target."""
        if self.coding.classes:
            return [self.coding.classes[answer] for answer in self.coding.answers(outputs)]
        if self.coding.numbers:
            return [tuple(row) for row in outputs.tolist()]
        return [float(number) for number in outputs[:, 0]]

    def predict(self, inputs: ArrayLike) -> Answers:
        return self.answers(self.outputs(inputs))

    @property
    def scaled_names(self) -> list[str]:
        """The names of the inputs after scaling, which are principal components if the scaling has axes."""
        if self.scaling.axes is None:
            return self.input_names
        return [f"component {i + 1}" for i in range(self.network.inputs)]

    @cached_property
    def short_names(self) -> list[str]:
        """The scaled inputs' names, without the column's name if all come from one, as in a sequence."""
        names, columns = self.scaled_names, [column.name for column in self.schema if column.width]
        if len(columns) != 1 or len(names) == 1:
            return names
        return [name.removeprefix(columns[0]).lstrip(" :=") for name in names]

    def source_names(self, layer: int) -> list[str]:
        """Return the names of what feeds a layer, in the order of its weights' columns, without the bias."""
        units = [name for earlier in range(layer) for name in self.unit_names(earlier)]
        return [*self.scaled_names, *units][self.network.layers[layer].sources]

    def unit_names(self, layer: int) -> list[str]:
        """Return the names of a layer's units: classes, or h1, h2, …, or h2.1, h2.2, … among several layers.

        A cascade has a layer for each unit, so there the layer's number is enough.
        """
        layers = self.network.layers
        if layer == len(layers) - 1:
            return list(self.coding.output_names)
        if not self.network.is_layered and all(each.units == 1 for each in layers[:-1]):
            return [f"h{layer + 1}"]
        prefix = f"h{layer + 1}." if len(layers) > 2 else "h"
        return [f"{prefix}{unit + 1}" for unit in range(layers[layer].units)]
