"""Implements Hopfield's network (1982), and the linear associative memory that has the same weights.

A pattern is a row of values −1 and +1, one for each unit.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlpsim.network.activations import Floats

DAMAGED_SHARE = 0.2
_ROUNDING = 1e-9  # a net input this near to zero leaves its unit as it is


def hebb_weights(patterns: Floats) -> Floats:
    """Return w_ij = Σ x_i·x_j / N. It suits patterns that have little in common."""
    return _without_self_links(patterns.T @ patterns / patterns.shape[1])


def projection_weights(patterns: Floats) -> Floats:
    """Return the weights that project onto the span of the patterns, however alike those are."""
    return _without_self_links(patterns.T @ np.linalg.pinv(patterns @ patterns.T, 1e-10) @ patterns)


def _without_self_links(weights: Floats) -> Floats:
    np.fill_diagonal(weights, 0)
    return weights


def energy(weights: Floats, units: Floats) -> float:
    """Return E = −½·Σ w_ij·s_i·s_j."""
    return float(-0.5 * units @ weights @ units)


@dataclass(frozen=True, eq=False)
class Recall:
    """Holds the network on its way from a damaged pattern, the cue, to a stable state."""

    patterns: Floats
    weights: Floats
    seed: int
    chosen: int  # the pattern that was damaged
    cue: Floats
    units: Floats
    energies: tuple[float, ...]  # at first, and after each call of `updated`
    updates: int = 0

    @classmethod
    def of_damaged(cls, patterns: Floats, weights: Floats, seed: int, chosen: int) -> "Recall":
        """Begin with one of the stored patterns, of which a fifth of the units are flipped."""
        cue = patterns[chosen].copy()
        flipped = np.random.default_rng([seed, chosen, 2]).permutation(len(cue))
        cue[flipped[: round(DAMAGED_SHARE * len(cue))]] *= -1
        return cls(patterns, weights, seed, chosen, cue, cue, (energy(weights, cue),))

    def with_cue(self, cue: Floats) -> "Recall":
        """Begin again from another cue."""
        return replace(self, cue=cue, units=cue, energies=(energy(self.weights, cue),), updates=0)

    def updated(self, count: int) -> "Recall":
        """Let `count` units, one after another, each take the sign of its net input."""
        units = self.units.copy()
        order = np.random.default_rng(self.seed).permutation(len(units))
        for unit in order.take(range(self.updates, self.updates + count), mode="wrap"):
            if units[unit] * (self.weights[unit] @ units) < -_ROUNDING:
                units[unit] *= -1
        energies = (*self.energies, energy(self.weights, units))
        return replace(self, units=units, energies=energies, updates=self.updates + count)

    @property
    def is_stable(self) -> bool:
        return bool(np.all(self.units * (self.weights @ self.units) >= -_ROUNDING))

    @property
    def wrong_share(self) -> float:
        """The share of the units that differ from the pattern that was damaged."""
        return float(np.mean(self.units != self.patterns[self.chosen]))

    @property
    def linear_answer(self) -> Floats:
        """What a linear associative memory makes of the cue: one weighted sum, with no threshold."""
        return self.weights @ self.cue
