"""Short fingerprints of the examples that a network has seen, so that none is later taken for a new one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import SELECTION, TRAIN, VALIDATION
from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Scaling
from mlpsim.experiment.prediction.rounded_examples import RoundedExamples

Fingerprints = NDArray[np.uint64]

# How far a network has seen an example. A higher level is more restrictive.
UNSEEN, VALIDATED_ON, TRAINED_ON = range(3)

# A fingerprint is six bytes that depend on the inputs, followed by two that depend on the true answer.
_INPUT_BYTES, _ANSWER_BYTES = 6, 2
_INPUT_BITS = np.uint64((256**_INPUT_BYTES - 1) * 256**_ANSWER_BYTES)
_LARGE_OFFSET = 1000  # in spreads


@dataclass(frozen=True, eq=False)
class SeenExamples:
    """The sorted fingerprints of the examples behind a network's weights. Each copy has an entry."""

    trained: Fingerprints
    validated: Fingerprints  # these chose the best epoch, or the inputs
    complete: bool = True  # false if the weights began in a file that did not record its examples
    rounded: tuple[RoundedExamples, ...] = ()  # for each table that the weights learned from

    @classmethod
    def nothing(cls, complete: bool = True) -> "SeenExamples":
        return cls(np.empty(0, np.uint64), np.empty(0, np.uint64), complete)

    @classmethod
    def in_problem(cls, problem: Problem) -> "SeenExamples":
        """Return what a network sees by being trained on `problem`."""
        found = example_fingerprints(problem)
        validating = np.isin(problem.split, (VALIDATION, SELECTION))
        training, rounded = problem.split == TRAIN, None
        if problem.dataset.image_size is None:
            rounded = RoundedExamples.of(problem.scaling.filled(problem.dataset.inputs), training, validating)
        return cls(np.sort(found[training]), np.sort(found[validating]), True, (rounded,) if rounded else ())

    def together_with(self, other: "SeenExamples") -> "SeenExamples":
        return SeenExamples(
            _union(self.trained, other.trained),
            _union(self.validated, other.validated),
            self.complete and other.complete,
            self.rounded + other.rounded,
        )

    def levels(self, fingerprints: Fingerprints) -> NDArray[np.int8]:
        """Return how far each example was seen, going by its inputs alone, since labels get corrected."""
        inputs = input_parts(fingerprints)
        levels = np.full(len(inputs), UNSEEN, np.int8)
        levels[np.isin(inputs, input_parts(self.validated))] = VALIDATED_ON
        levels[np.isin(inputs, input_parts(self.trained))] = TRAINED_ON
        return levels

    def levels_after_rounding(
        self, fingerprints: Fingerprints, inputs: NDArray[Any], scaling: Scaling
    ) -> NDArray[np.int8]:
        """Return how far those examples were seen that differ from the remembered ones by rounding."""
        levels = np.full(len(inputs), UNSEEN, np.int8)
        remembered = input_parts(np.concatenate([self.trained, self.validated]))
        if np.isin(remembered, input_parts(fingerprints)).all():  # all are here as they were
            return levels
        for table in self.rounded:
            was_trained, was_validated = table.find(scaling.filled(inputs))
            found = np.select([was_trained, was_validated], [TRAINED_ON, VALIDATED_ON], UNSEEN)
            levels[:] = np.maximum(levels, found)
        levels[self.levels(fingerprints) != UNSEEN] = UNSEEN  # exact matches are judged by `levels`
        return levels

    def levels_counting_copies(self, fingerprints: Fingerprints) -> NDArray[np.int8]:
        """Return how far each example was seen, for data in which different examples are often identical.

        Only as many copies count as were seen, and those that come first are taken for them.
        """
        left = {TRAINED_ON: Counter(self.trained.tolist()), VALIDATED_ON: Counter(self.validated.tolist())}
        levels = np.full(len(fingerprints), UNSEEN, np.int8)
        for row, fingerprint in enumerate(fingerprints.tolist()):
            for level, copies in left.items():
                if copies[fingerprint] > 0:
                    copies[fingerprint] -= 1
                    levels[row] = level
                    break
        return levels


def input_fingerprints(inputs: NDArray[Any], scaling: Scaling, pictures: bool) -> Fingerprints:
    """Return a fingerprint, without its answer part, for each row of unscaled inputs."""
    inputs = scaling.filled(inputs)
    if pictures:  # a picture is the same one after it is saved with 8 bits a pixel
        rows = (np.rint(row * 255) for row in inputs)
    else:  # numbers count to seven digits, which would not tell one timestamp from the next
        offset = np.where(np.abs(scaling.mean) / _LARGE_OFFSET > scaling.spread, scaling.mean, 0)
        rows = (row - offset for row in inputs)
    return _digests(rows, _INPUT_BYTES) << np.uint64(8 * _ANSWER_BYTES)


def example_fingerprints(problem: Problem) -> Fingerprints:
    """Return a fingerprint for each example in the problem's dataset."""
    dataset = problem.dataset
    inputs = input_fingerprints(dataset.inputs, problem.scaling, pictures=dataset.image_size is not None)
    return inputs | _digests(problem.truth, _ANSWER_BYTES)


def input_parts(fingerprints: Fingerprints) -> Fingerprints:
    return fingerprints & _INPUT_BITS


def name_fingerprints(names: Iterable[str]) -> Fingerprints:
    digests = [_digest(name.encode("utf-8", "backslashreplace"), 8) for name in names]
    return np.array(digests, np.uint64)


def _digests(rows: Iterable[NDArray[Any]], size: int) -> Fingerprints:
    # Adding zero gives −0 the bytes of 0. Stored files depend on these exact bytes.
    return np.array([_digest(np.asarray(row + 0.0, "<f4").tobytes(), size) for row in rows], np.uint64)


def _digest(content: bytes, size: int) -> int:
    return int.from_bytes(blake2b(content, digest_size=size).digest(), "big")


def _union(one: Fingerprints, other: Fingerprints) -> Fingerprints:
    """Return each fingerprint as often as it occurs in the array that has more of it."""
    copies = Counter(one.tolist()) | Counter(other.tolist())
    return np.array(sorted(copies.elements()), np.uint64)
