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
    """A row for each unit of a tier. Its two kinds of product and its bias add up to its net input."""

    columns: NDArray[np.int64]
    of_inputs: Floats  # a column for each input as the data has it; none if the tier reads no input
    of_units: Floats  # a column for each of `sources`
    sources: NDArray[np.int64]  # the units that feed the tier
    biases: Floats
    nets: Floats
    values: Floats


def terms(evaluation: Evaluation, inputs: Floats, tier: UnitLayer) -> Terms:
    """For unscaled inputs. Weights on principal components are carried back to the inputs they mix."""
    network, scaling = evaluation.network, evaluation.run.problem.scaling
    layers = [network.layers[index] for index in tier.layers]
    weights = np.zeros((len(tier.columns), network.places[-1].stop), np.float32)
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
    own = map(finite, (biases, nets[tier.columns], values[tier.columns]))
    return Terms(tier.columns, finite(of_inputs), finite(of_units), sources, *own)


def strongest(sizes: Floats, most: int, first: int | None = None) -> NDArray[np.int64]:
    """The places of the `most` largest, in their own order. `first` is always among them."""
    order = np.argsort(-sizes, kind="stable")
    if first is not None:
        order = np.r_[first, order[order != first]]
    return np.sort(order[:most])
