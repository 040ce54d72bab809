"""Takes a layer of single neurons through the examples, one at a time."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.neurons.rules import LastStep, Rule
from mlpsim.learning.state import Checkpoint, State, diverged_state, limits, measure
from mlpsim.network import randomness
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

_shuffled = lru_cache(maxsize=2)(randomness.shuffled)  # an epoch may be cut into many calls


def presented(rule: Rule, state: State, problem: Problem, settings: MethodSettings, steps: int) -> State:
    """Return the state after `steps` more examples, which must not go past the end of the epoch."""
    train, count = problem.train, len(problem.train)
    order = _shuffled(count, settings.seed, state.epoch) if settings.shuffle else range(count)
    step = rule.stepper(state.network.layers[-1].fan_in, settings.rate, settings.decay)
    weights: Floats = np.ascontiguousarray(state.network.weights[-1], np.float32)
    x, end = np.ones(weights.shape[1], np.float32), state.position + steps
    fixed_layers = state.network.layers[:-1]
    association = Network(state.network.inputs, fixed_layers) if fixed_layers else None
    for place in order[state.position : end]:
        x[:-1] = association.outputs(train.inputs[place, None])[0] if association else train.inputs[place]
        before, weights = weights, step(weights, x, train.targets[place])
    if not np.isfinite(weights).all():
        return diverged_state(state.latest, state.best)
    last = LastStep(order[end - 1], before, settings.rate, settings.decay)
    network = state.network.with_weights([*state.network.weights[:-1], weights])
    state = replace(state, network=network, position=end, memory=last._asdict())
    return _epoch_finished(rule, state, problem, settings) if end == count else state


def _epoch_finished(rule: Rule, state: State, problem: Problem, settings: MethodSettings) -> State:
    scores = measure(state.network, problem)
    # Hebb's error grows by design, and that is no divergence.
    if not scores.train_error < (limits(settings, problem).diverged_error if rule.corrects else np.inf):
        return diverged_state(state.latest, state.best)
    latest, lowest = Checkpoint(state.epoch + 1, state.network, scores), state.best.scores.validation_error
    # A count of mistakes often ties, and then the weights that also fit the training data are better.
    tied = scores.validation_error == lowest and scores.train_error < state.best.scores.train_error
    improved = scores.validation_error < lowest or tied
    return replace(state, position=0, latest=latest, best=latest if improved else state.best)
