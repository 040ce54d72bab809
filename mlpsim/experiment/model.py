"""A trained network with all that it needs to answer new examples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data.coding import Coding
from mlpsim.data.scaling import Floats, Scaling
from mlpsim.errors import InputError
from mlpsim.network.network import Network


@dataclass(frozen=True, eq=False)
class Model:
    scaling: Scaling
    network: Network
    coding: Coding
    input_names: list[str]
    image_size: tuple[int, int] | None

    def outputs(self, inputs: ArrayLike) -> Floats:
        """The output units' values for rows of unscaled inputs. Numbers are in their own units."""
        rows = np.atleast_2d(np.asarray(inputs, np.float32))
        if rows.ndim != 2 or rows.shape[1] != len(self.input_names):
            raise InputError(
                f"The network takes {len(self.input_names)} inputs, but these examples have {rows.shape[-1]}."
            )
        return self.coding.in_own_units(self.network.outputs(self.scaling.apply(rows)))

    def predict(self, inputs: ArrayLike) -> list[str] | list[float]:
        """A class name or a number for each example."""
        outputs = self.outputs(inputs)
        if not self.coding.classes:
            return [float(number) for number in outputs[:, 0]]
        return [self.coding.classes[answer] for answer in self.coding.answers(outputs)]

    def source_names(self, layer: int) -> list[str]:
        """What feeds a layer, in the order of its weights' columns, the bias aside."""
        inputs = self.input_names
        if self.scaling.axes is not None:
            inputs = [f"component {i + 1}" for i in range(self.network.inputs)]
        units = [name for earlier in range(layer) for name in self.unit_names(earlier)]
        return [*inputs, *units][self.network.layers[layer].sources]

    def unit_names(self, layer: int) -> list[str]:
        """Outputs go by their class. Hidden units are h1, h2, …, or h2.1, h2.2, … among several layers."""
        layers = self.network.layers
        if layer == len(layers) - 1:
            return list(self.coding.output_names)
        prefix = f"h{layer + 1}." if len(layers) > 2 else "h"
        return [f"{prefix}{unit + 1}" for unit in range(layers[layer].units)]
