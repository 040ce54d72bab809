"""A step's text, with its terms and diagrams, and the room that a step gives to its views."""

import base64
import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip, QWidget

from mlpsim.gui import theme
from mlpsim.gui.guide.prose import DefinitionPopup
from mlpsim.walkthroughs.course import course
from mlpsim.walkthroughs.glossary import glossary
from mlpsim.walkthroughs.vocabulary import buttons
from tests.gui.user import LEFT
from tests.walkthroughs.support import one_step, write

TASK = "setup: xor\ntask: {goal: Press Train., check: finished, solution: train}"
LONG_TEXT = "\n\n".join(["This paragraph takes up some room in the panel, as an explanation does."] * 30)
DIAGRAM = """<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="40" viewBox="0 0 {0} 40">
<rect width="50%" height="40"/><rect x="50%" width="50%" height="40" fill="#2563EB"/></svg>"""


def images(prose):
    """Return the width of each image in the text, and its pixels."""
    tags = re.findall(r'<img src="data:image/png;base64,(.*?)" width="(\d+)"', prose.text())
    return [(int(width), QImage.fromData(base64.b64decode(content))) for content, width in tags]


def test_a_term_is_defined_on_hover_and_on_click_and_the_text_stays_in_place(user, tmp_path):
    user.drop(write(tmp_path, one_step(TASK, "[[Epochs]] are counted.\n\n" + LONG_TEXT)))
    text, definition = user.panel.text, glossary()["Epoch"]
    on_the_term = next(
        point
        for point in (QPoint(12, y) for y in range(2, 40, 3))
        if QTest.mouseMove(text, point) or QToolTip.isVisible()
    )
    assert definition in QToolTip.text()
    QTest.mouseClick(text, LEFT, pos=on_the_term)
    popup = text.findChild(DefinitionPopup)
    assert (popup.isVisible(), definition in popup.text()) == (True, True)
    QTest.keyClick(popup, Qt.Key.Key_Escape)
    assert (popup.isVisible(), user.panel.scroll_bar.value(), user.step) == (False, 0, "Step")


def test_diagrams_and_formulas_grow_with_the_zoom_fit_the_panel_and_follow_the_theme(user, tmp_path):
    for name, width in (("small", 100), ("wide", 900)):
        write(tmp_path, DIAGRAM.format(width), f"{name}.svg")
    user.drop(write(tmp_path, one_step(TASK, "![a](small.svg)\n\n![b](wide.svg)\n\n$$y = w x + b$$")))
    formula_widths = []
    for dark, zoom in ((False, 1.0), (True, 1.5)):
        user.window.set_look(dark=dark, zoom=zoom)
        user.settle()
        (small, pixels), (wide, _), (formula, _) = images(user.panel.text)
        assert small == 100 * zoom
        assert 0 <= user.panel.text.width() - wide < 5
        colors = [pixels.pixelColor(x, 5).name() for x in (5, pixels.width() - 5)]
        assert colors == [theme.colors.text, theme.colors.accent]
        formula_widths.append(formula)
    assert formula_widths[1] == pytest.approx(1.5 * formula_widths[0], abs=2)


def test_below_a_long_text_the_task_is_one_click_away_and_the_keys_scroll(user, tmp_path):
    user.drop(write(tmp_path, one_step(TASK, LONG_TEXT)))
    panel = user.panel
    user.wait_until(panel.to_work.isVisible)
    user.press("PgDown")
    assert (panel.scroll_bar.value() > 0, user.player.record.task.shown) == (True, False)
    user.click(panel.to_work)
    user.wait_until(panel.to_work.isHidden)
    assert not panel.task.check.visibleRegion().isEmpty()


def test_space_does_not_leave_or_reset_a_step(student):
    for title in ("Count", "Choose", "Faster"):
        student.window.guide.go_to([step.title for step in student.player.walkthrough.steps].index(title))
        student.settle()
        student.press("Space")
        assert student.step == title
    student.go_to("Count")
    student.type(student.panel.ask.number, "720")
    student.press("Space")
    assert student.step == "Count  ✓"
    assert student.window.focusWidget().accessibleName() == "The step's text"


def test_a_steps_views_get_the_room_until_the_next_step(user, tmp_path):
    text = one_step("setup: xor\nviews: output\nspotlight: error-view") + "\n## Second\n"
    user.drop(write(tmp_path, text))
    assert user.window.tabs.cards.keys() == {"output", "error"}
    user.click(user.panel.next)
    assert "network" in user.window.tabs.cards


def test_a_step_says_when_it_has_reset_the_network(student):
    assert not student.panel.reset_note.isVisible()
    student.go_to("Faster")
    assert student.panel.reset_note.isVisible()


def test_a_step_opens_a_saved_project_and_leaves_its_file_alone(user, tmp_path):
    user.start(source="xor")
    user.train_for(7)
    with user.answering(tmp_path / "trained.mlpsim"):
        user.menu("Save project")
    user.train_for(2)
    user.drop(write(tmp_path, one_step("project: trained.mlpsim", "It is at epoch {{ epoch }}.")))
    assert user.panel.text.markdown == "It is at epoch 7."
    assert user.workspace.path is None


def test_the_whole_explanation_comes_into_view_after_show_me(user):
    user.drop(course()["backprop-by-hand"].path)
    user.show_me()
    feedback = user.panel.task.feedback
    user.wait_until(lambda: feedback.visibleRegion().boundingRect().height() == feedback.height())
    assert "forward pass" in feedback.markdown


@pytest.mark.parametrize("section", ["steps", "explain", "surface"])
def test_a_locked_button_is_disabled(user, tmp_path, section):
    show = f"show: {{tab: inside, inside: {section}}}"
    user.drop(write(tmp_path, one_step(f"setup: face-pose\n{show}\nlock: {' '.join(buttons())}")))
    on_show = [
        each for name in buttons() for each in user.window.findChildren(QWidget, name) if each.isVisible()
    ]
    assert len(on_show) > 5
    assert not [each.objectName() for each in on_show if each.isEnabled()]
