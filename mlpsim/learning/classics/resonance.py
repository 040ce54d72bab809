"""Implements Carpenter and Grossberg's ART 1 with fast learning. It sorts binary patterns into categories.

A category's prototype has the pixels that all the patterns it has taken have in common.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.bool_]
_CHOICE_BIAS = 0.5  # of two prototypes that lie wholly within a pattern, this prefers the larger


class CategoryMatch(NamedTuple):
    category: int
    share: float  # of the pattern's pixels that the prototype has too


def search(prototypes: tuple[Pixels, ...], pattern: Pixels, vigilance: float) -> list[CategoryMatch]:
    """Try the categories, the most active first, until one matches well enough. Return all that were tried.

    The last one tried takes the pattern. It is a new category if every other was rejected.
    """
    shared = [int(np.sum(prototype & pattern)) for prototype in prototypes]
    activity = [both / (_CHOICE_BIAS + each.sum()) for both, each in zip(shared, prototypes, strict=True)]
    tried = []
    for category in sorted(range(len(prototypes)), key=lambda each: -activity[each]):
        tried.append(CategoryMatch(category, shared[category] / int(pattern.sum())))
        if tried[-1].share >= vigilance:
            return tried
    return [*tried, CategoryMatch(len(prototypes), 1.0)]


@dataclass(frozen=True, eq=False)
class Resonance:
    patterns: Pixels  # a row for each, in the order in which every pass presents them
    vigilance: float
    prototypes: tuple[Pixels, ...] = ()
    chosen: tuple[int, ...] = ()  # the category of each presentation so far
    last_search: tuple[CategoryMatch, ...] = ()
    last_change: int = 0  # how many presentations had been made when a prototype last changed

    def after_next_pattern(self) -> "Resonance":
        """Present one pattern. The prototype that takes it keeps only the pixels that the two share."""
        pattern = self.patterns[len(self.chosen) % len(self.patterns)]
        tried = tuple(search(self.prototypes, pattern, self.vigilance))
        category, prototypes = tried[-1].category, list(self.prototypes)
        later = replace(self, chosen=(*self.chosen, category), last_search=tried)
        if category == len(prototypes):
            prototypes.append(pattern)
        elif np.any(prototypes[category] & ~pattern):
            prototypes[category] = prototypes[category] & pattern
        else:
            return later
        return replace(later, prototypes=tuple(prototypes), last_change=len(later.chosen))

    @property
    def is_stable(self) -> bool:
        """Whether every pattern has been presented since the last change, so that no other can follow."""
        return len(self.chosen) >= self.last_change + len(self.patterns)

    @property
    def members(self) -> list[list[int]]:
        """For each category, the patterns that it took when they were last presented."""
        latest = {time % len(self.patterns): category for time, category in enumerate(self.chosen)}
        categories = range(len(self.prototypes))
        return [[pattern for pattern in latest if latest[pattern] == each] for each in categories]
