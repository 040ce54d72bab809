"""What can be measured of annealing."""

import math
from collections.abc import Callable

from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.annealing import memory
from mlpsim.network.activations import Floats
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure

ACTIONS: dict[str, ActionKind] = {}
BUTTONS = ()
_SPAN = 10


def _of_trace(about: str, field: str, read: Callable[[Floats], float]) -> Measure:
    def measured(workspace: Workspace) -> float:
        run = workspace.run
        if run.method.views != "annealing" or not len(trace := memory.trace(run.state)):
            return math.nan
        return float(read(trace[:, memory.AnnealingStatus._fields.index(field)]))

    return Measure(about, measured)


MEASURES = {
    "last_temperature": _of_trace("Annealing's latest temperature", "temperature", lambda t: t[-1]),
    "walk_error": _of_trace("Training error where annealing's walk stands", "walker_error", lambda e: e[-1]),
    "early_uphill": _of_trace(
        "Share of annealing's trials that were accepted uphill, in its first ten epochs",
        "uphill",
        lambda shares: shares[:_SPAN].mean(),
    ),
    "late_uphill": _of_trace("The same in its latest ten", "uphill", lambda shares: shares[-_SPAN:].mean()),
}
