"""Joins the members into one network, so that it predicts, saves and exports like any other.

Its layers are every member's hidden ones, their output layers side by side, a ballot for each if they vote,
and a linear layer that takes the weighted mean.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlpsim.data.coding import Coding
from mlpsim.network.activations import Floats
from mlpsim.network.network import Layer, Network

# Settles a tied vote for the first class. Rounding would settle it differently in each runtime.
_TIE_BREAK = 1e-5


def joined(members: Sequence[Network], votes: Sequence[float], coding: Coding, voting: bool) -> Network:
    inputs, outputs = members[0].inputs, members[0].sizes[-1]
    layers, last_layers, end = [], [], inputs
    for member in members:
        source = 0
        for layer in member.layers[:-1]:
            layers.append(replace(layer, first_source=source))
            source, end = end, end + layer.units
        last_layers.append(replace(member.layers[-1], first_source=source))
    layers += last_layers
    if voting:
        layers += [_ballot(end + place * outputs, outputs, coding) for place in range(len(members))]
        end += len(members) * outputs
    gain, bias = _gain_and_bias(coding, voting)
    mean = np.kron(gain * shares(votes), np.eye(outputs))
    return Network(inputs, (*layers, _frozen(mean, bias, "linear", end)))


def split_members(whole: Network, count: int, depth: int) -> list[Network]:
    """Return the `count` members, of `depth` layers each, that `joined` put together."""
    hidden, members = depth - 1, []
    for place in range(count):
        own = [*whole.layers[place * hidden : (place + 1) * hidden], whole.layers[count * hidden + place]]
        starts = np.cumsum([0, *(layer.fan_in for layer in own[:-1])]).tolist()
        layers = (replace(layer, first_source=start) for layer, start in zip(own, starts, strict=True))
        members.append(Network(whole.inputs, tuple(layers)))
    return members


def shares(votes: Sequence[float]) -> Floats:
    """Return each member's share of the answer. While no member has earned a vote, all count alike."""
    counted = np.array(votes if any(votes) else [1.0] * len(votes))
    return np.asarray(counted / counted.sum())


def ballots(outputs: Floats, coding: Coding, voting: bool) -> Floats:
    """Return what a member with these outputs adds to the mean: the outputs, or a 1 for its answer."""
    if not voting:
        return outputs
    classes = np.arange(len(coding.classes))[-outputs.shape[1] :]
    return np.asarray(coding.answers(outputs)[:, None] == classes, float)


def joined_outputs(mean: Floats, coding: Coding, voting: bool) -> Floats:
    """Return the joined network's outputs, from the weighted mean of its members' ballots."""
    gain, bias = _gain_and_bias(coding, voting)
    return gain * mean + bias


def _gain_and_bias(coding: Coding, voting: bool) -> tuple[float, Floats]:
    """Return what stretches shares of the vote between the targets, to compare errors with a member's."""
    outputs, gain = len(coding.output_names), coding.high - coding.low
    if not voting:
        return 1.0, np.zeros(outputs)
    return gain, np.asarray(coding.low - gain * _TIE_BREAK * np.arange(len(coding.classes))[-outputs:])


def _ballot(source: int, outputs: int, coding: Coding) -> Layer:
    if outputs == 1:
        return _frozen(np.ones((1, 1)), np.array([-coding.cut]), "threshold", source)
    return _frozen(np.eye(outputs), np.zeros(outputs), "winner", source)


def _frozen(weights: Floats, bias: Floats, activation: str, source: int) -> Layer:
    matrix = np.column_stack([weights, bias]).astype(np.float32)
    return Layer(matrix, activation, source, np.zeros(matrix.shape, np.bool_), matrix != 0)
