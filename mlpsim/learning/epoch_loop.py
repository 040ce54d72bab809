"""Takes backpropagation from epoch to epoch in Python: it scores each, keeps the best, and stops."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import minimized_error
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import (
    CURVES_WITH_LOSSES,
    Checkpoint,
    Curves,
    Losses,
    Scores,
    State,
    diverged_state,
    limits,
    stop_reason,
)
from mlpsim.learning.threads import one_thread
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

# This returns the state at a later position in its epoch, with only the update rule's memory.
Learn = Callable[[State, Problem, BackpropSettings, int], State]
Outputs = Callable[[Network, Floats], Floats]


def train(
    state: State, problem: Problem, settings: BackpropSettings, steps: int, learn: Learn, outputs_of: Outputs
) -> tuple[State, Curves]:
    """Train for `steps` examples, rounded up to whole batches, or until a rule stops it."""
    limit, count, curves = limits(settings, problem), len(problem.train), []
    batch = settings.batch_size(count)
    with one_thread(), np.errstate(all="ignore"):  # overflow is how a run diverges, and is handled as such
        while steps > 0 and stop_reason(state, limit) is None:
            lowest = minimized_error.lowest_so_far(state, problem, settings)
            stop = min(state.position + steps + -steps % batch, count)
            steps -= stop - state.position
            state = learn(state, problem, settings, stop)
            if not all(np.isfinite(np.asarray(each, np.float32)).all() for each in state.network.weights):
                state = diverged_state(state.latest, state.best)
                break
            if stop == count:
                scores, losses = _measure(state.network, problem, settings, outputs_of)
                if not scores.train_error < limit.diverged_error:
                    state = diverged_state(state.latest, state.best)
                    break
                curves.append((*scores, *losses))
                state = replace(state, position=0, latest=Checkpoint(state.epoch + 1, state.network, scores))
                by_loss = minimized_error.decides_best(problem, settings)
                watched = losses.validation_loss if by_loss else scores.validation_error
                if watched < lowest:
                    state, lowest = replace(state, best=state.latest), watched
            state = replace(
                state, memory={**state.memory, **minimized_error.remembered(lowest, problem, settings)}
            )
    return state, np.array(curves).reshape(-1, CURVES_WITH_LOSSES)


def _measure(
    network: Network, problem: Problem, settings: BackpropSettings, outputs_of: Outputs
) -> tuple[Scores, Losses]:
    scores, losses = [np.nan] * 4, [np.nan] * 2
    for place, part in enumerate((problem.train, problem.validation)):
        if len(part):
            outputs = outputs_of(network, part.inputs)
            score = problem.score(part, outputs)
            scores[2 * place] = score.error
            scores[2 * place + 1] = np.nan if score.accuracy is None else score.accuracy
            if minimized_error.differs_from_squared(problem, settings):
                losses[place] = minimized_error.loss(outputs, part, problem, settings)
    return Scores(*scores), Losses(*losses)
