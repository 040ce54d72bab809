"""Reads from a run whether it was pruned, and how many weights it has lost."""

import re

import numpy as np

from mlpsim.experiment.history import History
from mlpsim.experiment.run import Run
from mlpsim.experiment.shown_error import losses_of
from mlpsim.learning.pruning import flat
from mlpsim.learning.state import Scores, measure
from mlpsim.memo import memo
from mlpsim.network.network import Layer

PRUNED, RETRAINED = "pruned", "retrained"
_COUNTED = re.compile(rf"{PRUNED} (\d+) weights?")  # the mark on a sparse network


@memo  # views ask for every frame
def is_trained(run: Run) -> bool:
    """Return whether the network has learned. One that was imported, or taught in Drive, has too."""
    if run.begun or (run.method.grows and len(run.final_network.layers) > 1):
        return True
    fresh = run.method.first_state(run.problem, run.experiment).network
    return not np.array_equal(flat.values(fresh), flat.values(run.final_network))


def removed(run: Run) -> int:
    if is_sparse(run):
        matches = (_COUNTED.fullmatch(mark.text) for mark in run.interventions)
        return max((int(match[1]) for match in matches if match), default=0)
    masks = [layer.exists for layer in _prunable_layers(run) if layer.exists is not None]
    return sum(mask.size - int(np.count_nonzero(mask)) for mask in masks)


def original(run: Run) -> int:
    """Return the number of weights before any pruning, biases aside."""
    count = removed(run)
    for layer in _prunable_layers(run):
        if layer.exists is None:
            count += layer.units * layer.fan_in
        else:
            count += int(np.count_nonzero(layer.exists[:, :-1]))
    return count


def share_removed(run: Run) -> float:
    return removed(run) / max(original(run), 1)


def was_pruned(run: Run) -> bool:
    return any(mark.text.startswith(PRUNED) for mark in run.interventions)


def history_with_cuts(run: Run) -> History:
    """Return the curves with a second point at each epoch where weights went, since that takes no epoch."""
    places = {mark[:2] for mark in run.interventions if mark.text.startswith(PRUNED)}
    cuts = [each.state for each in run.restore_points[1:] if each.forced and each.place in places]
    if not cuts:
        return run.history
    history, epochs = run.history, [state.epoch for state in cuts]
    at = np.searchsorted(history.epochs, epochs, side="right")
    scores = np.insert(history.scores, at, [state.latest.scores for state in cuts], axis=0)
    losses = history.losses
    if losses is not None:
        losses = np.insert(losses, at, [losses_of(state.latest, run) for state in cuts], axis=0)
    return History(np.insert(history.epochs, at, epochs), scores, losses)


def kept_scores(run: Run) -> Scores:
    state = run.state
    known = [each.scores for each in (state.best, state.latest) if each.network is run.final_network]
    return known[0] if known else measure(run.final_network, run.problem)


def _prunable_layers(run: Run) -> tuple[Layer, ...]:
    """Return all layers but those that add up a committee's members."""
    network = run.final_network
    return network.layers[: len(network.layers) - flat.voting_layer_count(network)]


def is_sparse(run: Run) -> bool:
    """Return whether the network had holes before any pruning, so that counting them tells nothing."""
    return run.method.chosen_inputs(run.state, run.final_network) is not None
