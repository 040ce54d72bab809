import numpy as np
import pytest

from mlpsim.experiment.history import MOST_POINTS, History
from mlpsim.learning.state import Scores


def grown(*lengths):
    """A history whose errors are the number of their epoch, and whose accuracies stay at zero."""
    history, epoch = History.starting_at(Scores(0, 0, 0, 0)), 0
    for length in lengths:
        history = history.extended(np.arange(epoch + 1.0, epoch + length + 1)[:, None] * [1, 0, 1, 0])
        epoch += length
    return history


def test_a_short_run_keeps_every_epoch():
    assert grown(3, 0, MOST_POINTS - 3).epochs.tolist() == list(range(MOST_POINTS + 1))


@pytest.mark.parametrize("epochs", [MOST_POINTS + 1, 2 * MOST_POINTS, 2 * MOST_POINTS + 1, 333_333])
def test_a_long_run_is_thinned_evenly_and_keeps_both_ends(epochs):
    history = grown(epochs)
    assert MOST_POINTS / 2 < len(history.epochs) <= MOST_POINTS + 1
    assert (history.epochs[0], history.epochs[-1]) == (0, epochs)
    assert len(set(np.diff(history.epochs[:-1]))) == 1
    assert np.array_equal(history.curve("validation_error"), history.epochs)


def test_thinning_does_not_depend_on_the_chunks():
    lengths = np.random.default_rng(0).integers(1, 3000, 60)
    pieces, whole = grown(*lengths), grown(lengths.sum())
    assert np.array_equal(pieces.epochs, whole.epochs)
    assert np.array_equal(pieces.scores, whole.scores)


def test_thinning_keeps_the_highest_accuracy_up_to_every_epoch():
    scores = np.random.default_rng(0).random((100_000, 4)).round(4)
    history = History.starting_at(Scores(*scores[0]))
    for chunk in np.array_split(scores[1:], 37):
        history = history.extended(chunk)
    assert len(history.epochs) < MOST_POINTS
    for last in (99_999, 3_001, 77):
        then = history.until(last, Scores(*scores[last]))
        for split, column in (("train", 1), ("validation", 3)):
            accuracies = scores[: last + 1, column]
            assert then.highest_accuracy(split) == (accuracies.max(), accuracies.argmax())


def test_a_regression_has_no_highest_accuracy():
    assert History.starting_at(Scores(1, np.nan, 1, np.nan)).highest_accuracy("validation") is None
