"""Whether two rows of a study differ by more than noise."""

import math
from typing import NamedTuple

import numpy as np

from mlpsim.experiment.studies.study import Study

CONFIDENCE = 0.95
_ROUNDING = 1e-6  # of a score; weights have single precision

# Why no test is made, as tables and JSON name it.
DIVERGED, UNFINISHED, ONE_RUN = "diverged", "unfinished", "one run"
NO_VARIATION, SAME_GAP = "did not vary", "same gap"


class Difference(NamedTuple):
    """The first row's mean less the second's. It has an interval and a p-value unless it is `untested`."""

    measure: str
    pairs: int
    difference: float
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    untested: str | None = None
    diverged: tuple[tuple[int, int], ...] = ()  # for each row, so many of so many runs


def compare(study: Study, first: int, second: int, measure: str) -> Difference:
    """A paired t-test over the runs that both have. Folds share training data, so they count for less."""
    ours, theirs = study.values(first, measure), study.values(second, measure)
    pairs = np.array([(ours[cell], theirs[cell]) for cell in ours if cell in theirs]).reshape(-1, 2)
    with np.errstate(all="ignore"):
        gaps = pairs[:, 0] - pairs[:, 1]
        mean = float(gaps.mean()) if len(gaps) else math.nan
    found = Difference(measure, len(gaps), mean)
    diverged = tuple((study.diverged(row), len(study.of_row(row))) for row in (first, second))
    if any(count for count, _ in diverged):  # one such score swamps the variance, and all looks like noise
        return found._replace(untested=DIVERGED, diverged=diverged)
    if len(gaps) < 2 or not np.isfinite(gaps).all():
        repeated = study.plan.run_count > len(study.plan.rows)
        return found._replace(untested=UNFINISHED if repeated or not len(gaps) else ONE_RUN)
    if np.ptp(gaps) <= (rounding := _ROUNDING * np.abs(pairs).max()):
        return found._replace(untested=NO_VARIATION if np.ptp(pairs[:, 0]) <= rounding else SAME_GAP)
    from scipy import stats  # slow to import

    overlap = 1 / (study.plan.folds - 1) if study.plan.folds else 0  # Nadeau and Bengio's correction
    error = math.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + overlap))
    reach = error * float(stats.t.ppf((1 + CONFIDENCE) / 2, len(gaps) - 1))
    p_value = 2 * float(stats.t.sf(abs(mean) / error, len(gaps) - 1))
    return found._replace(interval=(mean - reach, mean + reach), p_value=p_value)


def verdict(found: Difference, first: str, second: str) -> str:
    """In plain words, given the rows' names."""
    if found.p_value is None:
        sentence = _why_untested(found, first, second)
    elif found.p_value >= 1 - CONFIDENCE:
        sentence = f"The difference between {first} and {second} could well be noise."
    else:
        first_wins = (found.difference < 0) == (found.measure == "error")
        better, worse = (first, second) if first_wins else (second, first)
        sentence = f"{better} beats {worse} by more than noise."
    return sentence[:1].upper() + sentence[1:]


def _why_untested(found: Difference, first: str, second: str) -> str:
    both = f"{first} and {second}"
    if found.untested == DIVERGED:
        named = [
            f"{name} diverged" + f" in {count:,} of {runs:,} runs" * (runs > 1)
            for name, (count, runs) in zip((first, second), found.diverged, strict=True)
            if count
        ]
        return f"{', and '.join(named)}. That is a failure and not noise, so no test is made."
    if found.untested == NO_VARIATION:
        return f"The runs of {both} did not vary, so there is no noise to test against."
    if found.untested == SAME_GAP:
        same = "differed by the same amount" if found.difference else "scored the same"
        return f"{both} {same} in every pair of runs. The gap did not vary, so no test is made."
    if found.untested == UNFINISHED:
        return f"Too few runs of {both} have finished to tell a difference from noise. Let the study go on."
    return "One run of each cannot tell a difference from noise. Ask for more seeds or folds."
