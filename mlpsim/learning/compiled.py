"""Hands a state to the numba kernel as flat arrays, and makes a state of what comes back."""

import numpy as np

from mlpsim.data.problem import Part, Problem
from mlpsim.learning import readable
from mlpsim.learning.layouts import FlatLayout, SmallLayout, in_lanes
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import (
    Checkpoint,
    Curves,
    Scores,
    State,
    diverged_state,
    limits,
    shift_reach,
    stop_reason,
)
from mlpsim.network.kernels import rules, small_network, training_loop, wide_layer
from mlpsim.network.kernels.backprop import KernelSettings, Net
from mlpsim.network.kernels.epochs import ExampleArrays, LoopProgress, StoppingRules
from mlpsim.network.kernels.randomness import Picture
from mlpsim.network.network import Network
from mlpsim.network.randomness import noise_pool


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    """Train for `steps` examples with the kernel that suits the network, or in NumPy if none has the rule."""
    if settings.rule not in rules.NAMES:
        return readable.advance(state, problem, settings, steps)
    limit = limits(settings, problem)
    if stop_reason(state, limit) or steps <= 0:
        return state, np.empty((0, 4))
    network, count, coding = state.network, len(problem.train), problem.coding
    options = _kernel_settings(settings, problem, network)
    small = _is_plain(settings) and options.batch == 1 and not options.shift and SmallLayout.suits(network)
    layout = SmallLayout(network) if small else FlatLayout(network)
    progress = LoopProgress(
        place=np.array([state.epoch, state.position, state.best.epoch], np.int64),
        best_scores=np.array(state.best.scores),
        best_weights=np.empty(layout.size, np.float32),
        finite_weights=np.empty(layout.size, np.float32),
        scores=np.empty((min(steps // count + 2, settings.epochs - state.epoch), 4)),
        order=np.empty(count, np.int64),
    )
    scale = np.full(len(coding.output_names), coding.spread, np.float32)
    stopping = StoppingRules(scale, np.float32(coding.cut), coding.slack, *limit)
    training, validation = (_examples(part, problem) for part in (problem.train, problem.validation))
    pool = noise_pool(network.places[-1].stop)
    adapter = layout.adapter(state, settings) if settings.adaptive else None
    net: Net | small_network.SmallNet
    if isinstance(layout, SmallLayout):
        net = layout.small_net(state, scale)
        training = training._replace(targets=in_lanes(training.targets))
        validation = validation._replace(targets=in_lanes(validation.targets))
        finite = small_network.train_small(
            net, training, validation, options, stopping, progress, pool, steps
        )
    else:
        net = layout.net(state)
        buffers = layout.batch_buffers() if options.wide and options.batch > 1 else None
        finite = training_loop.train(
            net, training, validation, options, adapter, buffers, stopping, progress, pool, steps
        )

    epoch, position, best_epoch = progress.place.tolist()
    curves = progress.scores[: epoch - state.epoch]
    if not coding.classes:
        curves[:, 1::2] = progress.best_scores[1::2] = np.nan
    latest, best = state.latest, state.best
    if epoch > state.epoch:
        latest = Checkpoint(epoch, layout.network(progress.finite_weights), Scores(*curves[-1].tolist()))
    if best_epoch > best.epoch:
        scores = Scores(*progress.best_scores.tolist())
        best = Checkpoint(best_epoch, layout.network(progress.best_weights), scores)
    if not finite:
        return diverged_state(latest, best), curves
    network = layout.network(net.weights) if position else latest.network
    memory = layout.memory(adapter, settings) if adapter else {}
    return State(network, layout.unpack(net.last_step), position, latest, best, memory=memory), curves


def _examples(part: Part, problem: Problem) -> ExampleArrays:
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    return ExampleArrays(part.inputs, part.targets, classes.astype(np.int32))


def _picture(problem: Problem) -> Picture:
    dataset, scaling = problem.dataset, problem.scaling
    mean, spread = (np.array(values, np.float32) for values in (scaling.mean, scaling.spread))
    return Picture(dataset.image_size[0] if dataset.image_size else 1, dataset.channels, mean, spread)


def _is_plain(settings: BackpropSettings) -> bool:
    """Return whether it is plain descent without weight noise, as the small and wide kernels need."""
    return not (settings.adaptive or settings.weight_noise)


def _kernel_settings(settings: BackpropSettings, problem: Problem, network: Network) -> KernelSettings:
    rate, momentum, decay, l2 = np.array(settings.descent, np.float32)
    return KernelSettings(
        rate=rate,
        momentum=momentum,
        decay=decay,
        l2=l2,
        cross_entropy=settings.cross_entropy,
        batch=settings.batch_size(len(problem.train)),
        batch_mean=settings.batch_mean,
        shuffle=settings.shuffle,
        noise=np.float32(settings.noise),
        weight_noise=np.float32(settings.weight_noise),
        shift=shift_reach(settings, problem),
        picture=_picture(problem),
        seed=settings.seed,
        wide=_is_plain(settings) and network.is_layered and network.inputs >= wide_layer.STRIDE,
    )
