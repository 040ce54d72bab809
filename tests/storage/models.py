"""A model of every kind that a `Network` can be, with random weights."""

import struct
from dataclasses import replace

import numpy as np

from mlpsim.data.coding import Coding
from mlpsim.data.scaling import fit_scaling
from mlpsim.data.tables.columns import Column
from mlpsim.experiment.prediction.model import Model
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.network import Layer, Network

NAMES = ["a", "b", "c", "d", "e"]
INPUTS = np.random.default_rng(0).normal([0, 5, -3, 1, 0], [1, 2, 1, 0.5, 3], (40, 5)).astype(np.float32)
THREE = Coding("kind", ("cat", "dog", "emu"), 0.1, 0.9)


def model_of(layers, coding=THREE, scale="none", components=None, fill=False):
    """Each layer is its units, its activation, and the first and last-plus-one value that it reads."""
    random = np.random.default_rng(1)
    scaling = fit_scaling(INPUTS, scale, components)
    built = tuple(
        Layer(random.uniform(-1, 1, (units, stop - first + 1)).astype(np.float32), activation, first)
        for units, activation, first, stop in layers
    )
    return Model(
        replace(scaling, fill=INPUTS.mean(axis=0) if fill else None),
        Network(components or 5, built),
        coding,
        NAMES,
        None,
        (*(Column(name, "number") for name in NAMES), Column(coding.target, "target")),
    )


def inputs_for(model):
    gaps = np.arange(INPUTS.size).reshape(INPUTS.shape) % 7 == 0
    return np.where(gaps & (model.scaling.fill is not None), np.nan, INPUTS)


MODELS = {
    **{
        f"{name} output": model_of([(4, "tanh", 0, 5), (3, name, 5, 9)], scale="center")
        for name in ACTIVATIONS
    },
    "every hidden activation": model_of(
        [(5, name, 5 * i, 5 * i + 5) for i, name in enumerate(ACTIVATIONS)] + [(3, "linear", 35, 40)]
    ),
    "no hidden layer": model_of([(3, "sigmoid", 0, 5)], scale="standardize"),
    "one output": model_of([(1, "tanh", 0, 5)], Coding("kind", ("no", "yes"), -0.8, 0.8), "center"),
    "two outputs": model_of([(2, "softmax", 0, 5)], Coding("kind", ("no", "yes"), output_per_class=True)),
    "pca": model_of([(4, "relu", 0, 3), (3, "sigmoid", 3, 7)], scale="pca", components=3),
    "whitened gaps": model_of([(3, "sigmoid", 0, 4)], scale="whiten", components=4, fill=True),
    "unscaled gaps": model_of([(3, "sigmoid", 0, 5)], fill=True),
    "a number": model_of([(1, "linear", 0, 5)], Coding("y", mean=(20.0,), spread=(7.5,))),
    "two numbers": model_of(
        [(2, "linear", 0, 5)], Coding("y, z", mean=(20.0, -1.0), spread=(7.5, 0.1), numbers=("y", "z"))
    ),
    "cascade": model_of([*((1, "tanh", 0, 5 + i) for i in range(4)), (3, "sigmoid", 0, 9)]),
    "odd slices": model_of(
        [(3, "tanh", 1, 3), (2, "gaussian", 4, 7), (1, "linear", 6, 6), (3, "softmax", 6, 11)],
        scale="pca",
        components=5,
    ),
}


def write_net(path, inputs, hidden, outputs):
    count = (inputs + 1) * (hidden + 1) + (hidden + 1) * (outputs + 1)
    numbers = np.random.default_rng(2).uniform(-0.2, 0.2, count).astype("<f8")
    path.write_bytes(struct.pack("<3i", inputs, hidden, outputs) + numbers.tobytes())
    return path
