import unicodedata

import pytest

from mlpsim.errors import InputError
from tests.data.support import load, write_faces, write_files

NAMES = ["cy_up_happy_open_4.pgm", "ann_left_happy_open_4.pgm", "bob_right_happy_sunglasses_4.pgm"]
TEXT = "".join(f"/afs/course/faces/{name.partition('_')[0]}/{name}\n" for name in NAMES)


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    return write_faces(tmp_path_factory.mktemp("faces"))


def listing(folder, content, name="some.list"):
    write_files(folder, {name: content.encode() if isinstance(content, str) else content})
    return folder / name


SPELLINGS = {
    "plain": TEXT,
    "windows": TEXT.replace("/afs", "C:").replace("/", "\\").replace("\n", "\r\n"),
    "old mac": TEXT.replace("\n", "\r"),
    "byte-order mark": "\n".join(NAMES).encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "code page": TEXT.replace("course", "Übungen für Anfänger").encode("cp1252"),
    "comments and gaps": "# training\n\n" + TEXT.replace("\n", " \t\n\n"),
    "quoted": "".join(f'"{name}",\n' for name in NAMES),
    "capitals": TEXT.upper(),
    "another size": TEXT.replace("_4.pgm", ".pgm"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_images_are_found_by_name_in_the_lists_order(tmp_path, faces, spelling):
    read = load(listing(tmp_path, SPELLINGS[spelling]), images=faces)
    assert (read.names, read.skipped) == (NAMES, [])


def test_an_accent_matches_however_it_is_composed(tmp_path):
    # macOS stores é as e and an accent; editors write one character.
    names = ["zoé_up_sad_open.pgm", "café/thé.pgm", "eau/thé.pgm"]
    images = write_files(tmp_path / "images", [unicodedata.normalize("NFD", name) for name in names])
    read = load(listing(tmp_path, "\n".join(names).encode("utf-8-sig")), images=images)
    assert (len(read), read.skipped) == (3, [])


def test_lines_that_add_nothing_are_reported_by_number(tmp_path, faces):
    read = load(listing(tmp_path, TEXT + "\nnobody.pgm\ncy_up_happy_open_2.pgm"), images=faces)
    assert read.names == NAMES
    assert read.skipped == [
        ("some.list, line 5: nobody.pgm", "no image has this name"),
        ("some.list, line 6: cy_up_happy_open_2.pgm", "line 1 names the same photo"),
    ]


def test_the_folder_decides_between_equal_names(tmp_path):
    images = write_files(tmp_path / "images", ["s1/1.pgm", "s2/1.pgm"])
    read = load(listing(tmp_path, "/x/s2/1.pgm\n/x/s1/1.pgm\n1.pgm"), images=images)
    assert read.labels["folder"].tolist() == ["s2", "s1"]
    assert [item.reason for item in read.skipped] == ["several images have this name"]


def test_paths_that_lead_somewhere_are_followed(tmp_path):
    write_files(tmp_path, ["pets/cat/a.pgm", "pets/cat/b.pgm", "pets/dog/c.pgm"])
    read = load(listing(tmp_path, "../pets/dog/c.pgm\n../pets/cat/a.pgm", "lists/pets.list"))
    assert (read.names, read.labels["folder"].tolist()) == (["c.pgm", "a.pgm"], ["dog", "cat"])


@pytest.mark.parametrize("name", ["some.list", "lists/some.list"])
def test_a_faces_folder_nearby_is_used(tmp_path, name):
    write_faces(tmp_path / "faces")
    assert load(listing(tmp_path, TEXT, name)).names == NAMES


def test_a_list_without_its_images_says_how_to_give_them(tmp_path):
    with pytest.raises(InputError, match=r"some\.list.*--images"):
        load(listing(tmp_path, TEXT))


@pytest.mark.parametrize("content", [b"", b"\n# nothing yet\n"])
def test_an_empty_list(tmp_path, faces, content):
    with pytest.raises(InputError, match=r"some\.list names no images"):
        load(listing(tmp_path, content), images=faces)


def test_a_photo_in_two_lists_stays_in_the_first_at_any_size(tmp_path, faces):
    test = listing(tmp_path, "cy_up_happy_open_2.pgm\ndee_up_happy_open_2.pgm", "test.list")
    read = load(listing(tmp_path, TEXT), test=test, images=faces)
    assert read.names == [*NAMES, "dee_up_happy_open_4.pgm"]
    assert read.given_split.tolist() == [0, 0, 0, 2]
    assert [item.reason for item in read.skipped] == ["it is already in the train split"]
