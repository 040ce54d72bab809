"""Follows those instructions of the first lessons that need the pointer, which the checker cannot try."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.walkthroughs.course import course
from tests.gui.user import LEFT
from tests.gui.views.test_zoom import wheel


def open_step(user, lesson, title):
    user.walkthroughs(course()[lesson].title)
    user.go_to(title)


def visible_views(user):
    return {name for name, card in user.window.tabs.cards.items() if card.isVisible()}


def test_the_hidden_deltas_stay_on_show_while_the_weight_is_dragged(user):
    open_step(user, "backprop-by-hand", "The delta of a hidden unit")
    view = user.view("steps")
    start = user.spot("steps", Weight(1, 0, 1)).rect.center().toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    for pixels_up in (20, 75):
        QTest.mouseMove(view, start - QPoint(0, pixels_up))
        user.settle()
        assert view.frame.display.stage == "delta-1"
    QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, 75))
    user.settle()
    assert user.player.record.task.passed


def test_a_view_is_maximized_and_zoomed_as_the_tour_says(user):
    open_step(user, "tour", "Maximizing and zooming a view")
    before = visible_views(user)
    user.click("maximize-error")
    assert visible_views(user) == {"error"} != before
    assert user.panel.isVisible()
    wheel(user.view("error"), 3)
    assert user.view("error").zoom.is_active
    user.press("Esc")
    assert visible_views(user) == before
