"""Trains an example at a time with one hidden layer, where no layer has more than eight units.

Such a network's time would go on setting up loops. Here each unit of a layer has a lane, so the weights lie
source by source, the bias last, and a whole layer is computed at once.
"""

from typing import NamedTuple

from numpy import float32 as f32
from numpy import uint64 as u64

from mlpsim.network.kernels import lanes
from mlpsim.network.kernels.backprop import TINY, KernelSettings
from mlpsim.network.kernels.epochs import (
    NO_LOSS,
    ExampleArrays,
    LoopProgress,
    StoppingRules,
    loss_of,
    training_kernel,
)
from mlpsim.network.kernels.jit import Vector, inlined
from mlpsim.network.kernels.lane_activations import smooth_slope, smooth_value
from mlpsim.network.kernels.lanes import WIDTH, Lanes, load, spread, store, times_plus
from mlpsim.network.kernels.randomness import add_noise, draw
from mlpsim.network.randomness import INPUT_NOISE

MOST_INPUTS = 32
_W = u64(WIDTH)


class SmallNet(NamedTuple):
    weights: Vector
    last_step: Vector
    learns: Vector  # 1 or 0 for each weight; 0 in the lanes that no unit has
    hidden: u64
    hidden_kind: int
    output_kind: int
    inputs: Vector  # the example in hand
    values: Vector  # of the hidden units, and then the outputs
    one_hot: Vector  # a 1 in each lane in turn
    scale: Vector  # StoppingRules.target_scale, and 0 in the lanes that no output has


@inlined
def _net_input(net: SmallNet, start: u64, sources: Vector, count: u64) -> Lanes:
    total = load(net.weights, start + count * _W)
    for i in range(count):
        total = times_plus(load(net.weights, start + u64(i) * _W), spread(sources[i]), total)
    return total


@inlined
def _forward(net: SmallNet, x: Vector) -> tuple[Lanes, Lanes]:
    count = u64(len(x))
    hidden = store(net.values, u64(0), smooth_value(net.hidden_kind, _net_input(net, u64(0), x, count)))
    return hidden, smooth_value(
        net.output_kind, _net_input(net, (count + u64(1)) * _W, net.values, net.hidden)
    )


@inlined
def _step(net: SmallNet, at: u64, push: Lanes, momentum: f32, penalty: f32, decay: f32) -> None:
    weights, learns = load(net.weights, at), load(net.learns, at)
    carried = times_plus(spread(momentum), load(net.last_step, at), spread(-penalty) * weights)
    kept = times_plus(spread(-decay) * learns, weights, weights)
    step = (push + carried) * learns
    store(net.last_step, at, lanes.zero_below(step, spread(TINY)))
    store(net.weights, at, kept + step)


@inlined
def _descend(
    net: SmallNet, settings: KernelSettings, start: u64, sources: Vector, count: u64, delta: Lanes
) -> None:
    push, penalty = (
        spread(settings.rate) * lanes.zero_below(delta, spread(TINY)),
        f32(2) * settings.rate * settings.l2,
    )
    for i in range(count):
        _step(net, start + u64(i) * _W, push * spread(sources[i]), settings.momentum, penalty, settings.decay)
    _step(net, start + count * _W, push, settings.momentum, f32(0), f32(0))


@inlined
def _learn_example(net: SmallNet, settings: KernelSettings, x: Vector, targets: Vector) -> None:
    hidden, outputs = _forward(net, x)
    delta, second = load(targets, u64(0)) - outputs, u64(len(x) + 1) * _W
    if not settings.cross_entropy:
        delta = delta * smooth_slope(net.output_kind, outputs)
    blame = spread(f32(0))
    for unit in range(net.hidden):
        own = lanes.summed(delta * load(net.weights, second + u64(unit) * _W))
        blame = times_plus(own, load(net.one_hot, u64(unit) * _W), blame)
    _descend(net, settings, u64(0), x, u64(len(x)), blame * smooth_slope(net.hidden_kind, hidden))
    _descend(net, settings, second, net.values, net.hidden, delta)


@inlined
def _learn(
    net: SmallNet,
    tools: None,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    for position in range(start, stop):
        example = progress.order[position]
        x = data.inputs[example]
        if settings.noise:
            bits = draw(settings.seed, INPUT_NOISE, progress.place[0], position)
            add_noise(net.inputs, u64(0), x, pool, bits, settings.noise)
            x = net.inputs
        _learn_example(net, settings, x, data.targets[example])


@inlined
def _score(net: SmallNet, data: ExampleArrays, stopping: StoppingRules) -> tuple[float, float, float]:
    count, outputs = len(data.inputs), len(stopping.target_scale)
    error, right, loss = 0.0, 0.0, 0.0
    for example in range(count):
        y = store(net.values, _W, _forward(net, data.inputs[example])[1])
        miss = (load(data.targets[example], u64(0)) - y) * load(net.scale, u64(0))
        error += lanes.first(lanes.summed(miss * miss))
        answer, largest = 0, lanes.first(y)
        for unit in range(1, outputs):
            value = net.values[_W + u64(unit)]
            answer, largest = (unit, value) if value > largest else (answer, largest)
        if outputs == 1:
            answer = int(largest > stopping.cut)
        right += abs(answer - data.classes[example]) <= stopping.slack
        if stopping.loss != NO_LOSS:
            loss += loss_of(net.values[WIDTH:], data, example, stopping)
    return error / 2 / count, right / count, loss / count


train_small = training_kernel("train_small", _learn, _score)  # its targets are padded to eight
