"""Faults that benchmarks/random_user.py found."""

import pytest
from PySide6.QtTest import QTest

from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.exporters import export_model
from tests.gui.user import LEFT


@pytest.mark.parametrize("method", ["c2fs", "cascade", "committee", "anneal", "perceptron"])
@pytest.mark.slow
def test_an_opened_network_goes_on_by_backpropagation(user, tmp_path, method):
    export_model(new_run({"source": "circles"}).advanced(500).model(), tmp_path / "network.json")
    user.start(source="circles", method=method)
    user.drop(tmp_path / "network.json")
    assert "is in place" in user.status
    assert user.run.experiment.method == "backprop"
    user.click("step")
    user.wait()
    assert user.run.begun


@pytest.mark.slow
def test_the_pruning_map_draws_with_no_room_beside_the_names(user):
    user.start(source="sine", hidden=20)
    user.train_for(2)
    user.menu("Prune tab")
    view = user.view("holes")
    for width in range(40, 260, 3):
        view.resize(width, 300)
        view.grab()


def test_a_click_on_a_picture_of_the_network_before_selects_nothing(user):
    user.workspace.change({"hidden": 0})
    user.workspace.select_unit(Unit(1, 0))
    user.settle()
    assert user.session.frame.unit is None


def test_a_click_on_a_picture_of_the_data_before_selects_nothing(user):
    before = user.session.frame
    user.start(source="xor")
    user.session.edit(before, lambda workspace: workspace.select_example(300))
    user.session.edit(before, lambda workspace: workspace.alter_example(before.inputs))
    user.settle()
    assert (user.session.frame.example, user.session.frame.probe) == (0, None)


def test_nothing_is_refreshed_once_a_finished_save_has_closed_the_window(user):
    refreshed = []
    user.session.changed.connect(lambda: refreshed.append(True))
    user.session.tasks.write("", lambda: None, lambda _: user.window.close_without_asking()).future.result()
    user.workspace.show({"tab": "prune"})
    user.session.poll()
    assert user.window.isHidden() and not refreshed


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("emphasis", {"source": "circles", "method": "boosting"}),
        ("line", {"source": "and", "method": "hebb"}),
    ],
)
@pytest.mark.parametrize("source", ["moons", "drawn-faces"])
@pytest.mark.slow
def test_a_dab_on_a_picture_of_the_run_before_paints_nothing(user, name, settings, source):
    user.start(**settings)
    user.workspace.show({"brush": "0"})
    user.settle()
    view = user.view(name)
    user.workspace.start(run := new_run({"source": source}))
    user.workspace.show({"brush": "0"})
    QTest.mouseClick(view, LEFT, pos=view.inside.center().toPoint())
    user.settle()
    assert user.run is run


def test_a_click_on_the_wiring_of_the_run_before_does_nothing(user):
    user.start(source="xor", method="mcculloch-pitts")
    view, place = user.view("wiring"), user.spot("wiring", ("link", 0, 0, 0)).rect.center()
    user.workspace.start(run := new_run({"source": "circles"}))
    QTest.mouseClick(view, LEFT, pos=place.toPoint())
    user.settle()
    assert user.run is run


def test_the_weights_of_boosting_keep_up_with_a_stroke(user):
    user.start(source="circles", method="boosting")
    user.workspace.show({"brush": "0"})
    user.settle()
    view, before = user.view("emphasis"), len(user.run.problem.train)
    for _ in range(2):
        view.click(view.inside.center())
    view.grab()
    assert len(view.weights.of_rows) == len(view.frame.problem.dataset)
    assert len(user.run.problem.train) == before + 2


def test_units_typed_for_a_layer_that_has_gone_change_nothing(user):
    user.start(source="xor", hidden="3,3")
    user.type(user.find("hidden").editor.lines[1].units, 5, enter=False)
    user.start(source="circles", hidden=2)
    assert user.run.experiment.text("hidden") == "2"


def test_a_size_typed_for_a_puzzle_that_has_gone_changes_nothing(user):
    user.start(source="parity-4")
    user.type(user.find("source").editor.count, 5, enter=False)
    user.start(source="circles")
    assert user.run.experiment.source == "circles"


def test_a_click_on_a_layer_that_undo_has_just_removed_does_nothing(user):
    user.start(source="xor")
    editor = user.find("hidden").editor
    user.click(editor.add)
    user.workspace.undo()
    run = user.run
    editor.lines[1].more.click()
    assert user.run is run


def test_a_dab_on_other_examples_of_the_same_source_paints_nothing(user):
    user.start(source="circles")
    user.workspace.show({"brush": "0"})
    user.settle()
    view = user.view("output")
    user.workspace.start(run := new_run({"source": "circles", "examples": 50}))
    user.workspace.show({"brush": "0"})
    QTest.mouseClick(view, LEFT, pos=view.inside.center().toPoint())
    user.settle()
    assert user.run is run
