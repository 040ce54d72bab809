"""Retrains a pruned run, and repeats removing and retraining."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.data.readers.progress import in_steps
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.pruning.counts import (
    PRUNED,
    RETRAINED,
    is_trained,
    kept_scores,
    original,
    removed,
    share_removed,
)
from mlpsim.experiment.pruning.cutting import (
    PruningHistory,
    RetrainedPoint,
    analysis_of,
    cut,
    histories,
    pruning_history_of,
)
from mlpsim.experiment.run import NEVER_STOPPING, STOPPING_KEYS, Run
from mlpsim.experiment.view_options.pruning import ORDER_CHOICES
from mlpsim.learning.pruning.refitting import refitted
from mlpsim.learning.state import Scores
from mlpsim.learning.threads import one_thread

ROUND_SHARE = 0.2  # the share of the remaining weights that one round of the loop takes
MOST_LOST_ACCURACY, MOST_ERROR_GROWTH = 0.01, 1.2  # before pruning is said to hurt
REFITTING_EPOCHS = 100


def retraining_epochs(run: Run) -> int:
    """Return a fifth of the epochs that the network had before it was first pruned."""
    if not run.method.retrains_itself:
        return REFITTING_EPOCHS
    first = next((mark.epoch for mark in run.interventions if mark.text.startswith(PRUNED)), run.state.epoch)
    return max(first // 5, 10)


def retrained(run: Run, epochs: int | None = None, report: Report = no_report) -> Run:
    past, epochs = pruning_history_of(run), epochs or retraining_epochs(run)
    if run.method.retrains_itself:
        start = _with_best_reset(run)
        histories(start.state).append(past._replace(uncut=None))
        after = _trained_on(start, epochs, report)
    else:
        with one_thread():
            objective = analysis_of(run).objective
            network = refitted(run.final_network, run.problem, objective, epochs, run.keeps_best, report)
        after = run.with_network(RETRAINED, network)
    share = share_removed(after)
    stops = (*(stop for stop in past.stops if stop.share < share), RetrainedPoint(share, kept_scores(after)))
    histories(after.state).append(PruningHistory(past.first, stops, past.order))
    return after


def rounds(
    run: Run, order: str, goal: float | None, epochs: int | None = None, report: Report = no_report
) -> Iterator[Run]:
    """Yield the run after each round of removing and retraining, up to `goal` or until its score drops."""
    before, total = pruning_history_of(run).first.scores, original(run)
    counts, last = [removed(run)], total - 1 if goal is None else count_for_share(run, goal)
    while counts[-1] < last:
        counts.append(min(counts[-1] + math.ceil(ROUND_SHARE * (total - counts[-1])), last))
    for count, progress in in_steps(counts[1:] or counts, report):
        run = cut(run, order, count, portion(progress, 0, 0.2))
        run = retrained(run, epochs, portion(progress, 0.2, 1))
        if goal is None and _hurts(before, run):
            return
        yield run


def pruned(
    run: Run,
    order: str,
    share: float | None,
    retrain: bool = True,
    epochs: int | None = None,
    report: Report = no_report,
) -> Run:
    """Return the run with `share` of the original weights gone, or with None as many as can be spared."""
    if order not in ORDER_CHOICES:
        raise unknown_name("order", order, ORDER_CHOICES)
    if not is_trained(run):
        raise InputError("This network has not been trained, so no weight matters more than another yet.")
    if share is not None and not retrain:
        return cut(run, order, count_for_share(run, share), report)
    for after in rounds(run, order, share, epochs, report):
        run = after
    return run


def count_for_share(run: Run, share: float) -> int:
    if not 0 <= share <= 1:
        raise InputError(f"The fraction to remove must be from 0 to 1, such as 0.6, and not {share:g}.")
    count = round(share * original(run))
    if count < removed(run):
        raise InputError(
            f"{share_removed(run):.1%} of the original weights are gone already, so the fraction to remove "
            f"must be larger than {share:g}."
        )
    return count


def _with_best_reset(run: Run) -> Run:
    """Restart from the kept weights and reset the best score, or "keep best" could undo the retraining."""
    state = run.method.with_network(run.state, run.final_network, run.problem, run.experiment)
    if len(run.problem.validation):
        beaten = state.best.scores._replace(validation_error=math.inf)
        state = replace(state, best=replace(state.best, scores=beaten))
    return run.intervened(RETRAINED, state)


def _trained_on(run: Run, epochs: int, report: Report) -> Run:
    """Train for all of `epochs`, whatever rule stopped the run before."""
    first, own = run.state.epoch, {key: getattr(run.experiment, key) for key in STOPPING_KEYS}
    going = run.with_live_settings(run.experiment.updated({**NEVER_STOPPING, "epochs": first + epochs}))
    after = going.finished(lambda now: report((now.state.epoch - first) / epochs))
    if after.state.diverged:
        raise InputError("Retraining diverged, so it was dropped. Lower the learning rate and try again.")
    return after.with_live_settings(
        after.experiment.updated(own | {"epochs": max(own["epochs"], first + epochs)})
    )


def _hurts(before: Scores, run: Run) -> bool:
    """Judge by the validation examples, if any. One more mistake there may be luck, so it is allowed."""
    now, held_out = kept_scores(run), len(run.problem.validation)
    split = "validation" if held_out else "train"
    error, accuracy = Scores._fields.index(f"{split}_error"), Scores._fields.index(f"{split}_accuracy")
    if not run.problem.coding.classes:
        return now[error] > MOST_ERROR_GROWTH * before[error]
    allowed = max(MOST_LOST_ACCURACY, 1 / held_out if held_out else 0)
    return now[accuracy] < before[accuracy] - allowed - 1e-9
