"""Hands a state to a numba kernel as flat arrays, and makes a state of what comes back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import epoch_loop, large_networks, minimized_error, readable, stopwatch
from mlpsim.learning.kernel_arguments import epoch_rates, example_arrays, kernel_settings, stopping_rules
from mlpsim.learning.layouts import FlatLayout, SmallLayout, in_lanes
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import (
    CURVES_WITH_LOSSES,
    Checkpoint,
    Curves,
    Scores,
    State,
    diverged_state,
    limits,
    shift_reach,
    stop_reason,
    without_losses,
)
from mlpsim.network.kernels import rules, small_network, training_loop, wide_layer
from mlpsim.network.kernels.adaptive import Adapter
from mlpsim.network.kernels.backprop import KINDS
from mlpsim.network.kernels.epochs import NO_LOSS, LoopProgress
from mlpsim.network.randomness import noise_pool

_SCORES = len(Scores._fields)


class _Training(NamedTuple):
    """This is the kernel that suits a run, with the run's network laid out for it."""

    kernel: Callable[..., bool]
    layout: FlatLayout
    net: Any
    tools: Any = None
    adapter: Adapter | None = None


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    """Train for `steps` examples with the kernel that suits the run.

    A rule or an activation that the kernels do not know trains in NumPy.
    """
    network = state.network
    if settings.rule not in rules.NAMES or any(layer.activation not in KINDS for layer in network.layers):
        return readable.advance(state, problem, settings, steps)
    if stop_reason(state, limits(settings, problem)) or steps <= 0:
        return state, np.empty((0, CURVES_WITH_LOSSES))
    if large_networks.suits(network, settings, len(problem.train)):
        return epoch_loop.train(state, problem, settings, steps, large_networks.learn, large_networks.outputs)
    return _train_in_one_call(state, problem, settings, steps)


# Preparing a call takes far longer than a small epoch, and the speed slider decides how often that is.
@stopwatch.paused()
def _train_in_one_call(
    state: State, problem: Problem, settings: BackpropSettings, steps: int
) -> tuple[State, Curves]:
    """Train with a kernel that also scores the epochs, since a small network's are over in microseconds."""
    count, stopping = len(problem.train), stopping_rules(settings, problem)
    kernel, layout, net, tools, adapter = _choose_kernel(state, problem, settings)
    most_epochs = min(steps // count + 2, settings.epochs - state.epoch)
    progress = LoopProgress(
        place=np.array([state.epoch, state.position, state.best.epoch], np.int64),
        best_scores=np.array([*state.best.scores, np.nan, np.nan]),
        best_weights=np.empty(layout.size, np.float32),
        finite_weights=np.empty(layout.size, np.float32),
        scores=np.empty((most_epochs, CURVES_WITH_LOSSES)),
        rates=epoch_rates(settings, state.epoch, most_epochs),
        order=np.empty(count, np.int64),
    )
    if minimized_error.decides_best(problem, settings):
        progress.best_scores[stopping.watched] = minimized_error.lowest_so_far(state, problem, settings)
    parts = [example_arrays(part, problem, settings) for part in (problem.train, problem.validation)]
    if isinstance(layout, SmallLayout):
        parts = [part._replace(targets=in_lanes(part.targets)) for part in parts]
    options, pool = kernel_settings(settings, problem, state.epoch), noise_pool(state.network.places[-1].stop)
    with stopwatch.resumed():
        finite = kernel(net, tools, *parts, options, stopping, progress, pool, steps)

    epoch, position, best_epoch = progress.place.tolist()
    curves = progress.scores[: epoch - state.epoch]
    if not problem.coding.classes:
        curves[:, 1:_SCORES:2] = progress.best_scores[1:_SCORES:2] = np.nan
    if stopping.loss == NO_LOSS:
        curves = without_losses(curves)
    latest, best = state.latest, state.best
    if epoch > state.epoch:
        scores = Scores(*curves[-1, :_SCORES].tolist())
        latest = Checkpoint(epoch, layout.network(progress.finite_weights), scores)
    if best_epoch > best.epoch:
        scores = Scores(*progress.best_scores[:_SCORES].tolist())
        best = Checkpoint(best_epoch, layout.network(progress.best_weights), scores)
    if not finite:
        return diverged_state(latest, best), curves
    network = layout.network(net.weights) if position else latest.network
    memory = layout.memory(adapter, settings) if adapter else {}
    memory |= minimized_error.remembered(progress.best_scores[stopping.watched], problem, settings)
    return State(network, layout.unpack(net.last_step), position, latest, best, memory=memory), curves


def _choose_kernel(state: State, problem: Problem, settings: BackpropSettings) -> _Training:
    network, by_example = state.network, settings.batch_size(len(problem.train)) == 1
    layout = FlatLayout(network)
    if not _is_plain_descent(problem, settings):
        adapter = layout.adapter(state, settings)
        tools = adapter, layout.dropout_factors()
        return _Training(training_loop.train_any, layout, layout.net(state), tools, adapter)
    if not settings.weight_noise:
        if by_example and not shift_reach(settings, problem) and SmallLayout.suits(network):
            small = SmallLayout(network)
            return _Training(small_network.train_small, small, small.small_net(state, problem.coding.spread))
        if network.is_layered and network.inputs >= wide_layer.STRIDE:
            if by_example:
                net = layout.net(state)
                options = (settings.shift, settings.noise, settings.decay, settings.l2, len(net.learns))
                return _Training(training_loop.train_wide, layout, net, any(options) or None)
            return _Training(
                training_loop.train_wide_batches, layout, layout.net(state), layout.batch_buffers()
            )
    return _Training(training_loop.train_any, layout, layout.net(state), (None, None))


def _is_plain_descent(problem: Problem, settings: BackpropSettings) -> bool:
    """Return whether the run needs none of the options that only an adapter brings."""
    descent = settings.descent
    has_extras = descent.l1 or descent.nesterov or settings.dropout
    return not (settings.adaptive or has_extras or minimized_error.has_class_weights(problem, settings))
