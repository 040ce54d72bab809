import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlpsim
from tests.api.own_functions import registered
from tests.data.support import load, write_faces, write_files

DOCS = Path(__file__).parents[2] / "docs" / "reference"


@pytest.fixture(scope="module")
def moons():
    return mlpsim.train("moons", epochs=20)


def run_samples(page, names, section=None):
    text = (DOCS / page).read_text(encoding="utf-8")
    if section:
        text = text.split(f"\n## {section}\n")[1].partition("\n## ")[0]
    for sample in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(compile(sample, page, "exec"), names)
    return names


@pytest.mark.slow
def test_the_samples_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_samples("python.md", {})["result"]
    assert result.score("validation")["accuracy"] > 0.8
    assert mlpsim.load("pose.mlpsim").settings["target"] == "pose"

    x = load("drawn-faces", examples=8).inputs
    outputs = run_samples("files.md", {"x": x})["outputs"]
    np.testing.assert_allclose(outputs, mlpsim.load("pose.mlpsim").predict(x).outputs, atol=1e-5)


def test_the_public_names():
    assert mlpsim.__all__ == [
        "InputError",
        "Prediction",
        "Result",
        "StudyResult",
        "ViewFigure",
        "inspect",
        "load",
        "register_activation",
        "register_rule",
        "show",
        "study",
        "train",
    ]
    assert set(mlpsim.__all__) <= set(dir(mlpsim))
    assert not hasattr(mlpsim, "fit")


@pytest.mark.slow
def test_importing_is_light_and_the_api_needs_no_qt():
    code = (
        "import sys, mlpsim; print('numpy' in sys.modules); "
        "mlpsim.inspect('xor'); print('PySide6' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"False"]


def test_a_result_says_what_it_is_at_the_prompt(moons, tmp_path):
    moons.export(tmp_path / "moons.npz")
    assert repr(moons) == "<Result: 2-5-1 network at epoch 20>"
    assert repr(mlpsim.load(tmp_path / "moons.npz")) == "<Result: a model with 21 weights>"


def test_weights_and_history_are_copies(moons):
    assert [matrix.shape for matrix in moons.weights] == [(5, 3), (1, 6)]
    assert moons.history["epoch"].tolist() == list(range(21))
    moons.weights[0][:] = moons.history["train_error"][:] = 0
    assert moons.weights[0].all()
    assert moons.history["train_error"].all()


@pytest.mark.parametrize(("keep", "pick"), [("best", np.min), ("last", lambda curve: curve[-1])])
def test_the_kept_weights_are_the_ones_scored(keep, pick):
    result = mlpsim.train(preset="overtrained", epochs=200, keep=keep)
    curve = result.history["validation_error"]
    assert curve.min() < curve[-1]
    assert result.score()["error"] == pytest.approx(pick(curve), rel=1e-4)


def test_the_test_score_is_given_on_request_and_counted(tmp_path):
    result = mlpsim.train("moons", epochs=1)
    assert (result.summary()["test"], result.summary()["test_looks"]) == (None, 0)
    assert result.score("test") == result.summary(test=True)["test"]
    result.save(tmp_path / "a.mlpsim")
    assert mlpsim.load(tmp_path / "a.mlpsim").summary()["test_looks"] == 2


def test_an_empty_split_has_no_score_and_an_unknown_one_is_an_error():
    result = mlpsim.train("xor", epochs=1)
    assert (result.score("test"), result.summary()["test_looks"]) == (None, 0)
    with pytest.raises(mlpsim.InputError, match="Did you mean 'validation'"):
        result.score("valid")


def test_progress_ends_at_the_total():
    seen = []
    mlpsim.train("xor", epochs=50, progress=lambda *counts: seen.append(counts))
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == (50, 50)


def test_predicting_arrays(moons):
    prediction = moons.predict([[-0.5, 0.8], [0.5, -0.8]])
    assert (prediction.examples, prediction.answers) == (["1", "2"], ["upper", "lower"])
    assert (prediction.output_names, prediction.outputs.shape) == (["upper"], (2, 1))
    assert moons.predict([-0.5, 0.8]).answers == ["upper"]


def test_predicting_numbers():
    assert mlpsim.train("sine").predict([[-1.5], [1.5]]).answers == pytest.approx([-1, 1], abs=0.2)


def test_images_may_be_files_rows_or_matrices(tmp_path):
    result, rows = mlpsim.train(write_faces(tmp_path), epochs=3), load(tmp_path).inputs
    expected = result.predict(tmp_path).outputs
    np.testing.assert_array_equal(result.predict(rows).outputs, expected)
    np.testing.assert_array_equal(result.predict(rows.reshape(40, 30, 32)).outputs, expected)
    np.testing.assert_allclose(result.predict(rows[0].reshape(30, 32)).outputs, expected[:1])
    with pytest.warns(UserWarning, match=r"from 0 to 1\. Divide"):
        result.predict(rows * 255)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, 2, 3]], "takes 2 inputs"),
        ([[1, 2], [3]], "equal length"),
        ([["a", "b"]], "must be numbers"),
        ([[1, 2], [None, 4]], "Row 2, column 1"),
        ([[1, 1e300]], "Row 1, column 2"),
        (np.zeros((2, 2, 2)), "a row for each example"),
    ],
)
def test_bad_arrays_are_explained(moons, rows, message):
    with pytest.raises(mlpsim.InputError, match=message):
        moons.predict(rows)


def test_training_on_an_array_is_refused_in_words():
    for call in (mlpsim.train, mlpsim.inspect):
        with pytest.raises(mlpsim.InputError, match="path or the name"):
            call(np.zeros((4, 2)))


def test_settings_may_be_numpy_values():
    result = mlpsim.train("xor", hidden=np.array([3, 2]), epochs=np.int64(2), rate=np.float32(0.5))
    assert [result.settings[key] for key in ("hidden", "epochs", "rate")] == [(3, 2), 2, 0.5]


def test_a_path_is_a_path_even_with_a_builtins_name(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, ["xor/cat/a.pgm", "xor/dog/b.pgm"]))
    assert [mlpsim.inspect(data)["inputs"] for data in ("xor", Path("xor"), "./xor")] == [2, 960, 960]


def test_a_preset_takes_other_data(tmp_path):
    result = mlpsim.train(write_faces(tmp_path), preset="face-sunglasses", epochs=1)
    assert (result.settings["target"], result.score("train")["examples"]) == ("eyes", 24)


def test_a_project_says_when_it_cannot_go_on(moons, tmp_path):
    moons.save(path := tmp_path / "a.mlpsim")
    with pytest.warns(UserWarning, match="already at epoch 20"):
        np.testing.assert_equal(mlpsim.train(path).weights, moons.weights)
    with pytest.warns(UserWarning, match="starts afresh"):
        afresh = mlpsim.train(path, hidden=2)
    np.testing.assert_equal(afresh.weights, mlpsim.train("moons", epochs=20, hidden=2).weights)


def test_a_training_setting_cannot_change_a_prediction(moons):
    with pytest.warns(UserWarning, match="'rate' has no effect"):
        assert moons.predict("moons", rate=1).answers == moons.predict("moons").answers


def test_a_class_missing_from_training_is_pointed_out(tmp_path):
    write_files(tmp_path, ["a/cat/1.pgm", "a/dog/2.pgm", "b/cat/3.pgm", "b/emu/4.pgm"])
    with pytest.warns(UserWarning, match="no example of emu"):
        mlpsim.train(tmp_path / "a", test=tmp_path / "b", epochs=1)


@pytest.mark.slow
def test_the_samples_on_estimators_and_own_functions_run():
    assert run_samples("extending.md", {}, "scikit-learn")["search"].best_score_ > 0.9
    with registered():
        assert run_samples("extending.md", {}, "Your own functions")["result"].score()["accuracy"] > 0.8


@pytest.mark.slow
def test_the_samples_on_pytorch_run_where_it_is_installed(moons, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    moons.export("net.safetensors")
    expected = moons.predict("moons")
    outputs = run_samples("extending.md", {}, "PyTorch")["outputs"](torch.tensor(expected.inputs))
    np.testing.assert_allclose(outputs.detach().numpy(), expected.outputs, atol=1e-5)
    returned = mlpsim.load("mine.safetensors", activations="tanh,sigmoid")
    np.testing.assert_array_equal(returned.weights[0], moons.weights[0])
