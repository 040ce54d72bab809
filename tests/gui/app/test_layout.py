"""Putting views and settings away, and maximizing a view."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mlpsim.errors import InputError
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from tests.gui.viewer import LEFT


def shown(user):
    cards = user.window.tabs.cards
    assert all(card.isVisible() for card in cards.values())
    return list(cards)


def pick_view(user, choice):
    """Picks an entry of the Views menu, by a view's id or the entry's text."""
    user.click("show-views")
    menu = user.find("show-views").views_menu
    next(each for each in menu.actions() if choice in (each.data(), each.text().replace("&", ""))).trigger()
    menu.close()
    user.settle()


def test_the_views_option_gives_its_page_to_the_named_views(user):
    user.start(source="xor")
    everything = shown(user)
    user.session.show({"views": "Output, error"})
    user.settle()
    assert shown(user) == ["output", "error"]
    assert user.find("show-views").text() == "Views: 2 of 5"
    user.session.show({"tab": "inside", "inside": "hidden"})
    user.settle()
    assert len(shown(user)) > 2
    user.press("Ctrl+1")
    assert shown(user) == ["output", "error"]
    pick_view(user, "Show all views")
    assert shown(user) == everything


def test_a_misspelled_view_is_refused_with_the_right_name():
    with pytest.raises(InputError, match="confusion"):
        Display().updated({"views": ["error", "confuson"]})


def double_click(user, widget, point):
    """Sends the events that a real double-click makes, which begin with a whole click."""
    QTest.mouseClick(widget, LEFT, pos=point)
    user.settle()
    QTest.mouseDClick(widget, LEFT, pos=point)
    QTest.mouseRelease(widget, LEFT, pos=point)
    user.settle()


def open_lesson(user, tmp_path, *blocks):
    """Opens a walkthrough on XOR that has a step for each block."""
    first, *others = blocks
    steps = [f"setup: {{source: xor}}\n{first}", *others]
    text = "".join(f"## Step {i}\n\nLook.\n\n```yaml\n{block}\n```\n\n" for i, block in enumerate(steps))
    (tmp_path / "lesson.md").write_text(f"# Lesson\n\n{text}")
    user.drop(tmp_path / "lesson.md")
    assert user.window.guide.player, user.notice


def rows_on_show(user):
    return [key for key, row in user.window.builder.rows.items() if row.isVisible()]


def test_a_view_fills_the_window_by_button_key_or_double_click_and_escape_returns(user):
    user.start(source="xor")
    everything, card = shown(user), user.card("output")
    size = card.size()
    assert card.maximize_button.accessibleName() == "Maximize Output"
    for maximize in (
        lambda: user.click("maximize-output"),
        lambda: user.press("F9"),
        lambda: double_click(user, card, QPoint(20, 12)),
    ):
        maximize()
        user.settle()
        assert shown(user) == ["output"]
        assert card.width() > 1300 and card.height() > 600
        assert card.maximize_button.accessibleName() == "Restore Output"
        user.press("Escape")
        user.settle()
        assert (shown(user), card.size()) == (everything, size)


def test_a_maximized_view_follows_training_and_ends_with_its_tab(user):
    user.start(source="xor", epochs=5)
    user.click("maximize-error")
    user.train()
    assert user.card("error").frame.run.state.epoch == 5
    user.press("Ctrl+2")
    assert len(shown(user)) > 1 and user.window.builder.isVisible()


def test_a_double_click_on_the_error_curve_does_not_leave_the_run_rewound(user):
    user.start(source="xor")
    user.train_for(20)
    view = user.view("error")
    double_click(user, view, view.rect().center())
    assert shown(user) == ["error"]
    assert user.run.state.epoch == 20


def test_hidden_views_and_the_folded_builder_are_remembered(user, start):
    for name in ("examples", "confusion", "network", "error"):
        pick_view(user, name)
    assert shown(user) == ["error"]  # the last view stays
    user.press("Ctrl+B")
    user.window.close_without_asking()
    again = start()
    assert shown(again) == ["error"] and not again.window.builder.isVisible()
    pick_view(again, "network")
    again.click("show-builder")
    assert shown(again) == ["network", "error"] and again.window.builder.isVisible()


def test_a_step_folds_the_builder_to_what_it_uses_and_the_student_can_see_the_rest(user, tmp_path):
    pick_view(user, "error")
    open_lesson(user, tmp_path, "only: rate l2", "only: []")
    assert rows_on_show(user) == ["rate", "l2"]
    user.click("show-all-settings")
    assert "momentum" in rows_on_show(user) and not user.find("momentum").isEnabled()
    user.press("F8")
    assert not user.window.builder.isVisible()
    user.click("show-builder")
    assert "momentum" in rows_on_show(user)
    user.window.guide.leave()
    user.settle()
    assert "momentum" in rows_on_show(user) and "l2" not in rows_on_show(user)


@pytest.mark.parametrize(("size", "zoom"), [((1920, 1080), 2.0), ((960, 540), 1.0)])
def test_at_200_percent_the_window_keeps_its_size_and_a_step_its_settings(user, tmp_path, size, zoom):
    user.window.resize(*size)
    user.window.set_look(zoom=zoom)
    open_lesson(user, tmp_path, "only: rate\nshow: {tab: inside}")
    user.settle()
    window = user.window
    assert window.size().toTuple() == size
    assert rows_on_show(user) == ["rate"] and window.parts.strip.isAncestorOf(user.find("rate"))
    for control in (*map(user.find, ("train", "rate", "next-stage", "show-views")), window.panel.next):
        assert control.visibleRegion().boundingRect() == control.rect(), control
    user.type("rate", 0.25)
    assert user.run.experiment.rate == 0.25
    assert window.tabs.layout().spacing() == 8 * zoom


@pytest.mark.parametrize(("preset", "tab"), [("alvinn", "drive"), ("cascade-parity", "grow")])
def test_opening_data_leaves_a_tab_that_does_not_apply_to_it(user, tmp_path, preset, tab):
    user.choose("preset", preset)
    user.session.show({"tab": tab})
    user.settle()
    user.choose("preset", "xor")
    assert user.workspace.display.tab == "train"
    user.session.show({"tab": tab})
    user.settle()
    assert user.window.tabs.absent.isVisible()
    (tmp_path / "table.csv").write_text("x,y,kind\n" + "".join(f"{i},{i % 3},k{i % 2}\n" for i in range(40)))
    user.drop(tmp_path / "table.csv")
    assert "network" in shown(user)


def test_the_drive_tally_is_whole_beside_a_walkthrough(user, tmp_path):
    lesson = "# Lesson\n\n## Drive\n\nLook.\n\n```yaml\nsetup: {preset: alvinn}\nshow: {tab: drive}\n```\n"
    (tmp_path / "lesson.md").write_text(lesson)
    user.drop(tmp_path / "lesson.md")
    user.settle()
    assert user.window.builder.isVisible()
    assert not user.find("tally").shown.endswith("…")


def test_a_brush_keeps_the_double_click_and_the_first_escape(user):
    user.start(source="moons")
    user.click("maximize-output")
    user.choose("show-brush", user.choices("show-brush")[1])
    view = user.view("output")
    double_click(user, view, view.rect().center())
    view.setFocus()
    user.press("Escape")
    assert (shown(user), user.workspace.display.brush) == (["output"], "off")
    user.press("Escape")
    assert len(shown(user)) > 1


def test_a_view_that_the_student_calls_up_appears_beside_the_step_s_own(user, tmp_path):
    open_lesson(user, tmp_path, "show: {views: [examples]}", "show: {views: [examples]}")
    user.click("show-break_down")
    assert shown(user) == ["examples", "mistakes"]
    user.click("maximize-mistakes")
    user.press("F8")
    assert shown(user) == ["examples"]


def test_the_zoom_stops_where_the_window_would_outgrow_its_screen(user):
    user.window.set_look(zoom=3.0)
    user.settle()
    assert (theme.zoom, user.window.size().toTuple()) == (2, (1366, 768))
    for name in ("train", "new-weights", "speed", "tab"):
        assert user.find(name).visibleRegion().boundingRect() == user.find(name).rect()


def test_views_that_would_be_too_narrow_continue_on_another_row(user):
    user.session.show({"tab": "data", "data": "scaling"})
    user.settle()
    cloud, spreads = user.card("input-cloud"), user.card("input-spreads")
    assert cloud.parent() is spreads.parent()
    user.window.resize(960, 540)
    user.wait_until(lambda: cloud.parent() is not spreads.parent())
    assert spreads.parent() is user.card("input-correlations").parent()


def test_a_long_status_wraps_and_gives_its_room_back(user):
    text, height = user.window.status.text, user.window.status.height()
    user.session.say("A sentence of some length. " * 12)
    user.wait_until(lambda: user.window.status.height() > height)
    assert text.shown.replace("\n", " ").strip() == text.text().strip()
    user.session.say("Short.")
    user.wait_until(lambda: user.window.status.height() == height)
