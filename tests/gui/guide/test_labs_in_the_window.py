"""A student does a packed lab in the window, and the teacher grades the hand-in."""

import shutil

import pytest

from benchmarks.grading import example_lab
from mlpsim.walkthroughs.labs.grading import grade_class
from mlpsim.walkthroughs.labs.packing import pack_lab
from mlpsim.walkthroughs.staging import student_seed
from tests.gui.guide.student import Student
from tests.walkthroughs.support import read, write


@pytest.fixture
def lab(tmp_path):
    lab = read(tmp_path, example_lab())
    pack_lab(lab, tmp_path / "lab.zip")
    return lab


def test_a_lab_is_done_over_two_sittings_and_graded(user, lab, launch, tmp_path):
    panel = user.panel
    user.drop(tmp_path / "lab.zip")
    assert (panel.task.isVisible(), user.find("train").isEnabled()) == (False, False)
    user.type(panel.first_id, "S 123")
    assert user.run.experiment.seed == student_seed("s123")
    assert (panel.task.show_me.isVisible(), panel.task.points.text()) == (False, "1 point")
    user.window.guide.click_forward()
    user.wait()
    assert (user.step, user.run.begun) == ("In your own words", False)
    user.go_to("Your turn")
    assert "Pass that task first" in user.notice
    assert user.step == "In your own words"
    user.click(panel.back)
    user.train()
    user.answer("0.9")
    assert (user.says("ask")[0], panel.ask.show_me.isVisible()) == ("Noted", False)
    user.click(panel.ask.change)
    user.answer(f"{user.run.state.latest.scores.train_error:.3g}")
    user.click(panel.next)
    user.train()
    assert "still creeping" in user.says("task")[1]
    assert user.window.close()

    user = Student(launch(shutil.copy(tmp_path / "lab.zip", tmp_path / "lab (1).zip")))
    user.slide("speed", user.find("speed").maximum())
    assert user.step == "Your turn"
    user.type("rate", 0.25)
    user.train()
    user.answer("Its steps were too short")
    user.click(user.panel.next)
    user.answer("It would overshoot.")
    user.type(user.panel.student, "Ann Lee")
    (tmp_path / "in").mkdir()
    with user.answering(tmp_path / "in" / "ann"):
        user.click(user.panel.save)

    [row] = grade_class(lab, tmp_path / "in").rows
    assert (row.student, row.student_id, row.marks.total, row.marks.flags) == ("Ann Lee", "S 123", 8, [])
    assert (row.marks.essays, row.marks.wrong_attempts > 0) == ({2: "It would overshoot."}, True)
    assert str(tmp_path) not in (tmp_path / "in" / "ann.html").read_text(encoding="utf-8")


def test_skipping_a_task_says_why_the_next_step_is_passed_over(user, lab, tmp_path):
    user.drop(tmp_path / "lab.zip")
    user.type(user.panel.first_id, "S 123")
    user.click(user.panel.next)
    assert user.step == "In your own words"
    assert user.notice == "'Your turn' needs your work in 'A cautious start'. Pass that task first."
    user.click(user.panel.back)
    user.train()
    user.click(user.panel.next)
    assert (user.step, user.notice) == ("Your turn", "")


def test_the_file_menu_opens_a_lab_and_a_zip_of_data_stays_data(user, lab, tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path / "data", "x,kind\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(30)), "table.csv")
    user.drop(shutil.make_archive(tmp_path / "data", "zip", tmp_path / "data"))
    assert (user.player, len(user.run.problem.dataset)) == (None, 30)
    with user.answering(tmp_path / "lab.zip"):
        user.walkthroughs("Open a walkthrough")
    assert user.player.walkthrough.title == lab.title


def test_show_me_is_remembered_after_beginning_afresh(student):
    student.answer("It will")
    student.show_me()
    with student.answering("Discard"):
        student.walkthroughs("Begin this one afresh")
    student.answer("It will")
    student.train()
    assert (student.player.record.task.passed, student.player.record.task.was_helped) == (True, True)


def test_finishing_a_lab_reminds_of_the_hand_in_and_leads_back_to_it(user, lab, tmp_path):
    user.drop(tmp_path / "lab.zip")
    user.type(user.panel.first_id, "S 123")
    user.click(user.panel.next)
    step = user.step
    assert user.panel.next.text() == "Finish"
    user.click(user.panel.next)
    assert not user.panel.isVisible()
    assert "does not hand the lab in" in user.notice
    user.click(user.window.notice.cure)
    assert (user.step, user.panel.save.isVisible()) == (step, True)
