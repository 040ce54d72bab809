"""Does the arithmetic of network/backprop.py for the compiled kernel: in float32, on flat arrays."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.activations import LEAK
from mlpsim.network.kernels.jit import Vector, inlined, larger, smaller
from mlpsim.network.kernels.randomness import Picture

# These are the activations that the kernels know, each by its place.
KINDS = ("sigmoid", "tanh", "linear", "relu", "gaussian", "threshold", "softmax", "leaky-relu")
SIGMOID, TANH, LINEAR, RELU, GAUSSIAN, THRESHOLD, SOFTMAX, LEAKY_RELU = range(len(KINDS))
BLOCK = 4  # examples that share one pass over the weights
TINY = f32(1e-20)  # anything smaller becomes zero before it can turn denormal, which is very slow
LAYER = np.dtype(
    [(name, u64) for name in ("first_source", "fan_in", "first_unit", "units", "start", "stride", "kind")]
)


class Net(NamedTuple):
    """This is a network as flat arrays. A unit's weights begin at `start + unit * stride`, the bias last."""

    layers: NDArray[Any]
    weights: Vector
    last_step: Vector
    learns: Vector  # 1 or 0 for each weight; empty when all learn
    gradient: Vector
    noisy: Vector
    nets: Vector  # these three hold BLOCK rows of `width`
    values: Vector
    deltas: Vector
    width: u64


class KernelSettings(NamedTuple):
    rate: f32  # of the present epoch
    momentum: f32
    decay: f32
    l2: f32
    cross_entropy: bool
    batch: int
    batch_mean: bool
    shuffle: bool
    noise: f32
    weight_noise: f32
    shift: int
    picture: Picture
    seed: int
    dropout: float


@inlined
def _activate(kind: u64, net: f32) -> f32:
    if kind == SIGMOID:
        return f32(1) / (f32(1) + f32(math.exp(-smaller(larger(net, f32(-40)), f32(40)))))
    if kind == TANH:
        return f32(math.tanh(net))
    if kind == RELU:
        return f32(0) if net < 0 else net
    if kind == GAUSSIAN:
        return f32(math.exp(-smaller(net * net * f32(0.5), f32(40))))
    if kind == THRESHOLD:
        return f32(net >= 0)
    if kind == LEAKY_RELU:
        return f32(LEAK) * net if net < 0 else net
    return net


@inlined
def _slope(kind: u64, net: f32, y: f32) -> f32:
    if kind == SIGMOID:
        return y * (f32(1) - y)
    if kind == TANH:
        return f32(1) - y * y
    if kind == RELU:
        return f32(net > 0)
    if kind == GAUSSIAN:
        return -net * y
    if kind == LEAKY_RELU:
        return f32(1) if net > 0 else f32(LEAK)
    return f32(kind == LINEAR)


@inlined
def _softmax(values: Vector, start: u64, count: u64) -> None:
    largest, total = values[start], f32(0)
    for i in range(start, start + count):
        largest = larger(largest, values[i])
    for i in range(start, start + count):
        values[i] = math.exp(larger(values[i] - largest, f32(-40)))
        total += values[i]
    for i in range(start, start + count):
        values[i] /= total


@inlined
def activate_layer(net: Net, index: int, base: u64) -> None:
    layer = net.layers[index]
    start = base + layer.first_unit
    for place in range(start, start + layer.units):
        net.values[place] = _activate(layer.kind, net.nets[place])
    if layer.kind == SOFTMAX:
        _softmax(net.values, start, layer.units)


@inlined
def forward(net: Net, weights: Vector, rows: int, first_layer: int, kept: Vector | None) -> None:
    """Fill in the first `rows` rows of nets and values from the inputs already there.

    `kept` has dropout's factor for each of the values.
    """
    values, nets, width = net.values, net.nets, net.width
    for index in range(first_layer, len(net.layers)):
        layer = net.layers[index]
        count, first = layer.fan_in, layer.first_source
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, layer.first_unit + u64(unit)
            bias = weights[row + count]
            if rows == BLOCK:
                a = b = c = d = f32(0)
                for i in range(count):
                    weight, source = weights[row + u64(i)], first + u64(i)
                    a += weight * values[source]
                    b += weight * values[source + width]
                    c += weight * values[source + u64(2) * width]
                    d += weight * values[source + u64(3) * width]
                nets[place], nets[place + width] = a + bias, b + bias
                nets[place + u64(2) * width], nets[place + u64(3) * width] = c + bias, d + bias
                continue
            for example in range(rows):
                base, total = u64(example) * width, f32(0)
                for i in range(count):
                    total += weights[row + u64(i)] * values[base + first + u64(i)]
                nets[base + place] = total + bias
        for example in range(rows):
            activate_layer(net, index, u64(example) * width)
            if kept is not None:
                first = u64(example) * width + layer.first_unit
                for place in range(first, first + layer.units):
                    values[place] *= kept[place]


@inlined
def backward(
    net: Net, weights: Vector, base: u64, targets: Vector, cross_entropy: bool, kept: Vector | None
) -> None:
    """Fill in the row of deltas that begins at `base`."""
    values, deltas, last = net.values, net.deltas, len(net.layers) - 1
    inputs, outputs = net.layers[0].first_unit, base + net.layers[last].first_unit
    for place in range(base + inputs, outputs):
        deltas[place] = 0
    for unit in range(u64(len(targets))):
        deltas[outputs + u64(unit)] = targets[unit] - values[outputs + u64(unit)]
    for index in range(last, -1, -1):
        layer = net.layers[index]
        sources = base + layer.first_source
        skipped = smaller(
            larger(inputs, layer.first_source) - layer.first_source, layer.fan_in
        )  # inputs have no δ
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, base + layer.first_unit + u64(unit)
            delta, y = deltas[place], values[place]
            if kept is not None:
                delta, y = (delta * kept[place], y / kept[place]) if kept[place] else (f32(0), y)
            if not (cross_entropy and index == last):
                delta *= _slope(layer.kind, net.nets[place], y)
            delta = deltas[place] = f32(0) if abs(delta) < TINY else delta
            for i in range(skipped, layer.fan_in):
                deltas[sources + u64(i)] += delta * weights[row + u64(i)]


@inlined
def gather(net: Net, rows: int, first_layer: int) -> None:
    """Add up δ·x, which is minus the gradient, for the first `rows` examples of the block."""
    values, deltas, total, width = net.values, net.deltas, net.gradient, net.width
    # A missing example reads the first one's row: its own may hold a stale infinity, and 0·∞ is NaN.
    second = width if rows > 1 else u64(0)
    third = u64(2) * width if rows > 2 else u64(0)
    fourth = u64(3) * width if rows > 3 else u64(0)
    for index in range(first_layer, len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, layer.first_unit + u64(unit)
            a = deltas[place]
            b = deltas[place + second] if rows > 1 else f32(0)
            c = deltas[place + third] if rows > 2 else f32(0)
            d = deltas[place + fourth] if rows > 3 else f32(0)
            for i in range(layer.fan_in):
                source = layer.first_source + u64(i)
                total[row + u64(i)] += (
                    a * values[source]
                    + b * values[source + second]
                    + c * values[source + third]
                    + d * values[source + fourth]
                )
            total[row + layer.fan_in] += a + b + c + d


@inlined
def step_weight(net: Net, at: u64, push: f32, momentum: f32, penalty: f32, decay: f32, masked: bool) -> None:
    weight = net.weights[at]
    step = push + momentum * net.last_step[at] - penalty * weight
    if masked:
        step, decay = step * net.learns[at], decay * net.learns[at]
    net.last_step[at] = f32(0) if abs(step) < TINY else step
    net.weights[at] = weight + (step - decay * weight)


@inlined
def descend_unit(
    net: Net,
    settings: KernelSettings,
    index: int,
    unit: u64,
    pushes: Vector,
    first: u64,
    size: f32,
    on_bias: f32,
) -> None:
    """Move each of a unit's weights by `size` times its entry in `pushes`."""
    momentum, decay, penalty = settings.momentum, settings.decay, f32(2) * settings.rate * settings.l2
    layer, masked = net.layers[index], len(net.learns) > 0
    row, count = layer.start + unit * layer.stride, layer.fan_in
    if masked:  # decided outside the loop, so that each form is vectorized
        for i in range(count):
            step_weight(net, row + u64(i), size * pushes[first + u64(i)], momentum, penalty, decay, True)
    else:
        for i in range(count):
            step_weight(net, row + u64(i), size * pushes[first + u64(i)], momentum, penalty, decay, False)
    step_weight(net, row + count, size * on_bias, momentum, f32(0), f32(0), masked)


@inlined
def descend(net: Net, settings: KernelSettings, examples: int, first_layer: int) -> None:
    """Make one update. A single example needs no gathered gradient: its δ·x is used as it is computed."""
    rate, single = settings.rate / f32(examples) if settings.batch_mean else settings.rate, examples == 1
    pushes = net.values if single else net.gradient
    for index in range(first_layer, len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row = layer.start + u64(unit) * layer.stride
            size = rate * net.deltas[layer.first_unit + u64(unit)] if single else rate
            first, on_bias = (
                (layer.first_source, f32(1)) if single else (row, net.gradient[row + layer.fan_in])
            )
            descend_unit(net, settings, index, u64(unit), pushes, first, size, on_bias)
