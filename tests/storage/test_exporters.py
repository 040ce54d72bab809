"""An export must be enough, alone, to work out the network's answers."""

import ast
import csv
import io
import json
import runpy
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from click.testing import CliRunner

import mlpsim
from mlpsim.cli import main
from mlpsim.data.coding import Coding
from mlpsim.errors import InputError
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.model_file import open_model
from mlpsim.storage.spreadsheet import write_csv
from tests.data.support import load
from tests.storage.models import INPUTS, MODELS, NAMES, inputs_for

AWKWARD = ["=1+1", '"""; raise SystemExit #', "it's\\", "a\nimport os\r=2", "猫 {x}\u2028\udcff"]
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def exported(model, path):
    export_model(model, path)
    return str(path)


def onnx_outputs(path, inputs):
    return onnxruntime.InferenceSession(path).run(None, {"inputs": inputs})[0]


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


@every_model
def test_onnx_and_python_agree_with_mlpsim_predict(model, tmp_path):
    inputs = inputs_for(model)
    with (tmp_path / "new.csv").open("w", encoding="utf-8") as stream:
        write_csv(stream, [NAMES, *inputs.tolist()])
    line = ["predict", exported(model, tmp_path / "net.npz"), str(tmp_path / "new.csv")]
    _, *rows = csv.reader(CliRunner().invoke(main, line, catch_exceptions=False).stdout.splitlines())
    printed = np.array([row[2:] for row in rows], float)
    module = runpy.run_path(exported(model, tmp_path / "net.py"))
    graph = exported(model, tmp_path / "net.onnx")
    onnx.checker.check_model(graph, full_check=True)
    for outputs in (model.outputs(inputs), module["predict"](inputs), onnx_outputs(graph, inputs)):
        np.testing.assert_allclose(outputs, printed, rtol=0, atol=1e-4)
    if model.coding.classes:
        assert module["classify"](inputs) == [row[1] for row in rows]


@pytest.mark.parametrize("scale", ["none", "standardize", "whiten"])
def test_they_agree_on_a_trained_face_network(scale, tmp_path):
    faces = {"examples": 60, "size": "16x15"}
    result, inputs = (
        mlpsim.train("drawn-faces", scale=scale, epochs=9, **faces),
        load("drawn-faces", **faces).inputs,
    )
    result.export(tmp_path / "net.py")
    result.export(tmp_path / "net.onnx")
    for outputs in (
        runpy.run_path(tmp_path / "net.py")["predict"](inputs),
        onnx_outputs(tmp_path / "net.onnx", inputs),
    ):
        np.testing.assert_allclose(outputs, result.predict("drawn-faces").outputs, rtol=0, atol=1e-4)


@every_model
def test_csv_gives_the_same_outputs_when_applied_row_by_row(model, tmp_path):
    export_model(model, tmp_path / "net.CSV")
    header, *rows = csv_rows(tmp_path / "net.CSV")
    assert header == ["kind", "layer", "unit", "activation", "source", "value"]
    assert sum(row[0] in ("weight", "bias") for row in rows) == model.network.weight_count
    inputs = inputs_for(model)[0]
    values, layers = defaultdict(float, zip(NAMES, inputs.tolist(), strict=True)), defaultdict(dict)
    for kind, layer, unit, activation, source, text in rows:
        value = float(text)
        if kind == "fill":
            values[unit] = value if np.isnan(values[unit]) else values[unit]
        elif kind == "mean":
            values[unit] += value if layer == "output" else -value
        elif kind == "spread":
            values[unit] *= value if layer == "output" else 1 / value
        elif kind == "axis":
            values[unit] += value * values[source]
        else:
            nets = layers[layer]
            nets[unit] = value if kind == "bias" else nets[unit] + value * values[source]
            values.update(
                zip(nets, ACTIVATIONS[activation].function(np.array([*nets.values()])), strict=True)
            )
    outputs = [values[name] for name in model.coding.output_names]
    np.testing.assert_allclose(outputs, model.outputs(inputs)[0], rtol=1e-5, atol=1e-5)


def test_onnx_has_one_input_one_output_and_the_names(tmp_path):
    proto = onnx.load(exported(MODELS["pca"], tmp_path / "net.onnx"))
    assert (proto.ir_version, [opset.version for opset in proto.opset_import]) == (7, [13])
    (entry,), (_,) = proto.graph.input, proto.graph.output
    assert [d.dim_param or d.dim_value for d in entry.type.tensor_type.shape.dim] == ["batch", 5]
    facts = {prop.key: json.loads(prop.value) for prop in proto.metadata_props}
    assert (facts["input_names"], facts["classes"]) == (NAMES, ["cat", "dog", "emu"])


@pytest.mark.slow
def test_onnx_is_imported_only_to_write_it():
    code = "import sys, mlpsim.api; sys.exit('onnx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_users_text_stays_text_in_every_format(tmp_path):
    coding = Coding(AWKWARD[1], tuple(AWKWARD[:3]))
    model = replace(MODELS["no hidden layer"], input_names=AWKWARD, coding=coding, schema=())
    paths = {suffix: tmp_path / f"net{suffix}" for suffix in FORMATS}
    for path in paths.values():
        export_model(model, path)

    module = runpy.run_path(paths[".py"])
    assert [module[name] for name in ("INPUT_NAMES", "CLASSES", "TARGET")] == [
        AWKWARD,
        AWKWARD[:3],
        AWKWARD[1],
    ]
    nodes = ast.walk(ast.parse(paths[".py"].read_bytes()))
    assert [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)] == [
        "import numpy as np"
    ]
    for suffix in (".npz", ".json"):
        again = open_model(paths[suffix])
        assert (again.input_names, again.coding) == (AWKWARD, coding)
    assert onnx_outputs(paths[".onnx"], INPUTS).shape == (40, 3)
    rows = csv_rows(paths[".csv"])
    assert {len(row) for row in rows} == {6}
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_python_export_explains_a_wrong_width(tmp_path):
    with pytest.raises(ValueError, match="rows of 5 inputs"):
        runpy.run_path(exported(MODELS["pca"], tmp_path / "net.py"))["predict"]([[1, 2]])


def test_what_cannot_be_exported_leaves_no_file(tmp_path):
    model = MODELS["no hidden layer"]
    with pytest.raises(InputError, match=r"\.npz, \.csv, \.json, \.onnx, \.py"):
        export_model(model, tmp_path / "net.txt")
    overflowed = replace(model, network=model.network.with_weights([np.full((3, 6), np.inf)]))
    with pytest.raises(InputError, match="overflowed"):
        export_model(overflowed, tmp_path / "net.json")
    assert not list(tmp_path.iterdir())


def test_csv_keeps_text_as_text_and_every_bit_of_a_weight():
    stream, weight = io.StringIO(), np.float32(-1 / 3)
    write_csv(stream, [["=1+1", "@home", "-3", 'a,"b"', "a\r=1", np.nan, (-1.5, 2.0), float(weight)]])
    *text, number = next(csv.reader([stream.getvalue()]))
    assert text == ["'=1+1", "'@home", "-3", 'a,"b"', "a\r=1", "", "(-1.5, 2)"]
    assert np.float32(number) == weight
