"""Packing a lab, playing its student copy, and grading the hand-ins."""

import csv
import html
import io
import quopri
import shutil
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from benchmarks.grading import GeneratedClass, edit_snapshot, example_lab, wrong_rows
from mlpsim.cli import main
from mlpsim.data.dataset import no_report
from mlpsim.errors import InputError
from mlpsim.learning import backprop, readable
from mlpsim.storage.projects.project_file import save_project
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.hand_in import hand_in
from mlpsim.walkthroughs.labs import marking, submissions
from mlpsim.walkthroughs.labs.grading import grade_class
from mlpsim.walkthroughs.labs.lab_file import is_lab, unpack_lab
from mlpsim.walkthroughs.labs.marking import Marker
from mlpsim.walkthroughs.labs.packing import pack_lab
from mlpsim.walkthroughs.labs.record import record_of
from mlpsim.walkthroughs.measures import measure
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.snapshots import SnapshotStore
from mlpsim.walkthroughs.staging import StepPreparer, student_seed
from tests.data.support import write_faces
from tests.walkthroughs.support import LESSON, edited, one_step, read, write
from tests.walkthroughs.test_progress import go, player_of

WITH_SECRETS = """\
---
note: SECRET front matter
---
# Secrets

<!-- SECRET comment -->

```yaml
setups:
  base: {source: table.csv, epochs: 5}
  start: {preset: base, rate: 0.001}
  SECRET_setup: {source: SECRET.csv, rate: 0.4242}
```

## One

![A unit](pictures/unit.png)

[//]: # (SECRET note)

```yaml
setup: start  # SECRET remark
only: rate
given: epoch < 4242
predict:
  question: Will it?
  choices: [{text: "Yes", right: epoch < 4242}, {text: "No", hint: SECRET}]
  explain: SECRET
task:
  goal: Train faster.
  check: finished and rate > 0.1
  solution: [set: {rate: 0.4242}, train]
  other_solutions: [[set: {rate: 0.24242}, train]]
  mistakes: [{when: rate < 0.1, hint: Bolder., example: [set: {rate: 0.004242}, train]}]
  explain: "SECRET ![](pictures/SECRET.png)"
  remember: {SECRET_value: epoch * 4242}
ask:
  question: How many?
  number: SECRET_value
  within: 4242
  hint: SECRET
  mistakes: [{when: answer == 4242, hint: SECRET}]
claims: epoch < 4242
solution_claims: rate == 0.4242
```

## Two

```yaml
setup: {source: photos, epochs: 2}
task: {goal: Train., check: finished, solution: train}
```

## Three

```yaml
project: saved.mlpsim
task: {goal: Train., check: finished, solution: train}
```
"""


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def class_of(folder, text):
    return GeneratedClass(read(folder, text), folder)


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    return class_of(tmp_path_factory.mktemp("lab"), example_lab())


@pytest.fixture(scope="module")
def ann(students):
    return students.played("Ann", "a1")


def page_of(students, player, record=None):
    students.save(player, students.scratch / "page.html", record)
    return (students.scratch / "page.html").read_bytes()


def marks_of(students, record):
    marks = Marker(students.lab).marks_of(record)
    return marks.total, "; ".join(f"{kind}: {reason}" for kind, reason in marks.flags)


def test_the_student_copy_has_the_named_files_and_no_answers(tmp_path):
    table = "x,y,kind\n" + "".join(f"{n % 7},{n % 5}.5,{'ab'[n % 2]}\n" for n in range(40))
    for name in ("table.csv", "SECRET.csv"):
        write(tmp_path, table, name)
    (tmp_path / "pictures").mkdir()
    for name in ("unit", "SECRET"):
        Image.new("L", (4, 4)).save(tmp_path / "pictures" / f"{name}.png")
    write_faces(tmp_path / "photos")
    for name in ("notes.txt", "key.md", "key.pdf"):
        write(tmp_path / "photos", "SECRET answers\n", name)
    untrained = StepPreparer(read(tmp_path)).entered(0, None).workspace.project
    save_project(untrained, tmp_path / "saved.mlpsim")
    lab = write(tmp_path, WITH_SECRETS)
    assert "photos (40 files)" in run("walkthroughs", "pack", lab, "-o", tmp_path / "lab.zip")
    with zipfile.ZipFile(tmp_path / "lab.zip") as archive:
        names = {name for name in archive.namelist() if not name.endswith(".pgm")}
        text = archive.read("lesson.md").decode()
    assert names == {"mlpsim-lab.json", "lesson.md", "table.csv", "pictures/unit.png", "saved.mlpsim"}
    assert not [word for word in ("SECRET", "4242", "right", "solution") if word in text]
    assert "Bolder." in text
    copy = unpack_lab(tmp_path / "lab.zip")
    assert "student copy" in run("walkthroughs", "check", copy, code=2)
    assert "students' copy" in run("grade", tmp_path / "lab.zip", tmp_path, "-o", tmp_path / "g.csv", code=2)


def test_packing_refuses_a_faulty_lab_a_file_outside_and_replacing_data(tmp_path):
    target = tmp_path / "lab.zip"
    faulty = write(tmp_path, edited("{rate: 0.3}", "{rate: 0.0006}"))
    assert "the solution does not pass" in run("walkthroughs", "pack", faulty, "-o", target, code=1)
    write(tmp_path, "x,y\n1,a\n2,b\n", "table.csv")
    (tmp_path / "inner").mkdir()
    outside = write(tmp_path / "inner", one_step("setup: {source: ../table.csv}"))
    assert "outside the lab's folder" in run("walkthroughs", "pack", outside, "-o", target, code=2)
    assert not target.exists()
    target.write_bytes(zipped({"table.csv": "x,y\n1,a\n"}))
    assert not is_lab(target)
    assert "is not a packed lab" in run("walkthroughs", "pack", write(tmp_path), "-o", target, code=2)


def test_a_folder_with_one_packed_file_is_listed_as_a_folder(tmp_path):
    (tmp_path / "tables").mkdir()
    write(tmp_path / "tables", "x,kind\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(30)), "one.csv")
    lab = write(tmp_path, one_step("setup: {source: tables/one.csv}"))
    assert "tables (1 file)" in run("walkthroughs", "pack", lab, "-o", tmp_path / "lab.zip")


def test_a_damaged_lab_is_named(students, tmp_path):
    cut = write(tmp_path, (students.scratch / "lab.zip").read_bytes()[:300], "lab.zip")
    assert is_lab(cut)
    with pytest.raises(InputError, match="damaged, or not an mlpsim lab"):
        unpack_lab(cut)


def test_a_class_is_graded_rightly(students, tmp_path):
    expected = students.export(12, tmp_path / "export")
    output = run("grade", students.lab.path, tmp_path / "export", "-o", tmp_path / "grades.csv")
    assert not wrong_rows(tmp_path / "grades.csv", expected)
    assert "12 rows" in output
    assert (tmp_path / "grades.csv").read_bytes().startswith("student,".encode("utf-8-sig"))  # for Excel
    assert (tmp_path / "grades-essays.html").read_text(encoding="utf-8").count("in my own words") == 11
    again = run("grade", students.lab.path, tmp_path / "export", "-o", tmp_path / "grades.csv", code=2)
    assert "--force" in again


def test_the_exports_of_platforms_and_browsers(students, tmp_path, monkeypatch):
    pages = [page_of(students, students.played(f"Zoë {n}", f"z{n}")) for n in range(6)]
    resaved = pages[1].decode().replace('<pre id="mlpsim-record">', "<PRE class='x' ID=mlpsim-record>")
    start, end = resaved.index("<PRE") + 32, resaved.index("</pre>")
    resaved = resaved[:start] + html.escape(resaved[start:end]) + resaved[end:]
    monkeypatch.setattr(submissions, "MOST_PAGE_BYTES", 2**21)
    files = {
        "Ann Lee_17_assignsubmission_file_/work.zip": zipped({"a/b.zip": zipped({"x.html": pages[0]})}),
        "Ann Lee_17_assignsubmission_file_/notes.pdf": b"%PDF",
        "__MACOSX/Ann Lee_17_assignsubmission_file_/._x.html": b"\0\5",
        "okaforbo_LATE_4711_99001_lab hand-in.html": resaved.replace("\n", "\r\n").encode("utf-16"),
        "Lab 1_cy_attempt_2026-10-05-14-03-22_lab.mhtml": quopri.encodestring(pages[2]),
        "Lab 1_cy_attempt_2026-10-05-14-03-22.txt": b"Name: Cy",
        "Lab 1_cy_attempt_2026-10-04-09-00-00_lab.html": pages[3],
        "Di_18_assignsubmission_file/lab.pdf": b"%PDF",
        "Ed_19_assignsubmission_file/broken.zip": b"PK\3\4",
        "Flo_20_assignsubmission_file/huge.html": b" " * 2**22,
        "plain.html": pages[4],
        "renamed.html": pages[5].replace("Zoë 5 (z5)".encode(), b"Gus (g7)"),
        "original.html": pages[5],
        "syllabus.pdf": b"%PDF",
    }
    grades = grade_class(students.lab, write(tmp_path, zipped(files), "export.zip"))
    found = {row.student: (row.student_id, row.marks.total, len(row.marks.flags)) for row in grades.rows}
    assert found == {
        "Ann Lee (17)": ("z0", 8, 0),
        "okaforbo (4711)": ("z1", 8, 0),
        "cy": ("z2", 8, 0),
        **dict.fromkeys(["Di (18)", "Ed (19)", "Flo (20)"], ("", 0, 1)),
        "Zoë 4": ("z4", 8, 0),
        **dict.fromkeys(["Zoë 5", "Gus (g7)"], ("z5", 8, 2)),
    }
    assert "syllabus.pdf" in grades.passed_over


def test_equal_weights_are_honest_without_seeds_from_the_id_but_a_copy_is_not(tmp_path):
    students = class_of(tmp_path, example_lab().replace("seeds: student\n", ""))
    players = [students.played(name, name) for name in ("Ann", "Bo", "Cy")]
    np.testing.assert_equal(*(each.workspace.run.state.network.weights for each in players[:2]))
    for player in players:
        students.save(player, tmp_path / "in" / f"{player.progress.student}.html")
    copied = students.record(players[2])
    copied.progress.student = copied.progress.student_id = "Di"
    students.save(players[2], tmp_path / "in" / "Di.html", copied)
    rows = grade_class(students.lab, tmp_path / "in").rows
    assert [[flag.kind for flag in row.marks.flags] for row in rows] == [[], [], *[["identical work"]] * 2]


def test_work_from_another_engine_is_not_flagged(students, monkeypatch):
    """The NumPy engine rounds otherwise than the compiled one, as another processor may."""
    with monkeypatch.context() as patch:
        patch.setattr(backprop, "engine", lambda: readable.advance)
        record = students.record(students.played("Ann", "a1"))
    assert marks_of(students, record) == (8, "")


def change_setting(**changes):
    return lambda snapshot: snapshot["work"]["settings"].update(changes)


def lower_the_curve(snapshot):
    snapshot["work"]["history"]["scores"][1:4, 0] /= 3


def drop_a_layer(snapshot):
    snapshot["work"]["state"]["network"]["layers"].pop(0)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (change_setting(momentum=0.77), "changes the locked momentum"),
        (change_setting(epochs=49), "changes the locked epochs"),
        (change_setting(rate=0.003), "gives another curve"),
        (change_setting(seed=student_seed("b2")), "another student's seed"),
        (lower_the_curve, "gives another curve"),
        (drop_a_layer, "damaged"),
        (lambda snapshot: snapshot.clear(), "damaged"),
        (lambda snapshot: snapshot["work"]["problem"].update(examples=4), "other examples"),
    ],
)
def test_an_edited_snapshot_loses_its_task(students, ann, tmp_path, edit, reason):
    record = students.record(ann)
    edit_snapshot(record, record.progress.records["Your turn"].task.snapshot, edit, tmp_path)
    total, flags = marks_of(students, record)
    assert total == 4
    assert reason in flags


def test_paths_and_remembered_values_in_a_record_count_for_nothing(students, ann, tmp_path):
    record, other = students.record(ann), write(tmp_path, "x,y\n1,a\n2,b\n", "other.csv")
    record.progress.remembered["slow_error"] = 0.0
    for name in record.snapshots:
        edit_snapshot(record, name, change_setting(source=str(other), test=str(other)), tmp_path)
    assert marks_of(students, record) == (8, "")


def test_a_slow_hand_in_is_not_judged(students, ann, monkeypatch):
    monkeypatch.setattr(marking, "MOST_SECONDS", -1)
    assert "not judged: Task 1" in marks_of(students, students.record(ann))[1]


def test_another_version_is_flagged_and_a_corrected_key_is_not(students, ann, tmp_path):
    def marks_by(old, new):
        marks = Marker(read(tmp_path, edited(old, new, example_lab()))).marks_of(students.record(ann))
        return marks.total, [flag.kind for flag in marks.flags]

    assert marks_by("points: 4", "points: 5") == (9, [])
    assert marks_by("number: train_error", "number: 2 * train_error") == (6, [])
    assert marks_by("so poor", "so bad") == (8, ["another version"])


def test_what_students_typed_stays_text(students, ann, tmp_path):
    record = students.record(ann)
    record.progress.student = "=1+1 <b>\x1b[2J"
    record.progress.records["In your own words"].ask.given = ['<script>x</script><pre id="mlpsim-record">{}']
    students.save(ann, tmp_path / "in" / "a.html", record)
    run("grade", students.lab.path, tmp_path / "in", "-o", tmp_path / "grades.csv")
    [row] = rows_of(tmp_path / "grades.csv").values()
    assert (row["student"][:5], row["name"][:5], row["points"]) == ("'=1+1", "'=1+1", "8")
    essays = (tmp_path / "grades-essays.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in essays
    assert "<b>" not in essays


def student_of(tmp_path, text=LESSON):
    lab = read(tmp_path, text)
    pack_lab(lab, tmp_path / "lab.zip")
    player = player_of(read_walkthrough(unpack_lab(tmp_path / "lab.zip")), Progress())
    player.snapshots = SnapshotStore(tmp_path / "snapshots")
    return lab, player


def train(player, **changes):
    player.workspace.change(changes)
    player.workspace.train()
    player.observe()


def graded(lab, player):
    marks = Marker(lab).marks_of(record_of(player.walkthrough, player.progress, player.snapshots))
    assert not marks.flags
    return marks


def test_a_step_that_goes_on_from_a_task_waits_for_it_and_resumes_from_the_students_own_work(tmp_path):
    lab, player = student_of(tmp_path)
    with pytest.raises(InputError, match="needs your work in 'Slow'"):
        go(player, 1)
    assert player.nearest_open_step(1) == 4
    go(player, 4)
    assert not player.workspace.run.begun
    go(player, 0)
    player.answer("It will")
    train(player)
    assert (player.record.predict.right, player.record.predict.truth) == (None, "")
    go(player, 2)
    train(player, rate=0.45)
    another_day = Player(player.preparer, player.workspace.copy(), player.progress, player.snapshots)
    resumed = another_day.preparation_by_solutions(3)(no_report).workspace.run
    np.testing.assert_equal(resumed.state.network.weights, player.workspace.run.state.network.weights)
    assert (resumed.experiment.rate, graded(lab, player).total) == (0.45, 2)


@pytest.mark.parametrize(("answer", "points"), [("720", 1), ("0", 0)])
def test_restart_before_answering_neither_helps_nor_hurts(tmp_path, answer, points):
    lab, player = student_of(tmp_path)
    player.answer("It will")
    train(player)
    go(player, 1)
    player.workspace.restart()
    player.answer(answer)
    assert graded(lab, player).questions[1] == points


def test_doing_an_earlier_task_again_does_not_spoil_a_later_one(tmp_path):
    lab, player = student_of(tmp_path, edited("only: []", "only: rate"))
    player.answer("It will")
    train(player)
    go(player, 2)
    train(player, rate=0.3)
    player.enter_step(player.fresh_preparation_for(0)(no_report))
    player.reopen_task()
    train(player, rate=0.3)
    assert graded(lab, player).tasks == {0: 1, 2: 1}


def test_pruning_and_retraining_are_borne_out(tmp_path):
    cut = "task: {goal: Cut., check: removed > 0.4, solution: [remove: 50]}"
    text = one_step(f"setup: {{source: moons, epochs: 20}}\ndo: train\nonly: []\n{cut}")
    text += "## Heal\n\n```yaml\nonly: []\ntask: {goal: Heal., check: retrained, solution: retrain}\n```\n"
    lab, player = student_of(tmp_path, text)
    perform(lab.steps[0].task.solution, player.workspace)
    player.observe()
    predicted = measure("predicted_error", player.workspace)
    stored = player.snapshots.workspace(player.record.task.snapshot, lambda _: player.workspace.run)
    assert measure("predicted_error", stored) == pytest.approx(predicted)
    go(player, 1)
    perform(lab.steps[1].task.solution, player.workspace)
    player.observe()
    assert (player.workspace.run.experiment.epochs, graded(lab, player).total) == (30, 2)


def test_a_network_is_not_taken_for_a_smaller_one(tmp_path):
    task = "task: {goal: Go., check: finished and hidden == 2, solution: [set: {hidden: 2}, train]}"
    lab, player = student_of(tmp_path, one_step(f"setup: {{source: xor, hidden: 8, epochs: 5}}\n{task}"))
    player.workspace.train()
    player.begin_showing()
    player.observe()
    player.record.task.passed, player.record.task.shown = True, False
    record = record_of(player.walkthrough, player.progress, player.snapshots)
    edit_snapshot(record, player.record.task.snapshot, change_setting(hidden=[2]), tmp_path)
    [flag] = Marker(lab).marks_of(record).flags
    assert "not the one that its settings describe" in flag.reason


@pytest.mark.parametrize("help_used", ["show me", "skipping", "none"])
def test_help_outlasts_beginning_afresh(tmp_path, help_used):
    lab = read(tmp_path)
    player = player_of(lab, Progress())
    player.answer("It will")
    if help_used == "show me":
        player.begin_showing()
    if help_used != "skipping":
        train(player)
    go(player, 1)
    if help_used == "show me":
        player.show_answer()
    else:
        player.answer("20" if help_used == "skipping" else "720")
    player = player_of(lab, player.progress.begun_afresh().begun_afresh())
    player.snapshots = SnapshotStore(tmp_path / "snapshots")
    player.answer("It will")
    train(player)
    go(player, 1)
    player.answer("720")
    count, page = int(help_used == "none"), hand_in(lab, player.progress)[0].html
    assert f"{count} of 2 tasks passed unaided" in page
    assert f"{count} of 2 questions right at the first try" in page
    assert graded(lab, player).total == 2 * count


def test_every_copy_of_a_lab_unpacks_to_one_place(students, tmp_path):
    copy = shutil.copy(students.scratch / "lab.zip", tmp_path / "lab (1).zip")
    assert unpack_lab(copy) == unpack_lab(students.scratch / "lab.zip")
    shutil.unpack_archive(copy, tmp_path / "by a browser")
    assert is_lab(tmp_path / "by a browser")
    assert read_walkthrough(unpack_lab(tmp_path / "by a browser")).is_student_copy
