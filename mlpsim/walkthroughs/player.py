"""Takes one student through a walkthrough, and judges what they do in the workspace. Knows nothing of Qt."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import questions
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.expressions import Expression, shown
from mlpsim.walkthroughs.format import Question, Step, StudentTask
from mlpsim.walkthroughs.progress import Progress, Reply, StepRecord
from mlpsim.walkthroughs.prose import blanks_in, filled
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer, remembered_by
from mlpsim.walkthroughs.vocabulary import buttons

Part = Literal["predict", "task", "ask"]
Preparation = Callable[[Report], PreparedStep]  # slow, and safe on any thread


def waiting_part(step: Step, record: StepRecord) -> Part | None:
    """What the student has yet to do in a step. The parts come in this order."""
    if step.block.predict and not record.predict.given:
        return "predict"
    if step.task and not record.task.done:
        return "task"
    answered = record.ask.shown or (record.ask.given and record.ask.right is not False)
    return "ask" if step.block.ask and not answered else None


class Player:
    """Moving takes two calls: `way_to` gives the slow work, and `arrive` takes its result."""

    def __init__(self, stagehand: StepPreparer, workspace: Workspace, progress: Progress) -> None:
        self.stagehand, self.walkthrough = stagehand, stagehand.walkthrough
        self.workspace, self.progress = workspace, progress
        titles = [step.title for step in self.walkthrough.steps]
        self.index = titles.index(progress.step) if progress.step in titles else 0
        self.hint = ""  # about the latest attempt at the task
        self._left: dict[int, Workspace] = {}  # each step as the student left it
        self._found: Workspace | None = None  # this step as the student found it
        self._judged: tuple[object, ...] = ()
        self.showing = False

    @property
    def step(self) -> Step:
        return self.walkthrough.steps[self.index]

    @property
    def record(self) -> StepRecord:
        return self.progress.records.setdefault(self.step.title, StepRecord())

    @property
    def waiting(self) -> Part | None:
        return waiting_part(self.step, self.record)

    def is_done(self, step: Step) -> bool:
        record = self.progress.records.get(step.title)
        return record is not None and waiting_part(step, record) is None

    def fill(self, text: str) -> str:
        own = self.progress.remembered
        return filled(text, lambda blank: shown(Expression.parse(blank).value(self.workspace, own)))

    def way_to(self, index: int) -> Preparation:
        """Back to a step as it was left, on from the student's own work, or else by the solutions."""
        if index in self._left and index != self.index:
            left = self._left[index]
            return lambda _: PreparedStep(index, left)
        follows = self._found and index == self.index + 1 and self.waiting in (None, "ask")
        to_do = not self._is_solved(index)
        if follows and to_do and not self.stagehand.missing(index, self.progress.remembered):
            before = self.workspace.copy()
            return lambda report: self.stagehand.entered(index, before, report)
        return self.replayed_way_to(index)

    def replayed_way_to(self, index: int) -> Preparation:
        """A task that is done is found done, since its question and the next step go on from there."""
        known, solved = dict(self.progress.remembered), self._is_solved(index)
        return lambda report: self.stagehand.replayed(index, known, report, solved)

    def fresh_way_to(self, index: int) -> Preparation:
        known = dict(self.progress.remembered)
        return lambda report: self.stagehand.replayed(index, known, report)

    def way_to_solution(self) -> Preparation:
        """To where the solution works: here if it does, and otherwise the step afresh."""
        task, here, index = self._task, self.workspace.copy(), self.index
        known, afresh = dict(self.progress.remembered), self.fresh_way_to(index)

        def prepare(report: Report) -> PreparedStep:
            trial = here.copy()
            with suppress(InputError):
                perform(task.solution, trial, report)
                if task.check.holds(trial, known) and not trial.run.changes:
                    return PreparedStep(index, here)
            return afresh(report)

        return prepare

    def arrive(self, stage: PreparedStep) -> None:
        if self._found and stage.index != self.index:
            self._left[self.index] = self.workspace.copy()
        self.index, self._found, self.showing = stage.index, stage.workspace, False
        self.workspace.become(stage.workspace)
        self.progress.step = self.step.title
        self.progress.remembered = {**stage.remembered, **self.progress.remembered}
        if self.waiting or not self.record.text or not blanks_in(self.step.text):
            self.record.text = self.fill(self.step.text)
        self.hint, self._judged = "", self._attempt()
        self._open_part()

    def reopen_task(self) -> None:
        """For another try, which can add a pass of one's own to a Show me."""
        self.record.task.done = False
        self._open_part()

    def answer(self, given: str) -> None:
        """To the prediction or question that is waiting. Raises InputError for what is no answer at all."""
        question, reply = self._asked
        questions.check_form(question, _as_written(question, reply, given))
        reply.given, reply.draft = [*reply.given, given.strip()], ""
        if reply is self.record.ask:
            self._settle(question, reply)
            if (hint := self._hint_for(question, reply)) is not None:
                reply.truth, reply.feedback = "", self.fill(hint or "Try again.")
        self._open_part()

    def show_answer(self) -> None:
        question, reply = self._asked
        reply.shown, reply.feedback = True, self.fill(question.explain)
        reply.truth = self.fill(questions.right_answer(question, self.workspace, self.progress.remembered))
        self._open_part()

    def begin_showing(self) -> None:
        """The solution is about to be performed, so a pass is not the student's own."""
        self.showing, self.hint, self.record.task.shown = True, "", True

    def observe(self, asked: bool = False) -> None:
        """Judges the task. Call it whenever training is at rest; `asked` if the student wants a verdict."""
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
            self.record.task.hints += (
                [self.hint] if self.hint and fresh and (task.trains or self.hint != before) else []
            )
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

    def _is_solved(self, index: int) -> bool:
        record = self.progress.records.get(self.walkthrough.steps[index].title)
        return record is not None and record.task.done

    def _attempt(self) -> tuple[object, ...]:
        """What tells one attempt from the next."""
        workspace, task = self.workspace, self.step.task
        if task and task.trains:
            return (workspace.run.state,)
        return (
            workspace.project,
            workspace.display,
            workspace.unit,
            workspace.example_chosen and workspace.example,
        )

    def _task_hint(self, task: StudentTask, needed: bool) -> str:
        for mistake in task.mistakes:
            if mistake.when.holds(self.workspace, self.progress.remembered):
                return mistake.hint
        return task.hint or "Not yet. Read the task again." if needed else ""

    def _open_part(self) -> None:
        """Words the part that is waiting with the numbers of this moment, and sets the locks."""
        if self.waiting == "task":
            self.record.task.goal = self.fill(self._task.goal)
        elif self.waiting:
            question, reply = self._asked
            reply.question = self.fill(question.question)
            reply.choices = [self.fill(choice.text) for choice in question.choices]
        extra = (
            frozenset(buttons()) - {"restart", "new-weights"} if self.waiting == "predict" else frozenset()
        )
        self.workspace.locked = self.step.locked | extra
        self.progress.finished |= all(map(self.is_done, self.walkthrough.steps))

    def _pass(self, task: StudentTask) -> None:
        assert self._found
        work, own, experiment = self.record.task, self.progress.remembered, self.workspace.run.experiment
        work.done, work.passed = True, work.passed or not self.showing
        self.hint, self.showing = "", False
        work.settings = {
            key: experiment.text(key) for key in experiment.differences(self._found.run.experiment)
        }
        work.values = task.check.evidence(self.workspace, own)
        own |= remembered_by(task, self.workspace, own)
        work.feedback = self.fill(task.explain)
        if self.step.block.predict:
            self._settle(self.step.block.predict, self.record.predict)
        self._left = {index: left for index, left in self._left.items() if index < self.index}
        self._open_part()

    def _hint_for(self, question: Question, reply: Reply) -> str | None:
        given = _as_written(question, reply, reply.given[-1])
        return questions.judge(question, given, self.workspace, self.progress.remembered)

    def _settle(self, question: Question, reply: Reply) -> None:
        reply.right = None if question.free else self._hint_for(question, reply) is None
        reply.truth = self.fill(questions.right_answer(question, self.workspace, self.progress.remembered))
        reply.feedback = self.fill(question.explain)


def _as_written(question: Question, reply: Reply, given: str) -> str:
    """A choice as the file has it, before its blanks were filled."""
    return dict(zip(reply.choices, (choice.text for choice in question.choices), strict=False)).get(
        given, given
    )
