"""Trains an example at a time with one hidden layer, where no layer has more than eight units.

Such a network's time would go on setting up loops. Here each unit of a layer has a lane, so the weights lie
source by source, the bias last, and a whole layer is computed at once.
"""

from typing import NamedTuple

from numpy import float32 as f32
from numpy import uint64 as u64

from mlpsim.network.kernels import epochs, lanes
from mlpsim.network.kernels.backprop import LINEAR, SIGMOID, TANH, TINY, KernelSettings
from mlpsim.network.kernels.epochs import ExampleArrays, LoopProgress, StoppingRules
from mlpsim.network.kernels.jit import Vector, compiled, inlined
from mlpsim.network.kernels.lanes import WIDTH, Lanes, load, spread, store, times_plus
from mlpsim.network.kernels.randomness import add_noise, arrange, draw
from mlpsim.network.randomness import INPUT_NOISE

KINDS = (SIGMOID, TANH, LINEAR)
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
def _exp(x: Lanes) -> Lanes:
    """Return eˣ to float32's precision for x from −40 to 40, as 2ⁿ·eʳ with r small enough for a series."""
    n = lanes.rounded(x * spread(f32(1.44269504)))
    r = times_plus(n, spread(f32(2.12194440e-4)), times_plus(n, spread(f32(-0.693359375)), x))
    square = r * r
    low = times_plus(square, times_plus(r, spread(f32(1 / 6)), spread(f32(1 / 2))), r + spread(f32(1)))
    high = times_plus(square, spread(f32(1 / 720)), times_plus(r, spread(f32(1 / 120)), spread(f32(1 / 24))))
    return times_plus(square * square, high, low) * lanes.two_to_the(n)


@inlined
def _activate(kind: int, net: Lanes) -> Lanes:
    if kind == LINEAR:
        return net
    one, top = spread(f32(1)), spread(f32(2 if kind == TANH else 1))  # tanh is a sigmoid, stretched
    exponent = lanes.clipped(net * spread(f32(-2 if kind == TANH else -1)), spread(f32(-40)), spread(f32(40)))
    return top / (one + _exp(exponent)) - (top - one)


@inlined
def _slope(kind: int, y: Lanes) -> Lanes:
    one = spread(f32(1))
    if kind == LINEAR:
        return one
    return one - y * y if kind == TANH else y * (one - y)


@inlined
def _net_input(net: SmallNet, start: u64, sources: Vector, count: u64) -> Lanes:
    total = load(net.weights, start + count * _W)
    for i in range(count):
        total = times_plus(load(net.weights, start + u64(i) * _W), spread(sources[i]), total)
    return total


@inlined
def _forward(net: SmallNet, x: Vector) -> tuple[Lanes, Lanes]:
    count = u64(len(x))
    hidden = store(net.values, u64(0), _activate(net.hidden_kind, _net_input(net, u64(0), x, count)))
    return hidden, _activate(net.output_kind, _net_input(net, (count + u64(1)) * _W, net.values, net.hidden))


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
def _learn(net: SmallNet, settings: KernelSettings, x: Vector, targets: Vector) -> None:
    hidden, outputs = _forward(net, x)
    delta, second = load(targets, u64(0)) - outputs, u64(len(x) + 1) * _W
    if not settings.cross_entropy:
        delta = delta * _slope(net.output_kind, outputs)
    blame = spread(f32(0))
    for unit in range(net.hidden):
        own = lanes.summed(delta * load(net.weights, second + u64(unit) * _W))
        blame = times_plus(own, load(net.one_hot, u64(unit) * _W), blame)
    _descend(net, settings, u64(0), x, u64(len(x)), blame * _slope(net.hidden_kind, hidden))
    _descend(net, settings, second, net.values, net.hidden, delta)


@inlined
def _score(net: SmallNet, data: ExampleArrays, stopping: StoppingRules) -> tuple[float, float]:
    count, outputs, error, right = len(data.inputs), len(stopping.target_scale), 0.0, 0.0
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
    return error / 2 / count, right / count


@compiled
def train_small(
    net: SmallNet,
    training: ExampleArrays,
    validation: ExampleArrays,
    settings: KernelSettings,
    stopping: StoppingRules,
    progress: LoopProgress,
    pool: Vector,
    steps: int,
) -> bool:
    """Train as `training_loop.train` does. The targets are padded to eight."""
    place, count, finished = progress.place, len(training.inputs), 0
    while steps > 0 and place[0] < stopping.last_epoch:
        arrange(progress.order, settings.shuffle, settings.seed, place[0])
        while steps > 0 and place[1] < count:
            example = progress.order[place[1]]
            x = training.inputs[example]
            if settings.noise:
                bits = draw(settings.seed, INPUT_NOISE, place[0], place[1])
                add_noise(net.inputs, u64(0), x, pool, bits, settings.noise)
                x = net.inputs
            _learn(net, settings, x, training.targets[example])
            steps, place[1] = steps - 1, place[1] + 1
        if not epochs.all_finite(net.weights):
            return False
        if place[1] < count:
            break
        epochs.flush_tiny(net.weights)
        scores, finished = progress.scores[finished], finished + 1
        for part in range(2):
            scores[2 * part], scores[2 * part + 1] = _score(net, validation if part else training, stopping)
        if not scores[0] < stopping.diverged_error:
            return False
        if epochs.close_epoch(net.weights, scores, stopping, progress):
            break
    return True
