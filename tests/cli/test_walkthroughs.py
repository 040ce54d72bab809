import json

import pytest

from mlpsim.walkthroughs.course import course
from tests.walkthroughs.support import edited, line_of, write

FAULTY = edited("only: []", "claims: epoch == 3")


@pytest.mark.slow
def test_list_shows_the_course_in_order(run, run_json):
    rows = run_json("walkthroughs list")["walkthroughs"]
    assert [row["name"] for row in rows] == list(course())
    assert all(row["steps"] >= row["tasks"] >= 2 and "passed" not in row for row in rows)
    assert [line.split()[0] for line in run("walkthroughs list").stdout.splitlines()] == list(course())


def test_ours_go_by_name(run, run_json):
    rows = run_json("walkthroughs list Tour three-cures")["walkthroughs"]
    assert [row["title"] for row in rows] == [course()[name].title for name in ("tour", "three-cures")]
    assert "Did you mean 'tour'?" in run("walkthroughs check tuor", 2).stderr


def test_check_passes_a_sound_file(run, run_json, tmp_path):
    write(tmp_path)
    assert run("walkthroughs check lesson.md --seeds 2").stdout == "lesson: passed\n"
    summary = {"name": "lesson", "title": "Rates", "minutes": 5, "steps": 5, "tasks": 2}
    assert run_json("walkthroughs check lesson.md") == {
        "walkthroughs": [{**summary, "passed": True, "faults": [], "warnings": []}]
    }


@pytest.mark.slow
def test_check_without_a_file_plays_the_course(run_json, monkeypatch):
    monkeypatch.setattr("mlpsim.cli.walkthroughs.check", lambda *_: [])  # test_course.py plays each
    rows = run_json("walkthroughs check")["walkthroughs"]
    assert [(row["name"], row["passed"]) for row in rows] == [(name, True) for name in course()]


def test_a_fault_exits_with_1_and_the_other_files_are_still_played(run, run_json, tmp_path):
    write(tmp_path)
    write(tmp_path, FAULTY, "faulty.md")
    assert f"faulty.md, line {line_of('## Slow', FAULTY)}: " in run("walkthroughs check faulty.md", 1).stdout
    rows = run_json("walkthroughs check faulty.md lesson.md", 1)["walkthroughs"]
    assert [(row["passed"], len(row["faults"])) for row in rows] == [(False, 1), (True, 0)]


def test_one_step_is_checked_alone_with_the_values_that_earlier_ones_remember(run, tmp_path):
    write(tmp_path, FAULTY)
    output = run("walkthroughs check lesson.md --step faster --verbose --combinations 0").stdout
    assert output.startswith("Step 3, 'Faster', opens on the train tab")
    assert "  [set: {rate: 0.6}, train] passes (finished yes" in output
    assert "epoch == 3" in run("walkthroughs check lesson.md --step 1", 1).stdout
    assert "Did you mean 'Faster'?" in run("walkthroughs check lesson.md --step Fastr", 2).stderr


def test_a_claim_that_another_way_breaks_fails_from_version_2(run, tmp_path):
    text = edited("spotlight: rate", "claims: rate == 0.3")
    write(tmp_path, text)
    assert "train] passes the task, but then" in run("walkthroughs check lesson.md --step 3").stderr
    write(tmp_path, edited("minutes: 5", "version: 2", edited("claims:", "given: epoch == 0\nclaims:", text)))
    assert "train] passes the task, but then" in run("walkthroughs check lesson.md --step 3", 1).stdout
    assert run("walkthroughs check lesson.md --step 3 --solution-only").stdout == "lesson: passed\n"


def test_a_view_that_does_not_apply_is_a_fault(run, tmp_path):
    write(tmp_path, edited("spotlight: rate", "views: codes"))
    assert "the view 'codes' does not apply" in run("walkthroughs check lesson.md --step 3", 1).stdout


def test_a_file_that_cannot_be_read_exits_with_2(run, tmp_path):
    text = edited("spotlight: rate", "spotlight: rat")
    write(tmp_path, text)
    result = run("walkthroughs check lesson.md --json", 2)
    assert result.stdout == ""
    assert f"lesson.md, line {line_of('spotlight: rat', text)}: " in result.stderr
    assert "gone.md cannot be read" in run("walkthroughs list gone.md", 2).stderr


@pytest.mark.parametrize("command", ["list", "check"])
def test_files_that_cannot_be_read_are_named_and_the_rest_still_count(run, tmp_path, command):
    write(tmp_path)
    write(tmp_path, edited("spotlight: rate", "spotlight: rat"), "bad.md")
    (tmp_path / "binary.md").write_bytes(b"\xff\xfe\x00\xd8")
    result = run(f"walkthroughs {command} bad.md binary.md lesson.md --json", 2)
    assert [row["name"] for row in json.loads(result.stdout)["walkthroughs"]] == ["lesson"]
    assert "bad.md, line" in result.stderr
    assert "binary.md" in result.stderr
