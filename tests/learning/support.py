"""Small problems, and ways to train and compare, for the tests of the engines and of experiments."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import prepare
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import backprop, readable
from mlpsim.learning.state import Checkpoint, Losses, State, measure
from mlpsim.network.network import Layer, Network

WIDTH, HEIGHT = 5, 4
TRAINING = 23  # a prime, so that every mini-batch leaves a ragged end
EPOCH = TRAINING
ADAPTIVE = ("delta-bar-delta", "rprop", "quickprop")
BY_BATCH = ("adam", "rmsprop")


def compiled(*arguments):
    pytest.importorskip("numba")
    from mlpsim.learning.compiled import advance

    return advance(*arguments)


ENGINES = {"readable": readable.advance, "compiled": compiled}
on_both_engines = pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)


def tiny_images():
    """Random 5 × 4 images, with three labels that can be learned from them."""
    random = np.random.default_rng(7)
    pixels = random.uniform(size=(TRAINING + 10 + 7, WIDTH * HEIGHT)).astype(np.float32)
    signals = (pixels - 0.5) @ random.normal(size=(WIDTH * HEIGHT, 3))
    labels = {
        "three": np.array(list("abc"))[signals.argmax(axis=1)],
        "two": np.where(signals[:, 0] > 0, "yes", "no"),
        "number": 100 + 20 * signals[:, 0],
    }
    names, split = [str(row) for row in range(len(pixels))], np.repeat([0, 1, 2], [TRAINING, 10, 7])
    return Dataset(
        "tiny", pixels, names, labels, image_size=(WIDTH, HEIGHT), given_split=split.astype(np.int8)
    )


def table(inputs, labels):
    """Examples that are all for training."""
    inputs = np.array(inputs, np.float32)
    columns, names = [f"x{i}" for i in range(inputs.shape[1])], [str(row) for row in range(len(inputs))]
    split = np.zeros(len(inputs), np.int8)
    return Dataset(
        "table", inputs, names, {"y": np.array(labels)}, columns, given_split=split, synthetic=True
    )


def start(dataset=None, **settings):
    experiment = Experiment().updated({"hidden": 5, "epochs": 3, **settings})
    return Run.start(experiment, prepare(dataset or tiny_images(), experiment))


def with_network(run, network):
    first = Checkpoint(0, network, measure(network, run.problem))
    return replace(run, state=State(network, [np.zeros_like(w) for w in network.weights], 0, first, first))


def cascade(inputs, outputs, activations, dtype=np.float32):
    """One-unit layers, then the outputs, each reading everything before it."""
    random, layers = np.random.default_rng(3), []
    for earlier, activation in enumerate(activations):
        units = outputs if earlier == len(activations) - 1 else 1
        layers.append(
            Layer(random.uniform(-0.5, 0.5, (units, inputs + earlier + 1)).astype(dtype), activation, 0)
        )
    return Network(inputs, tuple(layers))


def train(run, engine, chunks=(10**6,)):
    """The run after `engine` has been given each number of examples in turn."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backprop, "engine", lambda: engine)
        for steps in chunks:
            run = run.advanced(steps)
    return run


def flat(matrices):
    return np.concatenate([matrix.ravel() for matrix in matrices])


def weights(run):
    return flat(run.state.network.weights)


def assert_same(one, other, tolerance=0.0):
    """Two runs stand at the same place with the same past: bit for bit, unless there is a tolerance."""

    def place(run):
        return run.state.epoch, run.state.position, run.state.best.epoch, run.stop_reason

    def numbers(run):
        state = run.state
        networks = (state.network, state.latest.network, state.best.network)
        yield from (flat(network.weights) for network in networks)
        yield from (*state.last_steps, state.latest.scores, state.best.scores)
        if run.experiment.method == "backprop":  # other methods also remember text
            yield from (state.memory[key] for key in sorted(state.memory))
        yield from (run.history.epochs, run.history.scores)
        yield from (run.history.curve(name) for name in Losses._fields)

    assert place(one) == place(other)
    for mine, theirs in zip(numbers(one), numbers(other), strict=True):
        np.testing.assert_allclose(mine, theirs, rtol=tolerance, atol=tolerance / 10)
