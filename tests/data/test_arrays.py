"""IDX and .npz files."""

import gzip

import numpy as np
import pytest

from mlpsim.data import dataset, loading
from mlpsim.data.problem import prepare
from mlpsim.errors import InputError
from tests.data.support import idx, load, npz, saved, settings, write_files, zipped

STACK = np.random.default_rng(0).integers(0, 256, (6, 4, 5), np.uint8)
CLASSES = np.array([0, 1, 2, 0, 1, 2])
PAIR = {"train-images.idx3-ubyte": idx(STACK), "train-labels-idx1-ubyte.gz": gzip.compress(idx(CLASSES))}
TESTS = {"t10k-images-idx3-ubyte": idx(STACK[:2, ::-1]), "t10k-labels-idx1-ubyte": idx([2, 1])}


def assert_is_the_stack(read, label):
    assert (read.image_size, read.labels[label].tolist()) == ((5, 4), list("012012"))
    np.testing.assert_allclose(read.inputs, STACK.reshape(6, -1) / 255, atol=1e-6)


@pytest.mark.parametrize("name", PAIR)
def test_either_sibling_gives_its_own_set(tmp_path, name):
    assert_is_the_stack(load(write_files(tmp_path, PAIR | TESTS) / name), "label")


@pytest.mark.parametrize("packed", [False, True])
def test_mnists_four_files_are_a_training_and_a_test_set(tmp_path, packed):
    read = load(
        saved(tmp_path, "a.zip", zipped(PAIR | TESTS)) if packed else write_files(tmp_path, PAIR | TESTS)
    )
    assert read.given_split.tolist() == [0] * 6 + [2] * 2
    assert (read.names[5:], "".join(read.labels["label"])) == (["6", "test 1", "test 2"], "01201221")
    assert "none for validation" in read.notes[0]


@pytest.mark.parametrize(
    ("name", "content"), [("digits", idx(STACK)), ("a.npz", npz(X=STACK))], ids=["idx", "npz"]
)
def test_a_size_that_is_asked_for_is_given_and_labels_are_not_needed(tmp_path, name, content):
    source = saved(tmp_path, name, content)
    assert load(source, size="3x2").inputs.shape == (6, 6)
    assert loading.load(settings(source), exact_size=True).inputs.shape == (6, 960)


def test_test_images_are_brought_to_the_arrays_size(tmp_path):
    read = load(
        saved(tmp_path, "a.npz", npz(X=STACK, y=CLASSES)), test=write_files(tmp_path / "t", ["a.pgm"])
    )
    assert read.inputs.shape == (7, 20)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a-labels-idx1-ubyte": idx(CLASSES)}, "holds no images"),
        (PAIR | {"train-labels-idx1-ubyte.gz": idx([1])}, "1 label for 6 images"),
        ({"a.idx": idx(STACK)[:-1]}, "a.idx cannot be read: it is cut short"),
        ({"a.idx": idx([], (200_001, 2, 2))}, "limit of 200,000"),
        ({"a.idx": idx([], (1000, 60_000, 60_000))}, "limit of 250,000,000"),
        ({"a.idx": idx(STACK), "b.idx": idx(STACK)}, "several sets"),
        ({"a.npz": npz(weights=STACK)}, "holds weights, but no X"),
        ({"a.npz": npz(X=STACK, y=CLASSES[:5])}, r"y has the shape \(5,\), but X has 6 rows"),
        ({"a.npz": npz(X=STACK, y=CLASSES.astype(object))}, "y holds Python objects"),
        ({"a.npz": npz(X=np.zeros((2, 5, 5, 5)))}, "neither a table's nor pictures'"),
        ({"a.npz": npz(X=np.full((2, 2, 2), np.nan))}, "not finite"),
        ({"a.npz": npz(X=np.zeros((0, 3)))}, "no rows"),
        ({"a.npz": b"text"}, "a.npz cannot be read: it is cut short or damaged"),
    ],
)
def test_what_cannot_be_used_says_why(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load(write_files(tmp_path, files))


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": STACK, "y": CLASSES},
        {"x": np.asfortranarray(STACK / 255), "Y": CLASSES[:, None].astype(float)},
        {"X": STACK[..., None].astype(">i4"), "y": np.eye(3)[CLASSES]},
        {"X": np.stack([STACK] * 3, axis=3), "y": CLASSES.astype(str)},
        {"X": np.stack([STACK] * 3, axis=1) / 127.5 - 1, "y": CLASSES.astype(bytes)},
    ],
)
def test_pictures_in_their_usual_layouts(tmp_path, arrays):
    assert_is_the_stack(load(saved(tmp_path, "a.NPZ", npz(**arrays))), "y")


@pytest.mark.parametrize("x", [STACK, STACK[:, 0]], ids=["pictures", "table"])
def test_keras_names_give_the_split(tmp_path, x):
    content = npz(x_train=x[:4], y_train=CLASSES[:4], x_test=x[4:], y_test=CLASSES[4:])
    assert load(saved(tmp_path, "a.npz", content)).given_split.tolist() == [0, 0, 0, 0, 2, 2]


def test_a_matrix_is_a_table(tmp_path):
    source = saved(tmp_path, "a.npz", npz(X=STACK[:, 0], y=CLASSES))
    problem = prepare(load(source), settings(source))
    assert (problem.dataset.columns, problem.coding.classes) == (["x1", "x2", "x3", "x4", "x5"], tuple("012"))
    np.testing.assert_array_equal(problem.dataset.inputs, STACK[:, 0])


def test_several_targets_can_be_chosen(tmp_path):
    source = saved(tmp_path, "a.npz", npz(X=STACK[:, 0], y=STACK[:, 1, :2] / 7))
    assert prepare(load(source), settings(source, target="y1,y2")).coding.numbers == ("y1", "y2")


def test_a_matrix_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "MOST_VALUES", 29)
    with pytest.raises(InputError, match="limit"):
        load(saved(tmp_path, "a.npz", npz(X=STACK[:, 0])))
