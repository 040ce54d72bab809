"""Small problems with known answers. Each function returns inputs and one label for each row."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Sample = tuple[NDArray[Any], NDArray[Any]]


def parity(bits: int) -> Sample:
    """Is the number of ones odd? With two bits this is XOR."""
    inputs = _bit_patterns(bits)
    return inputs, (inputs.sum(axis=1) % 2).astype(str)


def gate(column: str) -> Sample:
    """The truth table with this last column, such as "0001" for AND."""
    return _bit_patterns(len(column).bit_length() - 1), np.array(list(column))


def _bit_patterns(bits: int) -> NDArray[Any]:
    return np.arange(2**bits)[:, None] >> np.arange(bits)[::-1] & 1


def encoder(patterns: int) -> Sample:
    """One input is on, and the same output should be."""
    return np.eye(patterns), np.arange(1, patterns + 1).astype(str)


def two_spirals(count: int, noise: float, random: Generator) -> Sample:
    """With 194 points and no noise, the benchmark of Lang and Witbrock."""
    along = np.linspace(0, 96, (count + 1) // 2)
    angle, radius = along * np.pi / 16, 6.5 * (104 - along) / 104
    arm = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    points = np.stack([arm, -arm], axis=1).reshape(-1, 2)[:count]
    return _jittered(points, noise, random), np.resize(["A", "B"], count)


def circles(count: int, noise: float, random: Generator) -> Sample:
    angle = random.uniform(0, 2 * np.pi, count)
    points = np.resize([0.7, 1.6], count)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return _jittered(points, noise, random), np.resize(["inner", "outer"], count)


def moons(count: int, noise: float, random: Generator) -> Sample:
    angle = random.uniform(0, np.pi, count)
    arc = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    points = np.resize([1, -1], count)[:, None] * arc
    return _jittered(points, noise, random), np.resize(["upper", "lower"], count)


def blobs(count: int, noise: float, random: Generator) -> Sample:
    centers = np.resize([[0, 1], [-1, -0.7], [1, -0.7]], (count, 2))
    return _jittered(centers, noise, random), np.resize(["A", "B", "C"], count)


def separable(count: int, noise: float, random: Generator) -> Sample:
    """Two slanted bands with a gap. They are staggered, so the line midway between their means cuts both."""
    side = np.resize([-1, 1], count)
    along = random.uniform(-1.6, 1.6, count) + 0.6 * side
    across = side * random.uniform(0.15, 1, count)
    points = np.outer(along, [0.8, 0.6]) + np.outer(across, [-0.6, 0.8]) + [0.3, 0.4]
    return _jittered(points, noise, random), np.resize(["no", "yes"], count)


def sine(count: int, noise: float, random: Generator) -> Sample:
    # One point in each of `count` equal stretches, so that a small sample leaves no wide gap.
    x = (np.arange(count) + random.uniform(size=count)) / count * 2 * np.pi - np.pi
    return x[:, None], _jittered(np.sin(x), noise, random)


def bump(count: int, noise: float, random: Generator) -> Sample:
    points = random.uniform(-2, 2, (count, 2))
    return points, _jittered(np.exp(-np.sum(points**2, axis=1)), noise, random)


def _jittered(values: NDArray[Any], noise: float, random: Generator) -> NDArray[Any]:
    return np.asarray(values + noise * random.standard_normal(values.shape))
