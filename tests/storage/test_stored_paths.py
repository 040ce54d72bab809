"""What users hand on names none of their folders, and a project still finds its data."""

import shutil
import zipfile

import pytest

import mlpsim
from mlpsim.errors import InputError
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.storage.projects.project_file import open_project, save_project
from mlpsim.storage.report import write_report
from tests.cli.test_data_files import table
from tests.data.support import write_faces

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def all_bytes(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as zipped:
        return b"".join(map(zipped.read, zipped.namelist()))


@pytest.mark.parametrize("kind", ["table", "list"])
def test_nothing_that_is_handed_on_names_a_folder(tmp_path, kind):
    (private := tmp_path / "alice smith" / "secret").mkdir(parents=True)
    (out := tmp_path / "out").mkdir()
    if kind == "table":
        source, test = table(private / "mine.csv"), table(private / "test.csv", 50)
    else:
        write_faces(private / "faces")
        pictures = [*sorted(private.rglob("*.pgm")), private / "faces" / "gone.pgm"]
        (source := private / "all.list").write_text("\n".join(map(str, pictures)), encoding="utf-8")
        test = None
    mlpsim.train(source, epochs=1).save(path := out / "a.mlpsim")
    mlpsim.train(path, test=test, epochs=2).save(path)
    study = mlpsim.study(path, vary={"hidden": [1, 2]}, jobs=1)
    study.save(path)
    study.save(out / "study.csv")
    result = mlpsim.train(path, hidden=2, test=None)
    result.save(path)
    for suffix in ("npz", "json", "onnx", "py", "csv"):
        result.export(out / f"model.{suffix}")
    result.export(out / "predictions.csv", "predictions")
    write_report(open_project(path), out / "report.html", [])
    for file in out.iterdir():
        for word in ("alice", "smith", "secret", tmp_path.name):
            for encoding in ("utf-8", "utf-32-le"):
                assert word.encode(encoding) not in all_bytes(file), (file.name, word)
    assert open_project(path).run.experiment.source == str(source)


@pytest.mark.parametrize("inside", ["a.mlpsim", "data/a.mlpsim", "runs/a.mlpsim"])
def test_a_copy_of_project_and_data_reads_its_own_data(tmp_path, inside):
    for name in ("data", "runs"):
        (tmp_path / "old" / name).mkdir(parents=True)
    mlpsim.train(table(tmp_path / "old/data/mine.csv"), epochs=1).save(tmp_path / "old" / inside)
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    project = open_project(tmp_path / "new" / inside)
    assert project.run.experiment.source == str(tmp_path / "new/data/mine.csv")
    save_project(project, tmp_path / "elsewhere.mlpsim")
    assert open_project(tmp_path / "elsewhere.mlpsim").run.experiment.source == project.run.experiment.source


def test_another_user_is_told_where_to_put_the_data(tmp_path, monkeypatch):
    (private := tmp_path / "alice" / "secret").mkdir(parents=True)
    (out := tmp_path / "out").mkdir()
    mlpsim.train(table(private / "mine.csv"), epochs=1).save(out / "a.mlpsim")
    monkeypatch.setenv("MLPSIM_CONFIG", str(tmp_path / "other user"))
    run = open_project(out / "a.mlpsim").run
    with pytest.raises(InputError, match=r"needs to read mine\.csv again") as raised:
        changed_run(run, {"separator": "comma"})
    assert str(out / "mine.csv") in str(raised.value)
    shutil.copy(private / "mine.csv", out)
    assert len(changed_run(run, {"separator": "comma"}).problem.dataset) == 30
