"""Hands a state to the numba kernel as flat arrays, and makes a state of what comes back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.learning import rule_memory
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import (
    Checkpoint,
    Curves,
    Scores,
    State,
    fallen_back,
    limits,
    shift_reach,
    stop_reason,
)
from mlpsim.network import kernels
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.kernels import Vector
from mlpsim.network.network import Network
from mlpsim.network.randomness import noise_pool

LINE = 16  # floats in a cache line; rows that start on one load at full speed


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    limit = limits(settings, problem)
    if stop_reason(state, limit) or steps <= 0:
        return state, np.empty((0, 4))
    layout, count, coding = _Layout(state.network), len(problem.train), problem.coding
    net = layout.net(state)
    adapter = layout.adapter(state, settings) if settings.adaptive else None
    progress = kernels.Progress(
        place=np.array([state.epoch, state.position, state.best.epoch], np.int64),
        best_scores=np.array(state.best.scores),
        best_weights=np.empty_like(net.weights),
        finite_weights=np.empty_like(net.weights),
        scores=np.empty((min(steps // count + 2, settings.epochs - state.epoch), 4)),
        order=np.empty(count, np.int64),
    )
    scale = np.full(len(coding.output_names), coding.spread, np.float32)
    sound = kernels.train(
        net,
        _examples(problem.train, problem),
        _examples(problem.validation, problem),
        _recipe(settings, problem),
        adapter,
        kernels.Judge(scale, np.float32(coding.cut), coding.slack, *limit),
        progress,
        noise_pool(int(net.width)),
        steps,
    )

    epoch, position, best_epoch = progress.place.tolist()
    curves = progress.scores[: epoch - state.epoch]
    if not coding.classes:
        curves[:, 1::2] = progress.best_scores[1::2] = np.nan
    latest, best = state.latest, state.best
    if epoch > state.epoch:
        latest = Checkpoint(epoch, layout.network(progress.finite_weights), Scores(*curves[-1].tolist()))
    if best_epoch > best.epoch:
        scores = Scores(*progress.best_scores.tolist())
        best = Checkpoint(best_epoch, layout.network(progress.best_weights), scores)
    if not sound:
        return fallen_back(latest, best), curves
    network = layout.network(net.weights) if position else latest.network
    memory = layout.memory(adapter, settings) if adapter else {}
    return State(network, layout.unpack(net.last_step), position, latest, best, memory=memory), curves


class _Layout:
    """Where a network's matrices lie in one flat array."""

    def __init__(self, network: Network) -> None:
        self.template, self.size, rows = network, 0, []
        for layer, units in network.placed_layers():
            stride, kind = _whole_lines(layer.fan_in + 1), list(ACTIVATIONS).index(layer.activation)
            rows.append((layer.first_source, layer.fan_in, units.start, layer.units, self.size, stride, kind))
            self.size += layer.units * stride
        self.rows = rows

    def net(self, state: State) -> kernels.Net:
        layers, width = self.template.layers, _whole_lines(self.template.places[-1].stop)
        learns = _aligned(0)
        if any(layer.learns is not None for layer in layers):
            masks = [np.ones(x.weights.shape) if x.learns is None else x.learns for x in layers]
            learns = self.pack(masks)
        return kernels.Net(
            layers=np.array(self.rows, kernels.LAYER),
            weights=self.pack(state.network.weights),
            last_step=self.pack(state.last_steps),
            learns=learns,
            gradient=_aligned(self.size),
            noisy=_aligned(self.size),
            nets=_aligned(kernels.BLOCK * width),
            values=_aligned(kernels.BLOCK * width),
            deltas=_aligned(kernels.BLOCK * width),
            width=np.uint64(width),
        )

    def adapter(self, state: State, settings: BackpropSettings) -> kernels.Adapter:
        slopes, rates = rule_memory.slopes(state), rule_memory.rates(state, settings)
        return kernels.Adapter(*settings.adaptation, self.pack(slopes), self.pack(rates))

    def memory(self, adapter: kernels.Adapter, settings: BackpropSettings) -> dict[str, Any]:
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


def _whole_lines(count: int) -> int:
    return -(-count // LINE) * LINE


def _aligned(count: int) -> Vector:
    spare = np.zeros(count + LINE, np.float32)
    skip = -spare.ctypes.data // spare.itemsize % LINE
    return spare[skip : skip + count]


def _examples(part: Part, problem: Problem) -> kernels.Examples:
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    return kernels.Examples(part.inputs, part.targets, classes.astype(np.int32))


def _recipe(settings: BackpropSettings, problem: Problem) -> kernels.Recipe:
    rate, momentum, decay, l2 = np.array(settings.descent, np.float32)
    return kernels.Recipe(
        rate=rate,
        momentum=momentum,
        decay=decay,
        l2=l2,
        cross_entropy=settings.cross_entropy,
        batch=settings.batch_size(len(problem.train)),
        batch_mean=settings.batch_mean,
        shuffle=settings.shuffle,
        noise=np.float32(settings.noise),
        weight_noise=np.float32(settings.weight_noise),
        shift=shift_reach(settings, problem),
        image_width=(problem.dataset.image_size or (1, 1))[0],
        seed=settings.seed,
    )
