"""Draws the numbers of network/randomness.py for the compiled kernel, into arrays that it is given."""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels.jit import Vector, inlined, larger, smaller
from mlpsim.network.randomness import DROPOUT_STEPS, ORDER, WINDOWS


class Picture(NamedTuple):
    """This says how the inputs are laid out as a picture, and how its pixels were scaled."""

    width: int
    channels: int
    mean: Vector
    spread: Vector


@inlined
def mix(number: u64) -> u64:
    z = number + u64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return z ^ (z >> u64(31))


@inlined
def draw(seed: int, stream: int, epoch: int, position: int) -> u64:
    return mix(mix(mix(u64(seed * 4 + stream)) + u64(epoch)) + u64(position))


@inlined
def arrange(order: NDArray[np.int64], shuffle: bool, seed: int, epoch: int) -> None:
    for i in range(len(order)):
        order[i] = i
    if shuffle:
        for last in range(len(order) - 1, 0, -1):
            other = (draw(seed, ORDER, epoch, last) >> u64(32)) * u64(last + 1) >> u64(32)
            order[last], order[other] = order[other], order[last]


@inlined
def dropout_factor(bits: u64, dropout: float) -> f32:
    is_dropped = np.int64(mix(bits) >> u64(32)) < np.int64(dropout * DROPOUT_STEPS)
    return f32(not is_dropped) * f32(1 / (1 - dropout))  # a branch here could not be predicted


@inlined
def add_noise(out: Vector, start: u64, clean: Vector, pool: Vector, bits: u64, size: f32) -> None:
    first, second = bits % u64(WINDOWS), (bits >> u64(32)) % u64(WINDOWS)
    for i in range(u64(len(clean))):
        out[start + u64(i)] = clean[i] + size * (pool[first + u64(i)] - pool[second + u64(i)])


@inlined
def copy_shifted(out: Vector, start: u64, scaled: Vector, picture: Picture, bits: u64, reach: int) -> None:
    """Write the scaled inputs of the shifted picture. Each value is unscaled, moved and scaled again."""
    width, channels, mean, spread = picture
    choices, height = u64(2 * reach + 1), len(scaled) // (width * channels)
    down: Any = np.int64(bits % choices) - reach
    right: Any = np.int64((bits >> u64(32)) % choices) - reach
    for y in range(height):
        row = smaller(larger(y - down, 0), height - 1) * width
        for channel in range(channels):
            for x in range(width):
                old = u64((row + smaller(larger(x - right, 0), width - 1)) * channels + channel)
                new = u64((y * width + x) * channels + channel)
                out[start + new] = (scaled[old] * spread[old] + mean[old] - mean[new]) / spread[new]
