"""A model file with one value edited is refused clearly, or else works wherever a model is used."""

import copy
import json
from contextlib import suppress

import numpy as np
import pytest

import mlpsim
from mlpsim.errors import InputError
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.model_file import is_model, open_model
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.experiment.prediction.support import answer_files

EDITS = 100
REMOVED = object()
VALUES = (
    *(REMOVED, None, True, False, 0, -1, 1, 2, 0.5, 10**9, 10**30, 3e38, 1e300, 1e-40, float("nan")),
    *("", "x", "00", "softmax", "sequence", "target", "category", [], [0], ["a", "a"], [[1]], {}),
)


def table_run(folder, target):
    rows = [
        f"{i % 7}.5,{'abc'[i % 3]},{'ACGT'[i % 4]}{'ACGT'[i % 3] * 7},{i * 1.5},{'uvw'[i % 5 % 3]}"
        for i in range(30)
    ]
    (folder / "t.csv").write_text("\n".join(["n,color,dna,size,kind", *rows]), encoding="utf-8")
    return new_run({"source": folder / "t.csv", "target": target, "hidden": 2, "epochs": 1})


def picture_run(folder):
    np.savez(folder / "p.npz", X=np.random.default_rng(0).random((20, 3, 2)), y=np.arange(20) % 3)
    settings = {"versus": "1", "scale": "pca", "components": 3, "hidden": 2, "epochs": 1}
    return new_run({"source": folder / "p.npz", **settings})


RUNS = {
    "classes": lambda folder: table_run(folder, "kind"),
    "numbers": lambda folder: table_run(folder, "n,size"),
    "pictures": picture_run,
}


def edited(document, random):
    """Return a copy with one value replaced or removed, and a description of that."""
    document = holder = copy.deepcopy(document)
    where = []
    while True:
        key = (
            list(holder)[random.integers(len(holder))]
            if isinstance(holder, dict)
            else random.integers(len(holder))
        )
        where.append(key)
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.85):
            break
        holder = holder[key]
    value = VALUES[random.integers(len(VALUES))]
    if value is REMOVED:
        del holder[key]
    else:
        holder[key] = value
    return document, f"{where} = {value!r}"


def read(path):
    """Return a model's file as plain values, with the JSON texts in an .npz parsed too."""
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    with np.load(path) as arrays:
        document = {name: array.tolist() for name, array in arrays.items()}
    return document | {name: json.loads(document[name]) for name in ("reading", "provenance")}


def write(document, path):
    if path.suffix == ".json":
        path.write_text(json.dumps(document), encoding="utf-8")
        return
    texts = {name: json.dumps(document[name]) for name in ("reading", "provenance") if name in document}
    arrays = {}
    for name, value in (document | texts).items():
        try:
            arrays[name] = np.array(value)
        except ValueError:  # rows of unequal length, which NumPy can only pickle
            arrays[name] = np.array(value, object)
    np.savez(path, **arrays)


def use(model, run, folder):
    """Only the data can be refused from here on, since an edit may rename a column or a class."""
    assert np.isfinite(model.outputs(model.scaling.mean)).all()
    with suppress(InputError):
        prediction = answer_files(model, run.experiment.source)
        assert len(list(answer_table(prediction))) == len(prediction.examples) + 1
        assert isinstance(prediction.message, str)
    for suffix in FORMATS:
        if suffix == ".safetensors" and not model.network.is_layered:  # an edit may rewire a layer
            with pytest.raises(InputError, match="skip a layer"):
                export_model(model, folder / f"again{suffix}")
        else:
            export_model(model, folder / f"again{suffix}")
    assert open_model(folder / "again.npz").coding == open_model(folder / "again.json").coding == model.coding
    try:
        imported = imported_run(model, run)
    except InputError:
        return
    save_project(Project(imported.advanced(5)), folder / "again.mlpsim")
    assert open_project(folder / "again.mlpsim").run.score("train").examples > 0


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".json", ".npz"])
@pytest.mark.parametrize("kind", RUNS)
def test_an_edited_model_is_refused_or_works(kind, suffix, tmp_path):
    run, path = RUNS[kind](tmp_path), tmp_path / f"net{suffix}"
    export_model(run.finished().model(), path)
    original, random = read(path), np.random.default_rng([len(kind), len(suffix)])
    opened, faults = 0, []
    for _ in range(EDITS):
        document, edit = edited(original, random)
        write(document, path)
        try:
            model = open_model(path)
        except InputError as error:
            assert "cannot be opened" in str(error), edit
            continue
        opened += 1
        try:
            use(model, run, tmp_path)
        except Exception as error:
            faults.append(f"{edit}: {error!r}")
    assert not faults, "\n".join(faults)
    assert 0 < opened < EDITS


@pytest.mark.parametrize("text", ['[{"a":1,"b":2}]', '{"format": "other", "rows": []}'])
def test_json_data_is_not_taken_for_a_model(text, tmp_path):
    (path := tmp_path / "row.json").write_text(text, encoding="utf-8")
    assert not is_model(path)
    with pytest.raises(InputError, match="JSON"):
        mlpsim.inspect(path)
