"""Trains in plain NumPy. The compiled engine is tested against this, which also runs where numba does not."""

from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import rule_memory
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import (
    Checkpoint,
    Curves,
    State,
    diverged_state,
    limits,
    measure,
    shift_reach,
    stop_reason,
)
from mlpsim.learning.threads import one_thread
from mlpsim.network import backprop, randomness
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network
from mlpsim.network.randomness import INPUT_NOISE, SHIFT, WEIGHT_NOISE, draw, gaussian, mix, noise_pool
from mlpsim.network.update_rules import Remembered


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    with one_thread(), np.errstate(all="ignore"):  # overflow is how a run diverges, and is handled as such
        return _train(state, problem, settings, steps)


def _train(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    limit, count, curves = limits(settings, problem), len(problem.train), []
    while steps > 0 and stop_reason(state, limit) is None:
        order = randomness.shuffled(count, settings.seed, state.epoch) if settings.shuffle else range(count)
        while steps > 0 and state.position < count:
            batch = list(order[state.position : state.position + settings.batch_size(count)])
            state = _learn_batch(state, problem, settings, batch)
            steps -= len(batch)
        if not all(np.isfinite(weights.astype(np.float32)).all() for weights in state.network.weights):
            state = diverged_state(state.latest, state.best)
        elif state.position == count:
            state = _finish_epoch(state, problem, limit.diverged_error)
            if not state.diverged:
                curves.append(state.latest.scores)
    return state, np.array(curves).reshape(-1, 4)


def _learn_batch(state: State, problem: Problem, settings: BackpropSettings, batch: list[int]) -> State:
    inputs = _presented_inputs(state, problem, settings, batch)
    network = _with_weight_noise(state, settings) if settings.weight_noise else state.network
    gradients = backprop.gradients(network, inputs, problem.train.targets[batch], settings.cross_entropy)
    share = 1 / len(batch) if settings.batch_mean else 1
    state = _updated(state, [share * gradient for gradient in gradients], settings)
    return replace(state, position=state.position + len(batch))


def _updated(state: State, gradients: list[Floats], settings: BackpropSettings) -> State:
    before = map(Remembered, state.last_steps, rule_memory.slopes(state), rule_memory.rates(state, settings))
    updates = [
        settings.update_rule.update(layer, gradient, last, settings.descent, settings.adaptation)
        for layer, gradient, last in zip(state.network.layers, gradients, before, strict=True)
    ]
    steps, slopes, rates = zip(*(after for _, after in updates), strict=True)
    return replace(
        state,
        network=state.network.with_weights([weights for weights, _ in updates]),
        last_steps=list(steps),
        memory=rule_memory.remembered(settings, slopes=slopes, rates=rates),
    )


def _finish_epoch(state: State, problem: Problem, diverged_error: float) -> State:
    latest = Checkpoint(state.epoch + 1, state.network, measure(state.network, problem))
    if not latest.scores.train_error < diverged_error:
        return diverged_state(state.latest, state.best)
    improved = latest.scores.validation_error < state.best.scores.validation_error
    return replace(state, position=0, latest=latest, best=latest if improved else state.best)


def _presented_inputs(state: State, problem: Problem, settings: BackpropSettings, batch: list[int]) -> Floats:
    """Return the batch's inputs, shifted and jittered."""
    inputs = problem.train.inputs[batch].astype(np.float64)
    reach, dataset = shift_reach(settings, problem), problem.dataset
    for position, (example, x) in enumerate(zip(batch, inputs, strict=True), start=state.position):
        if reach:
            bits = draw(settings.seed, SHIFT, state.epoch, position)
            picture = dataset.inputs[problem.train.rows[example]].reshape(dataset.image_shape)
            x[:] = problem.scaling.apply(randomness.shifted(picture, bits, reach).ravel())
        if settings.noise:
            bits = draw(settings.seed, INPUT_NOISE, state.epoch, position)
            x += settings.noise * gaussian(noise_pool(len(x)), bits, len(x))
    return inputs


def _with_weight_noise(state: State, settings: BackpropSettings) -> Network:
    """Return the network with noise on its weights. It gives the gradient; the clean one takes the step."""
    bits, weights = draw(settings.seed, WEIGHT_NOISE, state.epoch, state.position), []
    pool = noise_pool(state.network.places[-1].stop)
    for layer, units in state.network.placed_layers():
        rows = [gaussian(pool, mix(bits + unit), layer.fan_in + 1) for unit in range(units.start, units.stop)]
        weights.append(layer.weights + settings.weight_noise * np.array(rows))
    return state.network.with_weights(weights)
