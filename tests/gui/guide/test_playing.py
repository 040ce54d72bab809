"""What a student can do in the panel."""

import pytest

from mlpsim.experiment import pace
from tests.data.support import write_faces
from tests.gui.guide.student import Student


def test_a_prediction_locks_training_and_is_judged_after_the_run(student):
    assert student.panel.text.markdown == "How fast should it learn?\n\nThe rate is 0.0005."
    assert not any(student.find(name).isEnabled() for name in ("train", "step", "reveal"))
    for entry in ("Train or pause", "Step", "Step one example", "Reveal the test score"):
        student.action(entry).trigger()
    student.wait()
    assert (student.run.begun, student.workspace.project.test_looks) == (False, 0)
    student.click(student.panel.predict.submit)
    assert student.panel.predict.complaint.text() == "Choose one of the answers."

    student.answer("It will")
    assert student.says("predict") == ("Noted", "**You said:** It will")
    assert student.notice == ""
    student.train()
    verdict, feedback = student.says("predict")
    assert verdict == "It turned out otherwise"
    assert feedback.endswith("**In fact:** It will not\n\nThe steps are tiny.")
    assert (student.says("task")[0], student.step) == ("✓ Done", "Slow  ✓")
    assert not student.window.spotlight.isVisible()


@pytest.mark.slow
def test_a_wrong_attempt_gets_its_hint_and_any_solution_passes(student):
    student.go_to("Faster")
    student.click(student.panel.task.check)
    assert student.says("task") == ("✗ Not yet", "**Hint:** Press **Train**, and let the run finish.")
    student.type("rate", 0.002)
    student.train()
    assert student.says("task") == ("✗ Not yet", "**Hint:** Be bolder than 0.002.")
    student.type("rate", 0.15)
    student.type("momentum", 0.6)
    student.train()
    assert student.says("task") == ("✓ Done", "Much better.")
    assert student.player.record.task.hints == ["Be bolder than 0.002."]
    assert student.player.record.task.settings == {"rate": "0.15", "momentum": "0.6"}


@pytest.mark.slow
def test_locks_hold_by_every_route(student, tmp_path):
    student.go_to("Count")
    student.type("momentum", 0.8)  # an edit that Undo must not carry into the next step
    student.click(student.panel.next)
    experiment = student.run.experiment
    assert not student.find("epochs").editor.isEnabled()
    assert not student.find("new-weights").isEnabled()
    assert not student.action("Undo").isEnabled()
    for route in (
        lambda: student.menu("New weights"),
        lambda: student.menu("XOR"),
        lambda: student.drop(write_faces(tmp_path / "photos")),
    ):
        student.session.notify(None)
        route()
        assert "locked" in student.notice
        assert student.run.experiment == experiment
    assert not student.find("preset").isEnabled()
    student.type("rate", 0.1)
    student.menu("Undo")
    assert (student.run.experiment, student.action("Undo").isEnabled()) == (experiment, False)
    student.train()
    student.train()
    assert student.run.state.epoch == student.run.experiment.epochs == 20


def test_a_number_a_choice_and_free_text(student):
    ask = student.panel.ask
    student.go_to("Count")
    student.answer("lots")
    assert "one number" in student.find(ask.complaint).text()
    for given, hint in (("20", "That is the epochs."), ("7", "Multiply.")):
        student.answer(given)
        assert student.says("ask") == ("✗ Not yet", hint)
    student.type(ask.number, "720")
    assert student.says("ask") == ("✓ Right", "**You said:** 720\n\nOne for each example.")
    assert student.player.record.ask.given == ["20", "7", "720"]

    student.go_to("Choose")
    student.answer("The small one")
    assert student.says("ask") == ("✗ Not yet", "Look at the curves.")
    student.show_me()
    assert student.says("ask") == ("Shown", "**Answer:** The large one")

    student.click(student.panel.next)
    student.answer(" ")
    assert student.find(ask.complaint).text() == "Write your answer first."
    student.answer("<b>Be</b> bold")
    assert student.says("ask")[0] == "Noted"
    assert "&lt;b&gt;Be&lt;/b&gt; bold" in ask.feedback.text()


@pytest.mark.slow
def test_skip_back_the_step_list_and_reset(student):
    panel = student.panel
    assert (panel.back.isEnabled(), panel.next.text()) == (False, "Skip")
    student.click(panel.next)
    assert (student.step, panel.text.markdown) == ("Count", "It has run for 20 epochs.")
    student.click(panel.back)
    assert (student.step, student.run.begun, student.find("train").isEnabled()) == ("Slow", False, False)

    student.go_to("Faster")
    assert panel.task.prompt.markdown.startswith("Beat 0.")  # the skipped task's value
    student.type("rate", 0.4)
    student.train()
    mine = student.run
    student.click(panel.next)
    assert student.run is mine
    student.click(panel.back)
    assert (student.step, student.run) == ("Faster  ✓", mine)
    student.click(panel.reset)
    assert (student.step, student.run.begun, student.run.experiment.rate) == ("Faster", False, 0.0005)
    student.show_me()
    assert student.step == "Faster  ✓"


@pytest.mark.slow
def test_show_me_works_after_a_wrong_attempt(student):
    student.go_to("Faster")
    student.train()
    student.show_me()
    verdict, feedback = student.says("task")
    assert verdict == "Shown"
    assert feedback.startswith("**One way:** set Learning rate to 0.3, then press Train.")
    assert student.player.step.task.check.holds(student.workspace, student.player.progress.remembered)


@pytest.mark.slow
def test_pausing_during_show_me_hands_the_task_back(student):
    student.go_to("Faster")
    student.slide("speed", pace.SLOWEST)
    student.click(student.panel.task.show_me)
    student.wait_until(lambda: student.find("train").text() == "Pause")
    assert student.says("task")[0] == "Showing…"
    student.click("train")
    assert (student.step, student.session.trainer.running) == ("Faster", False)
    assert student.panel.task.show_me.isVisible()
    student.slide("speed", pace.FLAT_OUT)
    student.train()
    assert student.step == "Faster  ✓"
    assert student.player.record.task.shown


@pytest.mark.slow
def test_progress_and_work_survive_closing_the_window(student, launch, lesson):
    student.answer("It will not")
    student.train()
    student.go_to("Faster")
    student.type("rate", 0.2)
    student.click("step")
    student.wait()
    goal = student.panel.task.prompt.markdown
    assert student.window.close()

    again = Student(launch(lesson))
    again.wait()
    assert (again.step, again.panel.task.prompt.markdown) == ("Faster", goal)
    assert (again.run.experiment.rate, again.run.state.epoch) == (0.2, 1)
    assert not again.find("epochs").editor.isEnabled()
    assert again.entry("lesson.md").text().endswith("1 of 5 steps")
    again.go_to("Slow")
    assert again.says("predict")[0] == "✓ Right"
    again.click(again.panel.next)
    assert again.panel.text.markdown == "It has run for 20 epochs."


def test_beginning_afresh_asks_first(student):
    student.answer("It will")
    with student.answering("Cancel"):
        student.walkthroughs("Begin this one afresh")
    assert student.player.waiting == "task"
    with student.answering("Discard"):
        student.walkthroughs("Begin this one afresh")
    assert student.player.waiting == "predict"
    assert not any(choice.radio.isChecked() for choice in student.panel.predict.choices)


@pytest.mark.slow
def test_the_welcome_offers_the_tour_once(user, launch):
    assert "tour" in user.notice
    user.click(user.window.notice.cure)
    assert (user.player.walkthrough.name, user.notice) == ("tour", "")
    user.window.close()
    assert launch().session.notice is None


def test_a_dismissed_welcome_stays_away(user, launch):
    user.click(next(w for w in user.window.notice.children() if w.property("accessibleName") == "Dismiss"))
    assert (user.notice, user.player) == ("", None)
    user.window.close()
    assert launch().session.notice is None


@pytest.mark.slow
def test_the_file_menu_saves_the_hand_in_and_afterwards_a_plain_report(student, tmp_path):
    def saved(name, save):
        with student.answering(tmp_path / name):
            save()
        return (tmp_path / f"{name}.html").read_text(encoding="utf-8")

    student.answer("It will")
    student.show_me()
    student.go_to("Reflect")
    student.answer("<b>Bigger</b> steps")
    student.type(student.panel.student, "Ann <Lee>")
    page = saved("hand-in", lambda: student.menu("Save a report"))
    for words in ("Rates", "Ann &lt;Lee&gt;", "&lt;b&gt;Bigger", "Done by Show me.", "data:image/png"):
        assert words in page
    assert "Answers and checks" in saved("from the panel", lambda: student.click(student.panel.save))

    student.click(student.panel.leave)
    page = saved("plain", lambda: student.menu("Save a report"))
    assert "data:image/png" in page
    assert "Answers and checks" not in page
