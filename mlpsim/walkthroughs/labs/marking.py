"""Marks one hand-in: it judges each task again from the stored work, and each answer by the lab's key."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.pruning.counts import RETRAINED
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.presets import ANY_FACES
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning import stopwatch
from mlpsim.storage.opening import DAMAGE
from mlpsim.walkthroughs import questions
from mlpsim.walkthroughs.format import Question, Walkthrough
from mlpsim.walkthroughs.labs.record import HandInRecord
from mlpsim.walkthroughs.labs.reference import Reference, ReferenceStep
from mlpsim.walkthroughs.labs.student_copy import lab_version
from mlpsim.walkthroughs.labs.verification import contradiction_in, first_network_of, weights_fingerprint
from mlpsim.walkthroughs.measures import Value
from mlpsim.walkthroughs.progress import Reply, StepRecord
from mlpsim.walkthroughs.snapshots import OtherExamplesError, Snapshot, SnapshotTooLargeError
from mlpsim.walkthroughs.staging import remembered_by, student_seed

MOST_SECONDS = 30  # for one hand-in
_MOST_ESSAY_CHARACTERS = 50_000


class FlagKind(StrEnum):
    UNREADABLE = "unreadable"
    NOT_BORNE_OUT = "not borne out"
    NOT_JUDGED = "not judged"
    OTHER_SEED = "another student's seed"
    IDENTICAL = "identical work"
    OTHER_VERSION = "another version"


class Flag(NamedTuple):
    kind: FlagKind
    reason: str


class RunOrigin(NamedTuple):
    """This says where a run's first weights came from, for comparing students."""

    seed: int
    first_weights: str  # a fingerprint
    is_drawn_by_seed: bool


@dataclass
class Marks:
    """Holds what one hand-in has earned. The keys are the indexes of the steps."""

    tasks: dict[int, float] = field(default_factory=dict)
    questions: dict[int, float] = field(default_factory=dict)
    essays: dict[int, str] = field(default_factory=dict)
    wrong_attempts: int = 0
    flags: list[Flag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    origins: set[RunOrigin] = field(default_factory=set)

    @property
    def total(self) -> float:
        return sum(self.tasks.values()) + sum(self.questions.values())


class _RejectedError(Exception):
    """Stored work cannot count."""

    def __init__(self, kind: FlagKind, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


class _VerifiedWork(NamedTuple):
    workspace: Workspace
    variables: dict[str, Value]  # what earlier tasks remembered, and the measures that are only reported
    reference: ReferenceStep


class Marker:
    """Marks the hand-ins of one lab."""

    def __init__(self, lab: Walkthrough) -> None:
        lab.check_has_solutions()
        self.lab, self.reference, self.version = lab, Reference(lab), lab_version(lab)

    def marks_of(self, record: HandInRecord) -> Marks:
        with np.errstate(all="ignore"):
            return _Marking(self, record).marks()


class _Marking:
    """Marks one record, and restores each of its snapshots at most once for a step."""

    def __init__(self, marker: Marker, record: HandInRecord) -> None:
        self._marker, self._steps, self._record = marker, marker.lab.steps, record
        self._marks = Marks()
        self._verified: dict[tuple[int, str], _VerifiedWork] = {}
        self._deadline = stopwatch.now() + MOST_SECONDS

    def marks(self) -> Marks:
        marks, record = self._marks, self._record
        if record.lab_version != self._marker.version:
            reason = "It was made with another version of the lab"
            if record.lab_title != self._marker.lab.title:
                reason = f"It was made with the lab '{record.lab_title[:80]}'"
            marks.flags.append(Flag(FlagKind.OTHER_VERSION, reason))
        for index, step in enumerate(self._steps):
            done = record.progress.records.get(step.key) or StepRecord()
            if step.block.task:
                marks.tasks[index] = 0
                marks.wrong_attempts += done.task.wrong_attempts
                with self._flagging(f"Task {index + 1}"):
                    marks.tasks[index] = step.block.task.points * self._passes_task(index, done)
            if step.block.ask and step.block.ask.free:
                essay = done.ask.draft.strip() or "".join(done.ask.given[-1:])
                marks.essays[index] = essay[:_MOST_ESSAY_CHARACTERS]
            elif question := step.block.ask:
                marks.questions[index] = 0
                with self._flagging(f"Question {index + 1}"):
                    marks.questions[index] = question.points * self._is_right(index, question, done.ask)
        return marks

    @contextmanager
    def _flagging(self, part: str) -> Iterator[None]:
        """Turn whatever keeps a part from being marked into a flag."""
        try:
            yield
        except _RejectedError as error:
            self._marks.flags.append(Flag(error.kind, f"{part}: {error}"))
        except SnapshotTooLargeError as error:
            self._marks.flags.append(Flag(FlagKind.NOT_JUDGED, f"{part}: {error}"))
        except OtherExamplesError as error:  # Only a student copy keeps students to the lab's data.
            kind = FlagKind.NOT_BORNE_OUT if self._record.from_student_copy else FlagKind.NOT_JUDGED
            self._marks.flags.append(Flag(kind, f"{part}: {error}"))
        except (*DAMAGE, AssertionError, OSError):
            reason = f"{part}: the stored work is damaged, or does not fit the lab"
            self._marks.flags.append(Flag(FlagKind.NOT_BORNE_OUT, reason))

    def _passes_task(self, index: int, done: StepRecord) -> bool:
        task = self._steps[index].task
        assert task
        if not done.task.passed:
            if done.task.shown:
                self._marks.notes.append(f"Task {index + 1} was done by Show me")
            return False
        work = self._work(index, done.task.snapshot)
        if not task.check.holds(work.workspace, work.variables):
            values = task.check.evidence(work.workspace, work.variables)
            listed = ", ".join(f"{name} {value[:40]}" for name, value in values.items())
            raise _RejectedError(
                FlagKind.NOT_BORNE_OUT, f"the stored work does not pass the check ({listed})"
            )
        if done.task.was_helped:
            self._marks.notes.append(f"Task {index + 1} was passed after seeing the solution")
        return not done.task.was_helped

    def _is_right(self, index: int, question: Question, reply: Reply) -> bool:
        if not reply.given:
            return False
        if reply.shown_earlier or reply.earlier_tries:
            self._marks.notes.append(f"Question {index + 1} was answered after a verdict or Show me")
            return False
        # Outside a student copy each answer gets a verdict, so only the first one is the student's own.
        given = reply.given[-1] if self._record.from_student_copy else reply.given[0]
        given = questions.as_written(question, reply.choices, given)
        if not question.depends_on_the_run:
            any_work = self._reference_step(0, ANY_FACES).solved
            return questions.judge(question, given, any_work, {}) is None
        candidates = self._work_asked_about(index, reply.snapshot)
        return any(
            questions.judge(question, given, each.workspace, each.variables) is None for each in candidates
        )

    def _work_asked_about(self, index: int, name: str) -> list[_VerifiedWork]:
        """Return the work that was open when the answer was given, and the work that passed the last task.

        The student may have tried other things between the two, and an answer about either is right.
        """
        at_answer, candidates = self._work(index, name, is_answer=True), []
        if at_answer.workspace.run.begun or not at_answer.reference.solved.run.begun:
            candidates.append(at_answer)  # Restart must not make every answer 0.
        passes = self._record.progress.built_on.get(name, {})
        for place in range(index, self._marker.lab.setup_step_of(index) - 1, -1):
            step = self._steps[place]
            if step.task and step.key in passes:
                passed = self._work(place, passes[step.key])
                candidates.append(passed._replace(variables=at_answer.variables | passed.variables))
            if step.task or step.block.do:
                break
        return candidates

    def _work(self, index: int, name: str, is_answer: bool = False) -> _VerifiedWork:
        """Return a snapshot's work with the values that it can read, or raise if it is not borne out.

        An answer can also read what the task of its own step has remembered.
        """
        if (index, name) not in self._verified:
            self._verified[index, name] = self._restored(index, name)
        work = self._verified[index, name]
        return work._replace(variables=self._remembered_for(index, name, is_answer) | work.variables)

    def _remembered_for(self, index: int, name: str, is_answer: bool) -> dict[str, Value]:
        """Work out the remembered values that a step reads, from the passes that a snapshot was built on."""
        progress, wanted = self._record.progress, set(self._steps[index].reads)
        passes = progress.built_on.get(name, {})
        remembered: dict[str, Value] = {}
        for place in range(index if is_answer else index - 1, -1, -1):
            step = self._steps[place]
            if not step.task or not (names := wanted & step.task.remember.keys()):
                continue
            wanted -= names
            if passed := passes.get(step.key):
                self._check_time()
                work = self._work(place, passed)
                values = remembered_by(step.task, work.workspace, work.variables)
            elif not self._record.from_student_copy:
                values = progress.remembered  # The task was skipped, and the values are its solution's.
            else:
                raise _RejectedError(
                    FlagKind.NOT_BORNE_OUT, f"it does not build on any work that passed task {place + 1}"
                )
            remembered |= {key: values[key] for key in names}
        return remembered

    def _restored(self, index: int, name: str) -> _VerifiedWork:
        self._check_time()
        if name not in self._record.snapshots:
            raise _RejectedError(FlagKind.NOT_BORNE_OUT, "the record holds no weights for it")
        snapshot = Snapshot.read(base64.b64decode(self._record.snapshots[name]))
        reference = self._reference_step(index, snapshot.faces)
        fixed = self._fixed_settings(reference)
        fixed_epochs = {"epochs": fixed.pop("epochs")} if "epochs" in fixed else {}
        for experiment in snapshot.experiments(reference.found):  # before any data is prepared as they say
            self._check_settings(dict(experiment), fixed)
        workspace = snapshot.workspace(reference.found)
        for run in dict.fromkeys([*workspace.project.runs, *workspace.project.whole_runs]):
            self._check_time()
            self._check_changes(run, fixed, reference)
            # Retraining after pruning raises the number of epochs, even while that is locked.
            marks = [*run.interventions, *reference.found.interventions]
            marks += [mark for record in workspace.project.notebook.records for mark in record.interventions]
            if not any(mark.text == RETRAINED for mark in marks):
                self._check_settings(dict(run.experiment), fixed_epochs)
            if contradiction := contradiction_in(run):
                raise _RejectedError(FlagKind.NOT_BORNE_OUT, contradiction)
            self._note_origin(run, reference)
        return _VerifiedWork(workspace, snapshot.reported, reference)

    def _reference_step(self, index: int, faces: str) -> ReferenceStep:
        """Return the step as the lab sets it up. The time that this takes is not the student's."""
        began = stopwatch.now()
        try:
            return self._marker.reference.step(index, faces)
        except InputError as error:
            raise _RejectedError(FlagKind.NOT_JUDGED, str(error).rstrip(".")) from error
        finally:
            self._deadline += stopwatch.now() - began

    def _fixed_settings(self, reference: ReferenceStep) -> dict[str, Any]:
        fixed = dict(reference.fixed)
        if "seed" in fixed and reference.has_setup_seed and self._marker.lab.has_student_seeds:
            fixed["seed"] = student_seed(self._record.progress.student_id)
        return fixed

    def _check_settings(self, settings: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        differing = sorted(key for key in fixed.keys() & settings.keys() if settings[key] != fixed[key])
        if "seed" in differing and self._marker.lab.has_student_seeds:
            self._marks.origins.add(RunOrigin(settings["seed"], "", is_drawn_by_seed=False))
            raise _RejectedError(FlagKind.OTHER_SEED, "its seed is not the one that the student's id draws")
        if differing:
            raise _RejectedError(FlagKind.NOT_BORNE_OUT, f"it changes the locked {', '.join(differing)}")

    def _check_changes(self, run: Run, fixed: Mapping[str, Any], reference: ReferenceStep) -> None:
        """Reject a locked setting that had another value for part of the run, unless the lab did that."""
        allowed = {change.key for change in reference.found.changes} | reference.assigned
        for change in run.changes:
            if change.key not in allowed:
                self._check_settings({change.key: change.old}, fixed)

    def _note_origin(self, run: Run, reference: ReferenceStep) -> None:
        if self._marker.lab.has_student_seeds and reference.has_setup_seed:
            first = weights_fingerprint(run.restore_points[0].state.network)
            is_drawn = first == weights_fingerprint(first_network_of(run))
            self._marks.origins.add(RunOrigin(run.experiment.seed, first, is_drawn))

    def _check_time(self) -> None:
        if stopwatch.now() > self._deadline:
            raise _RejectedError(
                FlagKind.NOT_JUDGED, f"the hand-in takes over {MOST_SECONDS} seconds to judge"
            )
