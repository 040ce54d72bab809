"""Finds the order in which a network from PyTorch reads a color picture, which its file does not say."""

from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.experiment.prediction.model import Model

_NOTE = (
    "The network fits the training examples better if it reads a picture one color after another, as "
    "PyTorch usually does. Its weights were rearranged to match."
)


def with_fitting_color_order(model: Model, problem: Problem) -> tuple[Model, Problem]:
    """Return the model and the problem, rearranged if the network reads one color after another.

    mlpsim gives the three colors of each pixel together. The order with the lower training error is taken.
    """
    dataset, scaling = problem.dataset, problem.scaling
    if model.image_size or model.schema or dataset.channels == 1 or scaling.axes is not None:
        return model, problem
    order = np.arange(model.network.inputs).reshape(dataset.channels, -1).T.ravel()
    first, *others = model.network.weights
    network = model.network.with_weights([np.ascontiguousarray(first[:, [*order, -1]]), *others])
    scaling = replace(scaling, mean=scaling.mean[order], spread=scaling.spread[order])
    rearranged = replace(problem, scaling=scaling, dataset=replace(dataset, notes=[*dataset.notes, _NOTE]))
    error_as_given = problem.score(problem.train, model.network.outputs(problem.train.inputs)).error
    if rearranged.score(rearranged.train, network.outputs(rearranged.train.inputs)).error < error_as_given:
        return replace(model, network=network, scaling=scaling), rearranged
    return model, problem
