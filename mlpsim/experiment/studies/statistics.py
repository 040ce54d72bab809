"""Tests whether two rows of a study differ by more than noise. See docs/reference/compare.md."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.studies.study import MEASURE_NAMES, Study, Trial

CONFIDENCE = 0.95
METHOD = (
    "The noise counts both the seeds and the draw of the examples. "
    "Intervals and p-values allow for the number of rows that could be compared."
)
_ROUNDING = 1e-6  # of a score; weights have single precision

# Why no test is made, as tables and JSON name it.
DIVERGED, UNFINISHED, ONE_RUN = "diverged", "unfinished", "one run"
NO_VARIATION, SAME_GAP = "did not vary", "same gap"
ONE_EXAMPLE, OLDER_STUDY = "one example", "older study"
RARE_CLASS = "rare class"


class Difference(NamedTuple):
    """Holds the first row's mean less the second's, with an interval and a p-value unless `untested`."""

    measure: str
    pairs: int
    difference: float
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    untested: str | None = None
    diverged: tuple[tuple[int, int], ...] = ()  # for each row, so many of so many runs


class _Noise(NamedTuple):
    """Holds what one source of noise adds to the variance of the difference."""

    variance: float
    degrees_of_freedom: int


def compare(study: Study, first: int, second: int, measure: str) -> Difference:
    """Test the difference between two rows, over the folds and seeds that both have finished."""
    ours, theirs = study.values(first, measure), study.values(second, measure)
    cells = [cell for cell in ours if cell in theirs]
    pairs = np.array([(ours[cell], theirs[cell]) for cell in cells]).reshape(-1, 2)
    with np.errstate(all="ignore"):
        gaps = pairs[:, 0] - pairs[:, 1]
        mean = float(gaps.mean()) if len(gaps) else math.nan
    found = Difference(measure, len(gaps), mean)
    diverged = tuple((study.diverged(row), len(study.of_row(row))) for row in (first, second))
    if any(count for count, _ in diverged):  # one such score swamps the variance, and all looks like noise
        return found._replace(untested=DIVERGED, diverged=diverged)
    if measure == "roc_auc" and not np.isfinite(gaps).all():
        return found._replace(untested=RARE_CLASS)
    if len(gaps) < 2 or not np.isfinite(gaps).all():
        repeated = study.plan.run_count > len(study.plan.rows)
        return found._replace(untested=UNFINISHED if repeated or not len(gaps) else ONE_RUN)

    shared = set(cells)
    trials = [[t for t in study.of_row(row) if (t.fold, t.seed) in shared] for row in (first, second)]
    if any(trial.deviations is None for trial in trials[0] + trials[1]):
        return found._replace(untested=OLDER_STUDY)
    if study.plan.folds:
        noises = [_noise_of_folds(gaps, np.array([fold for fold, _ in cells]), study.plan.folds)]
    else:
        noises = [_noise_of_mean(gaps), _noise_of_examples(trials[0], trials[1], measure)]
    if measure == "roc_auc" and not all(math.isfinite(noise.variance) for noise in noises):
        return found._replace(untested=RARE_CLASS)
    if not all(noise.degrees_of_freedom for noise in noises):
        return found._replace(untested=UNFINISHED if study.plan.folds else ONE_EXAMPLE)
    rounding = _ROUNDING * np.abs(pairs).max()
    if sum(noise.variance for noise in noises) <= rounding**2:
        return found._replace(untested=NO_VARIATION if np.ptp(pairs[:, 0]) <= rounding else SAME_GAP)
    return _tested(found, noises, math.comb(len(study.plan.rows), 2))


def _noise_of_mean(gaps: NDArray[np.float64]) -> _Noise:
    """Return the variance of the mean of independent gaps."""
    if len(gaps) == 1:
        return _Noise(0, 0)
    return _Noise(float(gaps.var(ddof=1)) / len(gaps), len(gaps) - 1)


def _noise_of_folds(gaps: NDArray[np.float64], folds: NDArray[np.int64], fold_count: int) -> _Noise:
    """Return the noise between folds, with Nadeau and Bengio's correction for shared training data.

    Folds differ in both their examples and their seeds. More seeds score the same examples again, so they
    are averaged within each fold and add no degrees of freedom.
    """
    means = np.array([gaps[folds == fold].mean() for fold in np.unique(folds)])
    variance, degrees = _noise_of_mean(means)
    return _Noise(variance * (1 + len(means) / (fold_count - 1)), degrees)


def _noise_of_examples(first: list[Trial], second: list[Trial], measure: str) -> _Noise:
    """Return the noise of drawing the one validation set on which two rows' runs were scored."""
    column = list(MEASURE_NAMES).index(measure)
    ours, theirs = (
        np.array([trial.deviations for trial in trials]).mean(axis=0)[:, column] for trials in (first, second)
    )
    degrees = min(len(ours), len(theirs)) - 1
    if len(ours) != len(theirs):  # the rows were scored on different examples, so their blocks do not pair
        return _Noise(float(ours @ ours + theirs @ theirs), degrees)
    return _Noise(float(((ours - theirs) ** 2).sum()), degrees)


def _tested(found: Difference, noises: list[_Noise], comparisons: int) -> Difference:
    """Add the interval and the p-value of a t-test, with Šidák's correction for so many `comparisons`.

    Every pair of rows counts as a comparison, since the best row is itself chosen by its score.
    """
    from scipy import special  # slow to import; stdtr is Student's t distribution, and stdtrit its inverse

    variance = sum(noise.variance for noise in noises)
    # These are Welch and Satterthwaite's degrees of freedom for a sum of variances.
    degrees = 1 / sum((noise.variance / variance) ** 2 / noise.degrees_of_freedom for noise in noises)
    error, mean = math.sqrt(variance), found.difference
    reach = error * float(special.stdtrit(degrees, (1 + CONFIDENCE ** (1 / comparisons)) / 2))
    p_alone = 2 * float(special.stdtr(degrees, -abs(mean) / error))
    p_value = 1.0 if p_alone >= 1 else -math.expm1(comparisons * math.log1p(-p_alone))
    return found._replace(interval=(mean - reach, mean + reach), p_value=p_value)


def verdict(found: Difference, first: str, second: str) -> str:
    """Return the result of the test in plain words, given the rows' names."""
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
            f"{name} diverged in {count:,} of {runs:,} runs" if runs > 1 else f"{name} diverged"
            for name, (count, runs) in zip((first, second), found.diverged, strict=True)
            if count
        ]
        return f"{', and '.join(named)}. That is a failure and not noise, so no test is made."
    if found.untested == NO_VARIATION:
        return f"The runs of {both} did not vary, so there is no noise to test against."
    if found.untested == SAME_GAP:
        same = "differed by the same amount" if found.difference else "scored the same"
        return f"{both} {same} in every pair of runs. The gap did not vary, so no test is made."
    if found.untested == ONE_EXAMPLE:
        return "One held-out example or group cannot tell a difference from noise. Ask for folds."
    if found.untested == RARE_CLASS:
        return "A class has too few held-out examples to test a difference in ROC area."
    if found.untested == OLDER_STUDY:
        return "This study was saved without the scores that a test needs. Run it again for a verdict."
    if found.untested == UNFINISHED:
        return f"Too few runs of {both} have finished to tell a difference from noise. Let the study go on."
    return "One run of each cannot tell a difference from noise. Ask for more seeds or folds."
