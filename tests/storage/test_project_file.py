import io
import json
import os
import shutil
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects import project_file
from mlpsim.storage.projects.documents import project_document
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.data.support import write_faces, write_files


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Übung 1.mlpsim"


@pytest.fixture
def saved(path):
    save_project(Project(new_run({"source": "moons"}).advanced(500)), path)
    return path


def reopened(project, path):
    save_project(project, path)
    return open_project(path)


def members(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rewrite(path, edit):
    """Lets `edit` change the document and the arrays' bytes."""
    files = members(path)
    document = json.loads(files.pop("project.json"))
    edit(document, files)
    with zipfile.ZipFile(path, "w") as zipped:
        for name, content in {**files, "project.json": json.dumps(document)}.items():
            zipped.writestr(name, content)


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    "chosen",
    [
        {"source": "moons", "momentum": 0.9, "noise": 0.1, "weight_noise": 0.02},
        {"source": "blobs", "batch": 7, "hidden": "4,3", "output_activation": "softmax"},
        {"source": "sine", "batch": "all", "scale": "standardize", "hidden": 0},
        {"source": "encoder", "decay": 0.001},
        {"source": "drawn-faces", "examples": 24, "size": "8x6", "shift": 1},
        {"source": "drawn-faces", "examples": 24, "size": "8x6", "scale": "whiten", "components": 5},
    ],
    ids=lambda chosen: chosen["source"],
)
def test_a_run_resumed_in_mid_epoch_equals_an_uninterrupted_one(path, chosen):
    run = new_run({**chosen, "epochs": 6})
    paused = run.advanced(2 * len(run.problem.train) + 3)
    assert 0 < paused.state.epoch < 6
    resumed = reopened(Project(paused), path).run.finished()
    unbroken = run.finished()
    for epoch in range(7):  # anchors fall wherever training paused, so they are compared by where they lead
        one, other = (project_document(Project(rewound(each, epoch))) for each in (resumed, unbroken))
        aside = {"anchors": None, "seconds": None}
        np.testing.assert_equal(one | aside, other | aside)


def test_changes_the_ghost_and_test_looks_are_kept(path):
    first = new_run({"source": "moons", "epochs": 3}).finished()
    second = changed_run(changed_run(first, {"seed": 2}).advanced(200), {"rate": 0.2, "batch": "all"})
    project = Project(first, test_looks=2).followed_by(second)
    again = reopened(project, path)
    assert (again.test_looks, again.run.changes) == (2, second.changes)
    assert again.run.first_experiment.rate == 0.05
    assert (again.ghost.experiment, again.ghost.history.epochs.tolist()) == (first.experiment, [0, 1, 2, 3])
    np.testing.assert_equal(project_document(again), project_document(project))


def test_a_diverged_run_stays_diverged(path):
    run = new_run({"source": "sine", "rate": 10}).finished()
    assert reopened(Project(run), path).run.stop_reason == "diverged"


def test_it_opens_and_trains_with_the_source_files_gone(tmp_path, path):
    folder = write_files(write_faces(tmp_path / "faces"), {"notes.txt": b"?"})
    run = new_run({"source": folder, "epochs": 2})
    save_project(Project(run), path)
    shutil.rmtree(folder)
    again = open_project(path).run
    np.testing.assert_equal(project_document(Project(again)), project_document(Project(run)))
    assert changed_run(again, {"target": "eyes", "split": "50/50/0"}).finished().state.epoch == 2
    with pytest.raises(InputError, match="needs to read faces again"):
        changed_run(again, {"size": "8x8"})


def test_it_holds_only_versioned_json_and_plain_arrays(saved):
    files = members(saved)
    document = json.loads(files.pop("project.json"), parse_constant=pytest.fail)
    assert (document["format"], document["version"]) == ("mlpsim", 2)
    kinds = {np.load(io.BytesIO(content), allow_pickle=False).dtype.kind for content in files.values()}
    assert kinds == {"f", "i", "u", "U"}


def test_a_project_on_the_cmu_faces_is_under_5_mb(real_data, path):
    save_project(Project(new_run({"source": real_data / "cmu-faces" / "faces_4.tar.gz"}).advanced(999)), path)
    assert path.stat().st_size < 5e6


def test_a_failed_save_leaves_the_old_file_and_no_draft(saved, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="could not be written: No space"):
        save_project(Project(new_run({"source": "xor"})), saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_a_save_that_breaks_off_midway_leaves_the_old_file(saved):
    before, project = saved.read_bytes(), open_project(saved)
    with pytest.raises(ValueError, match="pickle"):
        save_project(replace(project, test_looks=np.array([None])), saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


@pytest.mark.parametrize(
    ("name", "message"),
    [("run.zip", "must end in .mlpsim"), ("no/run.mlpsim", "no folder"), ("folder.mlpsim", "is a folder")],
)
def test_a_bad_place_to_save_is_explained(tmp_path, name, message):
    (tmp_path / "folder.mlpsim").mkdir()
    with pytest.raises(InputError, match=message):
        save_project(Project(new_run({"source": "xor"})), tmp_path / name)


def replaced_array(find, array):
    return lambda document, files: files.update({find(document)["$array"]: npy(array)})


EDITS = {
    "pickled array": replaced_array(lambda d: d["data"]["names"], np.array(["1"] * 300, object)),
    "missing arrays": lambda document, files: files.clear(),
    "missing part": lambda document, files: document.pop("state"),
    "short split": replaced_array(lambda d: d["problem"]["split"], np.zeros(3, np.int8)),
    "unknown class": replaced_array(lambda d: d["problem"]["truth"], np.full(300, 7)),
    "wrong weights": replaced_array(lambda d: d["state"]["network"]["layers"][0]["weights"], np.ones((5, 9))),
    "wrong momentum": replaced_array(lambda d: d["state"]["last_steps"][0], np.ones((1, 1))),
    "position past the end": lambda document, files: document["state"].update(position=999),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_project_whose_parts_do_not_fit_is_refused(saved, edit):
    rewrite(saved, EDITS[edit])
    with pytest.raises(InputError, match=r"1\.mlpsim cannot be opened: it is damaged"):
        open_project(saved)


@pytest.mark.parametrize("kept", [0, 100, -30])
def test_a_project_that_is_cut_short_is_refused(saved, kept):
    saved.write_bytes(saved.read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        open_project(saved)


def test_a_newer_version_asks_for_an_update(saved):
    rewrite(saved, lambda document, files: document.update(version=project_file.VERSION + 1))
    with pytest.raises(InputError, match="Update mlpsim"):
        open_project(saved)


def test_a_setting_that_the_file_lacks_takes_its_default(saved):
    rewrite(saved, lambda document, files: document["settings"].pop("shift"))
    assert open_project(saved).run.experiment.shift == 0


def test_a_project_past_the_size_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(project_file, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        open_project(saved)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_DOCUMENT_BYTES"])
def test_a_project_that_would_not_open_again_is_not_saved(saved, monkeypatch, limit):
    before, project = saved.read_bytes(), open_project(saved)
    monkeypatch.setattr(project_file, limit, 100)
    with pytest.raises(InputError, match=r"could not be written: .*limit"):
        save_project(project, saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("descr", "shape", "message"),
    [
        ("<f4", (10**6, 10**6), "limit of 250,000,000 values"),
        ("<f4", (10**12, 0), "limit"),
        ("<f8", (10**8,), "damaged"),
        ("<U100000000", (1,), "damaged"),
        ("<U0", (10**8,), "damaged"),
        ("<f4", (-1,), "damaged"),
    ],
)
def test_a_header_that_claims_a_huge_array_is_refused_before_allocating(saved, descr, shape, message):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": descr, "shape": shape, "fortran_order": False})
    rewrite(saved, lambda d, files: files.update({d["data"]["names"]["$array"]: header.getvalue()}))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            open_project(saved)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_a_changed_byte_is_refused_or_changes_nothing(saved):
    content, document = saved.read_bytes(), project_document(open_project(saved))
    random = np.random.default_rng(0)
    for place in random.integers(len(content), size=150):
        damaged = bytearray(content)
        damaged[place] ^= 1 << random.integers(8)
        saved.write_bytes(damaged)
        try:
            opened = open_project(saved)
        except InputError as error:
            assert "damaged" in str(error) or "limit" in str(error)
        else:
            np.testing.assert_equal(project_document(opened), document)


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_a_disk_that_fills_at_any_point_leaves_the_old_file(saved, share):
    resource = pytest.importorskip("resource")
    before, project = saved.read_bytes(), open_project(saved)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match="could not be written"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * len(before)), usual[1]))
        try:
            save_project(project, saved)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_without_permission_the_old_file_stays(saved, monkeypatch):
    before, other = saved.read_bytes(), Project(new_run({"source": "xor"}))
    saved.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        save_project(other, saved)
    monkeypatch.setattr(os, "access", lambda *_: False)  # no folder's mode stops root
    with pytest.raises(InputError, match="no permission"):
        save_project(other, saved)
    assert saved.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such modes.")
def test_a_private_file_stays_private(saved):
    saved.chmod(0o600)
    save_project(open_project(saved), saved)
    assert saved.stat().st_mode & 0o777 == 0o600


def test_a_name_that_is_too_long_is_explained(saved):
    with pytest.raises(InputError, match="be written"):
        save_project(open_project(saved), saved.with_stem("x" * 300))


HALF_A_SAVE = """
import pathlib, sys
from mlpsim.storage.atomic import replacing
with replacing(pathlib.Path(sys.argv[1])) as stream:
    stream.write(bytes(100_000))
    print("midway", flush=True)
    input()
"""


def test_a_save_that_is_killed_leaves_the_old_file_and_its_draft_goes_later(saved):
    before, command = saved.read_bytes(), [sys.executable, "-c", HALF_A_SAVE, saved]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"midway"
        process.kill()
        process.wait()
    assert saved.read_bytes() == before
    (draft,) = set(saved.parent.iterdir()) - {saved}
    save_project(open_project(saved), saved)
    assert draft.exists()
    os.utime(draft, (0, 0))
    save_project(open_project(saved), saved)
    assert not draft.exists()
