"""A few relevant inputs among many decoys, so that a method of choosing inputs can be marked."""

import numpy as np
from numpy.random import Generator

from mlpsim.data.generators.puzzles import Sample

INPUTS = 24
# The places are the same for every seed, so that a lesson can name them.
_STRONG, _WEAK, _READING, _OFFSET = 3, 16, 8, 20
_ECHOES = [1, 6, 12, 18]
RELEVANT = (_STRONG, _WEAK, _READING, _OFFSET)


def needles(count: int, noise: float, random: Generator) -> Sample:
    """The class is the sign of a sum of three signals. Every input is standard normal.

    Two signals are inputs. The third comes mixed with an offset, which is an input too: useless alone, but
    needed to recover the signal. Four decoys echo the strongest signal: useful alone, but useless beside it.
    """
    inputs = random.standard_normal((count, INPUTS))
    total = 1.4 * inputs[:, _STRONG] + 0.8 * inputs[:, _WEAK] + 1.2 * inputs[:, _READING]
    inputs[:, _READING] = 0.8 * inputs[:, _READING] + 0.6 * inputs[:, _OFFSET]
    inputs[:, _ECHOES] = 0.7 * inputs[:, [_STRONG]] + 0.51**0.5 * inputs[:, _ECHOES]
    return inputs, np.where(total + noise * random.standard_normal(count) > 0, "yes", "no")
