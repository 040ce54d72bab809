"""Labels from file names and from labels.csv."""

import pytest

from mlpsim.data.problem import prepare
from tests.data.support import load, saved, settings, write_faces, write_files

PETS = ["cat/a.pgm", "cat/b.pgm", "dog/c.pgm", "dog/d.pgm"]


def labels_of(dataset):
    return {name: values.tolist() for name, values in dataset.labels.items()}


def labeled(folder, text, images=PETS, name="labels.csv"):
    saved(folder, name, text.encode() if isinstance(text, str) else text)
    return load(write_files(folder, images))


@pytest.mark.parametrize(
    ("pattern", "offered"),
    [
        ("{pet}_{n}.pgm", ["name 1"]),
        ("{pet}.{n}.PGM", ["name 1"]),
        ("IMG-{serial}-{pet}.pgm", ["name 3"]),
        ("{pet}_{mood}_{n:02}.pgm", ["name 1", "name 2"]),
        ("{pet}{n}.{mood}", ["name 2"]),
        ("photo{serial}_{odd}.pgm", ["name 2"]),
        ("{pet}/{mood}_{n}.pgm", ["folder", "name 1"]),
        ("{pet}/{n}.pgm", ["folder"]),
        ("all/{pet}_{n}.pgm", ["name 1"]),
        ("IMG_{serial}.pgm", []),
    ],
)
def test_only_the_name_fields_that_could_be_a_target_are_offered(tmp_path, pattern, offered):
    names = [
        pattern.format(pet=pet, n=n, serial=100 + 4 * place + n, mood=("sad", "glad")[n % 2], odd=n % 2)
        for place, pet in enumerate(("cat", "dog", "eel"))
        for n in range(4)
    ]
    read = load(write_files(tmp_path, names))
    assert [name for name, values in labels_of(read).items() if len(set(values)) > 1] == offered
    assert list(read.labels)[: len(offered)] == offered


def test_a_small_test_set_keeps_its_name_fields(tmp_path):
    train = write_files(tmp_path / "a", ["cat_1.pgm", "cat_2.pgm", "dog_1.pgm", "dog_2.pgm"])
    read = load(train, test=write_files(tmp_path / "b", ["dog_3.pgm"]))
    assert labels_of(read) == {"name 1": ["cat", "cat", "dog", "dog", "dog"]}


@pytest.mark.parametrize(
    "cell",
    [
        "{name}.pgm",
        "{name}",
        "{pet}/{name}.pgm",
        "./{pet}/{name}",
        "C:\\x\\{pet}\\{name}.PGM",
        "x/{name}.jpg",
    ],
)
def test_the_file_column_is_found_however_it_names_the_files(tmp_path, cell):
    rows = [("d", "dog", "old"), ("a", "cat", "young"), ("c", "dog", "young"), ("b", "cat", "old")]
    text = "".join(f"{pet},{cell.format(name=name, pet=pet)},{age}\n" for name, pet, age in rows)
    read = labeled(tmp_path, "kind,which,age\n" + text, name="LABELS.CSV")
    assert list(read.labels) == ["kind", "age", "folder"]
    assert (labels_of(read)["age"], read.skipped) == (["young", "old", "young", "old"], [])


@pytest.mark.parametrize("header", ["", "picture;mood\n", "My pets\n\npicture;mood\n"])
def test_a_table_of_words_may_or_may_not_have_a_header(tmp_path, header):
    read = labeled(tmp_path, (header + "a;sad\nb;glad\nc;glad\nd;sad\n").encode("utf-16"))
    assert labels_of(read)["mood" if header else "column 2"] == ["sad", "glad", "glad", "sad"]
    assert read.skipped == []


def test_numbered_files_match_without_their_zeros_and_not_by_the_class_column(tmp_path):
    read = labeled(tmp_path, "digit,n\n1,0\n0,1\n1,2\n2,3\n", [f"{n:03}.pgm" for n in range(4)])
    assert labels_of(read) == {"digit": ["1", "0", "1", "2"]}


def test_the_likeliest_column_leads_and_remarks_come_last(tmp_path):
    text = "file,remark,folder,Label\na,one,x,p\nb,two,y,p\nc,three,x,q\nd,four,y,q\n"
    assert list(labeled(tmp_path, text).labels) == ["Label", "folder", "folder (files)", "remark"]


def test_numbers_allow_regression_and_a_stray_word_is_reported(tmp_path):
    text = "file,weight\n" + "".join(f"p{n},{n + 0.5 if n else 'heavy'}\n" for n in range(30))
    problem = prepare(labeled(tmp_path, text, [f"p{n}.pgm" for n in range(30)]), settings(tmp_path))
    assert (problem.coding.target, problem.coding.task) == ("weight", "regression")
    assert problem.skipped == [("p0.pgm", "it has no weight label")]
    assert any("'heavy' in row 2" in note for note in problem.notes)


def test_a_column_may_hold_another_labels_values(tmp_path):
    saved(tmp_path, "labels.csv", b"team,who\nred,Ann\nblue,bob\nblue,cy\nred,dee\nred,zed\n")
    read = load(write_faces(tmp_path))
    teams = dict(zip(read.labels["person"], read.labels["team"], strict=True))
    assert teams == {"ann": "red", "bob": "blue", "cy": "blue", "dee": "red", "eve": ""}
    assert read.skipped == [("labels.csv, row 6: zed", "no image has this person")]
    assert "no row for 8 of the 40 images" in read.notes[0]
    assert prepare(read, settings(tmp_path, target="TEAM")).coding.classes == ("blue", "red")


def test_rows_that_label_nothing_are_reported(tmp_path):
    text = "file,age\ncat/1.pgm,1\n1.pgm,2\ndog/2.pgm,3\ncat/1,4\ndog/1.pgm,5\n"
    read = labeled(tmp_path, text, ["cat/1.pgm", "cat/2.pgm", "dog/1.pgm"])
    assert labels_of(read)["age"] == ["1", "", "5"]
    assert read.skipped == [
        ("labels.csv, row 3: 1.pgm", "several images have this name; add its folder"),
        ("labels.csv, row 4: dog/2.pgm", "no image has this name"),
        ("labels.csv, row 5: cat/1", "row 2 already labels it"),
    ]
    assert "no row for 1 of the 3 images: cat/2.pgm" in read.notes[0]


def test_each_split_folder_may_have_its_own(tmp_path):
    write_files(
        tmp_path, {"train/labels.csv": b"file,y\n1.pgm,a\n2.pgm,b\n", "test/labels.csv": b"file,Y\n1.pgm,b\n"}
    )
    read = load(write_files(tmp_path, ["train/1.pgm", "train/2.pgm", "test/1.pgm"]))
    assert (read.labels[read.label_called("y")].tolist(), read.given_split.tolist()) == (
        ["a", "b", "b"],
        [0, 0, 2],
    )


def test_a_list_takes_labels_from_beside_its_images(tmp_path):
    labeled(tmp_path / "pets", "file,age\na,1\nb,2\nc,3\nd,4\n")
    read = load(saved(tmp_path, "some.list", b"d.pgm\na.pgm"), images=tmp_path / "pets")
    assert (labels_of(read)["age"], read.skipped) == (["4", "1"], [])


@pytest.mark.parametrize("text", ["", "file\na\nb\n", "file,y\nw.png,cat\nx.png,cat\ny.png,dog\nz.png,dog\n"])
def test_a_useless_one_is_skipped_with_a_reason(tmp_path, text):
    read = labeled(tmp_path, text)
    assert (list(read.labels), [item.what for item in read.skipped]) == (["folder"], ["labels.csv"])
