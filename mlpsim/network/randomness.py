"""Draws random numbers that depend only on the seed and the place in the run, so that runs are exact.

kernels/randomness.py draws the same numbers; a test holds the two together.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mlpsim.network.activations import Floats

ORDER, INPUT_NOISE, WEIGHT_NOISE, SHIFT = range(4)  # one stream for each use
DROPOUT = 1 << 40  # a fifth stream, beyond the four of every seed
DROPOUT_STEPS = 1 << 32
WINDOWS = 1 << 15
_64_BITS = (1 << 64) - 1


def mix(number: int) -> int:
    """Scramble a number by SplitMix64, so that any change of it changes about half of the 64 bits."""
    z = (number + 0x9E3779B97F4A7C15) & _64_BITS
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _64_BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _64_BITS
    return z ^ (z >> 31)


def draw(seed: int, stream: int, epoch: int, position: int) -> int:
    return mix(mix(mix(seed * 4 + stream) + epoch) + position)


def shuffled(count: int, seed: int, epoch: int) -> list[int]:
    order = list(range(count))
    for last in range(count - 1, 0, -1):
        other = (draw(seed, ORDER, epoch, last) >> 32) * (last + 1) >> 32
        order[last], order[other] = order[other], order[last]
    return order


def dropout_factors(bits: int, units: int, dropout: float) -> Floats:
    """Return 0 for each unit that is dropped, and for the others the factor that makes up for them."""
    numbers = np.array([mix(bits + unit) >> 32 for unit in range(units)])
    return np.where(numbers < int(dropout * DROPOUT_STEPS), 0, 1 / (1 - dropout))


@lru_cache(maxsize=4)
def noise_pool(longest: int) -> NDArray[np.float32]:
    """Return Gaussian numbers of variance ½, enough for a window of `longest` at each of the WINDOWS."""
    return np.random.default_rng(0).normal(0, 0.5**0.5, WINDOWS + longest).astype(np.float32)


def gaussian(pool: Floats, bits: int, count: int) -> Floats:
    """Return standard normal noise, as the difference of two windows on the pool.

    Drawing each number afresh would cost ten times as much as learning from it.
    """
    first, second = bits % WINDOWS, (bits >> 32) % WINDOWS
    return pool[first : first + count] - pool[second : second + count]


def shifted(image: Floats, bits: int, reach: int) -> Floats:
    """Return the image moved by up to `reach` pixels each way, with its edge repeated into the gap."""
    down, right = bits % (2 * reach + 1) - reach, (bits >> 32) % (2 * reach + 1) - reach
    height, width = image.shape[:2]
    rows, columns = np.arange(height) - down, np.arange(width) - right
    return image.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
