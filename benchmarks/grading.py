"""Times `mlpsim grade` on a generated class, in which some hand-ins are edited, copied, cut short or doubled.

The lab is the example of docs/labs.md, with a task on the synthetic faces added. Each row is compared with
the points and flags that it should have. The peer is the time that the students' own work took.
"""

import argparse
import base64
import csv
import io
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from mlpsim.learning.threads import one_thread
from mlpsim.storage import Document
from mlpsim.storage.projects.project_file import write_document
from mlpsim.storage.report import Figure, write_report
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.hand_in import hand_in
from mlpsim.walkthroughs.labs.gradebook import points_on_offer
from mlpsim.walkthroughs.labs.lab_file import unpack_lab
from mlpsim.walkthroughs.labs.packing import pack_lab
from mlpsim.walkthroughs.labs.record import HandInRecord, record_of, section_holding
from mlpsim.walkthroughs.labs.rehearsal import rehearse
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.snapshots import Snapshot
from mlpsim.walkthroughs.staging import StepPreparer

FACES_STEP = """
## Faces

```yaml
setup: {source: drawn-faces, target: pose, hidden: 3, epochs: 60}
only: []
task:
  goal: Train it.
  check: finished and train_accuracy > 0.6
  solution: train
  points: 2
```
"""
SECOND_TASK = "Your turn"  # It is worth 4 points, and the question after it 1.
# Of every twelve students, the first ten are of these kinds, and the other two simply do the lab.
KINDS = (
    *("lender", "copied", "wrong answer", "unfinished", "claims a pass", "edited scores"),
    *("truncated", "duplicated", "resubmitted", "page edited"),
)


class Expected(NamedTuple):
    points: float | None
    flags: str = ""


def example_lab() -> str:
    manual = (Path(__file__).parents[1] / "docs" / "labs.md").read_text(encoding="utf-8")
    return re.findall(r"````markdown\n(.*?)````", manual, re.DOTALL)[0]


def edit_snapshot(record: HandInRecord, name: str, edit: Callable[[Document], object], scratch: Path) -> None:
    """Change a snapshot in a record, as a student who can program might."""
    document = Snapshot.read(base64.b64decode(record.snapshots[name])).document
    edit(document)
    write_document(document, scratch / "edited.zip")
    record.snapshots[name] = base64.b64encode((scratch / "edited.zip").read_bytes()).decode()


class GeneratedClass:
    """Packs a lab, and plays its student copy as one student after another."""

    def __init__(self, lab: Walkthrough, scratch: Path) -> None:
        self.lab, self.scratch, self.full_marks = lab, scratch, points_on_offer(lab)
        pack_lab(lab, scratch / "lab.zip")
        self.student_copy = read_walkthrough(unpack_lab(scratch / "lab.zip", scratch))
        picture = io.BytesIO()  # about as large as the figures of a real hand-in
        Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 400), np.uint8)).save(picture, "png")
        self._figures = [Figure("A figure", "", picture.getvalue())]

    def played(self, name: str, student_id: str, left_out: tuple[int, ...] = ()) -> Player:
        preparer = StepPreparer.for_student(self.student_copy, student_id)
        progress = Progress(student=name, student_id=student_id)
        return rehearse(self.lab, preparer, progress, self.scratch / "snapshots", left_out)

    def record(self, player: Player) -> HandInRecord:
        return record_of(player.walkthrough, player.progress.model_copy(deep=True), player.snapshots)

    def save(self, player: Player, path: Path, record: HandInRecord | None = None) -> None:
        record = record or self.record(player)
        sections = [*hand_in(player.walkthrough, record.progress), section_holding(record)]
        path.parent.mkdir(parents=True, exist_ok=True)
        write_report(player.workspace.project, path, self._figures, sections, self.lab.title)

    def export(self, count: int, folder: Path) -> dict[str, Expected]:
        """Write the hand-ins as Moodle exports them, and return what each student's row should say."""
        expected, earlier = {}, None
        for number in range(count):
            name, kind = f"Student {number:03}", (*KINDS, "honest", "honest")[number % 12]
            path = folder / f"{name}_{1000 + number}_assignsubmission_file" / "lab hand-in.html"
            if kind == "lender" and number + 1 == count:
                kind = "honest"
            left_out = (1,) if kind in ("unfinished", "claims a pass") else ()
            player = earlier if earlier and kind == "copied" else self.played(name, f"s{number}", left_out)
            expected[f"{name} ({1000 + number})"] = self._hand_in(kind, player, name, f"s{number}", path)
            earlier = player
        return expected

    def _hand_in(self, kind: str, player: Player, name: str, student_id: str, path: Path) -> Expected:
        record = self.record(player)
        records = record.progress.records
        # From a few students' first weights the lab's solution gets stuck, and the window does not pass it.
        has_passed = SECOND_TASK in records and records[SECOND_TASK].task.passed
        earned = self.full_marks if has_passed else self.full_marks - 5
        expected = Expected(earned)
        match kind:
            case "lender":
                expected = Expected(earned, "identical work")
            case "copied":  # Only the question with a fixed answer needs no run of the student's own.
                record.progress.student, record.progress.student_id = name, student_id
                expected = Expected(int(has_passed), "another student's seed, identical work")
            case "wrong answer":
                records["A cautious start"].ask.given = ["0.9"]
                expected = Expected(earned - 2)
            case "unfinished":
                expected = Expected(self.full_marks - 5)
            case "claims a pass":
                records[SECOND_TASK] = records["A cautious start"].model_copy(deep=True)
                expected = Expected(self.full_marks - 5, "not borne out")
            case "edited scores" if has_passed:
                edit_snapshot(record, records[SECOND_TASK].task.snapshot, _halve_error, self.scratch)
                expected = Expected(self.full_marks - 4, "not borne out")
            case "resubmitted":
                nothing_done = Progress(student=name, student_id=student_id)
                first_try = record_of(self.student_copy, nothing_done, player.snapshots)
                self.save(player, path.with_name("z first try.html"), first_try)
                record = self.record(player)
        self.save(player, path, record)
        page = path.read_bytes()
        if kind == "truncated":
            path.write_bytes(page[: page.index(b'"snapshots"') + 500])
            expected = Expected(None, "unreadable")
        elif kind == "duplicated":
            shutil.copy(path, path.with_name("lab hand-in (1).html"))
        elif kind == "page edited":
            path.write_bytes(page.replace(b"tasks passed unaided", b"tasks passed with distinction"))
        return expected


def _halve_error(snapshot: Document) -> None:
    snapshot["work"]["state"]["latest"]["scores"][0] /= 2


def wrong_rows(grades: Path, expected: dict[str, Expected]) -> list[str]:
    """Return a line for each student whose row is missing, or is not as expected."""
    with grades.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    found = {
        row["student"]: Expected(float(row["points"]) if row["points"] else None, row["flags"])
        for row in rows
    }
    return [
        f"{student}: {found.get(student)}, and not {expected.get(student)}"
        for student in sorted(found.keys() | expected.keys())
        if found.get(student) != expected.get(student)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=120)
    count = parser.parse_args().students
    with tempfile.TemporaryDirectory() as folder, one_thread():
        scratch = Path(folder)
        (scratch / "lab.md").write_text(example_lab() + FACES_STEP, encoding="utf-8")
        students = GeneratedClass(read_walkthrough(scratch / "lab.md"), scratch)
        began = time.perf_counter()
        expected = students.export(count, scratch / "export")
        working = time.perf_counter() - began
        export = Path(shutil.make_archive(str(scratch / "export"), "zip", scratch / "export"))
        began = time.perf_counter()
        command = [sys.executable, "-m", "mlpsim", "grade", "lab.md", export.name, "-o", "grades.csv"]
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        grading = time.perf_counter() - began
        wrong = wrong_rows(scratch / "grades.csv", expected)
        print(*wrong, f"{count - len(wrong)} of {count} students are graded rightly.", sep="\n")
        print(f"Grading {export.stat().st_size / 2**20:.0f} MB took {grading:.1f} s, from launch to exit.")
        print(
            f"That is {grading / working:.2f} times the {working:.1f} s of playing the lab as each student."
        )
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
