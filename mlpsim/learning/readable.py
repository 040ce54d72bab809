"""Trains in plain NumPy. The compiled engine is tested against this, which also runs where numba does not.

Its public functions also tell a view what an update is made of.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import epoch_loop, minimized_error, rule_memory
from mlpsim.learning.schedules import rate_factor
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Curves, State, shift_reach
from mlpsim.network import backprop, randomness
from mlpsim.network.activations import Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.network import Network
from mlpsim.network.randomness import (
    DROPOUT,
    INPUT_NOISE,
    SHIFT,
    WEIGHT_NOISE,
    draw,
    gaussian,
    mix,
    noise_pool,
)


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    """Train for `steps` examples, rounded up to whole batches, or until a rule stops it."""
    return epoch_loop.train(state, problem, settings, steps, _learn, Network.outputs)


def next_batch(state: State, problem: Problem, settings: BackpropSettings) -> list[int]:
    """Return the places in `problem.train` of the examples that the next update learns from."""
    count = len(problem.train)
    return list(_order(count, settings, state.epoch)[state.position :][: settings.batch_size(count)])


def dropout_mask(network: Network, settings: BackpropSettings, epochs_done: int, position: int) -> Floats:
    """Return dropout's factor for each input and unit, for the example at this position in the epoch.

    It is 0 for a dropped unit, 1/(1 − dropout) for the other hidden units, and 1 for inputs and outputs.
    """
    mask, hidden = np.ones(network.places[-1].stop), slice(network.inputs, network.places[-1].start)
    bits = draw(settings.seed, DROPOUT, epochs_done, position)
    mask[hidden] = randomness.dropout_factors(bits, hidden.stop - hidden.start, settings.dropout)
    return mask


def scheduled_descent(settings: BackpropSettings, epochs_done: int) -> Descent:
    """Return how gradients become steps in the epoch after `epochs_done`."""
    descent = settings.descent
    return descent._replace(rate=descent.rate * float(rate_factor(settings, epochs_done)))


def batch_gradients(
    state: State, problem: Problem, settings: BackpropSettings, batch: list[int]
) -> list[Floats]:
    """Return each layer's gradient for the next update, with its noise, dropout and class weights."""
    inputs = _presented_inputs(state, problem, settings, batch)
    network = _with_weight_noise(state, settings) if settings.weight_noise else state.network
    kept = None
    if settings.dropout:
        positions = range(state.position, state.position + len(batch))
        kept = np.array([dropout_mask(network, settings, state.epoch, position) for position in positions])
    weights = minimized_error.class_weights(problem, settings)
    if weights is not None:
        weights = weights[problem.train.truth[batch]]
    targets = problem.train.targets[batch]
    gradients = backprop.gradients(network, inputs, targets, settings.cross_entropy, kept, weights)
    share = 1 / len(batch) if settings.batch_mean else 1
    return [share * gradient for gradient in gradients]


def rule_working(state: State, settings: BackpropSettings, layer: int, gradient: Floats) -> dict[str, Floats]:
    """Return the numbers by which the next update gets from this gradient of a layer to its steps.

    Each is shaped like the layer's weights, so `numbers[name][unit, source]` is one weight's.
    """
    rule, descent = settings.update_rule, scheduled_descent(settings, state.epoch)
    adaptation = settings.adaptation(rule_memory.updates(state) + 1)
    slope = rule.slope(state.network.layers[layer], gradient, descent, adaptation)
    return rule.working(slope, rule_memory.recalled(state, settings)[layer], descent, adaptation)


def _order(count: int, settings: BackpropSettings, epochs_done: int) -> Sequence[int]:
    return randomness.shuffled(count, settings.seed, epochs_done) if settings.shuffle else range(count)


def _learn(state: State, problem: Problem, settings: BackpropSettings, stop: int) -> State:
    count = len(problem.train)
    order, size = _order(count, settings, state.epoch), settings.batch_size(count)
    descent = scheduled_descent(settings, state.epoch)
    while state.position < stop:
        batch = list(order[state.position : state.position + size])
        state = _updated(state, batch_gradients(state, problem, settings, batch), settings, descent)
        state = replace(state, position=state.position + len(batch))
    return state


def _updated(state: State, gradients: list[Floats], settings: BackpropSettings, descent: Descent) -> State:
    number, before = rule_memory.updates(state) + 1, rule_memory.recalled(state, settings)
    updates = [
        settings.update_rule.update(layer, gradient, last, descent, settings.adaptation(number))
        for layer, gradient, last in zip(state.network.layers, gradients, before, strict=True)
    ]
    steps, slopes, rates, squares = zip(*(after for _, after in updates), strict=True)
    return replace(
        state,
        network=state.network.with_weights([weights for weights, _ in updates]),
        last_steps=list(steps),
        memory=rule_memory.remembered(settings, number, slopes=slopes, rates=rates, squares=squares),
    )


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
