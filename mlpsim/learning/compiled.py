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
    fallen_back,
    limits,
    shift_reach,
    stop_reason,
)
from mlpsim.network.kernels import small_network, training_loop, wide_layer
from mlpsim.network.kernels.randomness import Picture
from mlpsim.network.network import Network
from mlpsim.network.randomness import noise_pool


def advance(state: State, problem: Problem, settings: BackpropSettings, steps: int) -> tuple[State, Curves]:
    if settings.update_rule.kernel is None:
        return readable.advance(state, problem, settings, steps)
    limit = limits(settings, problem)
    if stop_reason(state, limit) or steps <= 0:
        return state, np.empty((0, 4))
    network, count, coding = state.network, len(problem.train), problem.coding
    recipe = _recipe(settings, problem, network)
    small = _is_plain(settings) and recipe.batch == 1 and not recipe.shift and SmallLayout.suits(network)
    layout = SmallLayout(network) if small else FlatLayout(network)
    progress = training_loop.LoopProgress(
        place=np.array([state.epoch, state.position, state.best.epoch], np.int64),
        best_scores=np.array(state.best.scores),
        best_weights=np.empty(layout.size, np.float32),
        finite_weights=np.empty(layout.size, np.float32),
        scores=np.empty((min(steps // count + 2, settings.epochs - state.epoch), 4)),
        order=np.empty(count, np.int64),
    )
    scale = np.full(len(coding.output_names), coding.spread, np.float32)
    judge = training_loop.StoppingRules(scale, np.float32(coding.cut), coding.slack, *limit)
    training, validation = (_examples(part, problem) for part in (problem.train, problem.validation))
    pool = noise_pool(network.places[-1].stop)
    adapter = layout.adapter(state, settings) if settings.adaptive else None
    net: training_loop.Net | small_network.SmallNet
    if isinstance(layout, SmallLayout):
        net = layout.small_net(state, scale)
        training, validation = (
            each._replace(targets=in_lanes(each.targets)) for each in (training, validation)
        )
        sound = small_network.train_small(net, training, validation, recipe, judge, progress, pool, steps)
    else:
        net = layout.net(state)
        room = layout.room() if recipe.wide and recipe.batch > 1 else None
        sound = training_loop.train(
            net, training, validation, recipe, adapter, room, judge, progress, pool, steps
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
    if not sound:
        return fallen_back(latest, best), curves
    network = layout.network(net.weights) if position else latest.network
    memory = layout.memory(adapter, settings) if adapter else {}
    return State(network, layout.unpack(net.last_step), position, latest, best, memory=memory), curves


def _examples(part: Part, problem: Problem) -> training_loop.ExampleArrays:
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    return training_loop.ExampleArrays(part.inputs, part.targets, classes.astype(np.int32))


def _picture(problem: Problem) -> Picture:
    dataset, scaling = problem.dataset, problem.scaling
    mean, spread = (np.array(values, np.float32) for values in (scaling.mean, scaling.spread))
    return Picture(dataset.image_size[0] if dataset.image_size else 1, dataset.channels, mean, spread)


def _is_plain(settings: BackpropSettings) -> bool:
    """The kernels for small and wide networks know only plain descent, without noise on the weights."""
    return not (settings.adaptive or settings.weight_noise)


def _recipe(settings: BackpropSettings, problem: Problem, network: Network) -> training_loop.KernelSettings:
    rate, momentum, decay, l2 = np.array(settings.descent, np.float32)
    return training_loop.KernelSettings(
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
