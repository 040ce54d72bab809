"""The Compare tab's studies."""

import csv
import threading

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies import form
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.projects.project_file import open_project
from tests.walkthroughs.support import one_step, write


@pytest.fixture
def user(user):
    user.start(source="circles", epochs=30)
    user.menu("Compare tab")
    return user


@pytest.fixture
def gate(user, monkeypatch):
    """Holds back all runs but those of the first seed, until it is set or they are cancelled."""
    opened, usual = threading.Event(), Job._add_trial

    def held(job, row, fold, seed):
        while seed > 1 and not opened.is_set() and not job._cancelled.wait(0.005):
            pass
        usual(job, row, fold, seed)

    monkeypatch.setattr(Job, "_add_trial", held)
    yield opened
    opened.set()


def latest(user):
    return user.workspace.project.notebook.studies[-1]


def finish(user):
    user.wait_until(lambda: not user.window.study_controller.job)
    user.settle()
    return latest(user)


def run_study(user):
    user.click("run-study")
    return finish(user)


def difference(user, *rows):
    for row in rows:
        user.click_spot("study-rows", row)
    return " ".join(user.words("difference"))


def begin_held(user):
    user.click("run-study")
    user.wait_until(lambda: len(latest(user).trials) == 6)
    user.settle()
    return user.window.study_controller.job


def test_one_click_leads_to_a_choice_and_then_to_the_test_set(user, tmp_path):
    study = run_study(user)
    assert (study.complete, len(study.trials), user.workspace.project.test_looks) == (True, 30, 0)
    assert all(line.curve.band for line in user.view("runs-curves").lines)
    assert "5 runs" in user.hover("sweep", 0)
    user.click_spot("study-rows", 0)
    user.click_spot("study-rows", 4)
    said = " ".join(user.words("difference"))
    assert "Hidden 10 beats hidden 1 by more than noise." in said
    assert "95% interval" in said

    user.click_spot("sweep", 4)
    user.click("evaluate")
    assert ("Train the network" in user.notice, user.workspace.project.test_looks) == (True, 0)
    user.train()
    assert user.run.score("validation").error == pytest.approx(study.of_row(4)[0].scores[2])
    user.click("evaluate")
    assert user.find("test-result").text().endswith(", 1 look")

    with user.answering(tmp_path / "study.csv"):
        user.click("export-study")
    assert len(list(csv.reader((tmp_path / "study.csv").read_text().splitlines()))) > 6
    user.click("delete-study")
    assert not user.workspace.project.notebook.studies
    user.click(user.window.notice.cure)
    assert latest(user) is study


@pytest.mark.parametrize(
    ("settings", "rates", "said"),
    [
        ({"source": "sine"}, "0.01, 3", "Rate 3 diverged in 5 of 5 runs."),
        ({"source": "and", "method": "hebb"}, "0.01, 0.1", "did not vary"),
    ],
)
@pytest.mark.slow
def test_runs_that_diverge_or_do_not_vary_are_named_and_not_tested(user, settings, rates, said):
    user.start(epochs=5, **settings)
    user.choose("show-vary", "rate")
    user.type("show-vary_values", rates)
    run_study(user)
    words = difference(user, 0, 1)
    assert said in words
    assert "interval" not in words


def test_bad_entries_are_refused_in_place_and_the_keyboard_does_the_rest(user):
    for field, bad, said, good in [
        ("show-vary_values", "1, <i>many", "cannot be '<i>many'", "1, 3x2"),
        ("show-vary_values", ", ,", "some values", "1 3x2"),
        ("show-seeds", "0", "Seeds", "2"),
    ]:
        user.type(field, bad, enter=False)
        user.click("run-study")
        assert said in user.find("study-complaint").text()
        assert not user.workspace.project.notebook.studies
        user.type(field, good)

    def tab_to(name):
        for _ in range(20):
            if user.window.focusWidget().objectName() == name:
                return
            user.press("Tab")
        pytest.fail(f"Tab does not lead to {name}.")

    tab_to("run-study")
    user.press("Space")
    assert finish(user).plan.rows == [{"hidden": "1"}, {"hidden": "3, 2"}]
    tab_to("show-picked_rows")
    for key in ("Space", "Down", "Space"):
        user.press(key)
    assert "95% interval" in user.view("difference").accessibleDescription()


def test_two_settings_make_a_heatmap_and_folds_keep_people_together(user):
    user.start(source="drawn-faces", epochs=1)
    user.type("show-vary_values", "2, 3")
    user.choose("show-also_vary", "train_share")
    user.type("show-also_values", "50, 100")
    user.choose("show-score_on", "folds")
    assert user.find("show-folds", QLineEdit).text() == "10"
    user.choose("fold-groups", "person")
    user.type("show-folds", 50)
    user.click("run-study")
    assert "too few for 50 folds" in user.find("study-complaint").text()
    user.type("show-folds", 4)
    assert len(run_study(user).trials) == 16
    people = [user.hover("folds", fold).partition(": ")[2].split(", ") for fold in range(4)]
    assert len({person for fold in people for person in fold}) == sum(map(len, people)) == 16
    user.click_spot("sweep", 2)
    assert (user.run.experiment.hidden, user.run.experiment.train_share) == ((3,), 50)


@pytest.mark.slow
def test_a_study_goes_on_behind_other_work_and_can_be_cancelled_saved_and_resumed(user, gate, tmp_path):
    job = begin_held(user)
    assert "6 of 30" in user.find("study-status").text()
    user.menu("Train tab")
    user.workspace.change({"hidden": 4, "scale": "standardize"})
    user.menu("Compare tab")
    assert job.running
    with user.answering(tmp_path / "half.mlpsim"):
        user.menu("Save project")
    user.click("run-study")  # which now says Cancel
    assert not finish(user).complete
    assert "Let the study go on" in difference(user, 0, 1)

    user.workspace.open(open_project(tmp_path / "half.mlpsim"))
    user.settle()
    assert len(latest(user).trials) == 6
    gate.set()
    user.click("resume-study")
    assert (finish(user).complete, len(user.workspace.project.notebook.studies)) == (True, 1)


@pytest.mark.parametrize("event", ["data", "project", "walkthrough", "close"])
@pytest.mark.slow
def test_a_study_stops_when_its_project_goes(user, gate, event, tmp_path):
    job, guide = begin_held(user), user.window.guide
    if event == "data":
        user.session.load("Reading", lambda _: new_run({"source": "xor"}), asking=False)
    elif event == "project":
        user.workspace.open(Project(user.run))
    elif event == "walkthrough":
        rings = "{source: circles, examples: 200, data_noise: 0.25, hidden: 8, epochs: 200}"
        compare = f"setup: {rings}\nshow: {{tab: compare, vary: nothing, seeds: 1, accuracy: yes}}\nonly: []"
        guide.start(write(tmp_path, one_step("setup: xor") + f"## Compare\n```yaml\n{compare}\n```"))
    else:
        user.window.close_without_asking()
        assert not job.running
        return
    user.wait_until(lambda: not job.running)
    assert not user.workspace.project.notebook.studies
    if event == "walkthrough":
        guide.go_to(1)
        user.settle()
        user.choose("show-vary", "hidden")
        user.choose("show-also_vary", "train_share")
        user.choose("show-score_on", "folds")
        assert user.window.size() == QSize(1366, 768)
        user.choose("show-also_vary", "nothing")
        user.choose("show-score_on", "validation")
        job = begin_held(user)
        guide.leave()
        user.wait_until(lambda: not job.running)
        assert [len(study.trials) for study in user.workspace.project.notebook.studies] == [6]


@pytest.mark.parametrize(
    "settings", [{"source": "moons"}, {"source": "sine"}, {"source": "xor", "method": "cascade"}]
)
def test_every_offer_makes_a_study(settings):
    workspace = Workspace(Project(new_run(settings)))
    for key in form.variable_settings(workspace.run):
        workspace.show({"vary": key})
        plan = form.plan_of(workspace.display, workspace.run)
        assert len(plan.rows) > 1, key
        Job(Study(plan), workspace.run)
