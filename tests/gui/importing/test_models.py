import csv

import numpy as np
import pytest
from PIL import Image

from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui.prediction.answers_dialog import AnswersDialog
from mlpsim.storage.exporters import export_model
from tests.gui.importing.importer import XOR


def same_weights(run, other):
    return all(map(np.array_equal, run.state.network.weights, other.final_network.weights))


def answers(user):
    dialog = next(each for each in user.window.findChildren(AnswersDialog) if each.isVisible())
    table = dialog.table
    return dialog, [[table.item(row, at).text() for at in range(3)] for row in range(table.rowCount())]


@pytest.mark.parametrize("name", ["m.npz", "m.json"])
@pytest.mark.slow
def test_a_network_opens_before_its_data_or_on_it_and_restart_keeps_it(user, pets, tmp_path, name):
    trained = new_run({"source": pets, "target": "kind", "hidden": 5, "epochs": 20}).finished()
    export_model(trained.model(), tmp_path / name)
    user.drop(tmp_path / name)
    assert "does not fit the open data" in user.notice
    user.drop(pets)
    assert same_weights(user.run, trained) and not user.notice
    user.train_for(3)
    user.click("restart")
    assert same_weights(user.run, trained)

    user.menu("New weights")
    assert not same_weights(user.run, trained)
    user.drop(tmp_path / name)
    assert same_weights(user.run, trained) and "is in place" in user.status


def test_a_network_that_recognizes_none_of_the_examples_says_so(user, pets, tmp_path):
    export_model(new_run({"source": pets, "target": "kind"}).advanced(50).model(), tmp_path / "m.npz")
    others = tmp_path / "others.csv"
    others.write_text(pets.read_text(encoding="utf-8").replace(".5,", ".75,"), encoding="utf-8")
    user.start(source=str(others), target="kind")
    user.drop(tmp_path / "m.npz")
    assert "recognizes none" in user.notice


def test_a_network_meets_a_typed_table_without_a_question(user, importer, tmp_path):
    (tmp_path / "xor.tsv").write_text("a\tb\tanswer\n" + XOR, encoding="utf-8")
    trained = new_run({"source": tmp_path / "xor.tsv", "split": "100/0/0", "epochs": 5}).finished()
    export_model(trained.model(), tmp_path / "m.npz")
    user.drop(tmp_path / "m.npz")
    importer.new()
    importer.keys(XOR)
    with importer.answering():
        importer.use()
    assert same_weights(user.run, trained)


@pytest.mark.parametrize("network_first", [True, False])
@pytest.mark.slow
def test_facetrains_network_gets_its_known_score(user, real_data, network_first):
    faces = real_data / "cmu-faces"
    drops = [[faces / "pose.net"], [faces / "lists" / "all_train.list", faces / "faces_4.tar.gz"]]
    for paths in drops if network_first else reversed(drops):
        user.drop(*paths)
    assert round(user.run.score("test").accuracy * 208) == 185


def test_photos_are_answered_and_a_broken_one_is_named(user, tmp_path):
    user.train_for(5)
    model, pixels = user.run.model(), user.run.problem.dataset.inputs[:2]
    paths = [tmp_path / name for name in ("a.png", "&x.png", "broken.png")]
    for path, each in zip(paths, pixels, strict=False):
        Image.fromarray((each.reshape(30, 32) * 255).round().astype(np.uint8)).save(path)
    paths[2].write_bytes(b"\x89PNG no picture")
    user.drop(*paths)
    dialog, rows = answers(user)
    assert [row[0] for row in rows] == ["a.png", "&x.png"]
    assert [row[1] for row in rows] == model.answers(model.outputs(pixels))
    assert "broken.png" in dialog.notes.text()
    dialog.close()

    user.drop(paths[2])
    assert user.notice.startswith("broken.png cannot be read") and user.notice.count("broken.png") == 1

    user.start(source="xor")
    user.drop(paths[0])
    assert "does not take pictures" in user.notice


def test_a_table_is_answered_and_saved_as_csv(user, pets, tmp_path):
    user.start(source=str(pets), target="kind", ignore="age,weight", categorical="legs", epochs=100)
    user.train()
    (tmp_path / "new.csv").write_text("note,legs\nu,0\nv,1\nw,2\n", encoding="utf-8")
    with user.answering(tmp_path / "new.csv"):
        user.menu("Answer new examples")
    dialog, rows = answers(user)
    assert [row[1] for row in rows] == ["<b>", "&x", "cat"]
    assert "&lt;b&gt;" in dialog.table.item(0, 1).toolTip()
    with user.answering(tmp_path / "out.csv"):
        user.click(dialog.save)
    saved = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["prediction"] for row in saved] == ["<b>", "&x", "cat"]
