import json
import warnings

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import mlpsim
from mlpsim.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X = np.random.default_rng(0).normal(5, 2, (60, 3))


def dense(*sizes, names=None):
    rng, tensors = np.random.default_rng(1), {}
    for index in range(len(sizes) - 1):
        name = names[index] if names else 2 * index
        tensors[f"{name}.weight"] = rng.normal(0, 0.5, (sizes[index + 1], sizes[index])).astype(np.float32)
        tensors[f"{name}.bias"] = rng.normal(0, 0.5, sizes[index + 1]).astype(np.float32)
    return tensors


def relu_network(tensors, inputs, names):
    for name in names:
        nets = inputs @ tensors[f"{name}.weight"].T + tensors.get(f"{name}.bias", 0)
        inputs = np.maximum(nets, 0)
    return nets


@pytest.fixture
def path(tmp_path):
    return tmp_path / "net.safetensors"


def test_the_export_has_pytorchs_names_and_the_scaling(path):
    result = mlpsim.train((X, X[:, 0] * 30), hidden=(5, 4), activation="relu", scale="pca", epochs=5)
    result.export(path)
    result.export(path)  # its own export may be replaced
    tensors = load_file(path)
    assert {name for name in tensors if "." in name} == {
        f"{n}.{part}" for n in (0, 2, 4) for part in ("weight", "bias")
    }
    with safe_open(path, "numpy") as opened:
        assert json.loads(opened.metadata()["mlpsim"])["activations"] == ["relu", "relu", "linear"]
    scaled = (X - tensors["input_mean"]) / tensors["input_spread"] @ tensors["input_axes"]
    outputs = relu_network(tensors, scaled, (0, 2, 4)) * tensors["output_spread"] + tensors["output_mean"]
    np.testing.assert_allclose(outputs, result.predict(X).outputs, rtol=1e-5)


def test_the_export_opens_again_whole(path):
    result = mlpsim.train("moons", activation="leaky-relu", epochs=5).prune(0.3, retrain=False)
    result.export(path)
    model = mlpsim.load(path)
    before, after = result.predict("moons"), model.predict("moons")
    assert (after.answers, after.trained_on) == (before.answers, before.trained_on)
    assert model.with_data("moons").summary()["removed"] == result.summary()["removed"] > 0
    with pytest.raises(mlpsim.InputError, match="names its own activations"):
        mlpsim.load(path, activations="relu,sigmoid")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "cascade", "epochs": 400}, "skip a layer"),
        ({"activation": "gaussian", "epochs": 1}, "for Gaussian"),
    ],
)
def test_a_network_that_is_no_sequential_is_refused(settings, message, path):
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.train("two-spirals", **settings).export(path)
    assert not path.exists()


@pytest.mark.parametrize(
    "names", [("2", "10", "12"), ("fc1", "fc2", "classifier"), ("input", "hidden", "net.out")]
)
def test_layers_are_put_in_order_by_their_numbers_and_shapes(names, path):
    tensors = dense(3, 6, 5, 2, names=names)
    del tensors[f"{names[1]}.bias"]
    save_file(tensors | {"input_mean": np.array([5.0]), "input_spread": np.array([1.0, 2, 4])}, path)
    expected = relu_network(tensors, (X - 5) / [1, 2, 4], names)
    np.testing.assert_allclose(
        mlpsim.load(path, activations="ReLU, linear").predict(X).outputs, expected, atol=1e-5
    )
    classes = mlpsim.load(path, activations=["relu", "relu", "softmax"]).predict(X).answers
    assert classes == [str(place) for place in expected.argmax(axis=1)]


def test_bfloat16_is_read(path):
    weights = np.array([[1.5, -2, 0.25]], np.float32)
    header = json.dumps({"weight": {"dtype": "BF16", "shape": [1, 3], "data_offsets": [0, 6]}}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + weights.view("<u2")[:, 1::2].tobytes())
    assert mlpsim.load(path, activations="linear").weights[0].tolist() == [[1.5, -2, 0.25, 0]]


def test_the_command_line_makes_a_project_that_can_be_pruned(path, tmp_path):
    trained = mlpsim.train(
        "moons", hidden=8, activation="relu", output_activation="softmax", scale="none", rate=0.03
    )
    trained.export(path)
    save_file({name: values for name, values in load_file(path).items() if "." in name}, path)
    project, run = str(tmp_path / "run.mlpsim"), CliRunner().invoke
    refused = run(main, ["import", str(path), "moons", "-o", project])
    assert refused.exit_code == 2 and "2-8-2 network, but not its activations" in refused.stderr
    importing = ["import", str(path), "moons", "-o", project, "--activations", "relu,softmax"]
    assert run(main, importing).exit_code == 0
    assert mlpsim.load(project).predict("moons").answers == trained.predict("moons").answers
    pruned = json.loads(run(main, ["prune", project, "--fraction", "0.25", "--json"]).stdout)
    assert pruned["removed"] == 8 and pruned["train"]["accuracy"] > 0.85
    assert run(main, ["predict", str(path), "moons", "--activations", "relu,softmax"]).exit_code == 0


def test_nothing_is_held_out_unless_the_data_is_said_to_be_unseen(path):
    save_file(dense(3, 4, 1), path)
    model, data = mlpsim.load(path, activations="tanh,linear"), (X, X[:, 0])
    with pytest.warns(UserWarning, match="none is held out"):
        assert model.with_data(data).score("train")["examples"] == 60
    fresh = model.with_data(data, unseen=True)
    assert fresh.score("validation")["examples"] == 12
    np.testing.assert_allclose(fresh.predict(X).outputs, model.predict(X).outputs, atol=1e-6)


@pytest.mark.parametrize("channels_first", [True, False])
def test_a_network_reads_color_pictures_in_the_order_that_it_learned(channels_first, path):
    pictures = np.random.default_rng(0).random((40, 4, 5, 3))
    rows = (np.moveaxis(pictures, 3, 1) if channels_first else pictures).reshape(40, -1)
    tensors, means = dense(60, 6, 1), np.linspace(0, 1, 60)
    save_file(tensors | {"input_mean": means}, path)
    targets = relu_network(tensors, rows - means, (0, 2))[:, 0]
    result = mlpsim.load(path, activations="relu,linear").with_data((pictures, targets))
    np.testing.assert_allclose(result.predict(pictures).answers, targets, atol=1e-4)


@pytest.mark.parametrize(
    ("tensors", "activations", "message"),
    [
        (dense(3, 4, 2), "relu", "2 layers of weights, and the list of activations has 1"),
        (dense(3, 4, 2), "gelu,softmax", "register_activation"),
        (dense(3, 4, 1), "relu,softmax", "Choose sigmoid"),
        (dense(3, 4, 2) | {"1.weight": np.ones(4, np.float32)}, "relu,softmax", r"holds 1\.weight"),
        ({"conv.weight": np.ones((2, 1, 3, 3), np.float32)}, "relu", "without convolutions"),
        ({}, "relu", "no weights"),
        (dense(3, 4) | {"2.weight": np.ones((2, 5), np.float32)}, "relu,softmax", "do not form a chain"),
        (dense(4, 4, 4, names=("first", "last")), "relu,softmax", "is unclear"),
        (dense(4, 4, 4, 2, names=("fc1", "skip", "out")), "relu,softmax", "skip connection"),
        (dense(3, 4, 5, 2, names=("0", "1", "3")), "relu,softmax", "hidden layer 1 has no activation"),
        (dense(1, 2001, 2), "relu,softmax", "2,001 units"),
        (dense(*[2] * 23), "relu,softmax", "22 layers"),
        ({"0.weight": np.zeros((2000, 2600), np.float16)}, "linear", "5,202,000 weights"),
        ({"0.weight": np.ones((2, 3), np.int8)}, "linear", "type I8"),
        ({"0.weight": np.full((2, 3), np.nan)}, "linear", "missing or infinite"),
        (dense(3, 2) | {"input_mean": np.ones(2)}, "linear", "needs 1 or 3"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(tensors, activations, message, path):
    save_file(tensors, path)
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.load(path, activations=activations)


@pytest.mark.parametrize(
    ("activations", "is_misread"), [("linear,softmax", False), ("gaussian,softmax", True)]
)
def test_a_network_that_trails_a_linear_model_draws_a_warning(activations, is_misread, path):
    rows = np.random.default_rng(0).normal(size=(200, 2))
    save_file({"0.weight": np.eye(2), "2.weight": np.eye(2)}, path)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        mlpsim.load(path, activations=activations).with_data((rows, rows.argmax(axis=1)))
    assert any("other activations" in str(each.message) for each in caught) == is_misread


def test_wrong_labels_are_a_share_of_all_that_an_imported_network_trains_on(path):
    save_file(dense(3, 4, 2), path)
    with pytest.warns(UserWarning, match="on purpose to 12 training examples"):
        mlpsim.load(path, activations="relu,softmax").with_data((X, X[:, 0] > 5), wrong_labels=20)


def test_a_file_from_torch_save_is_refused_with_the_way_to_save_it(tmp_path):
    (tmp_path / "net.pt").write_bytes(b"PK")
    with pytest.raises(mlpsim.InputError, match="save_file"):
        mlpsim.load(tmp_path / "net.pt")


def test_a_damaged_huge_or_missing_file_is_refused(path):
    # These are the words of Unix, Wine and Windows.
    with pytest.raises(mlpsim.InputError, match=r"No such file|File not found|cannot find the file"):
        mlpsim.load(path)
    save_file(dense(3, 4, 2), path)
    for content in (path.read_bytes()[:-5], b"", b"PK\x03\x04 what torch.save writes"):
        path.write_bytes(content)
        with pytest.raises(mlpsim.InputError, match="damaged, or not a model"):
            mlpsim.load(path, activations="relu,softmax")
    with path.open("wb") as stream:
        stream.truncate(2**30 + 1)
    with pytest.raises(mlpsim.InputError, match="limit of 1 GB"):
        mlpsim.load(path)
