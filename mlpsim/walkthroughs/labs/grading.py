"""Grades a class: it marks each student's latest hand-in, and compares the students' work."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mlpsim.data.tables.columns import first_few
from mlpsim.errors import InputError
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.hand_in import student_label
from mlpsim.walkthroughs.labs.marking import Flag, FlagKind, Marker, Marks
from mlpsim.walkthroughs.labs.record import read_record, student_on_page
from mlpsim.walkthroughs.labs.student_copy import student_text
from mlpsim.walkthroughs.labs.submissions import SubmittedFile, Submitter, submitted_files
from mlpsim.walkthroughs.staging import SEEDS_PER_STUDENT, plain_id, student_seed

_NEVER = datetime.min.replace(tzinfo=UTC)
_MOST_PAGES_PER_STUDENT = 20
_MOST_NAME_CHARACTERS = 200
_FEWEST_ESSAY_WORDS = 25  # Two students may well give a shorter answer in the same words.


@dataclass(eq=False)
class Grade:
    """Holds what was made of one file. The file that counts for a student makes that student's row."""

    file: str
    submitter: Submitter
    marks: Marks = field(default_factory=Marks)
    is_readable: bool = False
    is_of_this_lab: bool = False
    name: str = ""
    student_id: str = ""
    other_name_on_page: str = ""  # what the page shows, if that is not the record's name and id
    saved_at: datetime = _NEVER
    snapshots: frozenset[str] = frozenset()  # These names are random, so only a copy shares one.

    @property
    def student(self) -> str:
        """Who handed it in, by the most trustworthy name that there is."""
        return self.submitter.name or self.other_name_on_page or self.name or self.student_id or self.file

    def flag(self, kind: FlagKind, reason: str) -> None:
        if Flag(kind, reason) not in self.marks.flags:
            self.marks.flags.append(Flag(kind, reason))


@dataclass(frozen=True)
class ClassGrades:
    rows: list[Grade]
    passed_over: list[str]  # the files that are no web pages


def grade_class(lab: Walkthrough, source: Path, on_file: Callable[[], object] | None = None) -> ClassGrades:
    """Grade the hand-ins in a folder or zip. `on_file` is called after each file."""
    marker, grades, passed_over = Marker(lab), [], []
    pages: Counter[str] = Counter()
    for file in submitted_files(source):
        submitter = file.submitter
        pages[submitter.name] += file.page is not None
        if submitter.name and pages[submitter.name] > _MOST_PAGES_PER_STUDENT:
            fault = f"the student has handed in more than {_MOST_PAGES_PER_STUDENT} pages"
            file = SubmittedFile(file.path, fault=fault)
        is_other_kind = file.page is None and not file.fault
        if is_other_kind:
            passed_over.append(str(file.path))
        if submitter.name or not is_other_kind:
            grades.append(_graded(file, marker))
        if on_file:
            on_file()
    if not grades:
        raise InputError(f"{source} holds no hand-ins. They are web pages, saved by Save the hand-in.")
    rows = sorted(map(_counting_file, _by_student(grades)), key=lambda row: row.student.casefold())
    _flag_identical_work(rows, lab)
    if lab.has_student_seeds:
        _flag_borrowed_seeds([row for row in rows if row.is_readable])
    return ClassGrades(rows, passed_over)


def _graded(file: SubmittedFile, marker: Marker) -> Grade:
    grade = Grade(str(file.path), file.submitter)
    try:
        if file.page is None:
            raise InputError(file.fault or "it is not a web page")
        record = read_record(file.page)
    except InputError as error:
        grade.flag(FlagKind.UNREADABLE, f"{file.path.name} cannot be graded: {error}")
        return grade
    progress = record.progress
    grade.marks, grade.is_readable, grade.saved_at = marker.marks_of(record), True, record.saved_at
    grade.is_of_this_lab = record.lab_title == marker.lab.title
    grade.name, grade.student_id = _one_line(progress.student), _one_line(progress.student_id)
    grade.snapshots = frozenset(record.snapshots)
    on_page = _one_line(student_on_page(file.page))
    # Only ASCII is compared, since a browser may have saved the page in another encoding.
    if on_page and _ascii_part(on_page) != _ascii_part(_one_line(student_label(progress))):
        grade.other_name_on_page = on_page
        grade.marks.notes.append(f"The page shows the name {on_page}, which is not the record's")
    return grade


def _one_line(text: str) -> str:
    return " ".join(text[:_MOST_NAME_CHARACTERS].split())


def _ascii_part(text: str) -> list[bytes]:
    return text.encode("ascii", "ignore").split()


def _by_student(grades: list[Grade]) -> Iterable[list[Grade]]:
    ids: dict[str, set[str]] = defaultdict(set)
    for grade in grades:
        if grade.student_id:
            ids[grade.submitter.name].add(plain_id(grade.student_id))
    groups: dict[str, list[Grade]] = defaultdict(list)
    for grade in grades:
        if len(ids[grade.submitter.name]) > 2:  # The files' names only look like a platform's.
            grade.submitter = Submitter()
        own_id = plain_id(grade.student_id)
        groups[grade.submitter.name or grade.other_name_on_page or own_id or grade.student].append(grade)
    return groups.values()


def _counting_file(grades: list[Grade]) -> Grade:
    """Return the student's latest hand-in that can be read, with notes on the other files."""
    counting = max(
        grades,
        key=lambda each: (each.is_readable, each.is_of_this_lab, each.submitter.attempt, each.saved_at),
    )
    others = [grade for grade in grades if grade is not counting]
    if superseded := [Path(grade.file).name for grade in others if grade.is_readable]:
        counting.marks.notes.append(f"The latest hand-in counts, and not {first_few(superseded)}")
    if unread := [Path(grade.file).name for grade in others if not grade.is_readable]:
        counting.marks.notes.append(f"Not graded: {first_few(unread)}")
    for other in others:
        # Without a platform's names, a copy that still has the first student's id looks like a resubmission.
        is_renamed = other.is_readable and other.name.casefold() != counting.name.casefold()
        if is_renamed and other.name and not counting.submitter.name:
            counting.marks.notes.append(f"{Path(other.file).name} has this id under the name {other.name}")
    return counting


def _flag_identical_work(rows: list[Grade], lab: Walkthrough) -> None:
    """Flag students who share a snapshot or a long essay. Equal weights alone are no sign of copying."""
    lab_words = " ".join(student_text(lab).casefold().split())
    sharing: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for row in rows:
        for name in sorted(row.snapshots):
            sharing["The stored work", name].append(row)
        for index, essay in row.marks.essays.items():
            words = essay.casefold().split()
            if len(words) >= _FEWEST_ESSAY_WORDS and " ".join(words) not in lab_words:
                sharing[f"Essay {index + 1}", " ".join(words)].append(row)
    for (what, _), group in sharing.items():
        for row in group:
            # One who corrects the id and hands in again has two rows under one name.
            if others := [other.student for other in group if other.student != row.student]:
                row.flag(FlagKind.IDENTICAL, f"{what} is the same as that of {first_few(others)}")


def _flag_borrowed_seeds(rows: list[Grade]) -> None:
    """Flag a run whose seed, or whose first weights, belong to the id of another student."""
    owners: dict[int, list[Grade]] = defaultdict(list)
    for row in rows:
        owners[student_seed(row.student_id)].append(row)
    drawn_for = {
        origin.first_weights: row
        for row in rows
        for origin in row.marks.origins
        if origin.first_weights and origin.is_drawn_by_seed and row in owners.get(_range_of(origin.seed), [])
    }
    for row in rows:
        own_seed = student_seed(row.student_id)
        for other in owners[own_seed]:
            if other is not row and plain_id(other.student_id) == plain_id(row.student_id):
                row.flag(FlagKind.OTHER_SEED, f"{other.student} has given the same id")
        for origin in sorted(row.marks.origins):
            lenders = [] if _range_of(origin.seed) == own_seed else owners.get(_range_of(origin.seed), [])
            if not origin.is_drawn_by_seed and origin.first_weights in drawn_for:
                lenders = [drawn_for[origin.first_weights]]
            if names := [lender.student for lender in lenders if lender is not row]:
                row.flag(FlagKind.OTHER_SEED, f"A run begins from the seed of {first_few(names)}")


def _range_of(seed: int) -> int:
    """Return the first seed of the student's range that holds this one."""
    return seed - seed % SEEDS_PER_STUDENT
