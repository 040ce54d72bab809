"""One example's net inputs, taken apart into input × weight."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.hidden_space.projection import finite
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms that add up to the net inputs of a layer, with a row for each unit."""

    columns: NDArray[np.int64]
    of_inputs: Floats  # a column for each input of the data; none if the layer reads no input
    of_units: Floats  # a column for each of `sources`
    sources: NDArray[np.int64]  # the units that feed the layer
    biases: Floats
    nets: Floats
    values: Floats


def terms(evaluation: Evaluation, inputs: Floats, unit_layer: UnitLayer) -> Terms:
    """Return the terms for unscaled inputs. Weights on principal components are mapped to the inputs."""
    network, scaling = evaluation.network, evaluation.run.problem.scaling
    layers = [network.layers[index] for index in unit_layer.layers]
    weights = np.zeros((len(unit_layer.columns), network.places[-1].stop), np.float32)
    read, row = np.zeros(weights.shape[1], bool), 0
    for layer in layers:
        weights[row : row + layer.units, layer.sources] = layer.weights[:, :-1]
        read[layer.sources] = True
        row += layer.units
    sources = network.inputs + np.flatnonzero(read[network.inputs :])
    with np.errstate(all="ignore"):  # a diverged network overflows
        nets, values = (each[0] for each in network.forward(scaling.apply(inputs[None])))
        of_inputs: Floats = weights[:, :0]
        if read[: network.inputs].any():
            scaled = np.asarray((inputs - scaling.mean) / scaling.spread, np.float32)
            of_inputs = scaling.on_inputs(weights[:, : network.inputs]) * scaled
        of_units = weights[:, sources] * values[sources]
    biases = np.concatenate([layer.weights[:, -1] for layer in layers])
    of_layer = map(finite, (biases, nets[unit_layer.columns], values[unit_layer.columns]))
    return Terms(unit_layer.columns, finite(of_inputs), finite(of_units), sources, *of_layer)


def strongest(sizes: Floats, most: int, first: int | None = None) -> NDArray[np.int64]:
    """Return the indices of the `most` largest, in their own order. `first` is always among them."""
    order = np.argsort(-sizes, kind="stable")
    if first is not None:
        order = np.r_[first, order[order != first]]
    return np.sort(order[:most])
