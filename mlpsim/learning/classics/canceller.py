"""Implements Widrow's adaptive noise canceller (1975), which takes the hum of the mains out of a heartbeat.

One linear unit reads the mains and a copy that is a quarter of a cycle late. It learns by the LMS rule to
predict the recording. It can predict only the hum, so its error is the heartbeat.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlpsim.network.activations import Floats

SAMPLES_PER_SECOND = 500
SAMPLES = 8 * SAMPLES_PER_SECOND
RECENT = SAMPLES_PER_SECOND  # the samples by which the canceller is judged
_MAINS_HERTZ = 50
_BEAT_SECONDS = 0.8
# The waves of one simulated heartbeat, each with its time, height and width.
_WAVES = ((0.16, 0.15, 0.03), (0.3, -0.15, 0.012), (0.33, 1.2, 0.012), (0.36, -0.3, 0.012), (0.57, 0.3, 0.05))


@dataclass(frozen=True, eq=False)
class Canceller:
    rate: float
    reference: Floats  # the unit's two inputs, with a row for each sample
    heartbeat: Floats  # which the unit never sees alone
    recording: Floats
    path: Floats  # the weights at first, and after each sample
    cleaned: Floats  # the error for each sample so far

    @classmethod
    def untrained(cls, rate: float, hum_drifts: bool, seed: int) -> "Canceller":
        """Return a canceller for a recording whose hum has a random strength and phase."""
        random, times = np.random.default_rng(seed), np.arange(SAMPLES) / SAMPLES_PER_SECOND
        mains = 2 * np.pi * _MAINS_HERTZ * times
        phase = random.uniform(0, 2 * np.pi) + (0.5 * times if hum_drifts else 0)
        hum = random.uniform(0.7, 1) * np.cos(mains - phase)
        heartbeat = random.normal(0, 0.01, SAMPLES)
        for time, height, width in _WAVES:
            heartbeat += height * np.exp(-0.5 * ((times % _BEAT_SECONDS - time) / width) ** 2)
        reference = np.column_stack([np.cos(mains), np.sin(mains)])
        return cls(rate, reference, heartbeat, heartbeat + hum, np.zeros((1, 2)), np.zeros(0))

    def after(self, count: int) -> "Canceller":
        """Take `count` more samples, each with one step of the LMS rule: Δw = η·(t − y)·x."""
        weights, path, errors = self.path[-1], [self.path], []
        for sample in range(len(self.cleaned), min(len(self.cleaned) + count, SAMPLES)):
            inputs = self.reference[sample]
            error = self.recording[sample] - weights @ inputs
            weights = weights + self.rate * error * inputs
            path.append(weights)
            errors.append(error)
        return replace(self, path=np.vstack(path), cleaned=np.append(self.cleaned, errors))

    @property
    def least_squares_weights(self) -> Floats:
        """The fixed weights with the least squared error over the latest second, or else over the first."""
        end = max(len(self.cleaned), RECENT)
        return np.linalg.lstsq(self.reference[end - RECENT : end], self.recording[end - RECENT : end])[0]

    @property
    def weight_gap(self) -> float:
        """How far the weights are from the least-squares ones, as a share of the length of those."""
        best = self.least_squares_weights
        return float(np.linalg.norm(self.path[-1] - best) / np.linalg.norm(best))

    @property
    def noise_left(self) -> float:
        """How far the latest second of output is from the heartbeat, as a share of the hum's strength."""
        if not len(self.cleaned):
            return 1.0
        misses = (self.cleaned - self.heartbeat[: len(self.cleaned)])[-RECENT:]
        return float(np.sqrt(np.mean(misses**2) / np.mean((self.recording - self.heartbeat) ** 2)))
