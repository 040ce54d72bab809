"""No command writes over a file that examples came from, or over another project without --force."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import mlpsim
from mlpsim.data import data_files
from mlpsim.errors import InputError
from mlpsim.experiment.examples import additions
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.run_list import restored_run
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.data.support import pgm, speckles

REFUSAL = "never writes over"


def table(name, first=0):
    rows = (f"{n}.5,{n % 7}.25,{'ab'[n % 2]}\n" for n in range(first, first + 30))
    Path(name).write_text("x,y,kind\n" + "".join(rows), encoding="utf-8")
    return Path(name)


def start_anew():
    """Forget what was read, as the next start of the program does."""
    data_files._protected_paths.clear()
    data_files._protected_fingerprints.clear()
    data_files._names_of_missing_files.clear()


@pytest.mark.parametrize(
    "line",
    [
        "export mine.mlpsim mine.csv",
        "export mine.mlpsim faces/../mine.csv --what history",
        "export mine.mlpsim soft.csv --what predictions",
        "export mine.mlpsim hard.csv",
        "export mine.mlpsim test.csv",
        "study mine.csv --force -o mine.csv",
        "figure mine.mlpsim error soft.png",
        "report mine.mlpsim soft.html",
    ],
)
def test_a_table_is_never_replaced(run, line, symbolic_link):
    mine, test = table("mine.csv"), table("test.csv", 50)
    run("train mine.csv --test test.csv --epochs 1 -o mine.mlpsim")
    for word in line.split():
        if word.startswith("soft."):
            symbolic_link(word, mine)
    Path("hard.csv").hardlink_to(mine)
    with mine.open("a", encoding="utf-8") as stream:  # so that its fingerprint is of no help
        stream.write("99.5,1.25,a\n")
    before = mine.read_bytes(), test.read_bytes()
    start_anew()
    assert REFUSAL in run(line, 2).stderr
    assert (mine.read_bytes(), test.read_bytes()) == before


def test_a_label_table_and_the_pictures_are_kept_but_an_export_among_them_is_not(run, symbolic_link):
    Path("flat").mkdir()
    for n in range(12):
        Path(f"flat/p{n}.pgm").write_bytes(pgm(speckles(str(n)), 255))
    labels = "file,kind\n" + "".join(f"p{n}.pgm,{'ab'[n % 2]}\n" for n in range(12))
    Path("flat/labels.csv").write_text(labels, encoding="utf-8")
    for _ in range(2):
        run("train flat --epochs 1 -o flat.mlpsim")
        start_anew()
        run("export flat.mlpsim flat/history.csv --what history")
    assert REFUSAL in run("export flat.mlpsim flat/labels.csv", 2).stderr
    symbolic_link("picture.png", "flat/p3.pgm")
    assert REFUSAL in run("figure flat.mlpsim error picture.png", 2).stderr


@pytest.mark.usefixtures("run")
def test_added_answered_and_moved_files_are_kept():
    first = new_run({"source": table("mine.csv")})
    added = additions.from_file(first, table("more.csv", 40)).problem
    save_project(Project(first.with_examples(added)), Path("mine.mlpsim"))
    shutil.move("mine.csv", "faces/renamed.csv")
    table("faces/MINE.csv", 200)
    start_anew()
    result = mlpsim.load("mine.mlpsim")
    result.predict(table("new.csv", 80))
    for name in ("more.csv", "new.csv", "faces/renamed.csv", "faces/MINE.csv"):
        with pytest.raises(InputError, match=REFUSAL):
            result.export(name)


def test_going_on_without_the_added_examples_needs_force(run):
    first = new_run({"source": table("mine.csv")})
    added = additions.from_file(first, table("more.csv", 40)).problem
    save_project(Project(first.with_examples(added)), Path("mine.mlpsim"))
    assert "the added examples" in run("train mine.mlpsim --set separator=comma -o mine.mlpsim", 2).stderr


def test_a_project_on_other_data_needs_force(run):
    run("train and --epochs 1 -o mine.mlpsim")
    run("train xor --epochs 1 -o xor.mlpsim")
    for line in (
        "train xor --epochs 1",
        "study xor --epochs 1",
        "prune xor.mlpsim --fraction 0.1 --no-retrain",
    ):
        assert "--force" in run(f"{line} -o mine.mlpsim", 2).stderr
    assert mlpsim.load("mine.mlpsim").settings["source"] == "and"
    run("train xor --epochs 1 -o mine.mlpsim --force")
    assert mlpsim.load("mine.mlpsim").settings["source"] == "xor"


def test_commands_can_be_repeated_but_do_not_drop_a_study(run):
    for _ in range(2):
        run("train xor --epochs 1 -o a.mlpsim")
        run("train a.mlpsim --hidden 3 -o a.mlpsim")
        run("prune a.mlpsim --fraction 0.2 --no-retrain -o pruned.mlpsim")
        run("study xor --epochs 1 --vary hidden=1,2 -o study.mlpsim")
    assert len(open_project(Path("pruned.mlpsim")).notebook.records) == 2  # those of a.mlpsim, each once
    run("train xor --epochs 1 -o study.mlpsim")
    run("study xor --epochs 1 --vary rate=0.1,0.2 -o study.mlpsim")
    assert len(open_project(Path("study.mlpsim")).notebook.studies) == 2
    run("train study.mlpsim --epochs 2 -o study.mlpsim")
    other = mlpsim.train("and", epochs=1)
    for name in ("a.mlpsim", "study.mlpsim"):
        with pytest.raises(InputError, match=r"other data.*force=True"):
            other.save(name)
    other.save("study.mlpsim", force=True)
    assert mlpsim.load("study.mlpsim").settings["source"] == "and"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["train mine.csv --hidden 6 --epochs 4"], "study mine.csv --epochs 1"),
        (["train mine.csv --target x --epochs 2"], "train mine.csv --epochs 1"),
        (["train mine.csv --hidden 400,300 --epochs 1"], "train mine.csv --epochs 1"),
        (["train mine.csv --hidden 400,300 --epochs 1"], "train a.mlpsim --hidden 2"),
        (["train mine.csv --method committee --epochs 1"], "train mine.csv --epochs 1 --data-seed 4"),
        (
            ["train two-spirals --method cascade --set max_units=2", "prune a.mlpsim --fraction 0.2"],
            "train two-spirals --epochs 1",
        ),
    ],
)
def test_a_replaced_run_can_be_restored_from_the_list_of_runs(run, first, second):
    table("mine.csv")
    for line in first:
        run(f"{line} -o a.mlpsim")
    old = open_project(Path("a.mlpsim")).run
    for _ in range(2):
        run(f"{second} -o a.mlpsim")
    project = open_project(Path("a.mlpsim"))
    (record,) = project.notebook.records
    again = restored_run(record, project.run)
    assert again.score("train") == old.score("train")
    assert all(map(np.array_equal, again.final_network.weights, old.final_network.weights))


def test_a_network_that_could_not_be_restored_needs_force(run):
    mine = table("mine.csv")
    run("train mine.csv --epochs 2 -o a.mlpsim")
    mine.write_text("\n".join(mine.read_text(encoding="utf-8").splitlines()[:20]), encoding="utf-8")
    assert "trained on other examples" in run("train mine.csv --epochs 2 -o a.mlpsim", 2).stderr
    run("train mine.csv --epochs 2 -o a.mlpsim --force")


@pytest.mark.parametrize(
    "line",
    [
        *(f"export a.mlpsim other.{suffix}" for suffix in ("csv", "json", "npz", "onnx", "py")),
        "export a.mlpsim --what history other.csv",
        "export a.mlpsim --what predictions other.csv",
        "study xor --epochs 1 --vary hidden=1,2 -o other.csv",
    ],
)
def test_an_export_replaces_only_an_export(run, line):
    run("train xor --epochs 1 -o a.mlpsim")
    other = table(line.split()[-1], 300)
    before = other.read_bytes()
    assert "--force" in run(line, 2).stderr
    assert other.read_bytes() == before
    run(f"{line} --force")
    run(line)
    assert other.read_bytes() != before
