"""Implements the Boltzmann machine on the 4-2-4 encoder, as Ackley, Hinton and Sejnowski (1985) ran it.

A state is a row of values 0 and 1: two groups of four visible units, and then the hidden units. The weights
are symmetric, and a unit's bias stands on the diagonal.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mlpsim.network.activations import Floats

VISIBLE = 8
PATTERNS = np.hstack([np.eye(4), np.eye(4)])  # the same unit is on in both groups
TEMPERATURE = 10
_COOLING = (20, 20, 15, 15, 12, 12, 10, 10, 10, 10)  # the temperature of each sweep before the sampling
_SAMPLED_SWEEPS = 10
_WEIGHT_STEP = 2
_COPIES = 250  # of the machine, for sampling at equilibrium
_INVERSE_TEMPERATURES = np.linspace(0, 1, 11) ** 2 / TEMPERATURE  # through which the copies are cooled


def _sweep(
    weights: Floats, states: Floats, held: int, temperature: float, random: np.random.Generator
) -> None:
    """In each row of `states`, let every unit after the first `held` turn on or off by chance."""
    links = weights - np.diag(weights.diagonal())
    # A net input exceeds logistic noise with the probability 1 / (1 + exp(−net / T)).
    thresholds = random.logistic(0, temperature, states.shape) - weights.diagonal()
    for unit in range(held, len(weights)):
        states[:, unit] = states @ links[unit] > thresholds[:, unit]


def _chances(weights: Floats, states: Floats, inverse_temperature: float) -> Floats:
    """Return a probability for each of the states that is proportional to exp(−E / T)."""
    energies = -np.sum(states @ np.triu(weights) * states, axis=1)
    odds = np.exp((energies.min() - energies) * inverse_temperature)
    return np.asarray(odds / odds.sum())


def sample(weights: Floats, clamped: Floats, random: np.random.Generator) -> Floats:
    """Anneal once for each row of `clamped`, which holds the first units still. Return states by sweep."""
    runs, held = clamped.shape
    states, samples = np.hstack([clamped, random.integers(2, size=(runs, len(weights) - held))]), []
    for temperature in (*_COOLING, *[TEMPERATURE] * _SAMPLED_SWEEPS):
        _sweep(weights, states, held, temperature, random)
        samples.append(states.copy())
    return np.array(samples[-_SAMPLED_SWEEPS:])


def sample_at_equilibrium(weights: Floats, random: np.random.Generator) -> Floats:
    """Return the states of many copies of the free machine, by population annealing.

    With large weights, one machine that is cooled quickly stays in whichever minimum it first falls into.
    Here the copies are drawn anew at each step of the cooling, so that each minimum gets its proper share.
    """
    states = random.integers(2, size=(_COPIES, len(weights))).astype(float)
    for before, after in pairwise(_INVERSE_TEMPERATURES):
        bounds = np.cumsum(_chances(weights, states, after - before))
        states = states[np.searchsorted(bounds[:-1], (np.arange(_COPIES) + random.random()) / _COPIES)]
        _sweep(weights, states, 0, 1 / after, random)
    return states


def exact_distribution(weights: Floats) -> tuple[Floats, Floats]:
    """Return every state, and its probability at equilibrium."""
    states = (np.arange(2 ** len(weights))[:, None] >> np.arange(len(weights)) & 1).astype(float)
    return states, _chances(weights, states, 1 / TEMPERATURE)


def _shown_patterns(states: Floats) -> Floats:
    """Return a row for each state, with a 1 for the pattern that its visible units show, if they show one."""
    place_values = 2.0 ** np.arange(VISIBLE)
    return np.equal.outer(states[:, :VISIBLE] @ place_values, PATTERNS @ place_values).astype(float)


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
    sampled_shares: tuple[Floats, ...] = ()  # by cycle, how often the free machine showed each pattern
    exact_shares: tuple[Floats, ...] = ()  # the same, calculated from the energies of all states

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
        sampled = sample_at_equilibrium(self.weights, random)
        states, probabilities = exact_distribution(self.weights)
        return replace(
            learned,
            clamped_state=clamped[-1, cycle % len(patterns)],
            free_state=free[-1, 0],
            code_counts=(*self.code_counts, learned.code_count),
            sampled_shares=(*self.sampled_shares, _shown_patterns(sampled).mean(axis=0)),
            exact_shares=(*self.exact_shares, probabilities @ _shown_patterns(states)),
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
