import tarfile
import tracemalloc
import zipfile

import numpy as np
import pytest

from mlpsim.data import loading
from mlpsim.data.readers import archives, files
from mlpsim.errors import Cancelled, InputError
from tests.data.support import (
    encoded,
    idx,
    load,
    npz,
    pgm,
    saved,
    settings,
    speckles,
    tarred,
    write_files,
    zipped,
)

PETS = {name: pgm(speckles(name)) for name in ("cat/a.pgm", "cat/b.pgm", "dog/c.pgm")}
TABLE = b"width,height,kind\n1,2,a\n3,4,b\n"


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_neither_an_archive_nor_its_images_need_an_extension(tmp_path, pack):
    content = encoded(np.zeros((9, 5), np.uint8))
    read = load(saved(tmp_path, "download", pack({"a/one": content, "b/TWO.JPG": content})))
    assert read.names == ["one", "TWO.JPG"]


def test_archives_within_stand_as_folders(tmp_path):
    picture = PETS["cat/a.pgm"]
    inner = {
        "cat.zip": zipped({"a.pgm": picture}),
        "dog.tgz": tarred({"dog/b.pgm": picture}),
        "bad.zip": b"?",
    }
    read = load(saved(tmp_path, "pets.zip", zipped(inner)))
    assert read.labels["folder"].tolist() == ["cat", "dog"]
    assert [item.what for item in read.skipped] == ["bad.zip"]


def test_nesting_has_an_end(tmp_path):
    content = zipped(PETS)
    for _ in range(archives.DEPTH + 1):
        content = zipped({"inner.zip": content})
    with pytest.raises(InputError, match="an archive that was not opened"):
        load(saved(tmp_path, "deep.zip", content))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_nothing_is_written_where_the_paths_point(tmp_path, monkeypatch, pack):
    picture = PETS["cat/a.pgm"]
    source = saved(tmp_path, "in/pets.zip", pack({"../a.pgm": picture, f"{tmp_path}/b.pgm": picture}))
    monkeypatch.chdir(source.parent)
    assert sorted(load(source).names) == ["a.pgm", "b.pgm"]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [source]


def test_one_damaged_file_in_a_zip_is_skipped(tmp_path):
    content = zipped(PETS).replace(PETS["cat/b.pgm"][-20:], b"x" * 20)
    read = load(saved(tmp_path, "pets.zip", content))
    assert (len(read), read.skipped) == (2, [("cat/b.pgm", "it is cut short or damaged")])


def test_names_in_a_zip_from_macos_keep_their_accents(tmp_path):
    content = zipped({"caf??/a.pgm": PETS["cat/a.pgm"]}).replace(b"caf??", "café".encode())
    assert load(saved(tmp_path, "mac.zip", content)).labels["folder"].tolist() == ["café"]


def test_a_tar_too_large_to_keep_unchecked_reads_the_same(tmp_path, monkeypatch):
    source = saved(tmp_path, "pets.tgz", tarred(PETS))
    usual = load(source)
    monkeypatch.setattr(archives, "_READ_UNCHECKED", 1000)
    np.testing.assert_array_equal(load(source).inputs, usual.inputs)


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(3):
            archive.writestr(f"{number}.pgm", bytes(2**23))
    member = tarfile.TarInfo("large.pgm")
    member.size = 5 * 2**30
    saved(tmp_path, "large.tar", member.tobuf())
    monkeypatch.setattr(files, "MOST_BYTES", 2**24)
    tracemalloc.start()
    try:
        for name in ("large.zip", "large.tar"):
            with pytest.raises(InputError, match="unpacks to more than the limit"):
                load(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("packed", [False, True])
def test_a_lone_table_is_found_among_its_papers(tmp_path, packed):
    held = {
        "set/README.txt": b"About",
        "set/iris.names": b"About",
        "set/data.CSV": TABLE,
        "__MACOSX/x.csv": b"",
    }
    read = load(saved(tmp_path, "set.zip", zipped(held)) if packed else write_files(tmp_path, held))
    assert (read.table.names, len(read)) == (["width", "height", "kind"], 2)


def test_several_tables_are_named(tmp_path):
    with pytest.raises(InputError, match=r"several tables: a\.csv, b\.csv"):
        load(write_files(tmp_path, {"a.csv": TABLE, "b.csv": TABLE}))


def test_the_labels_of_damaged_images_do_not_pass_for_a_table(tmp_path):
    with pytest.raises(InputError, match="no image that can be read"):
        load(write_files(tmp_path, {"a.png": b"", "labels.csv": TABLE}))


SOURCES = {
    "pets": {"pets/labels.csv": b"file,age\na,1\nb,2\nc,3\n", **{f"pets/{n}": c for n, c in PETS.items()}},
    "pets.zip": {"pets.zip": zipped({"train.tgz": tarred(PETS), "test/cat/d.pgm": PETS["cat/a.pgm"]})},
    "a-images-idx3-ubyte": {"a-images-idx3-ubyte": idx(np.zeros((3000, 28, 28)))},
    "a.npz": {"a.npz": npz(X=np.zeros((3000, 28, 28), np.uint8))},
}


@pytest.mark.parametrize("source", SOURCES)
def test_progress_only_rises_and_any_report_can_cancel(tmp_path, source):
    chosen, seen = settings(write_files(tmp_path, SOURCES[source]) / source), []
    loading.load(chosen, seen.append)
    assert seen == sorted(seen)
    assert seen[0] == 0 < 0.6 < seen[-1] <= 1
    for last in range(len(seen)):
        calls = iter(range(last))

        def cancel(fraction, calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            loading.load(chosen, cancel)
