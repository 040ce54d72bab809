"""Whatever replaces the user's work keeps it or asks, and no window undoes another's save."""

import os
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from mlpsim.api import training
from mlpsim.experiment.examples import additions
from mlpsim.experiment.examples.edits import painted_rows
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.run_list import restored_run
from mlpsim.gui.files import autosave
from mlpsim.storage.projects.file_changes import checksum_of
from mlpsim.storage.projects.project_file import open_project, read_document, save_project, write_document
from mlpsim.storage.projects.recovery import Recovery, recovery_root
from tests.gui.importing.importer import Importer

OFFER = "did not close properly"
OTHER_COMPUTERS_LOCK = "4242\nmlpsim\nlab-pc-7\nanother-machine\nanother-boot\n"
MINE = Path("mine.mlpsim")


def train(user, epochs):
    user.workspace.train(epochs * len(user.run.problem.train))
    user.settle()


def saved_epoch(path=MINE):
    return open_project(Path(path)).run.state.epoch


def save_xor(epochs):
    save_project(Project(new_run({"source": "xor"}).advanced(4 * epochs)), MINE)


def autosaved(user):
    done = []
    user.window.files.autosave.save(lambda: done.append(True))
    user.wait_until(lambda: done)
    return [each.open() for each in Recovery.all() if each.saved_at]


def painted_points(run):
    dataset = run.problem.dataset
    return dataset.inputs[painted_rows(dataset)].tolist()


def recent(user, beginning):
    menu = user.action("Open recent").menu()
    menu.aboutToShow.emit()
    return [each for each in menu.actions() if each.text().startswith(beginning)]


@pytest.mark.slow
def test_the_second_of_two_windows_saves_elsewhere_or_overwrites_knowingly(start):
    save_xor(0)
    first, second = start(MINE), start(MINE)
    train(first, 3)
    train(second, 5)
    before = MINE.stat()
    first.menu("Save project")
    os.utime(MINE, ns=(before.st_atime_ns, before.st_mtime_ns))
    with second.answering("Save", "Cancel"):
        second.menu("Quit")
    assert (second.window.isVisible(), saved_epoch()) == (True, 3)
    with second.answering("Yes"):
        second.menu("Save project")
    assert saved_epoch() == 5
    with first.answering("Save", "other"):
        first.menu("Save project")
    assert (saved_epoch(), saved_epoch("other.mlpsim")) == (5, 3)


def test_saving_twice_or_to_a_deleted_or_touched_file_asks_nothing(start):
    save_xor(0)
    user = start(MINE)
    with user.answering():
        for _ in range(2):
            user.workspace.train(4)
            user.action("Save project").trigger()
        user.settle()
        for disturb in (MINE.touch, MINE.unlink):
            disturb()
            train(user, 1)
            user.menu("Save project")
    assert saved_epoch() == 4


@pytest.mark.parametrize("answers", [(), ("Yes",)])
@pytest.mark.slow
def test_recovered_work_asks_only_if_its_file_has_changed(start, answers):
    save_xor(0)
    Recovery.new().save(Project(new_run({"source": "xor"}).advanced(28)), MINE.absolute(), checksum_of(MINE))
    if answers:
        save_xor(2)
    user = start()
    user.click(user.window.notice.cure)
    with user.answering(*answers):
        user.menu("Save project")
    assert saved_epoch() == 7


def test_painted_points_stay_when_the_data_is_generated_again(start):
    user = start("moons")
    user.workspace.paint("1", 0.25, 0.5)
    with user.answering():
        for setting, value in (("data_seed", 5), ("data_noise", 0.05), ("examples", 40)):
            user.type(setting, value)
            assert painted_points(user.run) == [[0.25, 0.5]]
    assert (len(user.run.problem.dataset), user.run.problem.truth[-1]) == (41, 1)
    with user.answering("Cancel"):
        user.choose("preset", "xor")
    with user.answering("Save", MINE):
        user.menu("Quit")
    assert painted_points(training.project_for(MINE, None, {"data_seed": 9}).run) == [[0.25, 0.5]]


def test_painted_points_and_the_network_stay_with_a_new_test_file(start):
    for name, rows in (("points.csv", range(40)), ("test.csv", range(50, 60))):
        lines = [f"{row * 7 % 41 / 8},{row * row % 13 / 4 + row / 64},{'ab'[row % 2]}" for row in rows]
        Path(name).write_text("\n".join(["x,y,kind", *lines]), encoding="utf-8")
    user = start("points.csv")
    user.workspace.paint("1", 0.25, 0.5)
    train(user, 2)
    with user.answering():
        user.session.change({"test": "test.csv"})
        user.settle()
    assert (painted_points(user.run), user.run.state.epoch) == ([[0.25, 0.5]], 2)
    assert len(user.run.problem.parts["test"]) == 10


@pytest.mark.parametrize("edit", ["erase", "add"])
def test_examples_that_cannot_be_kept_are_asked_about(start, edit):
    user = start("moons")
    if edit == "erase":
        user.workspace.erase(user.run.problem.train.rows[:5])
    else:
        user.workspace.intervene(lambda run: run.with_examples(additions.generated(run).problem))
    count = len(user.run.problem.dataset)
    user.type("seed", 3)
    with user.answering("Cancel"):
        user.type("data_seed", 5)
    assert (len(user.run.problem.dataset), user.run.experiment.data_seed) == (count, 0)
    with user.answering("Save", MINE):
        user.type("data_seed", 5)
    assert (len(user.run.problem.dataset), user.workspace.path) == (300, None)
    assert len(open_project(MINE).run.problem.dataset) == count


def test_weights_set_by_hand_stay_in_the_list_of_runs(start):
    user = start("xor")
    network = user.run.state.network
    ones = network.with_weights([np.ones_like(each) for each in network.weights])
    user.workspace.intervene(lambda run: run.with_network("rewired", ones))
    user.type("seed", 9)
    [record] = user.workspace.project.notebook.records
    assert (restored_run(record, user.run).state.network.weights[0] == 1).all()
    with user.answering("Cancel"):
        user.choose("source", "sine")


@pytest.mark.slow
def test_presets_ask_nothing_and_the_runs_are_set_aside_until_quitting(start):
    user = start("xor")
    train(user, 2)
    user.type("seed", 9)
    train(user, 3)
    with user.answering():
        user.choose("preset", "encoder")
        assert "under File › Open recent" in user.status
        assert [work.project.run.state.epoch for work in autosaved(user)] == [3]
        recent(user, "Set aside")[0].trigger()
        assert user.run.state.epoch == 3
        user.choose("source", "sine")
        user.choose("source", "xor")
        assert [each.history.epochs[-1] for each in user.workspace.project.notebook.records] == [2, 3]
        user.choose("source", "sine")
    with user.answering("Save", MINE):
        user.menu("Quit")
    assert len(open_project(MINE).notebook.records) == 2
    assert not list(recovery_root().iterdir())


def test_undo_across_data_sets_the_later_work_aside(start):
    user = start("xor")
    user.choose("source", "sine")
    train(user, 2)
    user.menu("Undo")
    user.type("seed", 9)  # which ends Redo
    assert [work.project.run.experiment.source for work in autosaved(user)] == ["sine"]
    with user.answering("Cancel"):
        user.menu("Quit")
    assert user.window.isVisible()


@pytest.mark.slow
def test_a_table_being_typed_is_asked_about_and_recovered(start):
    first = Importer(start())
    first.new()
    first.keys("1\t2\tx\n")
    with first.answering("Cancel"):
        first.user.window.close()
    assert first.dialog
    first.user.window.interrupt()
    first.dialog.done(0)

    second = Importer(start())
    second.user.click(second.user.window.notice.cure)
    second.settle()
    assert second.rows == [["1", "2", "x"]]
    assert [draft.sheet.rows for draft in autosaved(second.user)] == [(("1", "2", "x"),)]
    with second.answering("Discard"):
        second.user.window.close()
    assert not list(recovery_root().iterdir())


@pytest.mark.parametrize("their_clock", [1e9, 4e9])
@pytest.mark.slow
def test_another_computers_work_is_offered_only_once_its_window_is_silent(start, monkeypatch, their_clock):
    theirs = Recovery.new()
    theirs.save(Project(new_run({"source": "xor"}).advanced(28)), None)
    theirs.lock_path.write_text(OTHER_COMPUTERS_LOCK, encoding="utf-8")
    theirs.beat()
    for path in (theirs.lock_path, *theirs.folder.iterdir()):
        os.utime(path, (their_clock, their_clock))
    user = start("sine")
    assert (user.notice, recent(user, "Unsaved work")) == ("", [])

    monkeypatch.setattr(autosave, "SILENT_SECONDS", 0.1)
    user.wait_until(lambda: OFFER in user.notice)
    theirs.beat()  # it was only asleep
    user.click(user.window.notice.cure)
    assert user.run.experiment.source == "sine"
    assert theirs.saved_at

    user.wait_until(lambda: recent(user, "Unsaved work"))
    recent(user, "Unsaved work")[0].trigger()
    user.wait_until(lambda: not theirs.lock_path.exists())
    assert user.run.state.epoch == 7


@pytest.mark.slow
def test_a_running_window_keeps_beating_and_replaces_a_copy_that_was_taken(start):
    user = start("xor")
    train(user, 2)
    autosaved(user)
    [copy] = Recovery.all()
    heartbeat = copy.heartbeat
    user.wait_until(lambda: copy.heartbeat != heartbeat)
    copy.discard()
    user.wait_until(lambda: copy.saved_at)


def test_the_builder_calls_the_test_set_sealed_only_until_it_is_revealed(start):
    user = start("moons")
    sizes = user.window.builder._sizes
    assert sizes.text().endswith("test (sealed)")
    user.click("reveal")
    assert sizes.text().endswith("60 test")


@pytest.mark.slow
def test_a_study_stays_through_settings_and_is_asked_about_before_other_data(start):
    user = start("circles")
    user.type("epochs", 2)
    user.menu("Compare tab")
    user.click("run-study")
    user.wait_until(lambda: not user.window.study_controller.job)
    with user.answering():
        user.type("data_seed", 4)
    with user.answering("Cancel"):
        user.choose("source", "xor")
    assert user.find("source", QComboBox).currentData() == "circles"
    assert [len(work.project.notebook.studies) for work in autosaved(user)] == [1]
    with user.answering("Discard"):
        user.choose("source", "xor")
        assert not autosaved(user)
        user.menu("Quit")
    assert user.window.isHidden()


@pytest.mark.slow
def test_an_autosave_of_the_first_release_is_recovered_from_another_computer(start):
    stored = min((Path(__file__).parents[1] / "storage/formats/v1").glob("*.mlpsim"))
    work, theirs = read_document(stored), Recovery.new()
    write_document({"data": work.pop("data")}, theirs.folder / "data-1.zip", make_folder=True)
    write_document({**work, "data_file": "data-1.zip", "path": None}, theirs.folder / "work.zip")
    theirs.lock_path.write_text(OTHER_COMPUTERS_LOCK, encoding="utf-8")
    assert OFFER not in start().notice
    os.utime(theirs.folder / "work.zip", (1e9, 1e9))
    user = start()
    user.click(user.window.notice.cure)
    assert (user.notice, user.run.state.epoch) == ("", saved_epoch(stored))
