"""An autoencoder on any pictures: its defaults, its files, and what refuses it."""

import csv

import numpy as np
import pytest
from PIL import Image

import mlpsim
from mlpsim.errors import InputError
from mlpsim.experiment.autoencoder.codes import ExploredCode, reconstructed, reset_code, set_code
from mlpsim.experiment.diagnosis.diagnose import diagnose
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.methods import METHODS
from mlpsim.storage.model_file import open_model
from mlpsim.storage.projects.project_file import open_project

DIGITS = {"source": "drawn-digits", "examples": 200, "size": (10, 10)}
SMALL = {**DIGITS, "target": "itself", "epochs": 12}


def variance_explained(run):
    pictures = run.problem.validation.truth
    guess = ((pictures - run.problem.train.truth.mean(axis=0)) ** 2).mean()
    return 1 - run.score("validation").rmse ** 2 / guess


@pytest.fixture
def photos(tmp_path):
    """A folder of color pictures with no labels. Each is a blend of two colors."""
    folder, random = tmp_path / "photos", np.random.default_rng(0)
    folder.mkdir()
    blend = np.linspace(0, 1, 8)[None, :, None].repeat(6, axis=0)
    for number in range(60):
        left, right = random.uniform(0, 255, (2, 3))
        Image.fromarray((left + blend * (right - left)).astype(np.uint8)).save(folder / f"{number}.png")
    return folder


def run_of(result, folder):
    result.save(folder / "run.mlpsim")
    return open_project(folder / "run.mlpsim").run


def pixel_table(path, with_label):
    dataset = new_run(DIGITS).problem.dataset
    cells = np.rint(16 * dataset.inputs).astype(int)
    if with_label:
        cells = np.column_stack([cells, dataset.labels["digit"].astype(int)])
    np.savetxt(path, cells, "%d", ",")
    return path


def test_color_photos_without_labels_are_reconstructed_with_the_defaults(photos):
    with pytest.raises(InputError, match="target itself"):
        new_run({"source": photos})
    run = new_run({"source": photos, "target": "Itself", "color": True, "size": (8, 6)}).finished()
    assert run.final_network.sizes == [144, 32, 144]
    assert variance_explained(run) > 0.9


@pytest.mark.parametrize("with_label", [True, False])
def test_a_table_of_pixels_needs_no_label_column(tmp_path, with_label):
    path = pixel_table(tmp_path / "digits.csv", with_label)
    result = mlpsim.train(path, shape="10x10", target="itself", epochs=3)
    run = run_of(result, tmp_path)
    problem = run.problem
    assert np.array_equal(problem.train.targets, problem.dataset.inputs[problem.train.rows])
    assert len(problem.dataset.labels) == with_label
    assert result.predict(path).rmse < 0.5
    result.export(tmp_path / "model.npz")
    again = imported_run(open_model(tmp_path / "model.npz"), run)
    assert again.score("validation").error == pytest.approx(result.score()["error"])


def test_a_column_called_itself_is_an_ordinary_target(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("itself,x\n" + "".join(f"{'ab'[n % 2]},{n % 7}\n" for n in range(40)))
    assert new_run({"source": path, "target": "itself"}).problem.coding.classes == ("a", "b")


def test_what_cannot_make_an_autoencoder_says_why():
    with pytest.raises(InputError, match="needs pictures"):
        new_run({"source": "xor", "target": "itself"})
    for method in METHODS.keys() - {"backprop"}:
        with pytest.raises(InputError, match="cannot train an autoencoder"):
            new_run({**SMALL, "method": method})


def test_a_network_that_was_chosen_for_a_label_is_left_behind():
    fresh = new_run({**DIGITS, "target": "itself"})
    classifier = new_run({**DIGITS, "hidden": 3, "rate": 0.5, "scale": "none"})
    assert changed_run(classifier, {"target": "itself"}).experiment == fresh.experiment
    assert changed_run(fresh, {"target": "digit"}).experiment == new_run(DIGITS).experiment
    assert new_run({**DIGITS, "target": "itself"}, "face-pose").experiment == fresh.experiment
    assert all(why_unused(key, fresh) for key in ("task", "versus", "error"))


@pytest.mark.parametrize("scale", ["none", "standardize", "whiten"])
def test_the_targets_are_the_unscaled_pixels(scale):
    run = new_run({**SMALL, "scale": scale, "components": 20})
    assert np.array_equal(run.problem.train.targets, run.problem.dataset.inputs[run.problem.train.rows])
    assert run.finished().score("validation").error < run.score("validation").error / 2


def test_it_saves_reopens_rewinds_and_exports(photos, tmp_path):
    result = mlpsim.train(photos, target="itself", size="8x6", color=True, epochs=6)
    result.save(tmp_path / "run.mlpsim")
    project = open_project(tmp_path / "run.mlpsim")
    assert project.run.problem.coding.reconstructs
    assert project.at_epoch(2).run.state.latest.scores.train_error == result.history["train_error"][2]
    for suffix in (".npz", ".json"):
        result.export(tmp_path / f"model{suffix}")
        prediction = mlpsim.load(tmp_path / f"model{suffix}").predict(photos)
        assert prediction.rmse == pytest.approx(
            np.sqrt(np.mean((prediction.outputs - prediction.inputs) ** 2))
        )
        assert sum(prediction.trained_on) == len(project.run.problem.train)
    result.export(tmp_path / "answers.csv", "predictions")
    header, *rows = csv.reader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines())
    assert header[:4] == ["example", "split", "rmse", "row 1 column 1 red"]
    assert {len(row) for row in rows} == {3 + 144}


def test_an_exported_autoencoder_opens_on_labeled_data(tmp_path):
    result = mlpsim.train("drawn-digits", **{key: SMALL[key] for key in SMALL.keys() - {"source"}})
    result.export(tmp_path / "model.npz")
    run = imported_run(open_model(tmp_path / "model.npz"), new_run(DIGITS))
    assert run.experiment.rule == "adam"
    assert run.score("validation").error == pytest.approx(result.score()["error"])


def test_a_study_compares_widths_of_the_code():
    settings = {key: SMALL[key] for key in SMALL.keys() - {"source"}}
    study = mlpsim.study("drawn-digits", vary={"hidden": [1, 16]}, folds=2, **settings)
    narrow, wide = (row["validation"] for row in study.summary()["rows"])
    assert wide["error_mean"] < narrow["error_mean"]


def test_a_narrow_code_is_no_fault_but_a_tiny_rate_is():
    assert diagnose(new_run({**SMALL, "hidden": 2, "epochs": 150, "rate": 0.01}).finished()) is None
    stalled = new_run({**SMALL, "rate": 1e-6, "epochs": 30}).finished()
    assert diagnose(stalled).cures[0].changes["rate"] == new_run(SMALL).experiment.rate


def test_a_code_that_is_set_decodes_to_the_picture_that_has_it():
    workspace = Workspace(Project(new_run({**SMALL, "hidden": (8, 3, 8)}).finished()))
    first, second = workspace.run.problem.validation.rows[:2].tolist()
    other = ExploredCode.of(workspace)
    workspace.select_example(second)
    set_code(workspace, other.values)
    expected = reconstructed(workspace.evaluation, workspace.run.problem.dataset.inputs[first])
    assert ExploredCode.of(workspace).decoded == pytest.approx(expected)
    set_code(workspace, [5, 0, -5])
    assert ExploredCode.of(workspace).values.tolist() == [1, 0, -1]
    with pytest.raises(InputError, match="takes 3 values"):
        set_code(workspace, [0])
    reset_code(workspace)
    assert not ExploredCode.of(workspace).is_moved


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("images/att_faces.tar.gz", {}),
        ("cmu-faces/faces_4.tar.gz", {}),
        ("tables/optdigits.tes", {"shape": "8x8"}),
        ("mnist/t10k-images-idx3-ubyte.gz", {}),
    ],
)
def test_the_defaults_reconstruct_real_pictures(real_data, name, settings):
    run = new_run({"source": real_data / name, "target": "itself", **settings}).finished()
    assert variance_explained(run) > 0.7
    assert diagnose(run) is None
