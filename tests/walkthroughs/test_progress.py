"""What is kept of a student's work: the progress file, and the hand-in."""

import math
from pathlib import Path

import pytest

from mlpsim.data.dataset import no_report
from mlpsim.errors import InputError
from mlpsim.walkthroughs.course import TOUR, course
from mlpsim.walkthroughs.hand_in import hand_in
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import (
    Progress,
    completion_status,
    load_progress,
    progress_path,
    save_progress,
)
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.staging import StepPreparer
from tests.walkthroughs.support import LESSON, edited, read, write

# Students have files like this one. It must stay readable, so never change it.
VERSION_1 = """{
 "version": 1, "student": "Zoë", "step": "Faster", "saved_for": "", "finished": false,
 "records": {
  "Slow": {
   "text": "The rate is 0.0005.",
   "predict": {"question": "Will it learn?", "choices": ["It will", "It will not"], "given": ["It will"],
               "right": false, "shown": false, "truth": "It will not", "feedback": "The steps are tiny."},
   "task": {"goal": "Press **Train**.", "done": true, "passed": true, "shown": false, "hints": ["Go on."],
            "feedback": "", "settings": {"rate": "0.1"}, "values": {"finished": "yes"}},
   "ask": {"question": "", "choices": [], "given": [], "right": null, "shown": false, "truth": "",
           "feedback": ""}
  }
 },
 "remembered": {"slow_error": 0.125, "reached": Infinity, "solved": true, "kind": "tanh"}
}"""


RETITLED = (
    LESSON.replace("# Rates", "# The learning rate")
    .replace("## Slow", "## A small rate")
    .replace("only: []", "only: []\nwas: Slow")
    .replace("## Faster", "## A larger rate")
    .replace("spotlight: rate", "spotlight: rate\nwas: Faster")
)


def player_of(walkthrough, progress):
    preparer = StepPreparer(walkthrough)
    player = Player(preparer, preparer.entered(0, None).workspace, progress)
    player.enter_step(player.fresh_preparation_for(player.index)(no_report))
    return player


def go(player, index):
    player.enter_step(player.preparation_for(index)(no_report))


def stored(path, text):
    progress_path(path).parent.mkdir(parents=True)
    progress_path(path).write_text(text, encoding="utf-8")


@pytest.fixture
def played(tmp_path):
    player = player_of(read(tmp_path), Progress(student="<i>Ann</i>"))
    player.answer("It will")
    player.workspace.train()
    player.observe()
    go(player, 1)
    player.answer("20")
    player.show_answer()
    go(player, 2)
    for rate in (0.001, 0.4):
        player.workspace.restart()
        player.workspace.change({"rate": rate})
        player.workspace.train()
        player.observe()
    go(player, 3)
    player.answer("The large one")
    go(player, 4)
    player.answer("<b>Big</b> & *bold*\n<script>steps</script>")
    return player


def test_round_trip(played):
    path, progress = played.walkthrough.path, played.progress
    assert completion_status(path) == ""
    progress.remembered |= {"never": math.inf, "yes": True, "one": 1.0, "word": "1"}
    save_progress(progress, path)
    assert repr(load_progress(path)) == repr(progress)
    assert completion_status(path) == "done"
    save_progress(Progress(remembered={"unknown": math.nan}), path)
    assert math.isnan(load_progress(path).remembered["unknown"])


@pytest.mark.parametrize(
    "text",
    [LESSON, edited("## Count", "## Added since\n\n## Count"), RETITLED],
    ids=["same", "new", "retitled"],
)
def test_version_1_goes_on_where_it_left_off(tmp_path, text):
    walkthrough = read(tmp_path, text)
    stored(walkthrough.path, VERSION_1)
    player = player_of(walkthrough, load_progress(walkthrough.path))
    assert (player.step.key, player.record.task.goal) == ("Faster", "Beat 0.125 by a third.")
    assert player.is_done(walkthrough.steps[0])
    assert completion_status(walkthrough.path) == "begun"
    page = hand_in(walkthrough, player.progress)[0].html
    for words in ("Zoë", "1 of 2 tasks", "Wrong", "It will not", "Go on.", "rate 0.1", "finished yes"):
        assert words in page


def test_the_work_that_was_saved_for_a_step_still_fits_it_under_another_title(tmp_path):
    assert read(tmp_path, RETITLED).step_fingerprint(2) == read(tmp_path).step_fingerprint(2)


@pytest.mark.parametrize("name", ["fit", "three-cures", "tricks"])
def test_progress_from_the_first_release_outlasts_new_titles(name):
    """These files were stored under the lessons' first titles. A step that is retitled needs `was`."""
    path = course()[name].path
    stored(path, (Path(__file__).parent / "released_progress" / f"{name}.json").read_text(encoding="utf-8"))
    walkthrough, progress = read_walkthrough(path), load_progress(path)
    assert walkthrough.title.lower() != name.replace("-", " ")
    assert completion_status(path) == "begun"
    assert progress.records.keys() <= {step.key for step in walkthrough.steps}
    left_at = progress.step
    assert player_of(walkthrough, progress).step.key == left_at
    assert "Zoë</strong>: 1 of" in hand_in(walkthrough, progress)[0].html


@pytest.mark.parametrize(
    ("text", "cause"),
    [(VERSION_1[:200], "cannot be read"), ('{"version": 2, "records": []}', "newer mlpsim")],
    ids=["cut short", "newer"],
)
def test_unreadable_progress_is_named_and_left_alone(tmp_path, text, cause):
    path = write(tmp_path)
    stored(path, text)
    with pytest.raises(InputError, match=cause):
        load_progress(path)
    assert completion_status(path) == ""
    assert progress_path(path).read_text(encoding="utf-8") == text


def test_ours_are_kept_by_name_and_others_by_place(tmp_path):
    assert progress_path(course()[TOUR].path).name == "tour.json"
    assert progress_path(tmp_path / "a" / "tour.md") != progress_path(tmp_path / "b" / "tour.md")


def test_a_step_that_was_done_another_day_is_found_done(played):
    player = player_of(played.walkthrough, played.progress)
    go(player, 0)
    assert player.workspace.run.state.epoch == 20
    go(player, 1)
    assert player.workspace.run.state.epoch == 20


def test_the_hand_in_tells_what_happened(played):
    page = hand_in(played.walkthrough, played.progress)[0].html
    assert "2 of 2 tasks passed unaided; 1 of 2 questions right at the first try" in page
    for words in ("Be bolder than 0.001.", "Changed: rate 0.4", "The answer was shown.", "720"):
        assert words in page


def test_the_hand_in_keeps_what_a_student_typed_as_text(played):
    page = hand_in(played.walkthrough, played.progress)[0].html
    assert "&lt;b&gt;Big&lt;/b&gt; &amp; *bold*" in page
    assert "&lt;i&gt;Ann&lt;/i&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<script"))
