import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

from mlpsim.cli import main
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.storage.projects.project_file import open_project

GENERAL = list(VIEWS)[: list(VIEWS).index("skipped") + 1]  # the rest each belong to a subject
TABLE = "a,b,c,d,color,kind\n" + "".join(
    f"{n % 7}.5,{n % 5},{n % 11},{n * n % 13}.25,{'red' if n % 3 else 'tan'},{'<b>&' if n % 2 else '=1+1'}\n"
    for n in range(30)
)


@pytest.fixture(autouse=True)
def table(run, qapp, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", os.environ["QT_QPA_PLATFORM"])  # which the command sets
    Path("t.csv").write_text(TABLE, encoding="utf-8")


def words(name):
    return " ".join(text.text or "" for text in ElementTree.parse(name).findall(".//{*}text"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "lacking"),
    [
        ("faces --size 8x6", "output"),
        ("faces --size 8x6 --scale pca --hidden 0", "output"),
        ("xor --hidden 3,2", ""),
        ("sine --set examples=20", ""),
        ("encoder", "output heatmaps"),
        ("t.csv --hidden 2", "output heatmaps"),
        ("t.csv --hidden 2 --target a,d", "output heatmaps"),
        ("t.csv --hidden 2 --shape 2x2 --ignore color", "output"),
    ],
)
def test_every_general_view_is_drawn_or_says_why_not(run, data, lacking):
    run(f"train {data} --epochs 3 -o a.mlpsim")
    for view in GENERAL:
        if view in lacking.split():
            assert "one or two inputs" in run(f"figure a.mlpsim {view} {view}.svg", 2).stderr
            assert not Path(f"{view}.svg").exists()
        else:
            run(f"figure a.mlpsim {view} {view}.svg")
            assert words(f"{view}.svg")


@pytest.mark.slow
@pytest.mark.parametrize("data", ["faces --size 4x3", "t.csv --hidden 2 --target a,d"])
def test_a_view_of_another_subject_is_drawn_or_says_why_not(run, data):
    run(f"train {data} --epochs 3 -o a.mlpsim")
    for view in [name for name in VIEWS if name not in GENERAL]:
        result = CliRunner().invoke(main, ["figure", "a.mlpsim", view, f"{view}.svg"], catch_exceptions=False)
        if Path(f"{view}.svg").exists():
            assert result.exit_code == 0
            assert words(f"{view}.svg")
        else:
            assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


@pytest.mark.slow
def test_it_needs_no_display(run, without_display):
    run("train xor --epochs 3 -o a.mlpsim")
    command = [sys.executable, "-m", "mlpsim", "figure", "a.mlpsim", "Error", "a.PNG"]
    done = subprocess.run(command, env=without_display, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    with Image.open("a.PNG") as picture:
        assert picture.getcolors(8) is None


def test_it_shows_the_scored_weights_and_the_users_own_words(run):
    run("train t.csv --epochs 60 -o a.mlpsim")
    best = open_project(Path("a.mlpsim")).run.state.best.epoch
    run("figure a.mlpsim network best.svg")
    run("figure a.mlpsim network last.svg --show Weights=current")
    assert f"epoch {best} " in words("best.svg")
    assert best < 60
    assert "epoch 60 " in words("last.svg")
    assert "<b>&" in words("last.svg")


@pytest.mark.slow
def test_a_gif_has_a_frame_an_epoch_for_a_short_run(run):
    run("train faces --size 8x6 --epochs 4 -o a.mlpsim")
    run("figure a.mlpsim heatmaps a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames == 5


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_a_picture_takes_a_size(run, name):
    run("train xor --epochs 1 -o a.mlpsim")
    run(f"figure a.mlpsim error {name} --size 640X480 --text-size 14")
    with Image.open(name) as picture:
        assert picture.size == (640, 480)
    assert "smaller size" in run("figure a.mlpsim error a.gif --size 4000x3000", 2).stderr


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf", "a.gif", "a.html"])
def test_only_a_file_that_mlpsim_wrote_is_replaced_without_force(run, name):
    run("train xor --epochs 1 -o a.mlpsim")
    command = f"report a.mlpsim {name}" if name == "a.html" else f"figure a.mlpsim error {name}"
    Path(name).write_bytes(b"mine")
    assert "--force" in run(command, 2).stderr
    assert Path(name).read_bytes() == b"mine"
    run(f"{command} --force")
    assert Path(name).read_bytes() != b"mine"
    run(command)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("eror a.png", "Did you mean 'error'"),
        ("error a.jpg", "must end in .png, .svg or .pdf"),
        ("error no/a.png", "no folder"),
        ("error a.gif", "Train first"),
        ("error a.png --show log_scale", "KEY=VALUE"),
        ("examples a.png --show split=test", "test set is sealed"),
        ("error a.png --show logscale=yes", "Did you mean 'log_scale'"),
        ("error a.png --show log-scale=maybe", "maybe"),
        ("error a.png --size big", "such as 1920x1080"),
        ("error a.png --size -5x300", "such as 1920x1080"),
        ("error a.png --size 32x30", "not that of the data's images"),
        ("error a.png --size 99999x99999", "at most 8,000"),
        ("error a.png --text-size nan", "from 8 to 200"),
        ("error a.png --size 640x480 --text-size 60", "at most 22"),
    ],
)
def test_bad_input_is_explained(run, rest, cause):
    run("train xor --epochs 0 -o a.mlpsim")
    assert cause in run(f"figure a.mlpsim {rest}", 2).stderr
