"""What a student has done in a walkthrough. The field names are the stored format."""

import hashlib
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from mlpsim.errors import InputError
from mlpsim.storage.atomic import replacing
from mlpsim.storage.folders import config_folder
from mlpsim.walkthroughs.course import course

VERSION = 1


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants", defer_build=True)


class Reply(_Stored):
    """Records the student's answers to a question or a prediction."""

    question: str = ""  # as it was put, with the student's numbers in it
    choices: list[str] = []
    given: list[str] = []  # every answer, in order
    right: bool | None = None  # None for free text, and for a prediction until its run is over
    shown: bool = False
    truth: str = ""  # the right answer, once it is known
    feedback: str = ""
    draft: str = ""  # free text that is typed, and not yet given as the answer
    reopened: bool = False  # whether the student of a lab is changing the answer
    snapshot: str = ""  # the name of the work as it was when the answer that is marked was given
    # These two tell what happened before the walkthrough was begun afresh.
    shown_earlier: bool = False
    earlier_tries: int = 0

    @property
    def was_helped(self) -> bool:
        """Whether the student has been shown the answer, or has had a verdict on it in an earlier sitting."""
        return self.shown or self.shown_earlier or self.earlier_tries > 0

    def begun_afresh(self, keeps_tries: bool) -> "Reply":
        """Return an empty reply that remembers the help. A right first answer has told nothing new."""
        tries = 0
        if keeps_tries:
            tries = len(self.given) - bool(self.right)
        return Reply(shown_earlier=self.shown or self.shown_earlier, earlier_tries=self.earlier_tries + tries)


class TaskRecord(_Stored):
    """Records the student's work on a task."""

    goal: str = ""
    done: bool = False  # until the student takes it up again
    passed: bool = False  # by the student's own hand
    shown: bool = False
    hints: list[str] = []  # one for each wrong attempt
    feedback: str = ""
    settings: dict[str, str] = {}  # those the student changed
    values: dict[str, str] = {}  # those the check read
    snapshot: str = ""  # the name of the work that passed last
    # Whether the solution was on show before the task was passed: in an earlier sitting, or after a skip.
    solution_seen: bool = False
    earlier_tries: int = 0  # the wrong attempts before the walkthrough was begun afresh

    @property
    def was_helped(self) -> bool:
        return self.shown or self.solution_seen

    @property
    def wrong_attempts(self) -> int:
        return self.earlier_tries + len(self.hints)


class StepRecord(_Stored):
    text: str = ""  # the step's, with the student's numbers in it
    predict: Reply = Reply()
    task: TaskRecord = TaskRecord()
    ask: Reply = Reply()

    def begun_afresh(self) -> "StepRecord":
        """Return an empty record that remembers the help that was used."""
        return StepRecord(
            predict=self.predict.begun_afresh(keeps_tries=self.predict.right is not None),
            task=TaskRecord(solution_seen=self.task.was_helped, earlier_tries=self.task.wrong_attempts),
            ask=self.ask.begun_afresh(keeps_tries=self.ask.right is not None),
        )


class _Versioned(_Stored):
    version: int = VERSION


class Progress(_Versioned):
    student: str = ""
    student_id: str = ""
    step: str = ""  # by `Step.key`, as the records are, which survives an author's adding steps
    saved_for: str = ""  # marks the step that the project beside this file belongs to
    finished: bool = False
    steps_done: int = 0  # These two are for the menu, which does not read the walkthrough's steps.
    step_count: int = 0
    records: dict[str, StepRecord] = {}
    remembered: dict[str, bool | float | str] = {}
    # For each snapshot, the snapshots that had passed the tasks up to it when it was taken, by `Step.key`.
    built_on: dict[str, dict[str, str]] = {}

    def begun_afresh(self) -> "Progress":
        """Return the progress at the first step, without answers. Help that was used is remembered."""
        records = {key: record.begun_afresh() for key, record in self.records.items()}
        helped = {key: record for key, record in records.items() if record != StepRecord()}
        return Progress(student=self.student, student_id=self.student_id, records=helped)

    def snapshots_in_use(self) -> set[str]:
        """Return the names of the snapshots that the records need, with those that they were built on."""
        waiting = [part.snapshot for record in self.records.values() for part in (record.task, record.ask)]
        names: set[str] = set()
        while waiting:
            name = waiting.pop()
            if name and name not in names:
                names.add(name)
                waiting += self.built_on.get(name, {}).values()
        return names


def progress_path(walkthrough: Path, suffix: str = ".json") -> Path:
    """Name the file after a course lesson, so that it survives a new installation, or else after the path."""
    ours = [name for name, entry in course().items() if entry.path == walkthrough]
    place = hashlib.sha256(os.fsencode(walkthrough.resolve())).hexdigest()[:12]
    stem = ours[0] if ours else f"{walkthrough.stem}-{place}"
    return config_folder() / "progress" / (stem + suffix)


def load_progress(walkthrough: Path) -> Progress:
    path = progress_path(walkthrough)
    try:
        content = path.read_bytes()
        if _Versioned.model_validate_json(content).version > VERSION:
            raise InputError(f"The progress in {path} was saved by a newer mlpsim. Update mlpsim to go on.")
        return Progress.model_validate_json(content)
    except FileNotFoundError:
        return Progress()
    except (OSError, ValidationError) as error:
        raise InputError(f"The progress in {path} cannot be read. Move that file to begin afresh.") from error


def completion_status(walkthrough: Path) -> str:
    """Return how far the student has come, such as "2 of 7 steps" or "done", for a list of walkthroughs."""
    try:
        progress = load_progress(walkthrough)
    except InputError:
        return ""
    if progress.finished:
        return "done"
    if progress.steps_done:
        return f"{progress.steps_done} of {progress.step_count} steps"
    return "begun" if progress.records else ""


class ProgressFile:
    """Saves one window's progress to a file that other windows may write to as well."""

    def __init__(self, walkthrough: Path, loaded: Progress) -> None:
        self._walkthrough, self._last_saved = walkthrough, loaded.model_copy(deep=True)

    def save(self, progress: Progress) -> None:
        """Store what this window has changed since its last save, and leave the rest as the file has it."""
        stored = load_progress(self._walkthrough)
        before = self._last_saved.model_dump()
        for title in progress.records.keys() - self._last_saved.records.keys():
            before["records"][title] = StepRecord().model_dump()
        merged = _merged(before, progress.model_dump(), stored.model_dump())
        place = {"step": progress.step, "saved_for": progress.saved_for}
        save_progress(Progress.model_validate(merged | place), self._walkthrough)
        self._last_saved = progress


def _merged(before: Any, ours: Any, theirs: Any) -> Any:
    """Return `theirs` with the changes from `before` to `ours`. Answers that both have added are all kept."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and isinstance(before, dict):
        merged = {key: value for key, value in theirs.items() if key in ours or key not in before}
        for key, value in ours.items():
            if value != before.get(key):
                merged[key] = _merged(before.get(key), value, theirs.get(key))
                if key in ("given", "hints") and value[: len(before[key])] == before[key]:
                    merged[key] = theirs[key] + value[len(before[key]) :]
        return merged
    return ours


def save_progress(progress: Progress, walkthrough: Path) -> None:
    with replacing(progress_path(walkthrough), make_folder=True) as stream:
        stream.write(progress.model_dump_json(indent=1).encode())
