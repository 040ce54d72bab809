"""Training on arrays, lists and data frames."""

import warnings

import numpy as np
import pandas as pd
import pytest

import mlpsim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def points():
    X = np.random.default_rng(0).normal(size=(90, 3))
    return X, np.where(X[:, 0] + X[:, 1] > 0, "up", "down")


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    size = rng.normal(10, 2, 80).round(3)
    frame = pd.DataFrame(
        {
            "size": size,
            "kind": np.where(size > 10, "large", "small"),
            "island": pd.Categorical(rng.choice(["Dream", "Biscoe"], 80)),
            "color": rng.choice(["red", "green", "blue"], 80),
            "ringed": rng.random(80) > 0.5,
            "seen": pd.date_range("2020-01-01", periods=80),
            "eggs": pd.array(rng.integers(0, 30, 80), "Int64"),
            "share": [f"{n}%" for n in rng.integers(1, 99, 80)],
        },
        index=rng.permutation(80) + 500,
    )
    for row, column in ((3, "size"), (4, "color"), (5, "eggs"), (6, "kind"), (7, "seen"), (8, "island")):
        frame.loc[frame.index[row], column] = None
    return frame


def pictures(count=60, shape=(6, 8)):
    """Return bytes for pictures that are bright on the left or on the right, and which it is."""
    X, y = np.random.default_rng(2).integers(0, 90, (count, *shape)), np.arange(count) % 2
    X[y == 0, :, :4] += 160
    X[y == 1, :, 4:] += 160
    return X.astype(np.uint8), y


def assert_same_weights(one, other):
    for first, second in zip(one.weights, other.weights, strict=True):
        np.testing.assert_array_equal(first, second)


def test_a_frame_gives_the_same_run_as_its_file(frame, tmp_path):
    frame.to_csv(tmp_path / "birds.csv", index=False)
    given, read = (mlpsim.train(data, target="kind", epochs=10) for data in (frame, tmp_path / "birds.csv"))
    assert_same_weights(given, read)
    assert given.summary(test=True) == read.summary(test=True)
    assert given.predict(frame).answers == read.predict(tmp_path / "birds.csv").answers
    columns = mlpsim.inspect(frame, target="kind")["columns"]
    assert columns == mlpsim.inspect(tmp_path / "birds.csv", target="kind")["columns"]
    assert {each["name"]: each["kind"] for each in columns}["seen"] == "ignored"


def test_numbers_that_a_frame_calls_categories_are_categories(frame):
    frame["zone"] = pd.Categorical(np.arange(80) % 3)
    zone = mlpsim.inspect(frame, target="kind")["columns"][-1]
    assert (zone["kind"], zone["inputs"]) == ("category", 3)


def test_a_frame_without_names_goes_by_the_numbers_that_pandas_shows(points):
    frame = pd.DataFrame(points[0]).assign(last=points[1]).set_axis(range(4), axis=1)
    result = mlpsim.train(frame, target=3, epochs=30)
    assert result.predict(frame).accuracy > 0.9
    assert result.predict(frame[[0, 1, 2]]).answers == result.predict(points[0]).answers


def test_arrays_lists_and_frames_of_the_same_numbers_give_the_same_run(points):
    X, y = points
    result = mlpsim.train((X, y), epochs=30)
    assert result.score()["accuracy"] > 0.85
    for pair in (
        (X.tolist(), y.tolist()),
        (pd.DataFrame(X, columns=[*"xyz"]), pd.Series(y)),
        (X, y[:, None]),
    ):
        assert_same_weights(result, mlpsim.train(pair, epochs=30))


def test_every_column_of_an_array_is_an_input(points):
    X = np.column_stack([np.arange(90), points[0], np.zeros(90), np.full(90, np.nan)])
    result = mlpsim.train((X, points[1]), epochs=2)
    assert result.summary()["inputs"] == 6 and len(result.predict(X).answers) == 90
    fewer = mlpsim.train((X, points[1]), ignore="x1", epochs=2)
    assert fewer.summary()["inputs"] == 5 and len(fewer.predict(X).answers) == 90


def test_rows_that_mix_words_and_numbers_are_answered_as_they_were_learned():
    rows = [[n / 7, "red" if n % 2 else "blue"] for n in range(40)]
    result = mlpsim.train((rows, [bool(n % 2) for n in range(40)]), epochs=40)
    assert result.predict([[1.5, "red"], [1.5, "blue"]]).answers == ["True", "False"]


def test_targets_may_be_one_hot_or_several_numbers(points):
    X, y = points
    one_hot = np.column_stack([y == "up", y == "down"])
    assert list(mlpsim.inspect((X, one_hot))["classes"]) == ["0", "1"]
    result = mlpsim.train((X, 100 * X[:, :2]), epochs=60)
    np.testing.assert_allclose(result.predict(X[:5]).answers, 100 * X[:5, :2], atol=25)
    line = mlpsim.train((X[:, 0], 2 * X[:, 0]), epochs=60)
    np.testing.assert_allclose(line.predict([0, 1]).answers, [0, 2], atol=0.3)


def test_held_out_examples_may_be_given_too(points):
    X, y = points
    found = mlpsim.inspect((X[:60], y[:60]), validation=(X[60:80], y[60:80]), test=(X[80:], y[80:]))
    assert found["splits"] == {"train": 60, "validation": 20, "test": 10}
    X, y = pictures()
    assert mlpsim.inspect((X[:40], y[:40]), test=(X[40:], y[40:]))["splits"] == {
        "train": 30,
        "validation": 10,
        "test": 20,
    }


@pytest.mark.parametrize(
    "form",
    [
        lambda X: X,
        lambda X: X / 255,
        lambda X: X / 127.5 - 1,
        lambda X: (X - 100.0) / 30,
        lambda X: X[..., None],
        lambda X: np.stack([X, X // 2, 255 - X], axis=-1),
        lambda X: np.stack([X, X // 2, 255 - X], axis=1) / 255,
    ],
)
def test_pictures_are_answered_in_the_form_in_which_they_were_learned(form, tmp_path):
    X, y = pictures()
    X = form(X)
    result = mlpsim.train((X, y), epochs=10)
    assert result.summary()["inputs"] == X[0].size and result.settings["size"] == (8, 6)
    result.export(tmp_path / "model.npz")
    for network in (result, mlpsim.load(tmp_path / "model.npz")):
        everything = network.predict(X)
        assert everything.answers == [str(label) for label in y] and any(everything.trained_on)
        np.testing.assert_allclose(network.predict(X[1]).outputs, everything.outputs[1:2])
        np.testing.assert_allclose(network.predict(everything.inputs).outputs, everything.outputs)


def test_pictures_take_a_size_a_range_and_gray_without_a_warning_that_these_are_unused():
    X, y = pictures()
    X = np.stack([X // 16] * 3, axis=-1)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*no effect")
        result = mlpsim.train(
            (X, y), size=(4, 3), color=False, pixel_range=(0, 15), task="classification", epochs=5
        )
    inputs = result.predict(X).inputs
    assert inputs.shape == (60, 12) and 0.8 < inputs.max() <= 1
    assert "from 0 to 15, and these run from 0 to 240" in " ".join(result.predict(X * 16).notes)


def test_a_stack_of_pictures_four_wide_is_not_taken_for_one_in_color():
    X = np.random.default_rng(0).random((20, 4, 4))
    assert len(mlpsim.train((X, np.arange(20) % 2), epochs=1).predict(X).answers) == 20


def test_an_autoencoder_needs_no_labels():
    assert mlpsim.train(pictures()[0], target="itself", hidden=3, epochs=1).shape == "48-3-48 network"


@pytest.mark.parametrize("kind", ["frame", "pictures"])
def test_such_a_run_is_saved_goes_on_and_is_exported(kind, frame, tmp_path):
    data, settings = (frame, {"target": "kind"}) if kind == "frame" else (pictures(), {})
    mlpsim.train(data, epochs=3, **settings).save(tmp_path / "run.mlpsim")
    continued = mlpsim.train(tmp_path / "run.mlpsim", epochs=6)
    assert_same_weights(continued, mlpsim.train(data, epochs=6, **settings))
    assert mlpsim.train(tmp_path / "run.mlpsim", hidden=2, split="50/50/0").shape.split("-")[1] == "2"
    for suffix in (".npz", ".json", ".onnx", ".py", ".csv", ".safetensors"):
        continued.export(tmp_path / f"model{suffix}")
    examples = frame if kind == "frame" else data[0]
    assert (
        mlpsim.load(tmp_path / "model.json").predict(examples).answers == continued.predict(examples).answers
    )
    with pytest.raises(mlpsim.InputError, match="came from Python"):
        mlpsim.train(tmp_path / "run.mlpsim", size="4x4")


def test_a_project_on_other_arrays_is_not_replaced(points, tmp_path):
    X, y = points
    mlpsim.train((X, y), epochs=2).save(tmp_path / "run.mlpsim")
    mlpsim.train((X, y), epochs=2, hidden=3).save(tmp_path / "run.mlpsim")
    with pytest.raises(mlpsim.InputError, match="on other data"):
        mlpsim.train((X, y[::-1]), epochs=2).save(tmp_path / "run.mlpsim")


def test_changing_the_array_afterwards_leaves_the_result_alone(points, tmp_path):
    X, y = points
    result, expected = mlpsim.train((X, y), epochs=2), mlpsim.train((X, y), epochs=2, scale="center")
    X[:] = 0
    result.save(tmp_path / "run.mlpsim")
    assert_same_weights(mlpsim.train(tmp_path / "run.mlpsim", scale="center"), expected)


def test_a_study_takes_arrays_and_frames(points, frame):
    found = mlpsim.study(points, vary={"hidden": [1, 3]}, folds=2, epochs=5).summary()
    assert len(found["rows"]) == 2
    assert (
        len(mlpsim.study(frame, target="kind", vary={"scale": ["none", "pca"]}, epochs=3).summary()["rows"])
        == 2
    )


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (np.eye(3), {}, r"as a pair \(X, y\), not ndarray"),
        ((np.eye(3), [0, 1]), {}, "X has 3 examples, but y has 2"),
        ((np.eye(3), None), {}, "y must have a class or a number"),
        (([[1, 2], [3]], [0, 1]), {}, "lists of equal length"),
        ((np.eye(3) * 1j, [0, 1, 0]), {}, "complex"),
        ((np.zeros((0, 2)), []), {}, "y must have"),
        ((np.zeros((3, 0)), [0, 1, 0]), {}, "X has no columns"),
        ((np.zeros((2, 5, 5, 5)), [0, 1]), {}, r"has the shape \(2, 5, 5, 5\)"),
        ((np.full((2, 5, 5), np.nan), [0, 1]), {}, "not finite"),
        ((np.broadcast_to(0.0, (10**6, 1000)), np.broadcast_to(0, 10**6)), {}, "more than the limit"),
        ((np.broadcast_to(0.0, (10**6, 99, 99)), np.broadcast_to(0, 10**6)), {}, "more than the limit"),
        ((np.eye(3), [0, 1, 0]), {"target": "x1"}, "y is the target"),
        ((np.eye(3), [0, 1, 0]), {"test": "other.csv"}, "in the same form"),
        ("moons", {"test": (np.eye(3), [0, 1, 0])}, "must be a path too"),
        (({"a": [1, 2], "b": [0, 1]}, pd.Series([0, 1], name="b")), {}, "in both X and y"),
        (pd.DataFrame({"a": [1, 2], "kind": [0, 1]}), {"target": "knid"}, "Did you mean 'kind'"),
        (pd.DataFrame(), {}, "no columns"),
    ],
)
def test_unusable_data_is_refused_with_its_cause(data, settings, message):
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.train(data, **settings)
