from dataclasses import replace

import numpy as np
import pytest

from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.exporters import export_model
from mlpsim.storage.model_file import open_model
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.data.support import POSES, write_faces
from tests.experiment.prediction.support import answer_files
from tests.storage.models import MODELS, write_net

HEADER = ("id", "weight", "color", "height", "kind")
PETS = [
    (100 + 3 * i, 3.5 + i % 3 * 4 + i / 50, ("red", "blue", "gray")[i // 3 % 3], 20.5 + i * 7 % 11, kind)
    for i, kind in enumerate(["cat", "dog", "emu"] * 12)
]


def written(path, rows, columns=range(5), separator=","):
    path.write_text(
        "".join(separator.join(str(r[c]) for c in columns) + "\n" for r in rows), encoding="utf-8"
    )
    return path


def reopened(run, folder):
    export_model(run.model(), folder / "net.json")
    return open_model(folder / "net.json")


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    source = written(tmp_path_factory.mktemp("pets") / "pets.csv", [HEADER, *PETS])
    return new_run({"source": source, "epochs": 20, "hidden": "4,3", "activation": "tanh,relu"}).finished()


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    return write_faces(tmp_path_factory.mktemp("faces"))


@pytest.mark.parametrize(
    ("header", "columns"),
    [(True, range(5)), (True, (3, 2, 1)), (False, range(5)), (False, range(4)), (False, (1, 2, 3))],
)
@pytest.mark.parametrize("count", [1, 36])
def test_a_table_is_matched_by_name_or_else_by_place(pets, header, columns, count, tmp_path):
    rows = [[name.upper() for name in HEADER]] * header + PETS[:count]
    found = answer_files(reopened(pets, tmp_path), written(tmp_path / "new.csv", rows, columns, ";"))
    assert found.examples == [str(row + 1) for row in range(count)]
    np.testing.assert_allclose(found.outputs, pets.model().outputs(pets.problem.dataset.inputs[:count]))
    assert any("matched by their order" in note for note in found.notes) != header


def test_gaps_and_unseen_categories_are_filled_and_reported(pets, tmp_path):
    rows = [HEADER, (1, "", "red", 25, ""), (2, 4, "pink", 25, ""), (3, 4, "red", 25, "")]
    found = answer_files(pets.model(), written(tmp_path / "new.csv", rows))
    assert np.isfinite(found.outputs).all()
    assert len(found.answers) == 3
    assert "'pink' in row 3" in " ".join(found.notes)
    assert "1 in weight" in " ".join(found.notes)


def test_a_lacking_column_is_named(pets, tmp_path):
    with pytest.raises(InputError, match="no column called height"):
        answer_files(pets.model(), written(tmp_path / "new.csv", [HEADER, *PETS], (1, 2, 4)))


def test_a_separator_set_for_training_need_not_hold_later(pets, tmp_path):
    model = replace(pets.model(), settings={"separator": "comma"})
    assert (
        len(answer_files(model, written(tmp_path / "new.csv", [HEADER, *PETS], separator="\t")).answers) == 36
    )


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("count", [1, 3])
def test_a_table_of_words_loses_no_row_to_the_header(header, count, tmp_path):
    rows = [
        ("sky", "wind", "play"),
        *[("sun", "calm", "yes"), ("rain", "calm", "no"), ("sun", "gale", "no")] * 4,
    ]
    model = new_run({"source": written(tmp_path / "a.csv", rows, range(3)), "header": 1}).model()
    new = written(tmp_path / "b.csv", rows[not header : count + 1], range(2))
    for each in (model, replace(model, settings={})):
        assert len(answer_files(each, new).answers) == count


def test_several_targets_give_a_tuple(pets):
    model = changed_run(pets, {"target": "weight,height"}).model()
    found = answer_files(model, pets.experiment.source)
    assert found.output_names == ["weight", "height"]
    assert found.answers[0] == tuple(found.outputs[0])


def test_a_builtins_network_answers_a_table(tmp_path):
    model = new_run({"source": "xor"}).finished().model()
    rows = [("p", "q", "r"), (0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    for columns in (range(2), range(3)):
        assert answer_files(model, written(tmp_path / "a.csv", rows, columns)).answers == ["0", "1", "1", "0"]
    with pytest.raises(InputError, match="row 3 lacks a number"):
        answer_files(model, written(tmp_path / "a.csv", [rows[0], rows[1], ("?", 1)], range(2)))


def test_one_photo_is_read_as_the_training_photos_were(faces, tmp_path):
    run = new_run({"source": faces, "size": "8x6", "pixels": "stored", "epochs": 5}).finished()
    photo = faces / "ann" / run.problem.dataset.names[0]
    found = answer_files(reopened(run, tmp_path), photo)
    assert (found.examples, found.notes) == ([photo.name], [])
    np.testing.assert_array_equal(found.inputs, run.problem.dataset.inputs[:1])


def test_answering_can_be_cancelled(faces):
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        answer_files(new_run({"source": faces}).model(), faces, {}, cancel)


@pytest.mark.parametrize(
    ("outputs", "settings", "names", "note"),
    [
        (4, {}, list(POSES), "sorted order"),
        (1, {"target": "eyes"}, ["sunglasses"], "open, sunglasses"),
        (2, {"target": "eyes"}, ["open", "sunglasses"], "sorted order"),
        (4, {"target": "eyes"}, ["1", "2", "3", "4"], "the outputs are numbered"),
    ],
)
def test_a_nets_outputs_take_the_datas_class_names(outputs, settings, names, note, faces, tmp_path):
    found = answer_files(open_model(write_net(tmp_path / "a.net", 960, 2, outputs)), faces, settings)
    assert found.output_names == names
    assert [note in each for each in found.notes] == [True]


def check_imported(model, run, tmp_path):
    """It gives the model's outputs, can be saved, and its settings alone build a run of the same shape."""
    new = imported_run(model, run)
    assert (new.begun, new.stop_reason) == (False, None)
    np.testing.assert_equal(new.final_network.weights, model.network.weights)
    save_project(Project(new), tmp_path / "a.mlpsim")
    assert open_project(tmp_path / "a.mlpsim").run.advanced(50).presented == 50
    fresh = new_run(dict(new.experiment))
    assert (
        fresh.state.network.sizes[1:] == model.network.sizes[1:]
        or new.problem.class_counts("train").min() == 0
    )
    assert fresh.experiment.activations == [layer.activation for layer in model.network.layers]
    return new


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "eyes", "size": "8x6", "pixels": "stored", "targets": "0,1", "output_per_class": True},
        {"target": "person", "versus": "bob", "scale": "whiten", "components": 4, "hidden": 0},
        {"output_activation": "softmax", "scale": "pca", "components": 6, "hidden": "3,2"},
    ],
)
def test_importing_brings_the_models_settings(settings, faces, tmp_path):
    trained = new_run({"source": faces, "epochs": 3, **settings}).finished()
    new = check_imported(reopened(trained, tmp_path), new_run({"source": faces}), tmp_path)
    assert new.score("validation") == trained.score("validation")
    assert {key: new.experiment.text(key) for key in settings} == {
        k: trained.experiment.text(k) for k in settings
    }


@pytest.mark.parametrize(
    "settings", [{}, {"target": "weight", "ignore": "color"}, {"target": "height,weight", "scale": "center"}]
)
def test_importing_on_a_table_with_its_columns_in_another_order(settings, pets, tmp_path):
    trained = changed_run(pets, settings).finished()
    run = new_run({"source": written(tmp_path / "other.csv", [HEADER, *PETS], (4, 3, 0, 1, 2))})
    new = check_imported(reopened(trained, tmp_path), run, tmp_path)
    assert new.score("validation") == pytest.approx(trained.score("validation"))


def test_importing_on_a_table_that_lacks_a_class_and_a_category(pets, tmp_path):
    kept = [row for row, pet in enumerate(PETS) if pet[2] != "blue" and pet[4] != "cat"]
    run = new_run({"source": written(tmp_path / "few.csv", [HEADER, *(PETS[row] for row in kept)])})
    problem = check_imported(pets.model(), run, tmp_path).problem
    np.testing.assert_array_equal(problem.dataset.inputs, pets.problem.dataset.inputs[kept])
    np.testing.assert_array_equal(problem.truth, pets.problem.truth[kept])


def test_importing_a_net_reads_the_faces_as_facetrain_does(faces, tmp_path):
    model = open_model(write_net(tmp_path / "a.net", 960, 2, 4))
    new = check_imported(model, new_run({"source": faces}), tmp_path)
    assert (new.experiment.pixels, new.problem.coding.classes) == ("stored", POSES)
    with pytest.raises(InputError, match=r"one of 4 classes, but eyes in .* is one of 2 classes"):
        imported_run(model, new_run({"source": faces, "target": "eyes"}))


def test_a_model_that_does_not_fit_says_why(pets, tmp_path):
    yaks = new_run({"source": written(tmp_path / "a.csv", [HEADER, *PETS, (9, 1, "red", 2, "yak")])})
    short = new_run({"source": written(tmp_path / "b.csv", [HEADER, *PETS], (1, 2, 4))})
    for model, run, cause in [
        (pets.model(), new_run({"source": "xor"}), "takes 5 inputs"),
        (pets.model(), yaks, "does not know: yak"),
        (pets.model(), short, "no column called height"),
        (new_run({"source": "bump"}).model(), new_run({"source": "moons"}), "gives a number, but"),
        (new_run({"source": "moons"}).model(), new_run({"source": "bump"}), "is a number"),
        (MODELS["odd slices"], pets, "no method here can train"),
    ]:
        with pytest.raises(InputError, match=cause):
            imported_run(model, run)


@pytest.mark.parametrize("built_in", [True, False])
def test_columns_that_no_weight_reads_may_be_left_out(built_in, tmp_path):
    dataset = new_run({"source": "needles", "examples": 200}).problem.dataset
    rows = [[*dataset.input_names, "kind"], *zip(*dataset.inputs.T, dataset.labels["class"], strict=True)]
    source = {"source": written(tmp_path / "all.csv", rows, range(25))}
    source = {"source": "needles", "examples": 200} if built_in else source
    run = new_run({**source, "method": "c2fs", "max_units": 2, "keep": "last"}).finished()
    model, used = reopened(run, tmp_path), [rows[0].index(name) for name in run.features]
    found = answer_files(model, written(tmp_path / "few.csv", rows, used))
    np.testing.assert_allclose(found.outputs, model.outputs(dataset.inputs), atol=1e-5)
    assert not found.notes
    with pytest.raises(InputError, match=f"no column called {run.features[0]}, which"):
        answer_files(model, written(tmp_path / "fewer.csv", rows, [*used[1:], 24]))
