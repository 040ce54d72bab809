"""Whatever the data, the settings and the user's doings, what opens is what was saved."""

import tempfile
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mlpsim.data.dataset import no_report
from mlpsim.data.tables.typed import Sheet
from mlpsim.experiment.examples.painting import erased, painted
from mlpsim.experiment.importing.draft import Draft, preview
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects.project_file import open_project, save_project
from mlpsim.storage.projects.recovery import Recovery
from tests.data.support import pgm, speckles, write_files

seeded = settings(max_examples=12, derandomize=True, database=None, deadline=None)
learning = st.fixed_dictionaries(
    {"epochs": st.just(12)},
    optional={
        "hidden": st.sampled_from(["0", "1", "3", "3,2"]),
        "activation": st.sampled_from(["sigmoid", "tanh", "relu", "gaussian"]),
        "scale": st.sampled_from(["none", "center", "standardize", "pca", "whiten"]),
        "rate": st.floats(0.001, 0.3),
        "momentum": st.floats(0, 0.9),
        "noise": st.floats(0, 0.2),
        "batch": st.sampled_from([1, 3, "all"]),
        "keep": st.sampled_from(["best", "last"]),
        "seed": st.integers(0, 2**32 - 1),
        "split": st.sampled_from(["100/0/0", "60/20/20", "50/50/0"]),
    },
)
steps = st.integers(0, 40)
words = st.sampled_from(["Äpfel", "猫", "=1+1", "<b>", 'say "x"', "a\\b", "$array", "🙂", "x y"])
numbers = st.floats(-1e6, 1e6).map(repr) | st.sampled_from(["", "0", "1,5"])


def plain(value):
    """Field by field rather than through the file's document, which could leave one out."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value) if field.compare}
    if isinstance(value, dict):
        return [(key, plain(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return (str(value.dtype), value) if isinstance(value, np.ndarray) else value


def reopened(project):
    with tempfile.TemporaryDirectory() as folder:
        save_project(project, Path(folder, "a.mlpsim"))
        recovery = Recovery(Path(folder, "recovery"))
        recovery.save(project, None)
        again = open_project(Path(folder, "a.mlpsim"))
        np.testing.assert_equal(plain(recovery.open().project), plain(again))
        return again


def assert_survives(project):
    again = reopened(project)
    np.testing.assert_equal(plain(again), plain(project))
    np.testing.assert_equal(plain(again.run.finished().state), plain(project.run.finished().state))


@pytest.mark.slow
@seeded
@given(st.sets(st.sampled_from(["ann", "Bö", "猫", "=1"]), min_size=2), st.integers(2, 9), learning, steps)
def test_images(classes, side, chosen, steps):
    names = [f"{name}/{letter}.pgm" for name in sorted(classes) for letter in "abcde"]
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), {**{name: pgm(speckles(name)) for name in names}, "bad.png": b"?"})
        run = new_run({**chosen, "source": folder, "size": (side, 3)})
    assert_survives(Project(run.advanced(steps)))


@pytest.mark.slow
@seeded
@given(
    st.lists(words, min_size=4, max_size=4, unique=True),
    st.lists(st.tuples(numbers, words | st.just(""), numbers, words), min_size=8, max_size=16),
    st.sampled_from(["4", "3", "1,3"]),
    learning,
    steps,
)
def test_tables(names, rows, target, chosen, steps):
    draft = Draft.typed(Sheet("Typed", tuple(names), tuple(rows))).changed({**chosen, "target": target})
    run = preview(draft, no_report).run
    assume(run)
    assert_survives(Project(run.advanced(steps)))


@pytest.mark.slow
@seeded
@given(learning, st.lists(st.tuples(steps, st.floats(0.001, 0.3)), max_size=4), st.integers(0, 3))
def test_changes_anchors_and_the_ghost(chosen, changes, looks):
    first = new_run({**chosen, "source": "moons", "examples": 20}).advanced(50)
    run = first.restarted()
    for count, rate in changes:
        run = changed_run(run.advanced(count), {"rate": rate})
    assert_survives(Project(first, None, looks).followed_by(run))


@pytest.mark.slow
@seeded
@given(
    learning, st.lists(st.tuples(st.integers(1, 40), st.none() | st.floats(-2, 2)), min_size=1, max_size=4)
)
def test_marks_of_painting_and_erasing(chosen, strokes):
    run = new_run({**chosen, "source": "moons", "examples": 20})
    for count, x in strokes:
        run = run.advanced(count)
        run = erased(run, run.problem.train.rows[:1]) if x is None else painted(run, "1", x, 0.5)
    again = reopened(Project(run)).run
    assert again.interventions == run.interventions != ()
    for part in ("experiment", "problem", "state", "history"):
        np.testing.assert_equal(plain(getattr(again, part)), plain(getattr(run, part)))
    # Earlier examples are not stored, so of the anchors before a stroke only the weights come back.
    for one, other in zip(again.restore_points, run.restore_points, strict=True):
        np.testing.assert_equal(one.state.network.weights, other.state.network.weights)
    np.testing.assert_equal(plain(again.finished().state), plain(run.finished().state))


def test_few_anchors_are_stored_and_any_epoch_comes_back():
    run = new_run({"source": "moons", "examples": 20, "momentum": 0.5})
    moments = [run := run.advanced(len(run.problem.train)) for _ in range(40)]
    again = reopened(Project(run)).run
    assert len(again.restore_points) == 16 < len(run.restore_points)
    for moment in moments:
        np.testing.assert_equal(plain(rewound(again, moment.state.epoch).state), plain(moment.state))
