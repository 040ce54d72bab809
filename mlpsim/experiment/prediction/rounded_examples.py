"""Fingerprints by which a table's examples are still known after it was saved with fewer digits.

They are hashes of a few columns, rounded as far as the examples stay apart. Rounding a number to more
decimals first does not change the result, unless it lands exactly halfway, and then both sides are tried.
"""

import itertools
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats

MOST_DECIMALS = 40
_MOST_COLUMNS = 12
_MOST_HALFWAY_NUMBERS = 6  # in one example; each doubles the hashes to try
# A hash is short, so that one guess in a thousand matches by chance. Trying every possible example then
# gives mostly false ones.
_SPARE_BITS = 10


@dataclass(frozen=True, eq=False)
class RoundedExamples:
    columns: list[int]  # places among the inputs
    decimals: list[int]  # for each of those
    trained: NDArray[np.uint64]
    validated: NDArray[np.uint64]

    @classmethod
    def of(
        cls, inputs: Floats, trained: NDArray[np.bool_], validated: NDArray[np.bool_]
    ) -> "RoundedExamples | None":
        """Return the fingerprints of the marked rows, or None if rounding is of no use for these inputs."""
        variety = np.array([len(np.unique(column)) for column in inputs[:1000].T])
        columns = np.argsort(-variety, kind="stable")[: min(_MOST_COLUMNS, np.count_nonzero(variety > 2))]
        values = inputs[:, columns].astype(np.float64)
        if not (len(columns) and np.isfinite(values).all()):
            return None
        spreads, distinct = values.std(axis=0), len({hash(row.tobytes()) for row in inputs})
        for extra_digits in range(6):
            decimals = np.clip(extra_digits - np.floor(np.log10(spreads)), -MOST_DECIMALS, MOST_DECIMALS)
            scaled = values * 10.0**decimals
            rounded = np.rint(scaled)
            if np.abs(scaled - rounded).max() < 0.01:  # the table has no more digits than these
                return None
            chance_of_a_match = distinct / np.prod(spreads * 10.0**decimals)
            if chance_of_a_match < 0.01 and len(np.unique(rounded, axis=0)) >= 0.995 * distinct:
                count = int((trained | validated).sum())
                hashes = np.array([_hash(row, count) for row in rounded], np.uint64)
                grid = columns.tolist(), decimals.astype(int).tolist()
                return cls(*grid, np.sort(hashes[trained]), np.sort(hashes[validated]))
        return None

    def find(self, inputs: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Return which rows were trained on and which validated on, unless so few match that it is chance."""
        was_trained, was_validated = np.zeros((2, len(inputs)), np.bool_)
        if max(self.columns) >= inputs.shape[1]:
            return was_trained, was_validated
        trained, validated = set(self.trained.tolist()), set(self.validated.tolist())
        count = len(self.trained) + len(self.validated)
        scaled = np.nan_to_num(inputs[:, self.columns]) * 10.0 ** np.array(self.decimals)
        is_halfway = np.abs(scaled % 1 - 0.5) <= 2 * np.finfo(inputs.dtype).eps * np.abs(scaled)
        for row, numbers in enumerate(scaled):
            rounded, halfway = np.rint(numbers), np.flatnonzero(is_halfway[row])[:_MOST_HALFWAY_NUMBERS]
            for sides in itertools.product((0, 1), repeat=len(halfway)):
                rounded[halfway] = np.floor(numbers[halfway]) + sides
                found = _hash(rounded, count)
                was_trained[row] |= found in trained
                was_validated[row] |= found in validated
        if np.count_nonzero(was_trained | was_validated) < max(3, min(count, len(inputs)) / 10):
            was_trained[:] = was_validated[:] = False
        return was_trained, was_validated


def _hash(rounded: Floats, count: int) -> int:
    """Return the hash of one of `count` examples. Adding zero gives −0 the bytes of 0."""
    digest = blake2b(np.asarray(rounded + 0.0, "<f8").tobytes(), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> (64 - count.bit_length() - _SPARE_BITS)
