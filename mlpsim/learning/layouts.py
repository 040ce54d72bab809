"""Lays networks out as the flat arrays that the kernels take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning import rule_memory
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import State
from mlpsim.network.activations import Floats
from mlpsim.network.kernels import batches, large_batches, rules, small_network
from mlpsim.network.kernels.adaptive import Adapter
from mlpsim.network.kernels.backprop import BLOCK, KINDS, LAYER, Net
from mlpsim.network.kernels.jit import Vector
from mlpsim.network.kernels.lane_activations import SMOOTH_KINDS
from mlpsim.network.kernels.lanes import WIDTH
from mlpsim.network.network import Layer, Network

LINE = 16  # floats in a cache line; rows that start on one load at full speed
_MOST_CLEARED_AT_ONCE = 100_000  # floats; the system clears more only when they are used


class FlatLayout:
    """This says where a network's matrices lie in one flat array."""

    def __init__(self, network: Network) -> None:
        self.template, self.size, rows = network, 0, []
        for layer, units in network.placed_layers():
            stride, kind = _whole_lines(layer.fan_in + 1), _kind(layer)
            rows.append((layer.first_source, layer.fan_in, units.start, layer.units, self.size, stride, kind))
            self.size += layer.units * stride
        self.rows, self.width = rows, _whole_lines(network.places[-1].stop)

    def net(self, state: State) -> Net:
        return Net(
            layers=np.array(self.rows, LAYER),
            weights=self.pack(state.network.weights),
            last_step=self.pack(state.last_steps),
            learns=self._learns(),
            gradient=_aligned(self.size),
            noisy=_aligned(self.size),
            nets=_aligned(BLOCK * self.width),
            values=_aligned(BLOCK * self.width),
            deltas=_aligned(BLOCK * self.width),
            width=np.uint64(self.width),
        )

    def _learns(self) -> Vector:
        if all(layer.learns is None for layer in self.template.layers):
            return _aligned(0)
        return self.pack([layer.learning for layer in self.template.layers])

    def dropout_factors(self) -> Vector:
        """Return a factor of 1 for each of the net's values, which the kernel changes for hidden units."""
        return np.ones(BLOCK * self.width, np.float32)

    def batch_buffers(self) -> batches.BatchBuffers:
        layer, group, count = self.template.layers[0], batches.GROUP, batches.MOST_EXAMPLES
        inputs = _aligned(count * _whole_lines(layer.fan_in + 1)).reshape(count, -1)
        inputs[:, layer.fan_in] = 1
        units = -(-layer.units // group) * group
        return batches.BatchBuffers(inputs, _aligned(count * units), np.uint64(units))

    def adapter(self, state: State, settings: BackpropSettings) -> Adapter:
        """Return the update rule with a copy of its memory."""
        own, descent, kept = settings.adaptation(0), settings.descent, settings.update_rule.remembers
        return Adapter(
            rule=rules.NAMES.index(settings.rule),
            gain=float(own.gain),
            cut=float(own.cut),
            damping=float(own.damping),
            slope_decay=float(own.slope_decay),
            slope_averaging=float(own.slope_averaging),
            square_averaging=float(own.square_averaging),
            l1=np.float32(descent.l1),
            nesterov=descent.nesterov,
            slopes=self.pack(rule_memory.slopes(state)) if "slopes" in kept else _aligned(0),
            rates=self.pack(rule_memory.rates(state, settings)) if "rates" in kept else _aligned(0),
            squares=self.pack(rule_memory.squares(state)) if "squares" in kept else _aligned(0),
            updates=np.array([rule_memory.updates(state)], np.int64),
        )

    def memory(self, adapter: Adapter, settings: BackpropSettings) -> dict[str, Any]:
        """Return the adapter's memory as `State.memory` holds it."""
        arrays = {name: self.unpack(getattr(adapter, name)) for name in settings.update_rule.remembers}
        return rule_memory.remembered(settings, int(adapter.updates[0]), **arrays)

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


class PanelLayout(FlatLayout):
    """This lays a layered network out for kernels/large_batches.py, with a 1 after each layer's sources."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        first_source, rows = 0, []
        for _, fan_in, _, units, start, stride, kind in self.rows:
            rows.append((first_source, fan_in, first_source + stride, units, start, stride, kind))
            first_source += stride
        # Rows of an odd number of cache lines do not compete for the same few places in the cache.
        lines = (first_source + _whole_lines(network.layers[-1].units)) // LINE
        self.rows, self.width = rows, (lines | 1) * LINE
        self._bias_places = [first_source + fan_in for first_source, fan_in, *_ in rows]

    def net(self, state: State) -> Net:
        return self.net_to_score(large_batches.MOST_EXAMPLES)._replace(
            last_step=self.pack(state.last_steps),
            learns=self._learns(),
            gradient=_aligned(self.size),
            deltas=_aligned(large_batches.MOST_EXAMPLES * self.width),
        )

    def net_to_score(self, rows: int) -> Net:
        """Return the net with this many rows of values, and none of the arrays that only learning needs."""
        values, empty = _aligned(rows * self.width), _aligned(0)
        values.reshape(rows, self.width)[:, self._bias_places] = 1
        unused = dict.fromkeys(["last_step", "learns", "gradient", "noisy", "nets", "deltas"], empty)
        layers, weights = np.array(self.rows, LAYER), self.pack(self.template.weights)
        return Net(layers=layers, weights=weights, values=values, width=np.uint64(self.width), **unused)

    def groups(self) -> NDArray[np.int64]:
        """Return the layer and the first unit of each group of units that is updated together."""
        layers, size = enumerate(self.template.layers), large_batches.GROUP
        return np.array([(n, unit) for n, layer in layers for unit in range(0, layer.units, size)], np.int64)

    def thread_buffers(self) -> large_batches.ThreadBuffers:
        """Return the working memory of one thread."""
        values, slopes, deltas = (_aligned(self.width * large_batches.PANEL) for _ in range(3))
        values.reshape(self.width, large_batches.PANEL)[self._bias_places] = 1
        return large_batches.ThreadBuffers(values, slopes, deltas, _aligned(large_batches.GROUP * self.width))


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
            and all(layer.units <= WIDTH and _kind(layer) in SMOOTH_KINDS for layer in network.layers)
        )

    def small_net(self, state: State, target_scale: Sequence[float]) -> small_network.SmallNet:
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
            scale=in_lanes(np.full((1, outputs.units), target_scale))[0],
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
    return KINDS.index(layer.activation)


def _whole_lines(count: int) -> int:
    return -(-count // LINE) * LINE


def _aligned(count: int) -> Vector:
    """Return zeros that begin on a cache line."""
    if count > _MOST_CLEARED_AT_ONCE:
        spare = np.zeros(count + LINE, np.float32)
    else:  # NumPy's zeros would give up Python's lock, and then wait for the window to return it
        spare = np.frombuffer(bytearray(4 * (count + LINE)), np.float32)
    skip = -spare.ctypes.data // spare.itemsize % LINE
    return spare[skip : skip + count]
