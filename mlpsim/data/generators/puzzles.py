"""Makes small problems with known answers. Each function returns inputs and one label for each row."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Sample = tuple[NDArray[Any], NDArray[Any]]
Sampler = Callable[[int, float, Generator], Sample]  # it is given the count and the noise

# The places of the inputs in `needles` are the same for every seed, so that a lesson can name them.
_STRONG, _WEAK, _MIXED, _OFFSET = RELEVANT_NEEDLES = (3, 16, 8, 20)
_ECHOES = [1, 6, 12, 18]


def parity(bits: int) -> Sample:
    """Label each pattern by whether its number of ones is odd. With two bits this is XOR."""
    inputs = _bit_patterns(bits)
    return inputs, (inputs.sum(axis=1) % 2).astype(str)


def gate(column: str) -> Sample:
    """Return the truth table with this last column, such as "0001" for AND."""
    return _bit_patterns(len(column).bit_length() - 1), np.array(list(column))


def _bit_patterns(bits: int) -> NDArray[Any]:
    return np.arange(2**bits)[:, None] >> np.arange(bits)[::-1] & 1


def encoder(patterns: int) -> Sample:
    """Return patterns in which one input is on, and the same output should be."""
    return np.eye(patterns), np.arange(1, patterns + 1).astype(str)


def two_spirals(count: int, noise: float, random: Generator) -> Sample:
    """Draw two spirals. With 194 points and no noise, this is the benchmark of Lang and Witbrock."""
    along = np.linspace(0, 96, (count + 1) // 2)
    angle, radius = along * np.pi / 16, 6.5 * (104 - along) / 104
    arm = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    points = np.stack([arm, -arm], axis=1).reshape(-1, 2)[:count]
    return _with_noise(points, noise, random), np.resize(["A", "B"], count)


def circles(count: int, noise: float, random: Generator) -> Sample:
    angle = random.uniform(0, 2 * np.pi, count)
    points = np.resize([0.7, 1.6], count)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return _with_noise(points, noise, random), np.resize(["inner", "outer"], count)


def moons(count: int, noise: float, random: Generator) -> Sample:
    angle = random.uniform(0, np.pi, count)
    arc = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    points = np.resize([1, -1], count)[:, None] * arc
    return _with_noise(points, noise, random), np.resize(["upper", "lower"], count)


def blobs(count: int, noise: float, random: Generator) -> Sample:
    centers = np.resize([[0, 1], [-1, -0.7], [1, -0.7]], (count, 2))
    return _with_noise(centers, noise, random), np.resize(["A", "B", "C"], count)


def rare_disease(count: int, noise: float, random: Generator) -> Sample:
    """Draw two test results for each person. One in 20 is sick, and tends to have higher results."""
    is_sick = np.arange(count) % 20 == 0
    centers = np.where(is_sick[:, None], [1.3, 1.3], 0.0)
    return _with_noise(centers, noise, random), np.where(is_sick, "sick", "healthy")


def separable(count: int, noise: float, random: Generator) -> Sample:
    """Draw two slanted bands with a gap, staggered so that the line midway between their means cuts both."""
    side = np.resize([-1, 1], count)
    along = random.uniform(-1.6, 1.6, count) + 0.6 * side
    across = side * random.uniform(0.15, 1, count)
    points = np.outer(along, [0.8, 0.6]) + np.outer(across, [-0.6, 0.8]) + [0.3, 0.4]
    return _with_noise(points, noise, random), np.resize(["no", "yes"], count)


def sine(count: int, noise: float, random: Generator) -> Sample:
    x = _evenly_spread(count, random) * 2 * np.pi - np.pi
    return x[:, None], _with_noise(np.sin(x), noise, random)


def jump(count: int, noise: float, random: Generator) -> Sample:
    """Draw a line that falls gently from x = −2 to 2, except that it jumps up by 2 at x = 0."""
    x = _evenly_spread(count, random) * 4 - 2
    return x[:, None], _with_noise(np.where(x < 0, -1, 1) - x / 4, noise, random)


def _evenly_spread(count: int, random: Generator) -> NDArray[np.float64]:
    """Return one number from each of `count` equal stretches of 0 to 1, which leaves no wide gap."""
    return (np.arange(count) + random.uniform(size=count)) / count


def bump(count: int, noise: float, random: Generator) -> Sample:
    points = random.uniform(-2, 2, (count, 2))
    return points, _with_noise(np.exp(-np.sum(points**2, axis=1)), noise, random)


def needles(count: int, noise: float, random: Generator) -> Sample:
    """Draw 24 standard normal inputs, mostly decoys. The class is the sign of a sum of three signals.

    Two signals are inputs. The third comes mixed with an offset, which is an input too: useless alone, but
    needed to recover the signal. Four decoys echo the strongest signal: useful alone, but useless beside it.
    """
    inputs = random.standard_normal((count, 24))
    total = 1.4 * inputs[:, _STRONG] + 0.8 * inputs[:, _WEAK] + 1.2 * inputs[:, _MIXED]
    inputs[:, _MIXED] = 0.8 * inputs[:, _MIXED] + 0.6 * inputs[:, _OFFSET]
    inputs[:, _ECHOES] = 0.7 * inputs[:, [_STRONG]] + 0.51**0.5 * inputs[:, _ECHOES]
    return inputs, np.where(total + noise * random.standard_normal(count) > 0, "yes", "no")


def _with_noise(values: NDArray[Any], noise: float, random: Generator) -> NDArray[Any]:
    return np.asarray(values + noise * random.standard_normal(values.shape))
