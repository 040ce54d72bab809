"""An export must be enough, alone, to work out the network's answers."""

import csv
import io
from collections import defaultdict

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.setup import new_run
from mlpsim.storage.exporters import export_model
from mlpsim.storage.spreadsheet import write_csv
from tests.data.support import write_files

FUNCTIONS = {
    "sigmoid": lambda net: 1 / (1 + np.exp(-net)),
    "tanh": np.tanh,
    "linear": lambda net: net,
}
CASES = {
    "plain": {"source": "moons"},
    "no hidden layer": {"source": "blobs", "hidden": 0, "scale": "standardize"},
    "deep": {"source": "bump", "hidden": "4,3", "activation": "tanh,sigmoid", "scale": "whiten"},
    "images": {"source": "drawn-faces", "examples": 24, "size": "4x3", "scale": "pca", "components": 5},
    "numbered folders": {"task": "regression", "size": "4x3"},
}


@pytest.fixture(scope="module", params=CASES)
def run(request, tmp_path_factory):
    ages = write_files(tmp_path_factory.mktemp("ages"), [f"{age}/{age}.pgm" for age in range(20, 70, 5)])
    return new_run({"source": ages, "epochs": 3, **CASES[request.param]}).finished()


def test_npz_gives_the_same_outputs(run, tmp_path):
    export_model(run.model(), tmp_path / "net.NPZ")
    inputs = run.problem.dataset.inputs
    with np.load(tmp_path / "net.NPZ", allow_pickle=False) as net:
        values = (inputs - net["input_mean"]) / net["input_spread"]
        if "input_axes" in net:
            values = values @ net["input_axes"]
        for layer, name in enumerate(net["activations"], start=1):
            values = FUNCTIONS[name](values @ net[f"weights_{layer}"].T + net[f"biases_{layer}"])
        values = net["output_mean"] + net["output_spread"] * values
        assert tuple(net["classes"]) == run.problem.coding.classes
    np.testing.assert_allclose(values, run.model().outputs(inputs), rtol=1e-5, atol=1e-5)


def test_csv_gives_the_same_outputs_when_applied_row_by_row(run, tmp_path):
    model, inputs = run.model(), run.problem.dataset.inputs[0]
    export_model(model, tmp_path / "net.csv")
    header, *rows = csv.reader((tmp_path / "net.csv").read_text(encoding="utf-8").splitlines())
    assert header == ["kind", "layer", "unit", "activation", "source", "value"]
    assert sum(row[0] in ("weight", "bias") for row in rows) == model.network.weight_count
    values, nets = defaultdict(float, zip(model.input_names, inputs.tolist(), strict=True)), {}
    for kind, layer, unit, activation, source, text in rows:
        value = float(text)
        if kind == "mean":
            values[unit] += value if layer == "output" else -value
        elif kind == "spread":
            values[unit] *= value if layer == "output" else 1 / value
        elif kind == "axis":
            values[unit] += value * values[source]
        else:
            nets[unit] = value if kind == "bias" else nets[unit] + value * values[source]
            values[unit] = FUNCTIONS[activation](nets[unit])
    outputs = [values[name] for name in model.coding.output_names]
    np.testing.assert_allclose(outputs, model.outputs(inputs)[0], rtol=1e-5, atol=1e-5)


def test_an_unknown_suffix_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"\.npz, \.csv"):
        export_model(new_run({"source": "xor"}).model(), tmp_path / "net.txt")
    assert not list(tmp_path.iterdir())


def test_csv_keeps_text_as_text_and_every_bit_of_a_weight():
    stream, weight = io.StringIO(), np.float32(-1 / 3)
    write_csv(stream, [["=1+1", "@home", "-3", 'a,"b"', float(weight)]])
    *text, number = next(csv.reader([stream.getvalue()]))
    assert text == ["'=1+1", "'@home", "-3", 'a,"b"']
    assert np.float32(number) == weight
