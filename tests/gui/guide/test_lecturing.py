"""A lecturer gets through a walkthrough with a clicker alone."""

import pytest

from mlpsim.experiment import pace
from mlpsim.gui.guide.caption import StepCaption
from mlpsim.walkthroughs.hand_in import hand_in


@pytest.fixture
def lecturer(student):
    student.window.lecture.set_active(True)
    student.settle()
    return student


def click(lecturer, key="PgDown"):
    """Press a key of the clicker, and return the caption once the window is at rest."""
    lecturer.press(key)
    lecturer.wait_until(lambda: not lecturer.player.showing)
    lecturer.wait()
    caption = lecturer.window.findChild(StepCaption)
    assert caption.isVisible()
    assert not caption.verticalScrollBar().maximum()
    return caption.text.markdown


def test_the_clicker_goes_through_every_part_and_none_counts_as_unaided(lecturer):
    assert not lecturer.panel.isVisible()
    assert "**(b)** It will not" in lecturer.window.findChild(StepCaption).text.markdown
    expected = [
        "Press **Train**.",
        "**Answer:** It will not",
        "How many updates was that?",
        "**Answer:** 720",
        "**3 of 5: Faster**\n\nBeat 0.",
        "Much better.",
        "Which rate did better?",
        "**Answer:** The large one",
        "What did you learn?",
        "Small steps waste time.",
        "Small steps waste time.",  # One press too many does not end the lesson.
    ]
    for words in expected:
        assert words in click(lecturer)
    assert click(lecturer, "PgUp").startswith("**4 of 5: Choose**")
    page = hand_in(lecturer.player.walkthrough, lecturer.player.progress)[0].html
    assert "0 of 2 tasks passed unaided; 2 with Show me; 0 of 2 questions right" in page

    lecturer.window.lecture.set_active(False)
    lecturer.settle()
    assert (lecturer.panel.isVisible(), lecturer.window.findChild(StepCaption).isVisible()) == (True, False)


def test_another_press_skips_to_the_end_of_a_slow_task(lecturer):
    lecturer.session.trainer.speed = pace.SLOWEST
    click(lecturer)
    lecturer.press("PgDown")
    lecturer.wait_until(lambda: lecturer.session.trainer.running)
    click(lecturer)
    work = lecturer.player.record.task
    assert (lecturer.run.state.epoch, work.done, work.passed) == (20, True, False)
