"""Makes a picture of each unit of a cascade: its response over the plane, or its weights on the pixels."""

from functools import lru_cache

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.experiment.unit_pictures import InputPlane, input_kind
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.network.tiles import Tiles
from mlpsim.learning.cascade import readable, wiring
from mlpsim.learning.cascade.growth import Growth
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network


def cascade_tiles(network: Network, problem: Problem) -> Tiles | None:
    """Return the pictures of the hidden units and then the outputs, or None for named inputs."""
    pictures = _unit_pictures(network, problem)
    return None if pictures is None else Tiles(pictures, 1.0, input_kind(problem.dataset) == "image")


def class_tiles(network: Network, problem: Problem) -> Tiles | None:
    """Return the outputs' responses in their classes' colors, or None if they have no such pictures."""
    if not problem.coding.classes or input_kind(problem.dataset) != "plane":
        return None
    responses = _over_plane(network, problem)[network.places[-1]]
    return Tiles(responses, max(float(np.abs(responses).max()), 1.0), False, coding=problem.coding)


def candidate_tiles(growth: Growth, network: Network, problem: Problem) -> Tiles | None:
    """Return the picture of each candidate in the pool, or None for named inputs."""
    kind = input_kind(problem.dataset)
    if kind == "image":
        return Tiles(_on_pixels(growth.pool[:, : network.inputs], problem), 1.0, True)
    if kind == "named":
        return None
    values, sources = _over_plane(network, problem), growth.pool.shape[1] - 1
    table = np.ones((sources + 1, values[0].size))
    table[:-1] = values[:sources].reshape(sources, -1) - wiring.centers(network)[:sources, None]
    responses = readable.responses(growth.pool, table, growth.gaussian)[0]
    responses[~growth.gaussian] *= 2
    return Tiles(responses.reshape(-1, *values.shape[1:]), 1.0, False)


def true_value(shown: float, activation: str) -> float:
    """Return a unit's output where its picture has this value. A sigmoid is shown from −1 to 1."""
    return (shown + 1) / 2 if activation == "sigmoid" else shown


@lru_cache(maxsize=2)  # the network stands still during a race
def _unit_pictures(network: Network, problem: Problem) -> Floats | None:
    kind = input_kind(problem.dataset)
    if kind == "image":
        return _on_pixels(np.concatenate([w[:, : network.inputs] for w in network.weights]), problem)
    if kind == "named":
        return None
    values = _over_plane(network, problem).copy()
    for layer, units in network.placed_layers():
        if layer.activation == "sigmoid":
            values[units] = 2 * values[units] - 1
        values[units] /= max(float(np.abs(values[units]).max()), 1)
    return values[network.inputs :]


@lru_cache(maxsize=2)
def _over_plane(network: Network, problem: Problem) -> Floats:
    """Return all values over a grid of the input plane, as [input or unit, row, column]."""
    grid = InputPlane.around(problem.dataset).grid(56 if len(network.layers) <= 26 else 28)
    values = network.forward(problem.scaling.apply(grid.reshape(-1, grid.shape[-1])))[1]
    return values.T.reshape(-1, *grid.shape[:2])


def _on_pixels(weights: Floats, problem: Problem) -> Floats:
    """Scale each unit's weights separately, since a frozen unit's can be many times an output's."""
    rows = problem.scaling.on_inputs(weights)
    limits = np.array([scale.limit_of(row) for row in rows])
    return np.asarray(rows / limits[:, None]).reshape(-1, *problem.dataset.image_shape)
