"""Plays a walkthrough without a display, as students who make each mistake and who pass in every way."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mlpsim.data.dataset import no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.view_options.training import train_layout
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import other_ways, questions
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.expressions import Expression
from mlpsim.walkthroughs.format import Mistake, Question, Walkthrough
from mlpsim.walkthroughs.glossary import find_term, glossary
from mlpsim.walkthroughs.measures import Value
from mlpsim.walkthroughs.other_ways import Way
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer, remembered_by

SHARE_OF_SEEDS = 0.9
Fault = tuple[str, str]  # what is wrong, and the values that show it
Values = Mapping[str, Value]


@dataclass(frozen=True)
class CheckOptions:
    """Says how much of a walkthrough to check, and where to send what is not a fault."""

    steps: Sequence[int] = ()  # the indexes of the steps to play, or none for all of them
    tries_other_ways: bool = True
    combinations: int = other_ways.MOST_COMBINATIONS
    # Only the window's pages know which views a tab has for a run. Without this, `views` is not checked.
    views_on_tab: Callable[[Workspace], Collection[str]] | None = None
    # This gets what is a fault only from version 2 of the format, when the walkthrough is of version 1.
    warn: Callable[[str], None] | None = None
    # This gets what the student finds at each step, and every way that passes it.
    narrate: Callable[[str], None] | None = None


def check(walkthrough: Walkthrough, seeds: int = 1, options: CheckOptions | None = None) -> list[str]:
    """Return the faults. None may occur with the file's own seed, and each may for one other seed in ten."""
    walkthrough.check_has_solutions()
    options = options or CheckOptions()
    own = dict(_play(StepPreparer(walkthrough), options))
    faults = [f"{what}{values}" for what, values in own.items()]
    counts = Counter(own.keys())
    examples: dict[str, str] = {}
    solutions_only = replace(options, tries_other_ways=False, warn=None, narrate=None)
    for seed in range(2, seeds + 1):
        found = dict(_play(StepPreparer(walkthrough, overrides={"seed": seed}), solutions_only))
        counts.update(found.keys())
        examples |= {what: f"{values} with seed {seed}" for what, values in found.items()}
    return faults + [
        f"{what} for {count} seeds of {seeds}, such as{examples[what]}"
        for what, count in counts.items()
        if what not in own and seeds - count < SHARE_OF_SEEDS * seeds - 1e-9
    ]


def _play(preparer: StepPreparer, options: CheckOptions) -> Iterator[Fault]:
    walkthrough = preparer.walkthrough
    player: Player | None = None
    try:
        for index in options.steps or range(len(walkthrough.steps)):
            if player and index == player.index + 1:
                prepared = player.preparation_for(index)(no_report)
            else:
                prepared = preparer.replayed(index, {})
                player = Player(preparer, prepared.workspace.copy(), Progress())
            player.enter_step(prepared)
            with preparer.locating_errors_at(player.step):
                faults = list(_StepChecker(player, options).faults())
            for what, values in faults:
                yield _located(player, what), values
    except InputError as error:
        yield str(error), ""


def _located(player: Player, what: str) -> str:
    return f"{player.walkthrough.path}, line {player.step.line}: In '{player.step.title}', {what}"


class _StepChecker:
    """Plays the step that a player has just entered, and leaves it done by its solution."""

    def __init__(self, player: Player, options: CheckOptions) -> None:
        self._player, self._options, self._step = player, options, player.step
        self._is_strict = player.walkthrough.version >= 2
        self._found = player.workspace.copy()
        self._found.locked = self._step.locked  # without the locks that hold until a prediction is made
        self._known = dict(player.progress.remembered)

    def faults(self) -> Iterator[Fault]:
        player, block = self._player, self._step.block
        self._narrate(f"Step {player.index + 1}, '{self._step.title}', opens on {_on_screen(self._found)}.")
        yield from self._hidden_spotlights()
        yield from _false_claims(block.given, self._found, self._known)
        yield from self._from_version_2(self._unknown_terms())
        if self._is_strict and player.resets_the_network and not block.given:
            advice = "If the text allows for that, write 'given: epoch == 0'. Otherwise leave out the setup"
            yield f"the setup resets the network that the student has just worked on. {advice}", ""
        if block.predict:
            player.answer([*player.record.predict.choices, "0"][0])
        task_faults = list(self._play_task())
        yield from task_faults
        solved, remembered = player.workspace, player.progress.remembered
        outcome_faults = list(self._faults_of_outcome(solved, remembered))
        yield from outcome_faults
        yield from _false_claims(block.solution_claims, solved, remembered)
        yield from self._absent_views()
        if self._step.task and self._options.tries_other_ways and not task_faults and not outcome_faults:
            yield from self._from_version_2(self._try_other_ways())
        if block.ask:
            player.show_answer()

    def _narrate(self, line: str) -> None:
        if self._options.narrate:
            self._options.narrate(line)

    def _from_version_2(self, faults: Iterator[Fault]) -> Iterator[Fault]:
        """Yield these faults, or pass them on as warnings if the walkthrough is of version 1."""
        if self._is_strict:
            yield from faults
        elif self._options.warn:
            for what, values in faults:
                self._options.warn(_located(self._player, what) + values)

    def _hidden_spotlights(self) -> Iterator[Fault]:
        workspace = self._found
        for name in self._step.block.spotlight:
            if name in Experiment.controls() and (reason := why_unused(name, workspace.run)):
                yield f"the spotlight is on a hidden setting. {reason}", ""
            shown = {f"{view}-view" for _, views in train_layout(workspace.run)[1] for view in views}
            on_train = VIEWS.get(name.removesuffix("-view"), ("",))[0] == "train" == workspace.display.tab
            if name.endswith("-view") and on_train and name not in shown:
                yield f"the spotlight is on {name}, and this data shows only {', '.join(sorted(shown))}", ""

    def _absent_views(self) -> Iterator[Fault]:
        """Yield a fault for each view that the step's tab has neither before nor after the solution."""
        views_on_tab = self._options.views_on_tab
        if not (self._step.block.views and views_on_tab):
            return
        present = {*views_on_tab(self._found), *views_on_tab(self._player.workspace)}
        for view in self._step.block.views:
            if view not in present:
                others = ", ".join(sorted(present)) or "no views"
                yield f"the view '{view}' does not apply. The {self._found.display.tab} tab has {others}", ""

    def _unknown_terms(self) -> Iterator[Fault]:
        for words in sorted(self._step.terms):
            if find_term(words) is None:
                error = unknown_name("glossary term", words, glossary())
                yield f"[[{words}]] leads nowhere. {str(error).split(' Choose from')[0]}", ""

    def _play_task(self) -> Iterator[Fault]:
        player, task = self._player, self._step.task
        if not task:
            return
        if task.check.holds(self._found, self._known):
            yield "the task is passed before anything is done", _values(task.check, self._found, self._known)
        for mistake in task.mistakes:
            yield from _try_mistake(player, mistake)
        perform(task.solution, player.workspace)
        player.observe()
        if not player.record.task.passed:
            yield "the solution does not pass", _values(task.check, player.workspace, self._known)
            player.begin_showing()
            player.observe()
        for way in task.other_solutions:
            written, workspace = other_ways.describe(way), self._found.copy()
            perform(way, workspace)
            if task.check.holds(workspace, self._known):
                yield from self._faults_of_way(way, workspace)
            else:
                yield f"the solution {written} does not pass", _values(task.check, workspace, self._known)

    def _faults_of_outcome(self, workspace: Workspace, remembered: Values) -> Iterator[Fault]:
        """Yield what is untrue of a workspace in which the task has been passed."""
        block = self._step.block
        for kind, question in (("prediction", block.predict), ("question", block.ask)):
            if question and not question.free:
                yield from _try_question(kind, question, workspace, remembered)
        yield from _false_claims(block.claims, workspace, remembered)

    def _try_other_ways(self) -> Iterator[Fault]:
        """Yield the faults of the first way that passes and breaks a claim, or of all when narrating."""
        step, narrating = self._step, self._options.narrate is not None
        if not (narrating or self._asserts_something()):
            return
        keys = other_ways.unlocked_settings(step) if self._is_strict else other_ways.named_settings(step)
        solved = self._player.workspace.run
        ways = other_ways.other_ways(step, self._found.run, solved, keys, self._options.combinations)
        self._narrate(f"  Trying {len(ways)} other ways.")
        reported: set[str] = set()
        for way in ways:
            passed = self._attempt(way)
            if passed is None or other_ways.describe(passed[0]) in reported:
                continue
            reported.add(other_ways.describe(passed[0]))
            faults = list(self._faults_of_way(*passed))
            yield from faults
            if faults and not narrating:
                return

    def _asserts_something(self) -> bool:
        """Return whether anything that is checked could depend on how the task was passed."""
        block = self._step.block
        conditions = [*block.claims, *self._given_of_next_step()]
        for question in filter(None, (block.predict, block.ask)):
            conditions += [choice.right for choice in question.choices]
            if question.number:
                conditions.append(question.number)
        return any(condition.names for condition in conditions)

    def _given_of_next_step(self) -> list[Expression]:
        """Return what the next step takes for granted, if it goes on from the student's work."""
        later = self._player.walkthrough.steps[self._player.index + 1 :]
        if not later or later[0].starts_an_experiment:
            return []
        return later[0].block.given

    def _attempt(self, way: Way) -> tuple[Way, Workspace] | None:
        """Return the actions up to the one that passes the task, and their result, or None if none does."""
        assert self._step.task
        workspace = self._found.copy()
        for count, action in enumerate(way, start=1):
            try:
                action.perform(workspace)
            except InputError:  # The window would refuse it too.
                return None
            if not other_ways.is_offered(action, workspace):
                return None
            if self._step.task.check.holds(workspace, self._known):
                return way[:count], workspace
        return None

    def _faults_of_way(self, way: Way, workspace: Workspace) -> Iterator[Fault]:
        task, written = self._step.task, other_ways.describe(way)
        assert task
        self._narrate(f"  {written} passes{_values(task.check, workspace, self._known)}")
        for mistake in task.mistakes:
            if self._options.narrate and mistake.when.holds(workspace, self._known):
                self._narrate(f"    It passes although the mistake '{mistake.when.text}' holds.")
        remembered = self._known | remembered_by(task, workspace, self._known)
        for what, values in self._faults_of_outcome(workspace, remembered):
            yield f"{written} passes the task, but then {what}", values
        if given := self._given_of_next_step():
            following = self._player.preparer.entered(self._player.index + 1, workspace).workspace
            for what, values in _false_claims(given, following, remembered):
                yield f"{written} passes the task, but then in the next step's 'given' {what}", values


def _on_screen(workspace: Workspace) -> str:
    """Return a summary of what the window shows, for an author to compare with the step's text."""
    run = workspace.run
    sizes = "-".join(map(str, run.state.network.sizes))
    training = f"at epoch {run.state.epoch:,}" if run.begun else "untrained"
    return (
        f"the {workspace.display.tab} tab, with a {sizes} network on {run.problem.dataset.title}, {training}"
    )


def _false_claims(claims: list[Expression], workspace: Workspace, remembered: Values) -> Iterator[Fault]:
    for claim in claims:
        if not claim.holds(workspace, remembered):
            yield f"the claim '{claim.text}' is false", _values(claim, workspace, remembered)


def _try_mistake(player: Player, mistake: Mistake) -> Iterator[Fault]:
    if not mistake.example:
        return
    assert player.step.task
    workspace = player.workspace.copy()
    other = Player(player.preparer, workspace, player.progress.model_copy(deep=True))
    other.enter_step(PreparedStep(player.index, player.workspace.copy()))
    perform(mistake.example, workspace)
    other.observe(asked=True)
    example, remembered = f"the example of '{mistake.when.text}'", other.progress.remembered
    if other.record.task.passed:
        yield f"{example} passes the task", _values(player.step.task.check, workspace, remembered)
    elif other.hint != other.fill(mistake.hint):
        yield f"{example} does not get its hint", _values(mistake.when, workspace, remembered)


def _try_question(kind: str, question: Question, workspace: Workspace, remembered: Values) -> Iterator[Fault]:
    answer = questions.right_answer(question, workspace, remembered)
    try:
        questions.check_form(question, answer)
    except InputError:
        yield f"the {kind} has no right answer", ""
        return
    if questions.judge(question, answer, workspace, remembered) is not None:
        yield f"the {kind}'s own answer is too rounded to count; widen 'within'", f" ({answer})"


def _values(expression: Expression, workspace: Workspace, remembered: Values) -> str:
    values = expression.evidence(workspace, remembered)
    return f" ({', '.join(f'{name} {value}' for name, value in values.items())})"
