"""Whether two rows of a study differ by more than noise."""

import math
from typing import NamedTuple

import numpy as np

from mlpsim.experiment.studies.study import Study

CONFIDENCE = 0.95


class Difference(NamedTuple):
    """The first row's mean less the second's. Without two pairs there is no interval and no p-value."""

    measure: str
    pairs: int
    difference: float
    interval: tuple[float, float] | None
    p_value: float | None


def compare(study: Study, first: int, second: int, measure: str) -> Difference:
    """A paired t-test over the runs that both have. Folds share training data, so they count for less."""
    ours, theirs = study.values(first, measure), study.values(second, measure)
    gaps = np.array([ours[cell] - theirs[cell] for cell in ours if cell in theirs])
    mean = float(gaps.mean()) if len(gaps) else math.nan
    if len(gaps) < 2 or not np.isfinite(gaps).all():
        return Difference(measure, len(gaps), mean, None, None)
    from scipy import stats  # slow to import

    overlap = 1 / (study.plan.folds - 1) if study.plan.folds else 0  # Nadeau and Bengio's correction
    error = math.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + overlap))
    reach = error * float(stats.t.ppf((1 + CONFIDENCE) / 2, len(gaps) - 1))
    p_value = 2 * float(stats.t.sf(abs(mean) / error, len(gaps) - 1)) if error else float(mean == 0)
    return Difference(measure, len(gaps), mean, (mean - reach, mean + reach), p_value)


def verdict(found: Difference, first: str, second: str) -> str:
    """In one plain sentence, given the rows' names."""
    if found.p_value is None:
        return "One run of each cannot tell a difference from noise. Ask for more seeds or folds."
    if found.p_value >= 1 - CONFIDENCE:
        return f"The difference between {first} and {second} could well be noise."
    better, worse = (
        (first, second) if (found.difference < 0) == (found.measure == "error") else (second, first)
    )
    return f"{better[:1].upper()}{better[1:]} beats {worse} by more than noise."
