"""Cuts any network's weights into blocks that can be drawn as maps."""

from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.selection import Unit
from mlpsim.learning.pruning import flat

UNCONNECTED = -1


class WeightBlock(NamedTuple):
    places: NDArray[np.intp]  # among the flat weights, a row for each unit and a column for each source
    units: list[Unit]
    unit_names: list[str]
    source_names: list[str]
    image_size: tuple[int, int] | None = None  # if its sources are an image's pixels


def unit_names(model: Model) -> list[str]:
    """Return every unit's name in order. A cascade has a layer for each, which the names leave out."""
    network = model.network
    if all(layer.units == 1 for layer in network.layers[:-1]):
        return [*(f"h{n}" for n in range(1, len(network.layers))), *model.coding.output_names]
    return [name for layer in range(len(network.layers)) for name in model.unit_names(layer)]


def blocks_of(model: Model, never_wired: flat.Mask) -> list[WeightBlock]:
    """Return a block for each layer, or one for all where layers are skipped. Pixels get their own."""
    network, image_size = model.network, model.image_size if model.scaling.axes is None else None
    inputs, outputs = network.inputs, network.places[-1]
    names = [*model.scaled_names, *unit_names(model)]
    units = [Unit(index, n) for index, layer in enumerate(network.layers) for n in range(layer.units)]
    own = flat.matrices(network, np.where(never_wired, UNCONNECTED, np.arange(len(never_wired))))

    def block(places: NDArray[np.intp], rows: slice, sources: slice) -> WeightBlock:
        size = image_size if (sources.start, sources.stop) == (0, inputs) else None
        source_names, used = names[sources], (places != UNCONNECTED).any(axis=0)
        if size is None and used.any():
            places, source_names = places[:, used], list(compress(source_names, used))
        own_units = units[rows.start - inputs : rows.stop - inputs]
        return WeightBlock(places, own_units, names[rows], source_names, size)

    if network.is_layered:
        return [
            block(places[:, :-1], rows, layer.sources)
            for places, (layer, rows) in zip(own, network.placed_layers(), strict=True)
        ][: len(own) - flat.voting_layer_count(network)]
    whole = np.full((len(units), outputs.start), UNCONNECTED, np.intp)
    for places, (layer, rows) in zip(own, network.placed_layers(), strict=True):
        whole[rows.start - inputs : rows.stop - inputs, layer.sources] = places[:, :-1]
    cuts = [slice(0, inputs), slice(inputs, outputs.start)] if image_size else [slice(0, outputs.start)]
    end = network.places[-1 - flat.voting_layer_count(network)].stop
    return [
        block(whole[: end - inputs, cut], slice(inputs, end), cut) for cut in cuts if cut.start < cut.stop
    ]
