import numpy as np
import pytest

from mlpsim.data.builtins import BUILTINS
from mlpsim.errors import InputError
from mlpsim.experiment.setup.new_run import new_problem
from tests.data.support import load

SAMPLED = [name for name, own in BUILTINS.items() if own.sampled]


def numbers(dataset):
    """The inputs, and the target too where that is what holds the noise."""
    targets = (v if v.dtype.kind == "f" else v == "yes" for v in dataset.labels.values())
    return np.column_stack([dataset.inputs, *targets])


@pytest.mark.parametrize(
    ("name", "inputs", "classes", "sizes"),
    [
        ("drawn-faces", 960, 4, [384, 128, 128]),
        ("XOR", 2, 2, [4, 0, 0]),
        ("encoder", 8, 8, [8, 0, 0]),
        ("encoder-32", 32, 32, [32, 0, 0]),
        ("parity-5", 5, 2, [32, 0, 0]),
        ("two-spirals", 2, 2, [194, 0, 0]),
        ("circles", 2, 2, [180, 60, 60]),
        ("moons", 2, 2, [180, 60, 60]),
        ("blobs", 2, 3, [180, 60, 60]),
        ("sine", 1, 0, [60, 20, 20]),
        ("bump", 2, 0, [240, 80, 80]),
        ("needles", 24, 2, [900, 300, 300]),
    ],
)
def test_each_has_its_shape_and_is_called_synthetic(name, inputs, classes, sizes):
    _, problem = new_problem({"source": name})
    assert len(problem.dataset.input_names) == problem.dataset.inputs.shape[1] == inputs
    assert len(problem.coding.classes) == classes
    assert [len(part) for part in problem.parts.values()] == sizes
    assert problem.dataset.synthetic


@pytest.mark.parametrize("name", SAMPLED)
def test_size_noise_and_seed_can_be_set(name):
    def drawn(noise, seed=0):
        return numbers(load(name, examples=count, data_noise=noise, data_seed=seed))

    count = 501 if name == "needles" else 21  # its noise only turns a class now and then
    clean = drawn(0)
    assert len(clean) == count
    assert 0 < np.abs(drawn(0.05) - clean).mean() < np.abs(drawn(0.2) - clean).mean()
    np.testing.assert_array_equal(drawn(0.2), drawn(0.2))
    assert not np.array_equal(drawn(0.2), drawn(0.2, seed=1))


def test_noise_is_a_standard_deviation_around_the_curve():
    sine, bump = load("sine", examples=4000, data_noise=0.3), load("bump", data_noise=0)
    assert np.std(sine.labels["y"] - np.sin(sine.inputs[:, 0])) == pytest.approx(0.3, rel=0.05)
    np.testing.assert_allclose(bump.labels["height"], np.exp(-(bump.inputs**2).sum(axis=1)), atol=1e-6)


def test_xor_and_parity_hold_every_case():
    xor, parity = load("xor"), load("parity-3")
    assert xor.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert "".join(xor.labels["xor"]) == "0110"
    assert "".join(parity.labels["odd"]) == "01101001"


def test_the_spirals_are_each_others_reflection():
    points = load("two-spirals").inputs
    np.testing.assert_allclose(points[[0, 192]], [[0, 6.5], [0, 0.5]], atol=1e-6)
    np.testing.assert_array_equal(points[::2], -points[1::2])


def test_needles_has_an_input_that_is_useless_alone_and_decoys_that_are_not():
    needles = load("needles", examples=5000, data_noise=0)
    x, yes = dict(zip(needles.columns, needles.inputs.T, strict=True)), needles.labels["class"] == "yes"
    assert BUILTINS["needles"].relevant == ("x4", "x9", "x17", "x21")
    assert ((1.4 * x["x4"] + 0.8 * x["x17"] + 1.5 * x["x9"] - 0.9 * x["x21"] > 0) == yes).all()
    telling = [name for name in x if abs(np.corrcoef(x[name], yes)[0, 1]) > 0.1]
    assert telling == ["x2", "x4", "x7", "x9", "x13", "x17", "x19"]


def test_the_training_seed_leaves_the_data_alone():
    first, second = (new_problem({"source": "moons", "seed": seed})[1] for seed in (1, 2))
    np.testing.assert_array_equal(first.train.inputs, second.train.inputs)


def test_drawn_faces_come_in_any_size():
    assert load("drawn-faces", examples=8, size="16x12").inputs.shape == (8, 192)


@pytest.mark.parametrize(
    ("name", "others", "message"),
    [
        ("parity-13", {}, "from 2 to 12"),
        ("encoder-2", {}, "from 3 to 256"),
        ("mons", {}, "Did you mean the built-in 'moons'"),
        ("moons", {"test": "x"}, "no validation or test files"),
        ("drawn-faces", {"examples": 5000, "size": "512x512"}, "limit"),
    ],
)
def test_refusals(name, others, message):
    with pytest.raises(InputError, match=message):
        load(name, **others)
