"""The Drive tab. Most tests move the car's time on themselves, rather than wait for it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlpsim.experiment.selection import Unit
from mlpsim.experiment.view_options.driving import VIEWS
from mlpsim.gui.files.figures import view_png, view_svg
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.walkthroughs.support import write


@pytest.fixture
def user(user):
    user.start(source="roads", examples=150)
    show_tab(user, "drive")
    user.wait_until(lambda: user.session.trainer.ready)
    return user


def show_tab(user, name):
    user.workspace.show({"tab": name})
    user.settle()


def controller(user):
    return user.window.tabs.bar.controller


def drive(user):
    return controller(user).driving.drive


def go(user, button, seconds):
    user.click(button)
    controller(user).advance(seconds)
    user.settle()


def test_other_data_is_offered_the_preset(user):
    user.click("teach")
    moving = controller(user)
    user.start(source="xor")
    assert not moving.ticking
    assert user.workspace.display.tab == "train"
    user.press("Ctrl+7")
    assert user.window.tabs.absent.isVisible()
    assert not user.run.interventions


def test_it_learns_in_half_a_minute_and_then_drives(user, tmp_path):
    assert user.heading("windshield")[0] == "Simulated road"
    first = user.run.final_network
    go(user, "teach", 15)
    controller(user).advance(15)
    assert "buffer: 200 of 200 views" in user.words("steering")
    assert any("try the network" in words for words in user.words("windshield"))
    go(user, "hand-over", 20)
    user.click("shove")
    assert abs(drive(user).trip.car.offset) > 0.5
    controller(user).advance(5)
    user.click("park")
    assert "km · 0 departures" in user.find("tally").text()
    assert drive(user).trip.tally.km > 0.29

    save_project(user.workspace.project, tmp_path / "car.mlpsim")
    assert open_project(tmp_path / "car.mlpsim").run.score("validation").accuracy > 0.7
    user.menu("Undo")
    assert user.run.final_network is first


def test_a_network_from_the_train_tab_drives(user):
    user.start(source="roads", examples=900)
    user.train()
    trained = user.run
    go(user, "hand-over", 15)
    assert (drive(user).trip.tally.departures, user.run) == (0, trained)


def test_an_untrained_network_departs_and_the_map_says_where(user):
    go(user, "hand-over", 10)
    user.click("park")
    along = drive(user).departures[-1].along
    assert "Left the lane" in user.hover("route", ("departure", along, "map"))
    user.click("show-road_number")
    assert "0.00 km · 0 departures" in user.find("tally").text()


def test_an_arrow_key_takes_the_wheel_and_steers(user):
    user.click("hand-over")
    user.choose("show-road_surface", "dirt")
    user.find("show-road_surface").setFocus()
    QTest.keyPress(user.window.focusWidget(), Qt.Key.Key_Left)
    assert controller(user).driver == "you"
    controller(user).advance(0.4)
    assert drive(user).curvature < -0.004
    QTest.keyRelease(user.window.focusWidget(), Qt.Key.Key_Left)
    QTest.keyPress(user.window.focusWidget(), Qt.Key.Key_Right)
    controller(user).advance(0.8)
    assert drive(user).curvature > 0.004
    assert user.workspace.display.road_surface == "dirt"


def test_the_car_moves_by_itself_until_the_tab_is_left(user):
    user.click("show-fast_forward")
    go(user, "teach", 2)
    moving, along = controller(user), drive(user).trip.car.along
    user.wait_until(lambda: drive(user).trip.car.along > along + 3)
    learned = moving.driving.evaluation.network
    show_tab(user, "train")
    assert (moving.ticking, moving.driver) == (False, None)
    assert user.run.final_network is learned


def test_closing_the_window_stops_the_car(user):
    user.click("teach")
    moving = controller(user)
    user.window.close_without_asking()
    assert not moving.ticking


def test_undo_in_a_lesson_ends_it(user):
    first = user.run
    go(user, "teach", 6)
    user.menu("Undo")
    user.wait_until(lambda: not controller(user).ticking)
    assert user.run is first


def test_weights_that_blow_up_end_the_lesson(user):
    user.session.change({"activation": "linear", "output_activation": "linear", "rate": 5})
    go(user, "teach", 3)
    assert "Lower the learning rate" in user.notice
    assert not controller(user).ticking
    assert all(np.isfinite(weights).all() for weights in user.run.final_network.weights)


@pytest.mark.parametrize(
    ("key", "choice"), [("road_surface", "dirt"), ("road_light", "night"), ("camera_noise", "heavy")]
)
def test_conditions_change_what_the_network_sees(user, key, choice):
    user.choose("show-camera_noise", "none")
    before = user.picture("camera")
    user.choose(f"show-{key}", choice)
    assert user.picture("camera") != before


def test_extra_views_can_be_switched_off(user):
    go(user, "teach", 4)
    assert np.ptp(drive(user).buffer.units) > 10
    user.click("extra-views")
    assert not user.run.experiment.extra_views
    assert not user.run.interventions
    go(user, "teach", 2)
    assert np.ptp(drive(user).buffer.units) < 8


def test_the_views_answer_and_steering_is_read_either_way(user):
    go(user, "teach", 5)
    user.click("park")
    assert controller(user).driving.sight.unit % 1
    user.choose("show-steering", "peak")
    assert f"steers at output {controller(user).driving.sight.outputs.argmax() + 1}.0" in user.words(
        "steering"
    )
    assert "views in the buffer" in user.hover("steering", 14)
    assert "row 16" in user.hover("camera", "pixels")
    assert "h2 is" in user.hover("road-units", Unit(0, 1))
    user.click_spot("road-units", Unit(0, 1))
    assert user.workspace.unit == Unit(0, 1)
    for name in VIEWS:
        assert view_png(user.workspace, name)
    assert b"200 of 200 views" in view_svg(user.workspace, "steering")


def test_another_method_drives_but_takes_no_lessons(user):
    user.choose("method", "cascade")
    before = user.run
    go(user, "teach", 3)
    assert any("Only backpropagation" in words for words in user.words("windshield"))
    go(user, "hand-over", 1)
    assert user.run is before


@pytest.mark.slow
def test_a_lesson_ends_with_its_step_of_the_walkthrough(user, tmp_path):
    car = "setup: {preset: alvinn, examples: 300}\nshow: {tab: drive}\nonly: []\n"
    steps = {
        "Parked": car + "lock: train teach take-wheel",
        "Teach": car + "task: {goal: Teach., check: lesson_seconds >= 30, solution: teach}",
        "Another road": "show: {tab: drive, road_number: 2}",
    }
    text = "# Driving\n" + "".join(f"## {title}\n```yaml\n{block}\n```\n" for title, block in steps.items())
    guide = user.window.guide
    guide.start(write(tmp_path, text))
    user.settle()
    assert "Parked." in user.words("windshield")
    guide.go_to(1)
    user.settle()
    assert "centered" in user.words("route")
    for name in VIEWS:
        caption = user.window.tabs.cards[name].caption
        assert caption.shown == caption.text()
    go(user, "teach", 30)
    user.wait_until(lambda: guide.player.record.task.done)
    controller(user).advance(1)
    taught = controller(user).driving.lesson_seconds
    user.click(user.window.panel.next)
    assert (guide.player.index, controller(user).driver) == (2, None)
    assert controller(user).driving.lesson_seconds == taught
