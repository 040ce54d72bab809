"""What can be measured of annealing."""

import math
from collections.abc import Callable

from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.annealing import memory
from mlpsim.network.activations import Floats
from mlpsim.walkthroughs.vocabulary import ActionKind, Measure

ACTIONS: dict[str, ActionKind] = {}
BUTTONS = ()
_SPAN = 10


def _of_trace(field: str, read: Callable[[Floats], float]) -> Callable[[Workspace], float]:
    def measured(workspace: Workspace) -> float:
        run = workspace.run
        if run.method.views != "annealing" or not len(trace := memory.trace(run.state)):
            return math.nan
        return float(read(trace[:, memory.AnnealingStatus._fields.index(field)]))

    return measured


MEASURES = {
    "last_temperature": Measure("Annealing's latest temperature", _of_trace("temperature", lambda t: t[-1])),
    "walk_error": Measure(
        "Training error where annealing's walk stands", _of_trace("walker_error", lambda e: e[-1])
    ),
    "early_uphill": Measure(
        "Share of annealing's trials that were accepted uphill, in its first ten epochs",
        _of_trace("uphill", lambda shares: shares[:_SPAN].mean()),
    ),
    "late_uphill": Measure(
        "The same in its latest ten", _of_trace("uphill", lambda shares: shares[-_SPAN:].mean())
    ),
}
