"""A project with one value edited is refused clearly, or else works wherever a project is used."""

import json
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import mlpsim
from mlpsim.api import Result
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.projects.project_file import open_project, save_project
from mlpsim.storage.report import write_report
from tests.storage.test_edited_models import edited, picture_run, table_run

EDITS = 60
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def with_notebook(folder):
    """Return a project on a table, with a study, an earlier run, a ghost, a change and a mark."""
    save_project(Project(table_run(folder, "kind").finished()), path := folder / "first.mlpsim")
    mlpsim.study(path, vary={"hidden": [1, 2]}, seeds=2, jobs=1).save(path)
    project = open_project(path)
    run = changed_run(project.run, {"seed": 2, "epochs": 4}).advanced(20)
    run = changed_run(run, {"rate": 0.1}).advanced(20)
    return project.followed_by(run.with_network("weight set", run.state.network))


def in_the_middle(presentations, **settings):
    return lambda _: Project(new_run({"source": "moons", "examples": 20, **settings}).advanced(presentations))


PROJECTS = {
    "notebook": with_notebook,
    "regression": lambda folder: Project(table_run(folder, "n,size").finished()),
    "pictures": lambda folder: Project(picture_run(folder).finished()),
    "delta-bar-delta": in_the_middle(24, rule="delta-bar-delta", hidden=2),
    "cascade": in_the_middle(60, method="cascade", phase_epochs=3, candidates=2),
    "c2fs": in_the_middle(24, method="c2fs", round_epochs=2),
    "anneal": in_the_middle(24, method="anneal", hidden=2, trials=2),
    "boosting": in_the_middle(30, method="boosting", hidden=2, members=3, epochs=2),
    "perceptron": in_the_middle(15, method="perceptron"),
}


def members_of(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def write(members, document, path):
    with zipfile.ZipFile(path, "w") as zipped:
        for name, content in (members | {"project.json": json.dumps(document)}).items():
            zipped.writestr(name, content)


def use(project, folder):
    """Score, export, report, rewind, train on and save. Only a step with a message may be refused."""
    result, run = Result(project), project.run
    result.summary(test=True)
    with suppress(InputError):
        result.export(folder / "out.json")
    result.export(folder / "out.csv", "predictions")
    write_report(project, folder / "out.html", [])
    project.at_epoch(1).run.score("train")
    with suppress(InputError):
        changed_run(run, {"data_seed": 3})
    further = replace(project, run=run.advanced(2 * len(run.problem.train)))
    save_project(further, folder / "again.mlpsim")
    open_project(folder / "again.mlpsim")


@pytest.mark.slow
@pytest.mark.parametrize("kind", PROJECTS)
def test_an_edited_project_is_refused_or_works(kind, tmp_path):
    save_project(PROJECTS[kind](tmp_path), path := tmp_path / "edited.mlpsim")
    members, random = members_of(path), np.random.default_rng(list(PROJECTS).index(kind))
    original, opened, faults = json.loads(members["project.json"]), 0, []
    for _ in range(EDITS):
        document, edit = edited(original, random)
        write(members, document, path)
        try:
            project = open_project(path)
        except InputError as error:
            assert "cannot be opened" in str(error), edit
            continue
        opened += 1
        try:
            use(project, tmp_path)
        except Exception as error:
            faults.append(f"{edit}: {error!r}")
    assert not faults, "\n".join(faults)
    assert 0 < opened < EDITS
