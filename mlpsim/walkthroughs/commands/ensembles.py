"""What can be measured of restarts, committees and boosting."""

import math
from collections.abc import Callable
from statistics import fmean

from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.ensembles.member_summaries import emphasis
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure

ACTIONS: dict[str, ActionKind] = {}
BUTTONS = ()


def _members(workspace: Workspace) -> tuple[Member, ...]:
    run = workspace.run
    return EnsembleState.of(run.state, run.experiment).members if run.method.views == "ensembles" else ()


def _of_members(read: Callable[[list[float]], float], score: str) -> Callable[[Workspace], float]:
    """Measure the members' validation scores, or their training scores if there is no validation set."""

    def measured(workspace: Workspace) -> float:
        field = f"{'validation' if len(workspace.run.problem.validation) else 'train'}_{score}"
        values = [getattr(member.kept.scores, field) for member in _members(workspace)]
        return read(values) if values else math.nan

    return measured


def _heaviest(workspace: Workspace) -> float:
    run = workspace.run
    if not run.method.weighs_examples:
        return math.nan
    return float(emphasis(run.state, run.problem, run.experiment).max())


MEASURES = {
    "members_trained": Measure("An ensemble's finished members", lambda w: len(_members(w))),
    "member_error": Measure(
        "Their mean validation error, or training error without validation", _of_members(fmean, "error")
    ),
    "member_accuracy": Measure("Their mean accuracy, on the same examples", _of_members(fmean, "accuracy")),
    "best_member_accuracy": Measure("The highest of their accuracies", _of_members(max, "accuracy")),
    "worst_member_accuracy": Measure("The lowest of their accuracies", _of_members(min, "accuracy")),
    "heaviest_example": Measure("Boosting's largest example weight; each begins at 1", _heaviest),
}
