"""Input that arrives after the run has changed, but before the views show the change.

Nothing here polls between the change and the input, as `User.settle` would.
"""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from mlpsim.experiment.examples.painting import brushes
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.side_by_side.pairing import pair_with_change
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.view_options.display import TABS, VIEWS, Display
from tests.gui.viewer import LEFT

MOONS = {"source": "moons", "examples": 40, "epochs": 6}
# The settings of a run, and the tabs that have something of their own to show for it.
DIGITS = {"source": "drawn-digits", "examples": 40, "size": "8x8", "epochs": 6}
RUNS = {
    "plane": ({**MOONS, "hidden": "3,2", "rule": "rprop"}, ["train", "data", "inside", "prune", "compare"]),
    "pictures": (
        {"source": "drawn-faces", "examples": 40, "size": "8x8", "epochs": 6},
        ["train", "inside", "prune"],
    ),
    "autoencoder": ({**DIGITS, "target": "itself", "hidden": 6}, ["train", "inside"]),
    "curve": ({"source": "sine", "examples": 40, "epochs": 6}, ["inside"]),
    "encoder": ({"source": "encoder", "epochs": 6}, ["train"]),
    "cascade": ({"source": "two-spirals", "method": "cascade", "max_units": 2}, ["train", "inside", "grow"]),
    "c2fs": ({"source": "needles", "examples": 100, "method": "c2fs", "max_units": 2}, ["grow"]),
    "annealing": ({**MOONS, "method": "anneal"}, ["train"]),
    "boosting": ({**MOONS, "method": "boosting", "members": 3}, ["train"]),
    "perceptron": ({**MOONS, "method": "perceptron"}, ["train"]),
    "wiring": ({"source": "xor", "method": "mcculloch-pitts"}, ["train"]),
    "pair": (MOONS, ["train"]),
    "roads": ({"source": "roads", "examples": 40, "epochs": 2}, ["drive", "classics"]),
}
OPTIONS = {
    "inside": [
        *(
            {"inside": section, "descent_start": None, "surface_3d": False}
            for section in Display.controls()["inside"].choices
        ),
        {"inside": "surface", "descent_start": (0.5, 0.5)},
        {"inside": "surface", "surface_3d": True},
        {"inside": "explain", "adversarial": True},
        {"inside": "explain", "adversarial": False},
    ],
    "data": [{"data": "examples"}, {"data": "scaling"}],
    "compare": [{"compared": "study"}, {"compared": "runs"}],
    "train": [
        {"break_down": False, "brush": "erase"},
        {"output_3d": True},
        {"break_down": True, "output_3d": False},
        {"break_down": False, "by_class": True},
        {"by_class": False},
    ],
    "classics": [{"exhibit": name} for name in Display.controls()["exhibit"].choices],
    "grow": [{"baselines": False}, {"baselines": True}],
}


def undo(workspace):
    workspace.undo()  # back to the run on other data that the test began with


def start_another_run(workspace):
    workspace.start(new_run({"source": "sine", "examples": 8, "hidden": 0}))


def rewind(workspace):
    workspace.rewind(0)


def grow(workspace):
    workspace.change({"max_units": 4, "members": 5})
    workspace.train()


def changes_for(run):
    changes = [undo, start_another_run]
    if run.begun:
        changes.append(rewind)
    if run.method.grows or run.method.joins_members:
        changes.append(grow)
    return changes


def press_everything(view, spots):
    """Click each spot, drag from it, and press Enter on it."""
    for spot in spots:
        place = spot.rect.center().toPoint()
        QTest.mousePress(view, LEFT, pos=place)
        QTest.mouseMove(view, place + QPoint(0, 20))
        QTest.mouseRelease(view, LEFT, pos=place + QPoint(0, 20))
        view.pointer = spot.rect.center()
        QTest.keyClick(view, Qt.Key.Key_Return)


def outdated_input_changes_nothing(user, change):
    """Make the change behind the window's back, give input to all that is on show, and put the work back."""
    workspace, before = user.workspace, user.workspace.copy()
    views = {name: user.view(name) for name in user.window.tabs.cards}
    spots = {name: list(view.spots) for name, view in views.items()}
    change(workspace)
    assert workspace.revision != before.revision
    after = workspace.fingerprint()
    for name, view in views.items():
        press_everything(view, spots[name])
        assert workspace.fingerprint() == after, f"{name} took input after {change.__name__}."
        view.point_at(None, by_keys=False)
    project = workspace.project
    for button in user.window.tabs.bar.findChildren(QAbstractButton) if user.window.tabs.bar else []:
        if button.objectName() in ("cut", "freeze", "switch-off", "apply-step", "add-unit", "remove-unit"):
            button.click()
    assert workspace.project is project
    workspace.become(before)
    user.settle()
    return views.keys()


def prepare_run(user, name, settings, tabs):
    """Bring one of RUNS to the state in which its tabs show their views."""
    user.workspace.start(new_run(settings))
    if name == "pair":
        user.workspace.start_pair(*pair_with_change(user.run, {"hidden": 4}))
    if name != "wiring":
        user.workspace.train()
    if "compare" in tabs:
        user.workspace.show({"score_on": "folds", "folds": 2})
        current_study.run_study(user.workspace)


@pytest.mark.slow
def test_no_spot_of_any_view_takes_outdated_input(user):
    tried = set()
    for name, (settings, tabs) in RUNS.items():
        user.workspace.start(new_run({"source": "and"}))
        prepare_run(user, name, settings, tabs)
        for tab in tabs:
            for options in OPTIONS.get(tab, [{}]):
                user.workspace.show({"tab": tab, **options})
                user.settle()
                for change in changes_for(user.run):
                    tried |= outdated_input_changes_nothing(user, change)
    assert {tab for _, tabs in RUNS.values() for tab in tabs} == set(TABS)
    assert tried == {name for name, (tab, _) in VIEWS.items() if tab}


def test_a_click_on_a_unit_that_undo_has_just_removed_does_nothing(user):
    user.start(source="xor", method="mcculloch-pitts")
    for _ in range(2):
        user.click("add-unit")
    view = user.view("wiring")
    raise_threshold = user.spot("wiring", ("raise", 0, 1))
    user.workspace.undo()
    run = user.run
    QTest.mouseClick(view, LEFT, pos=raise_threshold.rect.center().toPoint())
    assert user.run is run


def test_a_view_that_has_the_new_frame_but_is_not_yet_painted_takes_no_input(viewer):
    viewer.start(source="moons", hidden=3)
    view, last_unit = viewer.view("network"), viewer.spot("network", (0, 2))
    viewer.workspace.change({"hidden": 1})
    viewer.editor.refresh_frame()
    view.present(viewer.editor.frame)
    press_everything(view, [last_unit])
    assert (viewer.workspace.unit, view.spots) == (None, [])


def test_a_drag_follows_its_own_edits_and_ends_on_any_other(viewer):
    viewer.start(source="moons")
    editor, frame, drag = viewer.editor, viewer.editor.frame, object()

    brush = list(brushes(frame.problem))[1]

    def paint(workspace):
        workspace.paint(brush, 0, 0, drag)

    assert [editor.edit(frame, paint, drag) for _ in range(2)] == [True, True]
    assert not editor.edit(frame, paint), "The same frame is outdated for any other input."
    viewer.workspace.undo()
    assert not editor.edit(frame, paint, drag)
    assert len(viewer.run.problem.dataset) == len(frame.problem.dataset)


def test_plain_training_outdates_nothing_and_a_refusal_becomes_a_notice(viewer):
    viewer.start(source="xor")
    editor, frame = viewer.editor, viewer.editor.frame
    viewer.train(8)
    assert editor.edit(frame, lambda workspace: workspace.select_example(2))
    assert (editor.frame.example, editor.frame.run) == (2, viewer.run)
    assert not editor.edit(frame, lambda workspace: workspace.change({"rate": -1}))
    assert "Learning rate" in editor.notice.text


def test_only_the_windows_thread_moves_the_run_and_pause_keeps_what_was_trained(user):
    user.start(source="xor", epochs=10**8)
    trainer, before = user.session.trainer, user.run
    trainer.train(4000)
    while not trainer._order.finished:  # without a poll
        assert user.run is before
    trainer.pause()
    assert user.run.presented == 4000
