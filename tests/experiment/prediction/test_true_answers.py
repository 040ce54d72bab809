"""Labeled examples are answered with their true answers, their mistakes and a score."""

import unicodedata

import numpy as np
import pytest
from PIL import Image

import mlpsim
from mlpsim.experiment.prediction.answers import answer, read_all
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.exporters import export_model
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.model_file import open_model
from tests.data.support import write_faces
from tests.experiment.prediction.support import answer_files

CLASSES = ("Zoë", "cat", "dog")


def draw(path, kind, seed):
    """Each class has a bright band of its own."""
    pixels = np.random.default_rng(seed).integers(0, 60, (12, 12))
    pixels[4 * kind : 4 * kind + 4] += 180
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bands")
    for seed in range(30):
        draw(folder / CLASSES[seed % 3] / f"{seed}.png", seed % 3, seed)
    return folder


def trained(source, tmp_path, **settings):
    export_model(new_run({"source": source, "epochs": 40, **settings}).finished().model(), tmp_path / "m.npz")
    return open_model(tmp_path / "m.npz")


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    return trained(folder, tmp_path_factory.mktemp("model"), size="12x12")


def test_a_folder_gives_its_mistakes_and_accuracy(model, tmp_path):
    decomposed = unicodedata.normalize("NFD", "ZOË")
    for name, kind in [(f"{decomposed}/a", 0), ("Cat/b", 1), ("Cat/c", 2), ("yak/d", 1), ("e", 1)]:
        draw(tmp_path / f"{name}.png", kind, 100)
    found = answer_files(model, tmp_path)
    rows = {
        name[-5]: row
        for name, *row in zip(found.examples, found.answers, found.true_answers, found.correct, strict=True)
    }
    assert rows == {
        "a": ["Zoë", "Zoë", True],
        "b": ["cat", "cat", True],
        "c": ["dog", "cat", False],
        "d": ["cat", "yak", False],
        "e": ["cat", None, None],
    }
    assert (found.accuracy, found.rmse, len(found.mistakes)) == (0.5, None, 2)
    assert "2 of 4 right" in found.message and "1 unlabeled example" in found.message
    assert found.notes == [
        "The network does not know yak, which makes 1 mistake. On its own classes the accuracy is 66.7%."
    ]


@pytest.mark.parametrize(
    ("name", "given", "true"),
    [
        ("dog/1.png", "dog", "dog"),
        ("dog/1.png", "dog/1.png", "dog"),
        ("new/My dog (2).png", "new", "dog"),
        ("new/1.png", "new", None),
        ("new/dogma.png", "new/dogma.png", None),
        ("new/cat_or_dog.png", "new", None),
    ],
)
def test_one_class_is_known_by_its_folder_or_file(model, name, given, true, tmp_path):
    draw(tmp_path / name, 2, 100)
    found = answer_files(model, tmp_path / given)
    assert (found.true_answers, found.notes) == ([true], [])


def test_several_files_and_folders_are_scored_together(model, tmp_path):
    paths = [draw(tmp_path / name, 1, 100) for name in ("cat/a.png", "dog/b.png", "yak/c.png")]
    found = answer(read_all(model, [paths[0].parent, paths[1], paths[2].parent]))
    assert (found.true_answers, found.correct) == (["cat", "dog", "yak"], [True, False, False])


def test_folders_that_name_no_class_give_no_accuracy(model, tmp_path):
    for name in ("monday/a.png", "friday/b.png"):
        draw(tmp_path / name, 1, 100)
    found = answer_files(model, tmp_path)
    assert (found.accuracy, found.message) == (None, "")
    assert "knows none of the classes" in found.notes[0]


def test_versus_takes_every_other_class_for_the_rest(folder, tmp_path):
    model = trained(folder, tmp_path, size="12x12", versus="cat")
    for name, true in [("dog", "not cat"), ("cat", "cat"), ("holiday", None)]:
        assert answer_files(model, draw(tmp_path / name / "a.png", 2, 100)).true_answers == [true]


def test_the_examples_that_it_trained_on_are_counted(model, folder):
    found = answer_files(model, folder)
    assert (sum(found.trained_on), sum(found.validated_on)) == (18, 6)
    assert "trained on 18 and validated on 6 of these 30" in found.message
    assert "new to it, the accuracy is 100.0%: 6 of 6 right" in found.message


def test_cmu_names_give_the_label_that_was_learned(tmp_path):
    faces = write_faces(tmp_path / "faces")
    photo = next(faces.glob("ann/*_up_*sunglasses*"))
    for target, true in [("eyes", "sunglasses"), ("pose", "up"), ("person", "ann")]:
        assert answer_files(trained(faces, tmp_path, target=target, epochs=1), photo).true_answers == [true]


def test_numbers_in_file_names_are_not_taken_for_classes(tmp_path):
    pictures = np.random.default_rng(0).random((30, 4, 4))
    np.savez(tmp_path / "digits.npz", X=pictures, y=np.arange(30) % 3)
    model = trained(tmp_path / "digits.npz", tmp_path, epochs=1)
    assert answer_files(model, tmp_path / "digits.npz").true_answers == list("012" * 10)
    assert answer_files(model, draw(tmp_path / "new" / "1.png", 0, 0)).true_answers == [None]


def table(path, rows, header="x,y"):
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def test_a_number_gets_its_rmse(tmp_path):
    model = trained(table(tmp_path / "a.csv", [f"{x / 7},{x * 1.5}" for x in range(40)]), tmp_path)
    found = answer_files(model, table(tmp_path / "b.csv", ["3.5,1.1", ",2.1", "-4,0.3"], "Y,x"))
    assert (found.true_answers, found.accuracy, found.mistakes) == ([3.5, None, -4], None, [])
    assert found.rmse == pytest.approx(np.hypot(found.answers[0] - 3.5, found.answers[2] + 4) / 2**0.5)
    assert [row[-1] for row in answer_table(found)] == ["true_answer", 3.5, "", -4]


def test_several_targets_keep_the_order_in_which_they_were_chosen(tmp_path):
    source = table(tmp_path / "a.csv", [f"{x / 7},{x * 1.5},{x / -4}" for x in range(40)], "x,y,z")
    assert answer_files(trained(source, tmp_path, target="z,y"), source).true_answers[2] == (-0.5, 3)


def test_the_csv_keeps_its_columns_and_adds_the_labels_after_them(tmp_path):
    source = table(tmp_path / "a.csv", [f"{x / 7},{x > 20}" for x in range(40)])
    model = trained(source, tmp_path)
    labeled = answer_files(model, table(tmp_path / "b.csv", ["0.1,FALSE", "0.2,true"]))
    header, *rows = answer_table(labeled)
    assert header == ["example", "prediction", "True", "true_answer", "is_correct"]
    assert [row[3:] for row in rows] == [["False", 1], ["True", 0]]
    unlabeled = answer_files(model, table(tmp_path / "c.csv", ["0.1", "0.2"], "x"))
    assert next(iter(answer_table(unlabeled))) == header[:3]


def test_scoring_a_projects_test_examples_counts_as_a_look(folder, tmp_path):
    result = mlpsim.train(folder, size="12x12", epochs=1)
    result.predict(draw(tmp_path / "dog" / "a.png", 2, 100))
    assert result.summary()["test_looks"] == 0
    result.predict(folder)
    assert result.summary()["test_looks"] == 1


@pytest.mark.parametrize(
    ("header", "labels", "true"),
    [
        ("x,y", ["a", "A", "b"], ["a", "A", "b"]),
        ("x,y", ["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        ("x,cat,dog,emu", ["1,0,0", "0,1,0", "0,0,1"], ["cat", "dog", "emu"]),
    ],
)
def test_a_tables_classes_are_read_as_in_training(header, labels, true, tmp_path):
    rows = [f"{x * 7 % 60 / 8},{labels[x % 3]}" for x in range(60)]
    model = trained(table(tmp_path / "a.csv", rows, header), tmp_path, epochs=1)
    assert answer_files(model, tmp_path / "a.csv").true_answers[:3] == true
    assert answer_files(model, table(tmp_path / "b.csv", rows[1:2], header)).true_answers == true[1:2]
