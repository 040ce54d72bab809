"""Images as public collections, phones and students arrange and name them."""

import io
import stat
import tarfile
import unicodedata
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from mlpsim.data import loading
from mlpsim.data.problem import prepare
from mlpsim.data.readers import files
from mlpsim.errors import InputError
from mlpsim.experiment.setup.dropped_files import sources_among
from mlpsim.experiment.setup.new_run import changed_run, run_on
from tests.data.support import idx, load, npz, pgm, saved, settings, speckles, write_files, zipped

PETS = ("cat", "dog")


def named(*patterns, classes=PETS, each=4):
    """Fill each pattern with every class `c`, its number `k`, a count `n` and a running count `i`."""
    return [
        pattern.format(c=name, k=k, n=n, i=k * each + n)
        for pattern in patterns
        for k, name in enumerate(classes)
        for n in range(each)
    ]


def table(header, *patterns, **options):
    return "\n".join([header, *named(*patterns, **options)]).lstrip("\n").encode()


def problem_of(source, **chosen):
    return prepare(load(source, **chosen), settings(source, **chosen))


def truth_of(problem):
    return [problem.coding.classes[place] for place in problem.truth]


def given_sizes(problem):
    split = problem.dataset.given_split
    return None if split is None else np.bincount(split, minlength=3).tolist()


@pytest.mark.parametrize(
    "folders",
    [
        ("seg_train/seg_train", "seg_val/seg_val", "seg_test/seg_test"),
        ("Training Set", "Validation Set", "Test Set"),
        ("train_images", "valid_images", "test_images"),
        ("1_train", "2_dev", "3_test"),
        ("train2017", "val2017", "test1"),
        ("PetsTrain", "PetsValid", "PetsTest"),
        ("trainset", "devset", "testset"),
        ("training", "validation", "evaluation"),
        ("train_augmented", "val", "my test"),
        ("archive/train/train", "archive/valid", "archive/test/images"),
        ("test/train", "test/val", "test/test"),
    ],
    ids=lambda folders: folders[0],
)
def test_split_folders_go_by_many_names(tmp_path, folders):
    problem = problem_of(write_files(tmp_path, named(*(folder + "/{c}/{n}.png" for folder in folders))))
    assert (problem.coding.classes, given_sizes(problem), problem.skipped) == (PETS, [8, 8, 8], [])


@pytest.mark.parametrize(
    "classes",
    [
        ("test tube", "train"),
        ("contest", "train", "valley"),
        ("bus", "car", "ship", "train"),
        ("freight train", "train"),
    ],
)
def test_a_class_may_be_called_like_a_split(tmp_path, classes):
    problem = problem_of(write_files(tmp_path, named("{c}/{n}.png", classes=classes)))
    assert (problem.coding.classes, given_sizes(problem)) == (classes, None)


def test_the_class_train_may_be_in_every_split(tmp_path):
    paths = named("train/{c}/{n}.png", "test/{c}/{n}.png", classes=("bus", "train"))
    problem = problem_of(write_files(tmp_path, paths))
    assert (problem.coding.classes, given_sizes(problem)) == (("bus", "train"), [8, 0, 8])


@pytest.mark.parametrize(
    ("patterns", "sizes"),
    [
        (("train_{c}/{n}.png", "test_{c}/{n}.png"), [8, 0, 8]),
        (("train/{c}.{n}.png", "test/{c}.1{n}.png"), [8, 0, 8]),
        (("train1/{c}/{n}.png", "train2/{c}/{n}.png"), None),
        (("valid/{c}/{n}.png", "test/{c}/{n}.png"), None),
        (("{c}/{n}.png", "pets/{c}/{n}.png"), None),
        (("2024-01-31/{c}/{n}.png", "2024-02-01/{c}/{n}.png"), None),
        (("train/{c}/{n}.png", "extra/{i}.png"), None),
        (("train/{c}/{n}.png", "test/{c}_test{n}.png"), [8, 0, 8]),
        (("Takeout/Google Photos/{c}/{n}.png",), None),
    ],
)
def test_folders_that_are_no_classes_are_looked_through(tmp_path, patterns, sizes):
    problem = problem_of(write_files(tmp_path, named(*patterns)))
    assert (problem.coding.classes, given_sizes(problem)) == (PETS, sizes)


def test_takeouts_folder_of_a_year_is_no_album(tmp_path):
    paths = named("Google Photos/{c}/IMG_10{i}.png", "Google Photos/Photos from 2023/IMG_20{i}.png")
    assert problem_of(write_files(tmp_path, paths)).coding.classes == PETS


@pytest.mark.parametrize("training", ["train/{c}/{n}.png", "train/{c}.{n}.png", "train/train/{c}.{n}.png"])
@pytest.mark.parametrize(
    "unlabeled", ["test1/{i}.png", "test/test/{i}.png", "test/unknown/a{i}.png", "pred/{i}.png"]
)
def test_an_unlabeled_folder_is_set_aside_but_can_be_answered(tmp_path, training, unlabeled):
    problem = problem_of(write_files(tmp_path, named(training, unlabeled)))
    assert (problem.coding.classes, len(problem.dataset), given_sizes(problem)) == (PETS, 8, None)
    assert "is set aside with its 8 images" in problem.notes[0]
    assert len(loading.load(settings(tmp_path), for_answers=True)) == 16


def test_validation_is_drawn_from_training_when_there_is_only_a_test_folder(tmp_path):
    write_files(tmp_path, named("train/{c}/{n}.png", "test/{c}/{n}.png", each=8))
    assert np.bincount(problem_of(tmp_path).split).tolist() == [12, 4, 16]
    assert np.bincount(problem_of(tmp_path, split="100/0/0").split).tolist() == [16, 0, 16]


AUTOMATIC_NAMES = [
    "IMG_2024013{k}_10150{n}",
    "PXL_2024013{k}_10150{n}123.MP",
    "IMG-2024013{k}-WA000{n}",
    "WhatsApp Image 2024-01-3{k} at 10.15.0{n}",
    "WhatsApp Image 2024-1{k}-31 at 1.15.22 PM ({n})",
    "Screenshot 2024-01-3{k} at 10.1{k}.0{n}",
    "Screenshot_2024013{k}-10150{n}_App{k}",
    "Photo on 1-3{k}-24 at 2.1{n} PM",
    "WIN_2024013{k}_12_3{k}_4{n}_Pro",
    "2024013{k}_10150{n}",
    "3{k}.01.2024 {n}",
    "3{k}-Jan-2024_{n}",
    "202{k}_{n}",
    "IMG_10{i}_jpg.rf.{i}ab",
    "{c}_100{i}",
]


@pytest.mark.parametrize("pattern", AUTOMATIC_NAMES)
@pytest.mark.parametrize("makers", [("IMG", "DSC"), ("train", "test")])
def test_dates_cameras_and_splits_in_names_are_no_classes(tmp_path, pattern, makers):
    write_files(tmp_path, named(pattern + ".png", classes=makers))
    with pytest.raises(InputError, match="have no labels"):
        problem_of(tmp_path)


def test_dates_are_learned_when_asked_for(tmp_path):
    write_files(tmp_path, named("IMG_2024013{k}_10150{n}.png"))
    assert problem_of(tmp_path, target="name 2").coding.classes == ("20240130", "20240131")


@pytest.mark.parametrize(
    ("pattern", "classes"),
    [
        ("{c} ({n}).png", ("Ann Lee", "Bob")),
        ("{c}{n}.png", PETS),
        ("{c} {n} - Copy.png", PETS),
        ("{c}_000{n}.png", ("George_Clooney", "George_W_Bush", "Tony_Blair")),
        ("{c} 2024-01-1{n}.png", PETS),
        ("IMG_2024013{k}_10150{n}_{c}.png", PETS),
        ("2024-01-1{n}_{c}.png", ("day", "night")),
        ("{c}_{n}_jpg.rf.{i}ab.png", PETS),
        ("{c}_{n}.png", ("bus", "train")),
        ("{c}_{n}.png", ("painting", "photo")),
        ("{c}.mood{n}", ("subject01", "subject02")),
    ],
)
def test_the_class_is_found_in_the_name(tmp_path, pattern, classes):
    assert problem_of(write_files(tmp_path, named(pattern, classes=classes))).coding.classes == classes


@pytest.mark.parametrize("pattern", ["{k:04}/{n}.png", "{k}_{n}.png", "s{k}/{n}.png"])
def test_numbered_classes_may_be_many_and_sort_naturally(tmp_path, pattern):
    paths = named(pattern, classes=range(24), each=3)
    problem = problem_of(write_files(tmp_path, paths))
    assert problem.dataset.names == paths
    assert problem.truth.tolist() == np.repeat(range(24), 3).tolist()


def test_numbered_folders_are_numbers_when_asked(tmp_path):
    write_files(tmp_path, named("{k}/{n}.png", classes=range(24), each=1))
    assert problem_of(tmp_path, task="regression").coding.task == "regression"


@pytest.mark.parametrize("patterns", [("{k}/{n}.png",), ("train/{k}/{n}.png", "test/{k}/{n}.png")])
def test_a_stored_project_keeps_its_order_task_and_split_at_another_size(tmp_path, patterns):
    read = load(write_files(tmp_path, named(*patterns, classes=range(24), each=2)))
    stored = replace(read, categorical=(), draws_validation=False)
    if len(patterns) == 1:
        stored = stored.with_rows(np.argsort(stored.names).tolist())
    before = run_on(stored, {"source": str(tmp_path)})
    after = changed_run(before, {"size": "8x8"}).problem
    assert (after.coding.task, after.dataset.names) == ("regression", stored.names)
    assert after.split.tolist() == before.problem.split.tolist()


def test_the_integer_labels_of_arrays_are_classes(tmp_path):
    pictures, people = np.random.default_rng(0).integers(0, 255, (80, 4, 4)), np.arange(80) // 2
    saved(tmp_path, "a-labels-idx1-ubyte", idx(people))
    sources = {
        "a-images-idx3-ubyte": idx(pictures),
        "integers.npz": npz(X=pictures, y=people * 3),
        "floats.npz": npz(X=pictures, y=people * 1.0),
        "one-hot.npz": npz(X=pictures, y=np.eye(40)[people]),
    }
    for name, content in sources.items():
        assert len(problem_of(saved(tmp_path, name, content)).coding.classes) == 40, name
    assert (
        problem_of(saved(tmp_path, "ages.npz", npz(X=pictures, y=people + 18.0))).coding.task == "regression"
    )


def test_a_bare_array_is_refused_by_its_format(tmp_path):
    np.save(tmp_path / "faces.npy", np.zeros((3, 4, 4)))
    for source in (tmp_path, tmp_path / "faces.npy"):
        with pytest.raises(InputError, match=r"faces\.npy is a NumPy \.npy file.*y=labels"):
            load(source)


LABEL_TABLES = {
    "train.csv": table("id,label", "{i}.png,{c}"),
    "trainLabels.csv": table("id,label", "{i},{c}"),
    "answers.tsv": table("pet\timage", "{c}\t{i}.png"),
    "labels.csv": table("Image;Kind", "{i}.png;{c}"),
    "meta/train.txt": table("", "{i}.png {c}"),
    "list.txt": table("file class", "train/{i}.png {c}"),
    "one-hot.csv": table("filename, dog, cat", "{i}.png, {k}, {c}")
    .replace(b"0, cat", b"0, 1")
    .replace(b"1, dog", b"1, 0"),
}


@pytest.mark.parametrize("name", LABEL_TABLES)
@pytest.mark.parametrize("given", ["folder", "table"])
def test_a_label_table_may_have_any_name_and_form(tmp_path, name, given):
    submission = table("id,label", "{i}.png,cat")
    write_files(tmp_path, {name: LABEL_TABLES[name], "sample_submission.csv": submission})
    write_files(tmp_path, named("train/{i}.png", "test/{i}.png"))
    problem = problem_of(tmp_path if given == "folder" else tmp_path / name)
    assert truth_of(problem) == named("{c}")
    np.testing.assert_allclose(problem.dataset.inputs[5] * 255, speckles("train/5.png").ravel(), atol=0.01)


def test_a_folder_takes_its_labels_from_a_table_beside_it(tmp_path):
    write_files(
        tmp_path, {"train_labels.csv": table("id,pet", "{i},{c}"), "test.csv": b"id,pet\n0,dog\n1,cat"}
    )
    write_files(tmp_path, [*named("train/{i}.png"), "test/0.png", "test/1.png"])
    assert truth_of(problem_of(tmp_path / "train", test=tmp_path / "test")) == [*named("{c}"), "dog", "cat"]


def test_a_table_may_label_the_validation_images_of_class_folders(tmp_path):
    saved(tmp_path, "val/val_annotations.txt", table("", "val_{i}.png\t{c}\t0\t1\t2"))
    problem = problem_of(write_files(tmp_path, named("train/{c}/images/{n}.png", "val/images/val_{i}.png")))
    assert (truth_of(problem), given_sizes(problem)) == (named("{c}", "{c}"), [8, 8, 0])
    assert list(problem.dataset.labels) == ["folder"]


def test_each_split_may_have_one_hot_columns(tmp_path):
    for split in ("train", "valid", "test"):
        paths = named(split + "{i}_jpg.rf.ab.png")
        rows = [f"{path}, {int(row < 4)}, {int(row >= 3)}" for row, path in enumerate(paths)]
        write_files(tmp_path / split, {"_classes.csv": "\n".join(["filename, good, bad", *rows]).encode()})
        write_files(tmp_path, [f"{split}/{path}" for path in paths])
    read = load(tmp_path)
    assert read.labels[read.label_called(None)].tolist() == (["good"] * 3 + [""] + ["bad"] * 4) * 3
    assert any("more than one of them have no label: 3" in note for note in read.notes)


def test_independent_columns_of_zeros_and_ones_stay_apart(tmp_path):
    rows = "".join(f"{n}.png,{n % 2},{n // 4}\n" for n in range(8))
    saved(tmp_path, "attributes.csv", f"file,smiling,glasses\n{rows}".encode())
    assert list(load(write_files(tmp_path, named("{i}.png"))).labels) == ["smiling", "glasses"]


def test_a_table_that_only_describes_the_images_does_not_displace_their_folders(tmp_path):
    others = {
        "people.csv": b"name,images\ncat,4\ndog,5\n",
        "sizes.csv": table("file,width,camera", "{c}/{n}.png,64{k},x{n}"),
        "results.csv": b"rate,error\n0.1,0.5\n0.2,0.4\n",
    }
    problem = problem_of(write_files(write_files(tmp_path, others), named("{c}/{n}.png")))
    assert (problem.coding.target, [item.what for item in problem.skipped]) == ("folder", ["results.csv"])
    assert problem_of(tmp_path, target="camera").coding.classes == ("x0", "x1", "x2", "x3")


def test_a_table_of_measurements_stays_a_table_beside_its_images(tmp_path):
    write_files(tmp_path, named("{i}.png"))
    assert load(saved(tmp_path, "measured.csv", table("file,a,b,y", "{i}.png,0.{n}1,{i}.5,{c}"))).table
    assert load(saved(tmp_path, "counted.csv", table("x,y", "{i},{c}"))).table
    assert load(saved(tmp_path, "legs.csv", table("file,legs,y", "{i}.png,{n},{c}")), ignore="file").table


def test_a_question_mark_is_no_class(tmp_path):
    saved(tmp_path, "pets.csv", table("file,pet", "{i}.png,{c}").replace(b"0.png,cat", b"0.png,?"))
    problem = problem_of(write_files(tmp_path, named("{i}.png")))
    assert (problem.coding.classes, [item.what for item in problem.skipped]) == (PETS, ["0.png"])


def test_a_column_may_give_the_split(tmp_path):
    rows = table("file,usage,pet", "a{i}.png,Training,{c}", "b{i}.png,test,{c}")
    write_files(write_files(tmp_path, {"all.csv": rows}), named("images/a{i}.png", "images/b{i}.png"))
    for source in (tmp_path, tmp_path / "all.csv"):
        problem = problem_of(source)
        assert (problem.coding.classes, given_sizes(problem)) == (PETS, [8, 0, 8])


@pytest.mark.parametrize("source", ["", "train.txt"])
def test_path_label_lists_give_labels_and_splits(tmp_path, source):
    for split in ("train", "val", "test"):
        pattern = f"my photos/{split[:2]} {{i}}.png"
        lines = table("", pattern + " {k}", classes=range(24), each=2)
        write_files(write_files(tmp_path, {f"{split}.txt": lines}), named(pattern, classes=range(24), each=2))
    problem = problem_of(tmp_path / source)
    assert (given_sizes(problem), problem.skipped) == ([48, 48, 48], [])
    assert truth_of(problem) == named("{k}", classes=range(24), each=2) * 3


def test_a_list_from_another_disk_finds_its_images_below_it(tmp_path):
    write_files(tmp_path, named("data/all/{c}/{i}.png"))
    source = saved(tmp_path, "mine.txt", table("", "C:\\Users\\x\\{i}.png big {c}") + b"\ngone.png big cat")
    problem = problem_of(source)
    assert truth_of(problem) == named("big {c}")
    assert problem.skipped == [("mine.txt, line 9: gone.png", "no image has this name")]


def test_a_label_table_without_its_images_says_how_to_give_them(tmp_path):
    source = saved(tmp_path, "a/b/train.csv", LABEL_TABLES["train.csv"])
    with pytest.raises(InputError, match=r"train\.csv.*--images"):
        load(source)
    archive = saved(tmp_path, "photos.zip", zipped({name: pgm(speckles(name)) for name in named("{i}.png")}))
    assert sources_among([archive, source]) == {"source": source, "images": archive}
    assert truth_of(problem_of(source, images=archive)) == named("{c}")


def test_accents_from_macos_make_no_second_class(tmp_path):
    def as_macos(text):
        return unicodedata.normalize("NFD", text)

    people = ("José", "Zoë")
    write_files(tmp_path, map(as_macos, named("train/{c}/é{n}.png", classes=people)))
    write_files(tmp_path, named("test/{c}/é{n}.png", classes=people))
    assert problem_of(tmp_path).coding.classes == people
    assert problem_of(tmp_path, versus=as_macos("Zoë")).coding.classes == ("not Zoë", "Zoë")
    source = saved(tmp_path, "some.csv", table("file,équipe", "train/{c}/é{n}.png,{c}", classes=people))
    assert truth_of(problem_of(source, target=as_macos("équipe"))) == named("{c}", classes=people)


STORED = {f"pets/.store/{name}": pgm(speckles(name)) for name in ("a", "b", "more/c.png")}
LINKS = {
    "pets/cat/1.png": "../.store/a",
    "pets/cat/2.png": "1.png",
    "pets/dog": ".store/more",
    "pets/cat/circle.png": "circle.png",
    "pets/cat/gone.png": "nothing.png",
    "pets/cat/out.png": "../../../outside.png",
    "pets/latest": "cat",
}


def tar_with_links(links):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in STORED.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name, target in links.items():
            member = tarfile.TarInfo(name)
            member.type = tarfile.LNKTYPE if target in STORED else tarfile.SYMTYPE
            member.linkname = target
            archive.addfile(member)
    return stream.getvalue()


def zip_with_links(links):
    stream = io.BytesIO(zipped(STORED))
    with zipfile.ZipFile(stream, "a") as archive:
        for name, target in links.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(entry, target)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [tar_with_links, zip_with_links])
def test_links_are_followed_inside_the_archive_only(tmp_path, pack):
    write_files(tmp_path, ["outside.png"])
    read = load(saved(tmp_path, "download", pack(LINKS | {"pets/cat/x.png": str(tmp_path / "outside.png")})))
    assert (read.names, read.labels["folder"].tolist()) == (
        ["1.png", "2.png", "c.png"],
        ["cat", "cat", "dog"],
    )
    np.testing.assert_allclose(read.inputs[1] * 255, speckles("a").ravel(), atol=0.01)
    skipped = [item.what.rpartition("/")[2] for item in read.skipped if "link" in item.reason]
    assert skipped == ["circle.png", "gone.png", "out.png", "x.png", "latest"]


def test_hard_links_are_followed_and_count_toward_the_limit(tmp_path, monkeypatch):
    source = saved(tmp_path, "pets.tgz", tar_with_links({f"pets/{n}.png": "pets/.store/b" for n in range(5)}))
    np.testing.assert_allclose(load(source).inputs[4] * 255, speckles("b").ravel(), atol=0.01)
    monkeypatch.setattr(files, "MOST_BYTES", 4000)
    with pytest.raises(InputError, match="limit"):
        load(source)


def pictures_at(folder, *patterns, **options):
    return write_files(folder, named(*patterns, **options))


@pytest.mark.parametrize("extra", ["test", "unlabeled", "Validation", "test_images"])
@pytest.mark.parametrize("classes", [("Ann", "Dev", "Bob", "Valérie"), ("bus", "car", "ship", "train")])
def test_a_flat_split_folder_beside_the_classes_is_set_aside(tmp_path, extra, classes):
    pictures_at(tmp_path, "{c}/{i}.pgm", "{c}/1{i}0.pgm", extra + "/{i}.pgm", classes=classes)
    problem = problem_of(tmp_path)
    assert set(problem.coding.classes) == set(classes)
    assert any("set aside" in note for note in problem.dataset.notes)


def test_a_test_folder_beside_the_classes_is_the_test_split(tmp_path):
    pictures_at(tmp_path, "{c}/{i}.pgm", "test/{c}/{i}.pgm")
    problem = problem_of(tmp_path)
    assert (problem.coding.classes, given_sizes(problem)) == (PETS, [8, 0, 8])


@pytest.mark.parametrize("outer", [("2024-01", "2024-02"), ("Feb 2024", "Jan 2024"), ("fold0", "fold1")])
def test_months_and_folds_are_learned_only_when_asked_for(tmp_path, outer):
    pictures_at(tmp_path, *(name + "/{c}/{i}.pgm" for name in outer))
    assert problem_of(tmp_path).coding.classes == PETS
    assert problem_of(tmp_path, target="folder 1").coding.classes == outer


def test_a_guess_between_levels_of_folders_gets_a_note(tmp_path):
    pictures_at(tmp_path, "home/{c}/{i}.pgm", "park/{c}/{i}.pgm")
    assert "set the target to 'folder 2' (cat" in load(tmp_path).notes[0]
    chosen = problem_of(tmp_path, target="folder 2")
    assert (chosen.coding.classes, chosen.dataset.notes) == (PETS, [])


def test_names_beside_a_split_keep_their_spelling(tmp_path):
    classes = ("Ann-Marie", "Björn", "josé", "McCoy", "O'Neil", "s1", "s2")
    pictures_at(tmp_path, "{c}_train/{i}.pgm", "{c}_test/{i}.pgm", classes=classes)
    assert set(problem_of(tmp_path).coding.classes) == set(classes)
