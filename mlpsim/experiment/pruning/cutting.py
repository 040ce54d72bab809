"""Removes weights from a run, puts them back, and remembers how that came about."""

from collections.abc import Callable
from typing import NamedTuple

from mlpsim.data.dataset import Report, no_report
from mlpsim.experiment.pruning.counts import PRUNED, RETRAINED, is_sparse, original, removed
from mlpsim.experiment.run import Run
from mlpsim.experiment.view_options.pruning import AUTO
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.study import PruningAnalysis
from mlpsim.learning.state import Scores, State
from mlpsim.learning.threads import one_thread
from mlpsim.memo import memo

AUTO_ORDERS = ("obd", "magnitude")  # auto takes the less harmful, anew for each cut


class RetrainedPoint(NamedTuple):
    """The share removed and the scores at the end of one retraining."""

    share: float
    scores: Scores


class PruningHistory(NamedTuple):
    """How a pruned network came about. It is no part of a result, so project files do not carry it."""

    first: PruningAnalysis  # of the network before any of it
    stops: tuple[RetrainedPoint, ...] = ()
    order: str = ""
    uncut: Run | None = None  # the run before the latest removal, until it trains again


@memo
def histories(state: State) -> list[PruningHistory]:
    """Return a list, kept on the state, to which pruning appends how that state came about."""
    return []


def never_wired(run: Run) -> flat.Mask:
    """Return the weights that pruning ignores: a committee's votes, and inputs that C2FS left out."""
    network = run.final_network
    if not is_sparse(run):
        return flat.in_voting_layers(network)
    first = pruning_history_of(run).first.network
    return ~flat.existing(first if first.sizes == network.sizes else analysis_before_cut(run).network)


def is_freshly_cut(run: Run) -> bool:
    """Return whether the run has not trained since weights were removed."""
    here = [mark.text for mark in run.interventions if mark[:2] == run.place]
    return pruning_history_of(run).uncut is not None or (
        bool(here) and all(text.startswith(PRUNED) for text in here)
    )


def pruning_status(run: Run) -> str:
    """Return a sentence on pruning, if that or its retraining was the last thing to happen."""
    here = [mark.text for mark in run.interventions if mark[:2] == run.place]
    if not any(text.startswith(PRUNED) for text in here) or not (gone := removed(run)):
        return ""
    since = "not yet retrained" if is_freshly_cut(run) or RETRAINED not in here else "the rest retrained"
    return f"{gone:,} of {original(run):,} weights removed, and {since}."


def pruning_history_of(run: Run) -> PruningHistory:
    if own := histories(run.state):
        return own[-1]
    for point in reversed(run.restore_points if removed(run) else ()):
        if (earlier := histories(point.state)) and point.problem is run.problem:
            return earlier[-1]._replace(uncut=None)
    return PruningHistory(analysis_of(run))


def analysis_before_cut(run: Run) -> PruningAnalysis:
    """Return the analysis of the network that the slider takes weights from, and gives them back to."""
    return analysis_of(_before_latest_cut(run))


def removed_to(run: Run, order: str, count: int, report: Report = no_report) -> Run:
    """Return the run with `count` weights gone in all. Those removed since it trained come back first."""
    uncut = _before_latest_cut(run)
    if count == removed(run) and uncut is run:
        return run
    if order == AUTO:
        order = _less_harmful_order(analysis_of(uncut), count, report)
    if count == removed(run) and pruning_history_of(run).order == order:
        return run
    return cut(uncut, order, count, report)


def order_in_use(run: Run, chosen: str) -> str:
    """Return the order that `chosen` stands for. Auto stands for that of the latest cut, or else saliency."""
    if chosen != AUTO:
        return chosen
    latest = pruning_history_of(run).order
    return latest if latest in AUTO_ORDERS else AUTO_ORDERS[0]


def is_ranked(run: Run, order: str) -> bool:
    """Return whether the weights are already ranked in this order, so that a cut is quick."""
    return all(
        analysis_before_cut(run).knows("order", name) for name in (AUTO_ORDERS if order == AUTO else [order])
    )


def apply(workspace: Workspace, change: Callable[[Run], Run], gesture: object = None) -> None:
    """Change the run, even if a walkthrough has locked the number of epochs, which retraining raises."""
    locked, workspace.locked = workspace.locked, workspace.locked - {"epochs"}
    try:
        workspace.intervene(change, gesture)
    finally:
        workspace.locked = locked


def analysis_of(run: Run) -> PruningAnalysis:
    cross_entropy = run.method.follows_gradient and run.experiment.cross_entropy
    return PruningAnalysis(run.final_network, run.problem, cross_entropy, run.experiment.seed, removed(run))


def _before_latest_cut(run: Run) -> Run:
    uncut = pruning_history_of(run).uncut
    if uncut is None:
        return run
    return uncut if uncut.experiment == run.experiment else uncut.with_live_settings(run.experiment)


def cut(run: Run, order: str, count: int, report: Report) -> Run:
    analysis = analysis_of(run)
    count = min(count, analysis.original)
    if count <= analysis.gone:
        return run
    if order == AUTO:
        order = _less_harmful_order(analysis, count, report)
    network = analysis.order(order, report).applied(analysis.network, count - analysis.gone)
    amount = f"{count / analysis.original:.0%}"
    if is_sparse(run):
        amount = "1 weight" if count == 1 else f"{count} weights"
    after = run.with_network(f"{PRUNED} {amount}", network)
    histories(after.state).append(pruning_history_of(run)._replace(order=order, uncut=run))
    return after


def _less_harmful_order(analysis: PruningAnalysis, count: int, report: Report) -> str:
    """Try both orders up to `count` weights gone, and return the one that leaves the lower training error.

    Saliency is only an estimate. It fails where units saturate, as a cascade's do, and where inputs are
    correlated, as pixels are. Magnitude fails where the inputs or units differ in scale.
    """
    objective, errors = analysis.objective, {}
    with one_thread():
        for name in AUTO_ORDERS:
            network = analysis.order(name, report).applied(analysis.network, max(count - analysis.gone, 0))
            errors[name] = objective.error(network, network.outputs(objective.inputs))
    return min(errors, key=errors.__getitem__)
