"""The Data tab's section in which the inputs move through their scaling."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from mlpsim.experiment.scaling.stages import stages_of
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui.views.scaling import bar

SOURCES = [
    {"source": "moons"},
    {"source": "blobs"},
    {"source": "sine"},
    {"source": "xor"},
    {"source": "parity-4"},
    {"source": "moons", "components": 1},
    {"source": "drawn-faces", "examples": 40, "size": "8x8"},
    {"source": "drawn-faces", "examples": 40, "size": "8x8", "components": 1},
]


def cloud(user):
    return np.column_stack(user.view("input-cloud").points()[1:])


def check_stages(problem):
    stages = stages_of(problem)
    seen = problem.train.inputs[:, : len(stages[-1].names)]
    assert stages[-1].columns == pytest.approx(seen, abs=1e-4)
    for before, after in pairwise(stages):
        assert after.motion(0) == pytest.approx(before.cloud, abs=1e-3)
        assert after.motion(1) == pytest.approx(after.cloud, abs=1e-3)
        if after.title == "Rotated" and before.total == 2:
            assert np.hypot(*after.motion(0.4).T) == pytest.approx(np.hypot(*before.cloud.T), abs=1e-3)
    return [stage.title for stage in stages]


@pytest.mark.parametrize("settings", SOURCES)
@pytest.mark.parametrize("scale", ["pca", "whiten"])
def test_the_cloud_moves_without_jumps_to_what_the_network_sees(settings, scale):
    problem = new_run({**settings, "scale": scale}).problem
    assert ("Whitened" in check_stages(problem)) == (scale == "whiten")
    axes = problem.scaling.axes.copy()
    axes[:, -1] *= -1  # which sign the library chose must not matter
    check_stages(replace(problem, scaling=replace(problem.scaling, axes=axes)))


@pytest.mark.parametrize(
    ("scale", "last"),
    [("none", "Raw"), ("center", "Centered"), ("normalize", "Scaled"), ("standardize", "Standardized")],
)
def test_the_other_scalings_have_their_stages(scale, last):
    assert check_stages(new_run({"source": "moons", "scale": scale}).problem)[-1] == last


def test_held_out_examples_have_no_part_in_any_stage():
    problem = new_run({**SOURCES[-2], "scale": "whiten"}).problem
    inputs = np.where(problem.split[:, None] == 0, problem.dataset.inputs, np.float32(1e6))
    altered = replace(problem, dataset=replace(problem.dataset, inputs=inputs))
    for stage, other in zip(stages_of(problem), stages_of(altered), strict=True):
        assert np.array_equal(stage.columns, other.columns)


def test_a_tables_cloud_is_played_and_slid_until_it_is_round(user, tmp_path, monkeypatch):
    monkeypatch.setattr(bar, "_SECONDS_MOVING", 0.02)
    monkeypatch.setattr(bar, "_SECONDS_RESTING", 0.01)
    noise, height, rest = np.random.default_rng(0).normal(size=(3, 60))
    rows = [
        f"{n},{170 + 9 * h},{70000 + 8000 * h + 3000 * r},{'ab'[int(r > 0)]}"
        for n, h, r in zip(noise, height, rest, strict=True)
    ]
    (tmp_path / "people.csv").write_text("\n".join(["noise,height,grams,kind", *rows]))
    user.start(source=str(tmp_path / "people.csv"), scale="none")
    user.workspace.show({"tab": "data", "data": "scaling"})
    user.settle()
    assert not user.find("play-scaling").isEnabled()
    user.click("use-whiten")
    problem = user.run.problem
    assert user.view("input-cloud").axis_names() == ("height", "grams")
    assert cloud(user) == pytest.approx(problem.dataset.inputs[problem.train.rows, 1:])

    user.click("play-scaling")
    user.wait_until(lambda: user.workspace.display.scaling_progress == 100)
    user.settle()
    assert user.find("play-scaling").text() == "Play"
    assert user.heading("input-cloud")[1].startswith("whitened, as the network sees them")
    assert np.cov(cloud(user).T, bias=True) == pytest.approx(np.eye(2), abs=1e-4)
    assert user.hover("input-correlations", (0, 1)).endswith("correlation 0.00")
    assert user.hover("input-spreads", 2) == "component 3: standard deviation 1"

    user.click("scaling-stage-1")
    assert cloud(user).mean(axis=0) == pytest.approx(0, abs=0.01)
    user.slide("show-scaling_progress", 150)
    assert user.heading("input-cloud")[1].startswith("from raw to centered")
