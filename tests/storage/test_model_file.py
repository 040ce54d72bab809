import json
import struct
from pathlib import Path

import numpy as np
import pytest

import mlpsim
from mlpsim.errors import InputError
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.model_file import is_model, open_model
from tests.data.support import write_faces
from tests.storage.models import MODELS, inputs_for, write_net


@pytest.mark.parametrize("suffix", [".npz", ".JSON"])
@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_model_comes_back_exactly(model, suffix, tmp_path):
    export_model(model, path := tmp_path / f"net{suffix}")
    assert is_model(path)
    again = open_model(path)
    assert (again.coding, again.input_names, again.schema) == (model.coding, model.input_names, model.schema)
    np.testing.assert_array_equal(again.outputs(inputs_for(model)), model.outputs(inputs_for(model)))


def test_an_export_keeps_how_images_were_read_but_not_where_from(tmp_path):
    faces = write_faces(tmp_path / "private")
    mlpsim.train(faces, size="8x6", fit="pad", pixels="stored", epochs=1).export(
        path := tmp_path / "net.json"
    )
    assert open_model(path).reading == {"size": (8, 6), "fit": "pad", "color": False, "pixels": "stored"}
    assert "private" not in path.read_text(encoding="utf-8")


def test_the_first_npz_layout_still_opens(tmp_path):
    np.savez(
        tmp_path / "old.npz",
        mlpsim_version=1,
        input_names=["a", "b"],
        input_mean=[1.0, 1.0],
        input_spread=[1.0, 2.0],
        activations=["relu", "linear"],
        target="y",
        classes=np.array([], str),
        target_values=(0.0, 1.0),
        output_names=["y"],
        output_mean=[10.0],
        output_spread=[2.0],
        weights_1=[[1.0, 1.0]],
        biases_1=[0.5],
        weights_2=[[2.0]],
        biases_2=[1.0],
    )
    assert open_model(tmp_path / "old.npz").predict([2, 5]) == [26]


def test_data_is_not_a_model(tmp_path):
    np.savez(data := tmp_path / "data.npz", X=np.eye(3), y=[0, 1, 2])
    (folder := tmp_path / "photos.net").mkdir()
    assert not any(map(is_model, [data, folder, tmp_path / "gone.npz", "xor"]))
    with pytest.raises(InputError, match="holds arrays, but not a model"):
        open_model(data)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(mlpsim_version=4, layers=None), "newer mlpsim"),
        (lambda d: d.update(format="other"), "not a model from mlpsim"),
        (lambda d: d.update(layers=[]), "damaged"),
        (lambda d: d.update(classes=["cat", "dog"]), "damaged"),
        (lambda d: d.update(image_size=[2, 2]), "damaged"),
        (lambda d: d.update(input_spread=[0] * 5), "damaged"),
        (lambda d: d["input_names"].pop(), "damaged"),
        (lambda d: d["reading"]["columns"].pop(0), "damaged"),
        (lambda d: d["reading"]["settings"].update(separator="tilde"), "Separator"),
        (lambda d: d["layers"][1].update(first_source=4), "damaged"),
        (lambda d: d["layers"][0].update(first_source=-1), "damaged"),
        (lambda d: d["layers"][0].update(activation="swish"), "'swish'"),
        (lambda d: d["layers"][0].update(biases=[0, 0, None, 1e99]), "missing or infinite"),
        (lambda d: d["layers"][0]["weights"][0].pop(), "damaged"),
        (lambda d: d["layers"][0].update(learns=[[1, 0]]), "damaged"),
        (lambda d: d["layers"][0].update(exists=[[0] * 4] * 4), "marked as removed is not zero"),
    ],
)
def test_an_edited_model_that_makes_no_sense_is_refused(change, cause, tmp_path):
    export_model(MODELS["pca"], path := tmp_path / "net.json")
    document = json.loads(path.read_bytes())
    change(document)
    path.write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(InputError, match=f"net.json cannot be opened: .*{cause}"):
        open_model(path)


def test_a_newer_npz_is_refused(tmp_path):
    np.savez(tmp_path / "net.npz", mlpsim_version=4)
    with pytest.raises(InputError, match="newer mlpsim"):
        open_model(tmp_path / "net.npz")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".npz", ".json", ".net"])
def test_damage_gives_a_message_or_a_model_that_works(suffix, tmp_path):
    path, random = tmp_path / f"net{suffix}", np.random.default_rng(0)
    write_net(path, 5, 2, 3) if suffix == ".net" else export_model(MODELS["pca"], path)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    assert is_model(path)
    with pytest.raises(InputError, match="damaged"):
        open_model(path)
    for place in random.integers(0, len(whole), 100):
        path.write_bytes(whole[:place] + random.bytes(1) + whole[place + 1 :])
        try:
            assert open_model(path).outputs(np.ones(5)).shape == (1, 3)
        except InputError as error:
            assert "cannot be opened" in str(error)


@pytest.mark.parametrize("sizes", [(2**31 - 1, 2**31 - 1, 4), (-1, -1, -1), (0, 0, 0)])
def test_a_net_with_impossible_sizes_is_refused_before_allocating(sizes, tmp_path):
    (tmp_path / "a.net").write_bytes(struct.pack("<3i", *sizes))
    with pytest.raises(InputError, match="not a model from CMU's facetrain"):
        open_model(tmp_path / "a.net")


@pytest.mark.slow
def test_pose_net_answers_as_facetrain_does(real_data, tmp_path):
    folder = real_data / "cmu-faces"
    mlpsim.load(folder / "pose.net").export(tmp_path / "pose.json")
    for path in (folder / "pose.net", tmp_path / "pose.json"):
        with pytest.warns(UserWarning, match="pose in sorted order: left, right, straight, up"):
            found = mlpsim.load(path).predict(folder / "lists" / "all_test2.list")
        right = [
            name.split("_")[1] == answer for name, answer in zip(found.examples, found.answers, strict=True)
        ]
        assert (sum(right), len(right)) == (185, 208)
        np.testing.assert_allclose(found.outputs[0], [0.015594, 0.844647, 0.133557, 0.076770], atol=1e-6)


@pytest.mark.parametrize("name", ["faces.npz", "table.json"])
def test_a_model_of_version_2_remembers_nothing_and_says_so_when_exported_again(name, tmp_path):
    old = open_model(Path(__file__).parent / "formats" / "v1" / name)
    export_model(old, tmp_path / name)
    again = open_model(tmp_path / name)
    assert not old.provenance.seen.complete and not again.provenance.seen.complete
    np.testing.assert_array_equal(again.outputs(old.scaling.mean), old.outputs(old.scaling.mean))


def test_no_export_holds_a_path_or_an_examples_name(tmp_path):
    faces = write_faces(tmp_path / "private")
    result = mlpsim.train(faces, size="4x3", epochs=1)
    for suffix in FORMATS:
        result.export(path := tmp_path / f"net{suffix}")
        content = path.read_bytes()
        if suffix == ".npz":
            with np.load(path) as arrays:
                content = repr([array.tolist() for array in arrays.values()]).encode()
        assert not any(secret in content for secret in (b"private", tmp_path.name.encode(), b"_happy_"))
