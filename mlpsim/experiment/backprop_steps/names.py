"""The names of units and weights, which the diagrams, the formulas and walkthroughs share."""

from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.selection import Unit
from mlpsim.network.network import Network


def unit_names(model: Model, layer: int) -> list[str]:
    """Return the names in a layer. A class such as 1 would read as a number, so it becomes "output 1"."""
    names = model.unit_names(layer)
    if layer < len(model.network.layers) - 1:
        return names
    if len(names) == 1:
        return ["output"]
    return [name if name[:1].isalpha() else f"output {name}" for name in names]


def weight_name(model: Model, at: Weight) -> str:
    """Return a name such as "x1 → h2" or "bias → output"."""
    source = [*model.source_names(at.layer), "bias"][at.source]
    return f"{source} → {unit_names(model, at.layer)[at.unit]}"


def source_unit(network: Network, at: Weight) -> Unit:
    """Return the unit that a link comes from. An input is a unit of layer −1."""
    place = network.layers[at.layer].first_source + at.source
    for layer in reversed(range(at.layer)):
        if place >= network.places[layer].start:
            return Unit(layer, place - network.places[layer].start)
    return Unit(-1, place)
