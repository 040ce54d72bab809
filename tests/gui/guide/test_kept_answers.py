"""What a student has typed or answered is never lost."""

from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from mlpsim.walkthroughs.progress import load_progress
from tests.gui.guide.student import Student

ESSAY = "Small steps <b>take</b> long."


def go_to_the_essay(student):
    steps = student.player.walkthrough.steps
    student.go_to(next(step.title for step in steps if step.block.ask and step.block.ask.free))


def test_an_essay_is_kept_and_handed_in_without_pressing_answer(student, launch, lesson):
    go_to_the_essay(student)
    QTest.keyClicks(student.panel.ask.words, ESSAY)
    student.go_to("Count")
    go_to_the_essay(student)
    assert student.panel.ask.words.toPlainText() == ESSAY
    student.panel.ask.words.appendPlainText("Large ones overshoot.")
    student.menu("Quit")

    student = Student(launch(lesson))
    student.settle()
    assert student.panel.ask.words.toPlainText() == f"{ESSAY}\nLarge ones overshoot."
    with student.answering("hand-in.html"):
        student.window.exports.report()
    student.settle()
    assert "Small steps &lt;b&gt;take&lt;/b&gt; long." in Path("hand-in.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_two_windows_add_to_the_same_progress(student, launch, lesson):
    other = Student(launch(lesson))
    other.settle()
    student.go_to("Count")
    student.answer("720")
    go_to_the_essay(student)
    student.answer("From the first.")
    other.go_to("Count")
    go_to_the_essay(other)
    other.answer("From the second.")
    other.click(other.panel.leave)
    student.click(student.panel.leave)
    progress = load_progress(lesson)
    assert (progress.records["Count"].ask.given, progress.records["Count"].ask.right) == (["720"], True)
    assert progress.records[progress.step].ask.given == ["From the first.", "From the second."]
