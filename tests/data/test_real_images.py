"""The public files, as users get them."""

import zipfile
from collections import Counter
from statistics import median

import numpy as np
import pytest

from mlpsim.data.problem import prepare
from mlpsim.data.settings import DataSettings
from mlpsim.experiment.setup.new_run import changed_run, new_run, run_on
from tests.data.support import encoded, load

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cmu(real_data):
    return real_data / "cmu-faces"


@pytest.fixture(scope="module")
def published(cmu):
    return load(cmu / "faces_4.tar.gz")


def test_the_published_archive(published):
    assert (published.inputs.shape, published.skipped) == ((624, 960), [])
    assert Counter(published.labels["pose"]) == {"left": 157, "right": 155, "straight": 156, "up": 156}
    counts = {label: len(set(values)) for label, values in published.labels.items()}
    assert counts == {"pose": 4, "eyes": 2, "person": 20, "expression": 4, "folder": 20}


def test_the_full_folder_holds_each_photo_once(faces_folder, published):
    read = load(faces_folder)
    assert read.names == published.names
    np.testing.assert_array_equal(read.inputs, published.inputs)
    assert [item.what[-4:] for item in read.skipped] == [".bad"] * 16


def test_the_full_archive_reads_as_the_folder_does(cmu, published):
    np.testing.assert_array_equal(load(cmu / "faces.tar.gz").inputs, published.inputs)


def test_a_full_size_text_photo_reduces_to_cmus_small_copy(faces_folder):
    large, small = (
        load(faces_folder / "an2i" / f"an2i_left_angry_open{end}.pgm", pixels="stored") for end in ("", "_4")
    )
    assert np.corrcoef(large.inputs, small.inputs)[0, 1] > 0.95


def test_ucis_zip_gives_the_faces_inside_it_rather_than_its_samples(cmu, published, tmp_path):
    with zipfile.ZipFile(tmp_path / "uci.zip", "w") as zipped:
        zipped.write(cmu / "faces_4.tar.gz", "faces_4.tar.gz")
        zipped.write(cmu / "faces.tar.gz", "faces.tar.gz")
        zipped.writestr("an2i_left_angry_open.jpeg", encoded(np.zeros((120, 128), np.uint8), "JPEG"))
    read = load(tmp_path / "uci.zip")
    assert sorted(read.names) == sorted(published.names)
    assert [item.what[-4:] for item in read.skipped] == [".bad"] * 16
    assert len(load(cmu / "lists" / "all_train.list", images=tmp_path / "uci.zip")) == 277


@pytest.mark.parametrize(
    ("lists", "sizes"),
    [("all", [277, 139, 208]), ("straighteven", [80, 36, 40]), ("straightrnd", [70, 34, 52])],
)
def test_the_courses_lists_keep_their_splits_apart(cmu, faces_folder, lists, sizes):
    train, validation, test = (cmu / "lists" / f"{lists}_{end}.list" for end in ("train", "test1", "test2"))
    read = load(train, validation=validation, test=test, images=faces_folder)
    assert np.bincount(read.given_split).tolist() == sizes
    assert (len(set(read.names)), read.skipped) == (sum(sizes), [])


def test_stored_pixels_are_the_ones_facetrain_sees(cmu):
    """A network saved by facetrain gives the answers that facetrain's own code gives."""
    content = (cmu / "pose.net").read_bytes()
    first, second = np.split(np.frombuffer(content, "<f8", offset=12), [961 * 7])
    read = load(cmu / "lists" / "all_test2.list", pixels="stored")
    values = read.inputs
    for matrix in (first.reshape(961, 7), second.reshape(7, 5)):
        values = 1 / (1 + np.exp(-(values @ matrix[1:, 1:] + matrix[0, 1:])))
    np.testing.assert_allclose(values[0], [0.015594, 0.844647, 0.133557, 0.076770], atol=1e-6)
    answers = np.array(["left", "right", "straight", "up"])[values.argmax(axis=1)]
    assert (answers == read.labels["pose"]).sum() == 185


def test_scaled_pixels_are_stretched_to_each_photos_own_maximum(cmu, published):
    stored = load(cmu / "faces_4.tar.gz", pixels="stored")
    maxima = np.round(255 * stored.inputs.sum(axis=1) / published.inputs.sum(axis=1))
    assert (maxima.min(), maxima.max()) == (119, 159)


def test_the_att_faces_are_labeled_by_folder(real_data):
    problem = prepare(load(real_data / "images" / "att_faces.tar.gz"), DataSettings())
    assert problem.dataset.inputs.shape == (400, 960)
    assert problem.class_counts("train").tolist() == [6] * 40
    assert [item.reason for item in problem.skipped] == ["it is not an image"]
    assert list(problem.dataset.labels) == ["folder"]


def test_the_att_faces_reach_93_percent_with_40_hidden_units(real_data):
    pytest.importorskip("numba", reason="These runs take minutes on the readable engine.")
    run = new_run({"source": real_data / "images" / "att_faces.tar.gz", "hidden": 40})
    scores = [changed_run(run, {"seed": seed}).finished().score("test") for seed in range(1, 6)]
    assert median(score.accuracy for score in scores) >= 0.93


def test_one_person_against_the_rest(published):
    pytest.importorskip("numba", reason="This run takes long on the readable engine.")
    run = run_on(published, {"target": "person", "versus": "AN2I", "epochs": 30}).finished()
    assert run.problem.coding.classes == ("not an2i", "an2i")
    assert np.bincount(run.problem.truth).tolist() == [592, 32]
    assert run.score("test").accuracy >= 0.98  # always saying no scores 95%


def test_a_label_for_each_person_reaches_all_their_photos(cmu, published, tmp_path):
    teams = {person: "ab"[place % 2] for place, person in enumerate(np.unique(published.labels["person"]))}
    with zipfile.ZipFile(tmp_path / "faces.zip", "w") as zipped:
        zipped.write(cmu / "faces_4.tar.gz", "faces_4.tar.gz")
        zipped.writestr("labels.csv", "person,team\n" + "".join(f"{p},{t}\n" for p, t in teams.items()))
    read = load(tmp_path / "faces.zip")
    assert (read.label_called(None), read.skipped) == ("team", [])
    assert read.labels["team"].tolist() == [teams[person] for person in read.labels["person"]]


@pytest.mark.parametrize("fit", ["stretch", "crop", "pad"])
def test_the_odd_folder_loads_whole_and_the_sideways_landscape_is_upright(real_data, fit):
    read = load(real_data / "images" / "odd", fit=fit)
    assert (read.inputs.shape, read.skipped) == ((9, 960), [])
    pictures = dict(zip(read.names, read.inputs, strict=True))
    assert np.abs(pictures["Landscape_1.jpg"] - pictures["Landscape_6.jpg"]).mean() < 0.01
    assert (pictures["Landscape_6.jpg"][:32].max() == 0) == (fit == "pad")


@pytest.mark.parametrize("name", ["", "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"])
def test_the_mnist_digits(real_data, name):
    read = load(real_data / "mnist" / name)
    assert (read.inputs.shape, read.image_size, read.inputs.max()) == ((10_000, 784), (28, 28), 1)
    assert "".join(read.labels["label"][:10]) == "7210414959"
