import shutil
import zipfile

import numpy as np
import pytest

from mlpsim.data import dataset
from mlpsim.data.readers import files
from mlpsim.errors import InputError
from tests.data.support import load, pgm, write_faces, write_files

PETS = ["cat/1.pgm", "cat/2.pgm", "dog/1.pgm", "dog/old/3.pgm"]


def flat(value):
    return pgm(np.full((30, 32), value))


def test_cmu_names_give_four_labels(tmp_path):
    read = load(write_files(tmp_path, ["Mary_Ann_LEFT_sad_open_4.PGM", "ned_up_happy_sunglasses.pgm"]))
    assert {label: values.tolist() for label, values in read.labels.items()} == {
        "pose": ["left", "up"],
        "eyes": ["open", "sunglasses"],
        "person": ["mary_ann", "ned"],
        "expression": ["sad", "happy"],
    }
    assert (read.inputs.shape, read.image_size, read.synthetic) == ((2, 960), (32, 30), False)


@pytest.mark.parametrize("wrapper", ["", "export/pets/"])
def test_subfolders_are_classes(tmp_path, wrapper):
    read = load(write_files(tmp_path, [wrapper + name for name in PETS]))
    assert list(read.labels) == ["folder"]
    assert read.labels["folder"].tolist() == ["cat", "cat", "dog", "dog"]
    assert read.names == [wrapper + name for name in PETS]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder_does(tmp_path, kind):
    folder = write_files(tmp_path / "pets", PETS)
    packed, plain = load(shutil.make_archive(tmp_path / "packed", kind, folder)), load(folder)
    assert packed.names == plain.names
    np.testing.assert_array_equal(packed.inputs, plain.inputs)


def test_a_zip_with_windows_separators(tmp_path):
    with zipfile.ZipFile(tmp_path / "PETS.ZIP", "w") as zipped:
        zipped.writestr("cat\\a.pgm", flat(1))
        zipped.writestr("dog\\b.pgm", flat(2))
    assert load(tmp_path / "PETS.ZIP").labels["folder"].tolist() == ["cat", "dog"]


@pytest.mark.parametrize(("size", "value"), [("16x15", 4), ("32x30", 4), ("33x30", 2), ("200x200", 1)])
def test_the_smallest_copy_that_is_large_enough_stands_for_a_photo(tmp_path, size, value):
    copies = {f"a_up_sad_open{end}.pgm": flat(n) for end, n in (("", 1), ("_2", 2), ("_4", 4))}
    read = load(write_files(tmp_path, copies), size=size)
    assert (len(read), read.skipped) == (1, [])
    np.testing.assert_allclose(read.inputs * 255, value, rtol=1e-4)


def test_another_size_stands_in_for_a_damaged_copy(tmp_path):
    read = load(write_files(tmp_path, {"a_up_sad_open_4.pgm": flat(4)[:99], "a_up_sad_open_2.pgm": flat(2)}))
    assert read.names == ["a_up_sad_open_2.pgm"]
    assert [item.what for item in read.skipped] == ["a_up_sad_open_4.pgm"]


def test_a_photo_in_two_folders_counts_once(tmp_path):
    read = load(write_files(tmp_path, ["a/x_up_sad_open.pgm", "b/x_up_sad_open.pgm"]))
    assert len(read) == 1
    assert read.skipped == [("b/x_up_sad_open.pgm", "it is the same photo as a/x_up_sad_open.pgm")]


def test_strays_are_listed_but_the_systems_clutter_is_not(tmp_path):
    clutter = [".DS_Store", "cat/Thumbs.db", "__MACOSX/cat/._1.pgm", ".git/1.pgm"]
    write_files(tmp_path, [*PETS, *clutter, "cat/9.bad", "more.zip"])
    read = load(write_files(tmp_path, {"README": b"Pets"}))
    assert len(read) == 4
    assert dict(read.skipped) == {
        "README": "it is not an image",
        "cat/9.bad": "its name marks it as a bad photo",
        "more.zip": "it is an archive that was not opened; try giving it on its own",
    }


def test_links_are_followed_but_not_in_circles(tmp_path, symbolic_link):
    folder = write_files(tmp_path / "pets", ["cat/a.pgm"])
    symbolic_link(folder / "dog", write_files(tmp_path / "elsewhere", ["b.pgm"]))
    symbolic_link(folder / "cat" / "again", folder)
    symbolic_link(folder / "cat" / "gone.pgm", tmp_path / "nothing")
    read = load(folder)
    assert read.names == ["a.pgm", "b.pgm"]
    assert [item.what for item in read.skipped] == ["cat/gone.pgm"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nothing", "no file or folder called .*nothing"),
        ("empty", "empty holds no image"),
        ("fake.png", "fake.png cannot be read: it is not an image"),
        ("fake.zip", "fake.zip cannot be read: it is damaged"),
        ("half.tar.gz", "half.tar.gz cannot be read: it is damaged"),
    ],
)
def test_an_unusable_source_is_named(tmp_path, name, message):
    (tmp_path / "empty").mkdir()
    shutil.make_archive(tmp_path / "whole", "gztar", write_faces(tmp_path / "faces"))
    half = (tmp_path / "whole.tar.gz").read_bytes()[:9000]
    write_files(tmp_path, {"fake.png": b"a", "fake.zip": b"<html>", "half.tar.gz": half})
    with pytest.raises(InputError, match=message):
        load(tmp_path / name)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(files, "MOST_BYTES"), (files, "MOST_FILES"), (dataset, "MOST_VALUES"), (dataset, "MOST_IMAGES")],
)
def test_data_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit):
    archive = shutil.make_archive(tmp_path / "pets", "zip", write_files(tmp_path / "pets", PETS))
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match="limit"):
        load(archive)


def test_test_files_may_share_names_with_training_files_but_not_pictures(tmp_path):
    train = write_files(tmp_path / "train", {"cat/1.pgm": flat(1), "dog/2.pgm": flat(2)})
    test = write_files(tmp_path / "test", {"cat/1.pgm": flat(3), "dog/2.pgm": flat(2)})
    read = load(train, test=test)
    assert read.given_split.tolist() == [0, 0, 2]
    assert read.skipped == [("test: 2.pgm", "it is already in the train split")]


def test_test_files_of_one_class_keep_their_label(tmp_path):
    test = write_files(tmp_path / "test", ["dog/7.pgm"])
    assert load(write_files(tmp_path / "train", PETS), test=test).labels["folder"][-1] == "dog"


def test_the_training_files_cannot_be_the_test_files(tmp_path):
    with pytest.raises(InputError, match="none is left for the test set"):
        load(write_files(tmp_path, PETS), test=tmp_path)


@pytest.mark.parametrize("validation", ["val", "Valid", "validation"])
@pytest.mark.parametrize("layout", ["data/{split}/{pet}/1.pgm", "{pet}/{split}/1.pgm"])
def test_split_folders_are_honored(tmp_path, layout, validation):
    splits = ("train", validation, "TEST")
    read = load(
        write_files(tmp_path, [layout.format(split=s, pet=p) for s in splits for p in ("cat", "dog")])
    )
    assert read.given_split.tolist() == [0, 0, 1, 1, 2, 2]
    assert read.labels["folder"].tolist() == ["cat", "dog"] * 3
    assert (read.skipped, read.notes) == ([], [])


def test_train_and_test_alone_get_a_note_and_an_image_beside_them_is_skipped(tmp_path):
    read = load(write_files(tmp_path, ["train/cat/a.pgm", "train/dog/b.pgm", "test/dog/c.pgm", "logo.pgm"]))
    assert (read.given_split.tolist(), read.labels["folder"].tolist()) == ([0, 0, 2], ["cat", "dog", "dog"])
    assert "none for validation" in read.notes[0]
    assert [item.what for item in read.skipped] == ["logo.pgm"]


def test_a_train_may_be_a_vehicle(tmp_path):
    read = load(write_files(tmp_path, ["bus/a.pgm", "train/b.pgm"]))
    assert (read.given_split, read.labels["folder"].tolist()) == (None, ["bus", "train"])


def test_a_test_set_that_is_named_replaces_the_test_folder(tmp_path):
    source = write_files(tmp_path / "pets", ["train/cat/a.pgm", "train/dog/b.pgm", "test/dog/c.pgm"])
    read = load(source, test=write_files(tmp_path / "mine", ["cat/d.pgm"]))
    assert (read.names, read.given_split.tolist()) == (["a.pgm", "b.pgm", "d.pgm"], [0, 0, 2])
    assert read.notes[0] == "mine takes the place of the test examples in pets."


def test_images_cannot_be_tested_on_a_table(tmp_path):
    write_files(tmp_path, {"t.csv": b"a,b\n1,2\n3,4\n"})
    with pytest.raises(InputError, match="both be images, or both be tables"):
        load(write_files(tmp_path / "pets", PETS), test=tmp_path / "t.csv")
