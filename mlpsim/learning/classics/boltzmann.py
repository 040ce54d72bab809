"""Implements the Boltzmann machine on the 4-2-4 encoder, as Ackley, Hinton and Sejnowski (1985) ran it.

A state is a row of values 0 and 1: two groups of four visible units, and then the hidden units. The weights
are symmetric, and a unit's bias stands on the diagonal.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlpsim.network.activations import Floats

VISIBLE = 8
PATTERNS = np.hstack([np.eye(4), np.eye(4)])  # the same unit is on in both groups
TEMPERATURE = 10
_COOLING = (20, 20, 15, 15, 12, 12, 10, 10, 10, 10)  # the temperature of each sweep before the sampling
_SAMPLED_SWEEPS = 10
_WEIGHT_STEP = 2


def sample(weights: Floats, clamped: Floats, random: np.random.Generator) -> Floats:
    """Anneal once for each row of `clamped`, which holds the first units still. Return states by sweep."""
    runs, held = clamped.shape
    states = np.hstack([clamped, random.integers(2, size=(runs, len(weights) - held))])
    links, samples = weights - np.diag(weights.diagonal()), []
    for temperature in (*_COOLING, *[TEMPERATURE] * _SAMPLED_SWEEPS):
        # A net input exceeds logistic noise with the probability 1 / (1 + exp(−net / T)).
        thresholds = random.logistic(0, temperature, states.shape) - weights.diagonal()
        for unit in range(held, len(weights)):
            states[:, unit] = states @ links[unit] > thresholds[:, unit]
        samples.append(states.copy())
    return np.array(samples[-_SAMPLED_SWEEPS:])


def exact_distribution(weights: Floats) -> tuple[Floats, Floats]:
    """Return every state, and its probability at equilibrium, which is proportional to exp(−E / T)."""
    states = (np.arange(2 ** len(weights))[:, None] >> np.arange(len(weights)) & 1).astype(float)
    energies = -np.sum(states @ np.triu(weights) * states, axis=1)
    odds = np.exp((energies.min() - energies) / TEMPERATURE)
    return states, odds / odds.sum()


def shows_a_pattern(states: Floats) -> Floats:
    """Return 1 for each state whose visible units are one of the four patterns, and otherwise 0."""
    place_values = 2.0 ** np.arange(VISIBLE)
    return np.isin(states[..., :VISIBLE] @ place_values, PATTERNS @ place_values).astype(float)


def _both_on(samples: Floats) -> Floats:
    """Return for every two units how often both were on."""
    states = samples.reshape(-1, samples.shape[-1])
    return states.T @ states / len(states)


@dataclass(frozen=True, eq=False)
class BoltzmannMachine:
    weights: Floats
    has_free_phase: bool
    seed: int
    clamped_state: Floats  # one sample of each phase of the last cycle
    free_state: Floats
    code_counts: tuple[int, ...] = ()  # how many different codes there were after each cycle
    sampled_shares: tuple[float, ...] = ()  # how often the free machine showed a pattern in each cycle
    exact_shares: tuple[float, ...] = ()  # how often it would at equilibrium

    @classmethod
    def untrained(cls, hidden: int, has_free_phase: bool, seed: int) -> "BoltzmannMachine":
        units = VISIBLE + hidden
        return cls(np.zeros((units, units)), has_free_phase, seed, np.zeros(units), np.zeros(units))

    def after_cycle(self) -> "BoltzmannMachine":
        """Run both phases. Raise each weight whose units were both on more often in the clamped one."""
        cycle = len(self.code_counts)
        random, patterns = np.random.default_rng([self.seed, cycle]), np.vstack([PATTERNS, PATTERNS])
        # Noise in the patterns keeps the weights from growing without bound.
        noisy = random.random(patterns.shape) < np.where(patterns, 0.85, 0.05)
        clamped = sample(self.weights, noisy.astype(float), random)
        free = sample(self.weights, np.empty((len(patterns), 0)), random)
        difference = _both_on(clamped) - _both_on(free) if self.has_free_phase else _both_on(clamped)
        learned = replace(self, weights=self.weights + _WEIGHT_STEP * np.sign(difference) * self.linked)
        states, probabilities = exact_distribution(self.weights)
        return replace(
            learned,
            clamped_state=clamped[-1, cycle % len(patterns)],
            free_state=free[-1, 0],
            code_counts=(*self.code_counts, learned.code_count),
            sampled_shares=(*self.sampled_shares, float(shows_a_pattern(free).mean())),
            exact_shares=(*self.exact_shares, float(shows_a_pattern(states) @ probabilities)),
        )

    @property
    def linked(self) -> Floats:
        """1 for each weight that exists: within a visible group, between visible and hidden, and biases."""
        group = np.minimum(np.arange(len(self.weights)) // 4, 2)
        is_hidden = group == 2
        within_group = (group[:, None] == group) & ~is_hidden
        return np.asarray(within_group | (is_hidden[:, None] != is_hidden) | np.eye(len(group), dtype=bool))

    @property
    def codes(self) -> Floats:
        """For each pattern, the probability that each hidden unit is on while the pattern is clamped."""
        net = PATTERNS @ self.weights[:VISIBLE, VISIBLE:] + self.weights.diagonal()[VISIBLE:]
        return np.asarray(0.5 + 0.5 * np.tanh(net / (2 * TEMPERATURE)))

    @property
    def code_count(self) -> int:
        return len({tuple(code) for code in self.codes > 0.5})
