"""Takes one student through a walkthrough, and judges what they do in the workspace. Knows nothing of Qt."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import questions
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.expressions import Expression, value_text
from mlpsim.walkthroughs.format import Question, Step, StudentTask
from mlpsim.walkthroughs.progress import Progress, Reply, StepRecord
from mlpsim.walkthroughs.prose import blanks_in, filled
from mlpsim.walkthroughs.snapshots import SnapshotStore
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer, remembered_by
from mlpsim.walkthroughs.vocabulary import buttons

Part = Literal["predict", "task", "ask"]
Preparation = Callable[[Report], PreparedStep]  # slow, and safe on any thread


def waiting_part(step: Step, record: StepRecord) -> Part | None:
    """Return what the student has yet to do in a step. The parts come in this order."""
    if step.block.predict and not (record.predict.given or record.predict.shown):
        return "predict"
    if step.task and not record.task.done:
        return "task"
    answered = record.ask.shown or (record.ask.given and record.ask.right is not False)
    return "ask" if step.block.ask and (record.ask.reopened or not answered) else None


class Player:
    """Moving takes two calls: one returns the slow `Preparation`, and the other enters its result."""

    def __init__(
        self,
        preparer: StepPreparer,
        workspace: Workspace,
        progress: Progress,
        snapshots: SnapshotStore | None = None,
    ) -> None:
        self.snapshots = snapshots or SnapshotStore()
        self.preparer, self.walkthrough = preparer, preparer.walkthrough
        self.workspace, self.progress = workspace, progress
        keys = [step.key for step in self.walkthrough.steps]
        self.index = keys.index(progress.step) if progress.step in keys else 0
        while self.task_blocking(self.index):  # as after a new version of a lab has added a task
            self.index -= 1
        self.hint = ""  # about the latest attempt at the task
        self._as_left: dict[int, Workspace] = {}  # each step as the student left it
        self._as_found: Workspace | None = None  # this step as the student found it
        self._judged: tuple[object, ...] = ()
        self.showing = False

    @property
    def step(self) -> Step:
        return self.walkthrough.steps[self.index]

    @property
    def record(self) -> StepRecord:
        return self._record_of(self.step)

    @property
    def waiting(self) -> Part | None:
        return waiting_part(self.step, self.record)

    @property
    def resets_the_network(self) -> bool:
        """Whether this step starts again, untrained, the experiment that the step before it trained."""
        steps = self.walkthrough.steps
        if self.index == 0 or self.step.block.setup is None or self.step.block.do:
            return False
        since_setup = steps[self.walkthrough.setup_step_of(self.index - 1) : self.index]
        tasks = [step.task for step in since_setup if step.task]
        was_trained = any(task.trains or any(action.slow for action in task.solution) for task in tasks)
        return was_trained and since_setup[0].block.setup == self.step.block.setup

    def is_done(self, step: Step) -> bool:
        record = self.progress.records.get(step.key)
        return record is not None and waiting_part(step, record) is None

    def task_blocking(self, index: int) -> Step | None:
        """Return the step whose task must be passed before this one opens. Only a student copy has any."""
        steps = self.walkthrough.steps
        step, ask = steps[index], steps[index].block.ask
        needs_the_work = step.task or step.block.do or step.reads or (ask and not ask.free)
        if not (self.walkthrough.is_student_copy and needs_the_work):
            return None
        passes = self._passes()
        return next((steps[at] for at in self.walkthrough.tasks_leading_to(index) if at not in passes), None)

    def why_closed(self, index: int) -> str:
        """Return why the student cannot go to a step yet, or an empty string if the step is open."""
        blocking = self.task_blocking(index)
        if blocking is None:
            return ""
        title = self.walkthrough.steps[index].title
        return f"'{title}' needs your work in '{blocking.title}'. Pass that task first."

    def nearest_open_step(self, direction: int) -> int | None:
        """Return the nearest step after this one (1) or before it (-1) that the student can go to."""
        end = len(self.walkthrough.steps) if direction > 0 else -1
        places = range(self.index + direction, end, direction)
        return next((place for place in places if not self.task_blocking(place)), None)

    def fill(self, text: str) -> str:
        own = self.progress.remembered
        return filled(text, lambda blank: value_text(Expression.parse(blank).value(self.workspace, own)))

    def preparation_for(self, index: int) -> Preparation:
        """Prepare a step as it was left, or on from the student's own work, or else by the solutions."""
        if reason := self.why_closed(index):
            raise InputError(reason)
        if index in self._as_left and index != self.index:
            left = self._as_left[index]
            return lambda _: PreparedStep(index, left)
        follows = self._as_found and index == self.index + 1 and self.waiting in (None, "ask")
        to_do = not self._is_solved(index)
        if follows and to_do and not self.preparer.missing(index, self.progress.remembered):
            before = self.workspace.copy()
            return lambda report: self.preparer.entered(index, before, report)
        return self.preparation_by_solutions(index)

    def preparation_by_solutions(self, index: int) -> Preparation:
        """Prepare a step by the solutions. A task that is done is solved too, since the rest builds on it."""
        if self._is_solved(index):
            return self.solved_preparation_for(index)
        return self.fresh_preparation_for(index)

    def solved_preparation_for(self, index: int) -> Preparation:
        if self.walkthrough.is_student_copy:
            return self._preparation_by_passes(index, last_pass=index)
        known = dict(self.progress.remembered)
        return lambda report: self.preparer.replayed(index, known, report, solved=True)

    def fresh_preparation_for(self, index: int) -> Preparation:
        if self.walkthrough.is_student_copy:
            return self._preparation_by_passes(index, last_pass=index - 1)
        known = dict(self.progress.remembered)
        return lambda report: self.preparer.replayed(index, known, report)

    def preparation_for_solution(self) -> Preparation:
        """Prepare a workspace in which the solution works: this one if it does, or else the step afresh."""
        task, here, index = self._task, self.workspace.copy(), self.index
        known, afresh = dict(self.progress.remembered), self.fresh_preparation_for(index)

        def prepare(report: Report) -> PreparedStep:
            trial = here.copy()
            with suppress(InputError):
                perform(task.solution, trial, report)
                if task.check.holds(trial, known) and not trial.run.changes:
                    return PreparedStep(index, here)
            return afresh(report)

        return prepare

    def enter_step(self, prepared: PreparedStep) -> None:
        if self._as_found and prepared.index != self.index:
            self._as_left[self.index] = self.workspace.copy()
        self.index, self._as_found, self.showing = prepared.index, prepared.workspace, False
        self.workspace.become(prepared.workspace)
        self.progress.step = self.step.key
        for place in prepared.solutions_played:
            work = self._record_of(self.walkthrough.steps[place]).task
            work.solution_seen |= not (work.passed or work.shown)
        self.progress.remembered = {**prepared.remembered, **self.progress.remembered}
        if self.waiting or not self.record.text or not blanks_in(self.step.text):
            self.record.text = self.fill(self.step.text)
        self.hint, self._judged = "", self._attempt()
        self._open_part()

    def reopen_task(self) -> None:
        """Allow another try, so that a student who used Show me can still pass by their own hand."""
        self.record.task.done = False
        self._open_part()

    def reopen_question(self) -> None:
        """Let the student of a lab change an answer, on which no verdict has been given."""
        question, reply = self.step.block.ask, self.record.ask
        if self.walkthrough.is_student_copy and question and reply.given:
            reply.reopened, reply.draft = True, reply.given[-1] if question.free else ""
            self._open_part()

    def answer(self, given: str) -> None:
        """Answer the waiting prediction or question. Raise InputError for what is no answer at all."""
        question, reply = self._asked
        questions.check_form(question, questions.as_written(question, reply.choices, given))
        reply.given, reply.draft = [*reply.given, given.strip()], ""
        reply.reopened = False
        # Where a verdict follows, only the first answer is the student's own.
        is_marked = self.walkthrough.is_student_copy or len(reply.given) == 1
        if reply is self.record.ask and is_marked and not question.free:
            reply.snapshot = self._take_snapshot(last_pass=self.index)
        if reply is self.record.ask and not self.walkthrough.is_student_copy:
            self._grade(question, reply)
            if (hint := self._hint_for(question, reply)) is not None:
                reply.truth, reply.feedback = "", self.fill(hint or "Try again.")
        self._open_part()

    def pass_over_prediction(self) -> None:
        """Go on without a prediction, as a lecturer does. Its answer still comes when the task is done."""
        self.record.predict.shown = True
        self._open_part()

    def show_answer(self) -> None:
        question, reply = self._asked
        reply.shown, reply.feedback = True, self.fill(question.explain)
        reply.truth = self.fill(questions.right_answer(question, self.workspace, self.progress.remembered))
        self._open_part()

    def begin_showing(self) -> None:
        """Record that the solution is about to be performed, so that a pass is not the student's own."""
        self.showing, self.hint = True, ""
        self.record.task.shown |= not self.record.task.passed

    def observe(self, asked: bool = False) -> None:
        """Judge the task whenever training is at rest. `asked` means that the student wants a verdict."""
        if self.waiting != "task":
            return
        task, run = self._task, self.workspace.run
        if self.showing or task.check.holds(self.workspace, self.progress.remembered):
            self._pass(task)
            return
        fresh = self._attempt() != self._judged
        unfinished = task.trains_to_the_end and not (run.begun and run.stop_reason)
        if unfinished and (asked or fresh):
            self.hint = "Press **Train**, and let the run finish." if asked else ""
        elif asked or fresh:
            before, self.hint = self.hint, self.fill(self._task_hint(task, asked or task.trains_to_the_end))
            if self.hint and fresh and (task.trains or self.hint != before):
                self.record.task.hints.append(self.hint)
        self._judged = self._attempt()

    @property
    def _task(self) -> StudentTask:
        assert self.step.task
        return self.step.task

    @property
    def _asked(self) -> tuple[Question, Reply]:
        block, predicting = self.step.block, self.waiting == "predict"
        question = block.predict if predicting else block.ask
        assert question
        return question, self.record.predict if predicting else self.record.ask

    def _record_of(self, step: Step) -> StepRecord:
        if step.key not in self.progress.records:  # making a record for `setdefault` would be slow
            self.progress.records[step.key] = StepRecord()
        return self.progress.records[step.key]

    def _passes(self) -> dict[int, str]:
        """Return the name of the snapshot that passed each step's task, by the step's index."""
        records = enumerate(self.progress.records.get(step.key) for step in self.walkthrough.steps)
        return {place: record.task.snapshot for place, record in records if record and record.task.snapshot}

    def _preparation_by_passes(self, index: int, last_pass: int) -> Preparation:
        passes = {place: name for place, name in self._passes().items() if place <= last_pass}
        return lambda report: self.preparer.rebuilt(index, passes, self.snapshots, report)

    def _take_snapshot(self, last_pass: int) -> str:
        """Keep the work as it is, and note the passes up to that step, which a later try may replace."""
        name, steps = self.snapshots.add(self.workspace), self.walkthrough.steps
        passes = self._passes().items()
        self.progress.built_on[name] = {steps[at].key: passed for at, passed in passes if at <= last_pass}
        return name

    def _is_solved(self, index: int) -> bool:
        record = self.progress.records.get(self.walkthrough.steps[index].key)
        return record is not None and record.task.done

    def _attempt(self) -> tuple[object, ...]:
        """Return what tells one attempt from the next."""
        workspace, task = self.workspace, self.step.task
        if task and task.trains:
            return (workspace.run.state,)
        example = workspace.example if workspace.example_chosen else None
        return workspace.project, workspace.display, workspace.unit, example

    def _task_hint(self, task: StudentTask, needed: bool) -> str:
        for mistake in task.mistakes:
            if mistake.when.holds(self.workspace, self.progress.remembered):
                return mistake.hint
        if not needed:
            return ""
        return (
            task.hint
            or "The task is not done yet. Compare its goal with the figures at the top of the window."
        )

    def _open_part(self) -> None:
        """Fill the waiting part's text with the numbers of this moment, and set the locks."""
        if self.waiting == "task":
            self.record.task.goal = self.fill(self._task.goal)
        elif self.waiting:
            question, reply = self._asked
            reply.question = self.fill(question.question)
            reply.choices = [self.fill(choice.text) for choice in question.choices]
        self.workspace.locked = self.step.locked
        if self.walkthrough.is_student_copy:  # The grader has no data but the lab's.
            self.workspace.locked |= frozenset(PATH_KEYS)
        if self.waiting == "predict":
            self.workspace.locked |= frozenset(buttons()) - {"restart", "new-weights"}
        progress, steps = self.progress, self.walkthrough.steps
        progress.steps_done, progress.step_count = sum(map(self.is_done, steps)), len(steps)
        progress.finished |= progress.steps_done == len(steps)

    def _pass(self, task: StudentTask) -> None:
        assert self._as_found
        work, own, experiment = self.record.task, self.progress.remembered, self.workspace.run.experiment
        work.done, work.passed = True, work.passed or not self.showing
        self.hint, self.showing = "", False
        changed = experiment.differences(self._as_found.run.experiment)
        work.settings = {key: experiment.text(key) for key in changed}
        work.values = task.check.evidence(self.workspace, own)
        work.snapshot = self._take_snapshot(last_pass=self.index - 1)
        own |= remembered_by(task, self.workspace, own)
        work.feedback = self.fill(task.explain)
        if self.step.block.predict and not self.walkthrough.is_student_copy:
            self._grade(self.step.block.predict, self.record.predict)
        self._as_left = {index: left for index, left in self._as_left.items() if index < self.index}
        self._open_part()

    def _hint_for(self, question: Question, reply: Reply) -> str | None:
        given = questions.as_written(question, reply.choices, reply.given[-1])
        return questions.judge(question, given, self.workspace, self.progress.remembered)

    def _grade(self, question: Question, reply: Reply) -> None:
        reply.right = None
        if reply.given and not question.free:
            reply.right = self._hint_for(question, reply) is None
        reply.truth = self.fill(questions.right_answer(question, self.workspace, self.progress.remembered))
        reply.feedback = self.fill(question.explain)
