"""Pruning a run: removing weights, putting them back, retraining, and the loop that does both."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.history import History
from mlpsim.experiment.run import STOPPING_KEYS, Intervention, Run
from mlpsim.experiment.view_options.pruning import AUTO, ORDER_CHOICES
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.refitting import refitted
from mlpsim.learning.pruning.study import PruningAnalysis
from mlpsim.learning.state import Scores, State, measure
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Layer

AUTO_ORDERS = ("obd", "magnitude")  # auto takes the less harmful, anew for each cut
BITE = 0.2  # the share of the remaining weights that one round of the loop takes
MOST_LOST_ACCURACY, MOST_ERROR_GROWTH = 0.01, 1.2  # before pruning is said to hurt
REFITTING_EPOCHS = 100
_PRUNED, _RETRAINED = "pruned", "retrained"
_COUNTED = re.compile(rf"{_PRUNED} (\d+) weights?")  # the mark on a sparse network


class Stop(NamedTuple):
    """Where a retraining ended."""

    share: float
    scores: Scores


class Past(NamedTuple):
    """How a pruned network came about."""

    first: PruningAnalysis  # of the network before any of it
    stops: tuple[Stop, ...] = ()
    order: str = ""
    uncut: Run | None = None  # the run before the latest removal, until it trains again


# Beside the runs rather than in them: this is no part of a result, and a project file need not carry it.
_PASTS: WeakKeyDictionary[State, Past] = WeakKeyDictionary()
_TRAINED: WeakKeyDictionary[State, bool] = WeakKeyDictionary()  # views ask for every frame


def is_trained(run: Run) -> bool:
    """One that was imported, or taught in Drive, is too, although its run has not begun."""
    if run.begun or (run.method.grows and len(run.final_network.layers) > 1):
        return True
    if run.state not in _TRAINED:
        fresh = run.method.first_state(run.problem, run.experiment).network
        _TRAINED[run.state] = not np.array_equal(flat.values(fresh), flat.values(run.final_network))
    return _TRAINED[run.state]


def removed(run: Run) -> int:
    if _is_sparse(run):
        return max(
            (int(found[1]) for mark in run.marks if (found := _COUNTED.fullmatch(mark.text))), default=0
        )
    masks = [layer.exists for layer in _prunable_layers(run) if layer.exists is not None]
    return sum(mask.size - int(np.count_nonzero(mask)) for mask in masks)


def original(run: Run) -> int:
    """The weights before any pruning, biases aside."""
    count = removed(run)
    for layer in _prunable_layers(run):
        if layer.exists is None:
            count += layer.units * layer.fan_in
        else:
            count += int(np.count_nonzero(layer.exists[:, :-1]))
    return count


def never_wired(run: Run) -> flat.Mask:
    """What is no matter for pruning: a committee's votes, and the inputs that C2FS did not give a unit."""
    network = run.final_network
    if not _is_sparse(run):
        return flat.in_joints(network)
    first = past_of(run).first.network
    return ~flat.existing(first if first.sizes == network.sizes else study_of(run).network)


def share_removed(run: Run) -> float:
    return removed(run) / max(original(run), 1)


def is_freshly_cut(run: Run) -> bool:
    """Whether it has not trained since weights were removed."""
    here = [mark.text for mark in run.marks if mark[:2] == (run.state.epoch, run.state.position)]
    return past_of(run).uncut is not None or (bool(here) and all(text.startswith(_PRUNED) for text in here))


def is_from_pruning(mark: Intervention) -> bool:
    """Return whether the mark records a cut, or the retraining after one."""
    return mark.text.startswith((_PRUNED, _RETRAINED))


def was_pruned(run: Run) -> bool:
    return any(mark.text.startswith(_PRUNED) for mark in run.marks)


def standing(run: Run) -> str:
    """In a sentence, if pruning or its retraining was the last thing to happen; else empty."""
    here = [mark.text for mark in run.marks if mark[:2] == (run.state.epoch, run.state.position)]
    if not any(text.startswith(_PRUNED) for text in here) or not (gone := removed(run)):
        return ""
    since = "not yet retrained" if is_freshly_cut(run) or _RETRAINED not in here else "the rest retrained"
    return f"{gone:,} of {original(run):,} weights removed, and {since}."


def history_with_cuts(run: Run) -> History:
    """With a second point at each epoch where weights went, since a cut takes no epoch."""
    places = {mark[:2] for mark in run.marks if mark.text.startswith(_PRUNED)}
    cuts = [each.state for each in run.anchors[1:] if each.forced and each.place in places]
    if not cuts:
        return run.history
    history, epochs = run.history, [state.epoch for state in cuts]
    at = np.searchsorted(history.epochs, epochs, side="right")
    scores = np.insert(history.scores, at, [state.latest.scores for state in cuts], axis=0)
    return History(np.insert(history.epochs, at, epochs), scores)


def kept_scores(run: Run) -> Scores:
    state = run.state
    known = [each.scores for each in (state.best, state.latest) if each.network is run.final_network]
    return known[0] if known else measure(run.final_network, run.problem)


def past_of(run: Run) -> Past:
    if run.state in _PASTS:
        return _PASTS[run.state]
    for anchor in reversed(run.anchors if removed(run) else ()):
        if anchor.state in _PASTS and anchor.problem is run.problem:
            return _PASTS[anchor.state]._replace(uncut=None)
    return Past(_study(run))


def study_of(run: Run) -> PruningAnalysis:
    """Of the network that the slider takes weights from, and gives them back to."""
    return _study(_uncut(run))


def removed_to(run: Run, order: str, count: int, report: Report = no_report) -> Run:
    """With `count` weights gone in all. Those removed since it last trained come back first."""
    uncut = _uncut(run)
    if count == removed(run) and uncut is run:
        return run
    if order == AUTO:
        order = _less_harmful_order(_study(uncut), count, report)
    if count == removed(run) and past_of(run).order == order:
        return run
    return _cut(uncut, order, count, report)


def order_in_use(run: Run, chosen: str) -> str:
    """Return the order that `chosen` stands for. Auto stands for that of the latest cut, or else saliency."""
    if chosen != AUTO:
        return chosen
    latest = past_of(run).order
    return latest if latest in AUTO_ORDERS else AUTO_ORDERS[0]


def is_ranked(run: Run, order: str) -> bool:
    """Return whether the weights are already ranked in this order, so that a cut is quick."""
    return all(study_of(run).knows("order", name) for name in (AUTO_ORDERS if order == AUTO else [order]))


def retraining_epochs(run: Run) -> int:
    """A fifth of what the network had before it was first pruned."""
    if not run.method.retrains_itself:
        return REFITTING_EPOCHS
    first = next((mark.epoch for mark in run.marks if mark.text.startswith(_PRUNED)), run.state.epoch)
    return max(first // 5, 10)


def retrained(run: Run, epochs: int | None = None, report: Report = no_report) -> Run:
    past, epochs = past_of(run), epochs or retraining_epochs(run)
    if run.method.retrains_itself:
        start = _forgetting_best(run)
        _PASTS[start.state] = past._replace(uncut=None)
        after = _trained_on(start, epochs, report)
    else:
        with one_thread():
            objective = _study(run).objective
            network = refitted(run.final_network, run.problem, objective, epochs, run.keeps_best, report)
        after = run.with_network(_RETRAINED, network)
    share = share_removed(after)
    stops = (*(stop for stop in past.stops if stop.share < share), Stop(share, kept_scores(after)))
    _PASTS[after.state] = Past(past.first, stops, past.order)
    return after


def rounds(
    run: Run, order: str, goal: float | None, epochs: int | None = None, report: Report = no_report
) -> Iterator[Run]:
    """Removes a few weights and retrains, again and again: up to the share `goal`, or until it hurts."""
    before, total = past_of(run).first.scores, original(run)
    counts, last = [removed(run)], total - 1 if goal is None else _count(run, goal)
    while counts[-1] < last:
        counts.append(min(counts[-1] + math.ceil(BITE * (total - counts[-1])), last))
    counts = counts[1:] or counts
    for done, count in enumerate(counts):
        progress = portion(report, done / len(counts), (done + 1) / len(counts))
        run = _cut(run, order, count, portion(progress, 0, 0.2))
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
    """With `share` of the original weights gone, or with None as many as can be spared."""
    if order not in ORDER_CHOICES:
        raise unknown_name("order", order, ORDER_CHOICES)
    if not is_trained(run):
        raise InputError("This network has not been trained, so no weight matters more than another yet.")
    if share is not None and not retrain:
        return _cut(run, order, _count(run, share), report)
    for after in rounds(run, order, share, epochs, report):
        run = after
    return run


def apply(workspace: Workspace, change: Callable[[Run], Run], gesture: object = None) -> None:
    """Retraining adds epochs, which is no reason to refuse it where a walkthrough has locked their number."""
    locked, workspace.locked = workspace.locked, workspace.locked - {"epochs"}
    try:
        workspace.intervene(change, gesture)
    finally:
        workspace.locked = locked


def _prunable_layers(run: Run) -> tuple[Layer, ...]:
    """Return all layers but those that add up a committee's members."""
    network = run.final_network
    return network.layers[: len(network.layers) - flat.joints(network)]


def _is_sparse(run: Run) -> bool:
    """Whether it had holes before any pruning, so that counting them tells nothing."""
    return run.method.chosen_inputs(run.state, run.final_network) is not None


def _study(run: Run) -> PruningAnalysis:
    cross_entropy = run.method.follows_gradient and run.experiment.cross_entropy
    return PruningAnalysis(run.final_network, run.problem, cross_entropy, run.experiment.seed, removed(run))


def _uncut(run: Run) -> Run:
    uncut = _PASTS[run.state].uncut if run.state in _PASTS else None
    if uncut is None:
        return run
    return uncut if uncut.experiment == run.experiment else uncut.with_live_settings(run.experiment)


def _count(run: Run, share: float) -> int:
    if not 0 <= share <= 1:
        raise InputError(f"The fraction to remove must be from 0 to 1, such as 0.6, and not {share:g}.")
    count = round(share * original(run))
    if count < removed(run):
        raise InputError(
            f"{share_removed(run):.1%} of the original weights are gone already, so the fraction to remove "
            f"must be larger than {share:g}."
        )
    return count


def _cut(run: Run, order: str, count: int, report: Report) -> Run:
    study = _study(run)
    count = min(count, study.original)
    if count <= study.gone:
        return run
    if order == AUTO:
        order = _less_harmful_order(study, count, report)
    network = study.order(order, report).applied(study.network, count - study.gone)
    amount = f"{count} weight{'s' * (count > 1)}" if _is_sparse(run) else f"{count / study.original:.0%}"
    after = run.with_network(f"{_PRUNED} {amount}", network)
    _PASTS[after.state] = past_of(run)._replace(order=order, uncut=run)
    return after


def _less_harmful_order(study: PruningAnalysis, count: int, report: Report) -> str:
    """Try both orders up to `count` weights gone, and return the one that leaves the lower training error.

    Saliency is only an estimate. It fails where units saturate, as a cascade's do, and where inputs are
    correlated, as pixels are. Magnitude fails where the inputs or units differ in scale.
    """
    objective, errors = study.objective, {}
    with one_thread():
        for name in AUTO_ORDERS:
            network = study.order(name, report).applied(study.network, max(count - study.gone, 0))
            errors[name] = objective.error(network, network.outputs(objective.inputs))
    return min(errors, key=errors.__getitem__)


def _forgetting_best(run: Run) -> Run:
    """From the kept weights, which then lose their claim, or "keep best" could undo the retraining."""
    state = run.method.with_network(run.state, run.final_network, run.problem, run.experiment)
    if len(run.problem.validation):
        beaten = state.best.scores._replace(validation_error=math.inf)
        state = replace(state, best=replace(state.best, scores=beaten))
    return run.intervened(_RETRAINED, state)


def _trained_on(run: Run, epochs: int, report: Report) -> Run:
    """For all of `epochs`, whatever rule stopped it before."""
    first, own = run.state.epoch, {key: getattr(run.experiment, key) for key in STOPPING_KEYS}
    unstopped = {"patience": None, "target_error": None, "target_accuracy": None, "epochs": first + epochs}
    going = run.with_live_settings(run.experiment.updated(unstopped))
    after = going.finished(lambda now: report((now.state.epoch - first) / epochs))
    if after.state.diverged:
        raise InputError("Retraining diverged, so it was dropped. Lower the learning rate and try again.")
    return after.with_live_settings(
        after.experiment.updated(own | {"epochs": max(own["epochs"], first + epochs)})
    )


def _hurts(before: Scores, run: Run) -> bool:
    """On the validation examples if there are any. One more mistake there may be luck, so it is allowed."""
    now, held_out = kept_scores(run), len(run.problem.validation)
    error, accuracy = (2, 3) if held_out else (0, 1)
    if not run.problem.coding.classes:
        return now[error] > MOST_ERROR_GROWTH * before[error]
    allowed = max(MOST_LOST_ACCURACY, 1 / held_out if held_out else 0)
    return now[accuracy] < before[accuracy] - allowed - 1e-9
