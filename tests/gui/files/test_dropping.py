"""Files dropped on the window."""

import shutil

import numpy as np
import pytest

from tests.data.support import idx, write_faces, write_files

BAD_FILES = {
    "notes.txt": b"Buy milk",
    "empty.zip": b"",
    "cut.tar.gz": b"\x1f\x8b\x08\x00\x00",
    "nothing.list": b"/elsewhere/nobody_left_sad_open_4.pgm\n",
    "binary.list": bytes(range(256)),
    "broken.mlpsim": b"PK\x03\x04",
    "hollow/readme.md": b"No pictures",
}


def sizes(user):
    return [len(part) for part in user.run.problem.parts.values()]


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_an_archive(user, tmp_path, form):
    user.drop(shutil.make_archive(tmp_path / "mine", form, write_faces(tmp_path / "faces")))
    assert "40 examples" in user.status
    assert {"person", "pose", "eyes"} <= set(user.choices("target"))
    user.choose("preset", "face-sunglasses")
    assert (sum(sizes(user)), user.run.experiment.target) == (40, "eyes")


def test_the_courses_lists_with_their_archive(user, real_data):
    folder = real_data / "cmu-faces"
    user.drop(*(folder / "lists").glob("all_*.list"), folder / "faces_4.tar.gz")
    assert sizes(user) == [277, 139, 208]


def test_a_training_list_brings_its_companions_and_uses_the_open_images(
    user, real_data, faces_folder, tmp_path
):
    lists = shutil.copytree(real_data / "cmu-faces" / "lists", tmp_path / "lists")
    user.drop(lists / "straightrnd_train.list")
    assert "dropping it on the window together with the list" in user.notice
    user.drop(faces_folder)
    user.drop(lists / "straightrnd_train.list")
    assert (sizes(user), user.notice) == ([70, 34, 52], "")


def test_folders_of_classes(user, real_data):
    user.drop(real_data / "images" / "att_faces.tar.gz")
    user.train_for(1)
    assert user.run.state.network.sizes[-1] == 40
    assert not user.window.grab().isNull()


def test_a_bad_file_is_named_and_nothing_is_lost(user, tmp_path):
    write_files(tmp_path, BAD_FILES)
    project = user.workspace.project
    for name in [*(name.split("/")[0] for name in BAD_FILES), "gone"]:
        user.drop(tmp_path / name)
        assert name in user.notice
        assert user.workspace.project is project
    user.drop(tmp_path / "notes.txt", tmp_path / "hollow")  # as if it were the folder's label table
    assert "notes.txt" in user.notice
    (tmp_path / "other").mkdir()
    user.drop(tmp_path / "other", tmp_path / "hollow")
    assert "not clear" in user.notice


def test_a_project_asks_before_replacing_unsaved_training(user, tmp_path):
    with user.answering(tmp_path / "fresh.mlpsim"):
        user.menu("Save project")
    user.train_for(2)
    with user.answering("Cancel"):
        user.drop(tmp_path / "fresh.mlpsim")
    assert user.figure("epoch")[1] == "2 / 2"
    with user.answering("Discard"):
        user.drop(tmp_path / "fresh.mlpsim")
    assert user.figure("epoch")[1] == "0 / 100"


def test_mnist_s_images_are_dropped_together_with_their_labels(user, tmp_path):
    files = {}
    for name, count in (("t10k", 12), ("train", 30)):
        files[f"{name}-images-idx3-ubyte"] = idx(
            np.random.default_rng(count).integers(256, size=(count, 4, 4))
        )
        files[f"{name}-labels-idx1-ubyte"] = idx(np.arange(count) % 2)
    write_files(tmp_path, files)
    paths = [tmp_path / name for name in files]
    user.drop(*paths[:2])
    assert (sum(sizes(user)), user.run.experiment.target) == (12, "label")
    user.drop(*paths)
    assert (sum(sizes(user)), len(user.run.problem.parts["test"])) == (42, 12)
