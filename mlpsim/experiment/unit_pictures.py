"""Units as pictures: their weights on an image, or their response over one or two inputs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset
from mlpsim.data.scaling import Floats
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.examples.painting import unpainted
from mlpsim.network.network import Network

InputKind = Literal["image", "plane", "named"]


def input_kind(dataset: Dataset) -> InputKind:
    """Return how the inputs can be drawn. A plane has one or two, so that all of it can be shown."""
    if dataset.image_size:
        return "image"
    return "plane" if dataset.inputs.shape[1] <= 2 else "named"


def weight_pictures(evaluation: Evaluation) -> list[Floats]:
    """Return each layer's pictures as [unit, row, column], with a last axis for the channels in color.

    A deeper unit is the weighted sum of the pictures that feed it.
    """
    network, problem = _pictured_part(evaluation), evaluation.run.problem
    on_inputs = np.zeros((network.places[-1].stop - network.inputs, network.inputs), np.float32)
    pictures = []
    for layer, units in network.placed_layers():
        first, direct = layer.first_source, max(network.inputs - layer.first_source, 0)
        of_layer = on_inputs[units.start - network.inputs : units.stop - network.inputs]
        of_layer[:, first : first + direct] = layer.weights[:, :direct]
        fed_by = slice(first + direct - network.inputs, layer.sources.stop - network.inputs)
        if direct < layer.fan_in:
            through = layer.weights[:, direct:-1]
            of_layer += through / max(float(np.abs(through).max()), 1.0) @ on_inputs[fed_by]
        pictures.append(problem.scaling.on_inputs(of_layer).reshape(-1, *problem.dataset.image_shape))
    return pictures


def unreached_pixels(evaluation: Evaluation) -> list[NDArray[np.bool_] | None]:
    """Return the pixels of the `weight_pictures` from which pruning has left no path to the unit."""
    network, problem = _pictured_part(evaluation), evaluation.run.problem
    assert problem.dataset.image_size
    if problem.scaling.axes is not None or all(layer.exists is None for layer in network.layers):
        return [None] * len(network.layers)
    width, height = problem.dataset.image_size
    reached = np.zeros((network.places[-1].stop - network.inputs, network.inputs), np.float32)
    holes: list[NDArray[np.bool_] | None] = []
    for layer, units in network.placed_layers():
        exists = np.ones(layer.weights.shape, bool) if layer.exists is None else layer.exists
        first, direct = layer.first_source, min(max(network.inputs - layer.first_source, 0), layer.fan_in)
        of_layer = reached[units.start - network.inputs : units.stop - network.inputs]
        of_layer[:, first : first + direct] = exists[:, :direct]
        if direct < layer.fan_in:
            fed_by = slice(first + direct - network.inputs, layer.sources.stop - network.inputs)
            of_layer[:] = of_layer + exists[:, direct:-1] @ reached[fed_by] > 0
        holes.append((of_layer == 0).reshape(len(of_layer), height, width, -1).all(axis=-1))
    return holes


def _pictured_part(evaluation: Evaluation) -> Network:
    """Return the network without an autoencoder's outputs, which would make a picture for every pixel."""
    network = evaluation.network
    if evaluation.run.problem.coding.reconstructs and len(network.layers) > 1:
        return Network(network.inputs, network.layers[:-1])
    return network


@dataclass(frozen=True, eq=False)
class InputPlane:
    """The input space of a problem with one or two inputs, with a margin around the examples."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, dataset: Dataset) -> "InputPlane":
        inputs = dataset.inputs[: unpainted(dataset) or None]  # or the view would move under the brush
        low, high = inputs.min(axis=0).astype(float), inputs.max(axis=0).astype(float)
        margin = np.where(high > low, high - low, 1) * (0.3 if len(inputs) < 10 else 0.08)
        return cls(low - margin, high + margin)

    def grid(self, steps: int) -> Floats:
        """Return the cells' centers as [row, column, input], top row first. One input makes one row."""
        centers = self.low + (self.high - self.low) * ((np.arange(steps) + 0.5) / steps)[:, None]
        if len(self.low) == 1:
            return centers[None]
        return np.stack(np.meshgrid(centers[:, 0], centers[::-1, 1]), axis=-1)


def responses(evaluation: Evaluation, steps: int) -> list[Floats]:
    """Return the values over the plane as [unit, row, column], for the inputs and then each layer."""
    grid = InputPlane.around(evaluation.run.problem.dataset).grid(steps)
    values = evaluation.values(grid.reshape(-1, grid.shape[-1])).T.reshape(-1, *grid.shape[:2])
    return [values[: evaluation.network.inputs], *(values[units] for units in evaluation.network.places)]
