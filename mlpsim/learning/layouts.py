"""Lays networks out as the flat arrays that the kernels take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning import rule_memory
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import State
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.kernels import batches, rules, small_network
from mlpsim.network.kernels.adaptive import Adapter
from mlpsim.network.kernels.backprop import BLOCK, LAYER, Net
from mlpsim.network.kernels.jit import Vector
from mlpsim.network.kernels.lanes import WIDTH
from mlpsim.network.network import Layer, Network

LINE = 16  # floats in a cache line; rows that start on one load at full speed


class FlatLayout:
    """This says where a network's matrices lie in one flat array."""

    def __init__(self, network: Network) -> None:
        self.template, self.size, rows = network, 0, []
        for layer, units in network.placed_layers():
            stride, kind = _whole_lines(layer.fan_in + 1), _kind(layer)
            rows.append((layer.first_source, layer.fan_in, units.start, layer.units, self.size, stride, kind))
            self.size += layer.units * stride
        self.rows = rows

    def net(self, state: State) -> Net:
        layers, width = self.template.layers, _whole_lines(self.template.places[-1].stop)
        learns = _aligned(0)
        if any(layer.learns is not None for layer in layers):
            learns = self.pack([layer.learning for layer in self.template.layers])
        return Net(
            layers=np.array(self.rows, LAYER),
            weights=self.pack(state.network.weights),
            last_step=self.pack(state.last_steps),
            learns=learns,
            gradient=_aligned(self.size),
            noisy=_aligned(self.size),
            nets=_aligned(BLOCK * width),
            values=_aligned(BLOCK * width),
            deltas=_aligned(BLOCK * width),
            width=np.uint64(width),
        )

    def batch_buffers(self) -> batches.BatchBuffers:
        layer, group, count = self.template.layers[0], batches.GROUP, batches.MOST_EXAMPLES
        inputs = _aligned(count * _whole_lines(layer.fan_in + 1)).reshape(count, -1)
        inputs[:, layer.fan_in] = 1
        units = -(-layer.units // group) * group
        return batches.BatchBuffers(inputs, _aligned(count * units), np.uint64(units))

    def adapter(self, state: State, settings: BackpropSettings) -> Adapter:
        slopes, rates = rule_memory.slopes(state), rule_memory.rates(state, settings)
        number = rules.NAMES.index(settings.rule)
        return Adapter(number, *settings.adaptation, self.pack(slopes), self.pack(rates))

    def memory(self, adapter: Adapter, settings: BackpropSettings) -> dict[str, Any]:
        slopes, rates = self.unpack(adapter.slopes), self.unpack(adapter.rates)
        return rule_memory.remembered(settings, slopes=slopes, rates=rates)

    def pack(self, matrices: Sequence[NDArray[Any]]) -> Vector:
        flat = _aligned(self.size)
        for view, matrix in zip(self.unpack(flat), matrices, strict=True):
            view[:] = matrix
        return flat

    def unpack(self, flat: Vector) -> list[Floats]:
        return [
            flat[start : start + units * stride].reshape(units, stride)[:, : fan_in + 1]
            for _, fan_in, _, units, start, stride, _ in self.rows
        ]

    def network(self, flat: Vector) -> Network:
        return self.template.with_weights(self.unpack(flat))


class SmallLayout(FlatLayout):
    """This lays the weights out for kernels/small_network.py: source by source, with a lane for each unit."""

    def __init__(self, network: Network) -> None:
        self.template, self.size = network, WIDTH * sum(layer.fan_in + 1 for layer in network.layers)

    @staticmethod
    def suits(network: Network) -> bool:
        return (
            len(network.layers) == 2
            and network.is_layered
            and network.inputs <= small_network.MOST_INPUTS
            and all(layer.units <= WIDTH and _kind(layer) in small_network.KINDS for layer in network.layers)
        )

    def small_net(self, state: State, scale: Vector) -> small_network.SmallNet:
        hidden, outputs = self.template.layers
        return small_network.SmallNet(
            weights=self.pack(state.network.weights),
            last_step=self.pack(state.last_steps),
            learns=self.pack([layer.learning for layer in self.template.layers]),
            hidden=np.uint64(hidden.units),
            hidden_kind=_kind(hidden),
            output_kind=_kind(outputs),
            inputs=_aligned(self.template.inputs),
            values=_aligned(2 * WIDTH),
            one_hot=np.eye(WIDTH, dtype=np.float32).ravel(),
            scale=in_lanes(scale[None])[0],
        )

    def unpack(self, flat: Vector) -> list[Floats]:
        (hidden, outputs), by_source = self.template.layers, flat.reshape(-1, WIDTH)
        return [
            by_source[: hidden.fan_in + 1, : hidden.units].T,
            by_source[hidden.fan_in + 1 :, : outputs.units].T,
        ]


def in_lanes(rows: Floats) -> Vector:
    padded = np.zeros((len(rows), WIDTH), np.float32)
    padded[:, : rows.shape[1]] = rows
    return padded


def _kind(layer: Layer) -> int:
    return list(ACTIVATIONS).index(layer.activation)


def _whole_lines(count: int) -> int:
    return -(-count // LINE) * LINE


def _aligned(count: int) -> Vector:
    spare = np.zeros(count + LINE, np.float32)
    skip = -spare.ctypes.data // spare.itemsize % LINE
    return spare[skip : skip + count]
