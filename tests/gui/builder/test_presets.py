"""Presets and built-in data, picked in the window."""

import pytest
from PySide6.QtWidgets import QComboBox

from mlpsim.data.builtins import BUILTINS
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import presets
from mlpsim.gui.builder.descriptions import DESCRIPTION_ROLE


@pytest.mark.slow
def test_each_preset_is_a_whole_experiment(user):
    assert user.choices("preset") == list(presets())
    for name, preset in presets().items():
        user.choose("preset", name)
        assert user.run.experiment == new_run({}, name).experiment
        assert user.find("preset", QComboBox).currentText() == preset.title
        assert preset.about in user.status
        user.click("step")
        user.wait()
        assert user.run.state.epoch == 1 or "do not learn" in user.notice


def test_a_list_that_is_too_long_shows_a_scroll_bar(user):
    chooser = user.find("preset", QComboBox)
    chooser.showPopup()
    user.settle()
    assert chooser.view().verticalScrollBar().isVisible()
    chooser.hidePopup()


@pytest.mark.slow
def test_each_builtin_can_be_picked_and_drawn(user):
    for name in BUILTINS:
        user.choose("source", name)
        assert user.run.experiment.source == user.find("source", QComboBox).currentData() == name
        assert not user.window.grab().isNull()


def test_an_edit_leaves_the_preset_and_undo_returns_to_it(user):
    user.type("rate", "0.1")
    assert user.find("preset", QComboBox).currentIndex() == -1
    user.menu("Undo")
    assert user.find("preset", QComboBox).currentText() == "Face pose"


def test_undo_brings_back_the_run_that_a_preset_replaced(user):
    user.train_for(3)
    run = user.run
    user.menu("XOR")
    assert user.run.state.network.sizes == [2, 4, 1]
    user.menu("Undo")
    assert user.run is run
    assert user.figure("epoch")[1] == "3 / 3"


@pytest.mark.slow
def test_face_presets_go_back_to_the_real_faces(user, faces_folder):
    user.drop(faces_folder)
    user.choose("source", "moons")
    user.choose("preset", "face-sunglasses")
    assert (len(user.run.problem.dataset), user.run.problem.dataset.synthetic) == (624, False)


def test_the_ravine_is_titled_so_and_the_list_describes_each_preset(user):
    user.choose("preset", "ravine")
    assert user.window.windowTitle().startswith("Ravine")
    chooser = user.find("preset", QComboBox)
    descriptions = [chooser.itemData(index, DESCRIPTION_ROLE) for index in range(chooser.count())]
    assert descriptions == [each.about for each in presets().values()]
    assert chooser.view().sizeHintForRow(0) > 2 * chooser.fontMetrics().height()


def test_the_menu_describes_each_preset_under_its_title(user):
    menus = [each.menu() for each in user.action("Presets").menu().actions()]
    written = " ".join(each.text().strip() for menu in menus for each in menu.actions())
    for preset in presets().values():
        assert f"{preset.title} {preset.about}" in written
