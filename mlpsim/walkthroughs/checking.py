"""Plays a walkthrough without a display, as a student who makes each mistake and then gets it right."""

from collections import Counter
from collections.abc import Iterator

from mlpsim.data.dataset import no_report
from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.view_options.training import train_layout
from mlpsim.walkthroughs import questions
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.expressions import Expression
from mlpsim.walkthroughs.format import Mistake, Question, Walkthrough
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer

SHARE_OF_SEEDS = 0.9
Fault = tuple[str, str]  # what is wrong, and the values that show it


def check(walkthrough: Walkthrough, seeds: int = 1) -> list[str]:
    """Return the faults. None may occur with the file's own seed, and each may for one other seed in ten."""
    own = dict(_play(StepPreparer(walkthrough)))
    faults = [f"{what}{values}" for what, values in own.items()]
    counts = Counter(own.keys())
    examples: dict[str, str] = {}
    for seed in range(2, seeds + 1):
        found = dict(_play(StepPreparer(walkthrough, overrides={"seed": seed})))
        counts.update(found.keys())
        examples |= {what: f"{values} with seed {seed}" for what, values in found.items()}
    return faults + [
        f"{what} for {count} seeds of {seeds}, such as{examples[what]}"
        for what, count in counts.items()
        if what not in own and seeds - count < SHARE_OF_SEEDS * seeds - 1e-9
    ]


def _play(preparer: StepPreparer) -> Iterator[Fault]:
    walkthrough = preparer.walkthrough
    try:
        first_step = preparer.entered(0, None)
        player = Player(preparer, first_step.workspace.copy(), Progress())
        for index, step in enumerate(walkthrough.steps):
            player.enter_step(player.preparation_for(index)(no_report) if index else first_step)
            with preparer.locating_errors_at(step):
                faults = list(_play_step(player))
            for what, values in faults:
                yield f"{walkthrough.path}, line {step.line}: In '{step.title}', {what}", values
    except InputError as error:
        yield str(error), ""


def _play_step(player: Player) -> Iterator[Fault]:
    block, workspace = player.step.block, player.workspace
    for name in block.spotlight:
        if name in Experiment.controls() and (reason := why_unused(name, workspace.run)):
            yield f"the spotlight is on a hidden setting. {reason}", ""
        shown = {f"{view}-view" for _, views in train_layout(workspace.run)[1] for view in views}
        on_train = VIEWS.get(name.removesuffix("-view"), ("",))[0] == "train" == workspace.display.tab
        if name.endswith("-view") and on_train and name not in shown:
            yield f"the spotlight is on {name}, and this data shows only {', '.join(sorted(shown))}", ""
    yield from _false_claims(block.given, player)
    if block.predict:
        player.answer([*player.record.predict.choices, "0"][0])
    if task := player.step.task:
        if task.check.holds(workspace, player.progress.remembered):
            yield "the task is passed before anything is done", _values(task.check, player)
        for mistake in task.mistakes:
            yield from _try_mistake(player, mistake)
        perform(task.solution, workspace)
        player.observe()
        if not player.record.task.passed:
            yield "the solution does not pass", _values(task.check, player)
            player.begin_showing()
            player.observe()
    for kind, question in (("prediction", block.predict), ("question", block.ask)):
        if question and not question.free:
            yield from _try_question(player, kind, question)
    if block.ask:
        player.show_answer()
    yield from _false_claims(block.claims, player)


def _false_claims(claims: list[Expression], player: Player) -> Iterator[Fault]:
    for claim in claims:
        if not claim.holds(player.workspace, player.progress.remembered):
            yield f"the claim '{claim.text}' is false", _values(claim, player)


def _try_mistake(player: Player, mistake: Mistake) -> Iterator[Fault]:
    if not mistake.example:
        return
    assert player.step.task
    workspace = player.workspace.copy()
    other = Player(player.preparer, workspace, player.progress.model_copy(deep=True))
    other.enter_step(PreparedStep(player.index, player.workspace.copy()))
    perform(mistake.example, workspace)
    other.observe(asked=True)
    if other.record.task.passed:
        yield f"the example of '{mistake.when.text}' passes the task", _values(player.step.task.check, other)
    elif other.hint != other.fill(mistake.hint):
        yield f"the example of '{mistake.when.text}' does not get its hint", _values(mistake.when, other)


def _try_question(player: Player, kind: str, question: Question) -> Iterator[Fault]:
    own = player.progress.remembered
    answer = questions.right_answer(question, player.workspace, own)
    try:
        questions.check_form(question, answer)
    except InputError:
        yield f"the {kind} has no right answer", ""
        return
    if questions.judge(question, answer, player.workspace, own) is not None:
        yield f"the {kind}'s own answer is too rounded to count; widen 'within'", f" ({answer})"


def _values(expression: Expression, player: Player) -> str:
    values = expression.evidence(player.workspace, player.progress.remembered)
    return f" ({', '.join(f'{name} {value}' for name, value in values.items())})"
