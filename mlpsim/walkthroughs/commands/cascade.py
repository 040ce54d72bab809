"""What can be measured of a growing cascade, and done on the Grow tab."""

import math
from collections.abc import Callable

from mlpsim.errors import InputError
from mlpsim.experiment.cascade import phases
from mlpsim.experiment.examples import additions
from mlpsim.experiment.run import Run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.cascade.growth import Growth
from mlpsim.walkthroughs.commands.definitions import (
    ActionKind,
    Measure,
    Value,
    button,
    read_count,
    read_nothing,
)


def _of_growth(read: Callable[[Growth], Value]) -> Callable[[Workspace], Value]:
    return lambda workspace: math.nan if (growth := phases.growth_of(workspace.run)) is None else read(growth)


def _of_scores(read: Callable[[list[float]], float]) -> Callable[[Workspace], Value]:
    return _of_growth(lambda growth: read(growth.race[-1].tolist()) if len(growth.pool) else math.nan)


def _step(done: Callable[[Run], bool], text: str) -> ActionKind:
    return button(text, lambda w: w.commit(w.run, phases.stepped(w.run, done)), ["step"], slow=True)


def _look_back(workspace: Workspace, unit: int) -> None:
    whole = workspace.project.whole_run
    if not whole.method.grows or unit >= len(whole.state.network.layers):
        raise InputError(f"The network has grown no unit h{unit}.")
    workspace.rewind(phases.epoch_with(whole, unit))


def _add_examples(workspace: Workspace, _: None) -> None:
    workspace.check_unlocked("add-examples")
    workspace.intervene(lambda run: run.with_examples(additions.generated(run).problem))


MEASURES = {
    "phase": Measure("What a cascade is training: 'outputs' or 'candidates'", _of_growth(lambda g: g.phase)),
    "phase_over": Measure("That phase has ended", _of_growth(lambda g: g.over)),
    "solved": Measure(
        "Every training output is within the tolerance", lambda w: w.run.stop_reason == "solved"
    ),
    "best_score": Measure("The highest S in the latest race", _of_scores(max)),
    "worst_score": Measure("The lowest S in the latest race", _of_scores(min)),
}
BUTTONS = ("step-phase", "step-unit", "add-examples")
ACTIONS = {
    "step-phase": _step(phases.phase_is_over, "Phase"),
    "step-unit": _step(phases.unit_is_settled, "Unit"),
    "look-back": ActionKind(read_count, _look_back, lambda unit: f"click h{unit}"),
    "add-examples": ActionKind(read_nothing, _add_examples, lambda _: "add generated examples", slow=True),
}
