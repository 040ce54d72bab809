"""Changes weights by hand: sets, freezes or cuts one, or switches a whole unit off."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.errors import InputError
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.run import Run
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.workspace import Workspace
from mlpsim.network.network import Layer, Network

LARGEST = 1e6
Mask = NDArray[np.bool_]


def weight_from(text: object) -> float:
    try:
        value = float(str(text).replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) <= LARGEST:
        raise InputError(f"A weight must be a number within ±{LARGEST:,.0f}, such as -0.5, not '{text}'.")
    return value


def is_cut(network: Network, at: Weight) -> bool:
    exists = network.layers[at.layer].exists
    return exists is not None and not exists[at.unit, at.source]


def is_frozen(network: Network, at: Weight) -> bool:
    learns = network.layers[at.layer].learns
    return learns is not None and not learns[at.unit, at.source] and not is_cut(network, at)


def is_bias(network: Network, at: Weight) -> bool:
    return at.source == network.layers[at.layer].fan_in


def links_from(network: Network, unit: Unit) -> list[Weight]:
    place = network.places[unit.layer].start + unit.number
    return [
        Weight(index, fed, place - layer.first_source)
        for index, layer in enumerate(network.layers)
        if layer.sources.start <= place < layer.sources.stop
        for fed in range(layer.units)
    ]


def is_off(network: Network, unit: Unit) -> bool:
    if all(layer.exists is None for layer in network.layers):
        return False
    links = links_from(network, unit)
    return bool(links) and all(is_cut(network, link) for link in links)


def set_weight(workspace: Workspace, at: Weight, typed: float | str, gesture: object = None) -> None:
    """Set a weight to a number or its text. The edits of one `gesture`, such as a drag, undo together."""
    value = weight_from(typed)

    def change(network: Network) -> Network:
        if is_cut(network, at):
            raise InputError("That link is cut. Join it again before you give it a weight.")
        weights = network.weights
        if weights[at.layer][at.unit, at.source] == np.float32(value):
            return network
        weights[at.layer] = weights[at.layer].copy()
        weights[at.layer][at.unit, at.source] = value
        return network.with_weights(weights)

    _edit(workspace, "edit-weight", "weight edited", change, gesture)


def freeze(workspace: Workspace, at: Weight, frozen: bool) -> None:
    def change(network: Network) -> Network:
        if not workspace.run.method.has_backward_steps:
            raise InputError("Only backpropagation can hold one weight still.")
        if is_cut(network, at):
            raise InputError("That link is cut, so it does not learn anyway.")
        layers = list(network.layers)
        learns = _full(layers[at.layer], layers[at.layer].learns)
        learns[at.unit, at.source] = not frozen
        layers[at.layer] = replace(layers[at.layer], learns=_unless_full(learns))
        return Network(network.inputs, tuple(layers))

    _edit(workspace, "freeze", "weight frozen" if frozen else "weight thawed", change)


def cut(workspace: Workspace, at: Weight, gone: bool) -> None:
    def change(network: Network) -> Network:
        if is_bias(network, at):
            raise InputError("A bias is not a link. Set it to 0 and freeze it.")
        return _with_links(network, [at], gone, workspace.weights_before_cut)

    _edit(workspace, "cut", "link cut" if gone else "link joined", change)


def switch_off(workspace: Workspace, unit: Unit, off: bool) -> None:
    """Switch a unit off by cutting every link that leaves it, or on by joining them again."""

    def change(network: Network) -> Network:
        if not (links := links_from(network, unit)):
            raise InputError("Only a hidden unit can be switched off.")
        return _with_links(network, links, off, workspace.weights_before_cut)

    _edit(workspace, "switch-off", f"unit switched {'off' if off else 'on'}", change)


def _edit(
    workspace: Workspace,
    control: str,
    description: str,
    change: Callable[[Network], Network],
    gesture: object = None,
) -> None:
    def edited(run: Run) -> Run:
        shown = workspace.evaluation.network
        network = change(shown)
        return run if network is shown else run.with_network(description, network)

    workspace.check_unlocked(control)
    workspace.intervene(edited, gesture)


def _with_links(network: Network, links: list[Weight], gone: bool, before: dict[object, float]) -> Network:
    """Return the network with these links cut or joined. `before` keeps the weights of the cut ones."""
    shape, layers = tuple(network.sizes), list(network.layers)
    links = [link for link in links if is_cut(network, link) != gone]
    for index in {link.layer for link in links}:
        layer = layers[index]
        weights, learns, exists = layer.weights.copy(), _full(layer, layer.learns), _full(layer, layer.exists)
        for link in (link for link in links if link.layer == index):
            cell = link.unit, link.source
            if gone:
                before[shape, link] = float(weights[cell])
            weights[cell] = 0 if gone else before.get((shape, link), 0)
            learns[cell] = exists[cell] = not gone
        layers[index] = replace(
            layer, weights=weights, learns=_unless_full(learns), exists=_unless_full(exists)
        )
    return Network(network.inputs, tuple(layers)) if links else network


def _full(layer: Layer, mask: Mask | None) -> Mask:
    return np.ones(layer.weights.shape, np.bool_) if mask is None else mask.copy()


def _unless_full(mask: Mask) -> Mask | None:
    return None if mask.all() else mask
