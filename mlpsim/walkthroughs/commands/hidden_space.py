"""What can be measured of hidden units' shares, and done to the selected picture."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.projection import shares
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button

_NOTICEABLE = 0.1  # of the fitted curve's height


def _shares_going(way: int) -> Callable[[Workspace], float]:
    def count(workspace: Workspace) -> float:
        if workspace.run.problem.dataset.inputs.shape[1] != 1:
            return math.nan
        found = shares(workspace.evaluation)
        rises = found.curves[:, -1] - found.curves[:, 0]
        return int(np.sum(way * rises > _NOTICEABLE * np.ptp(found.total)))

    return count


def _answer_changed(workspace: Workspace) -> bool:
    if workspace.probe is None:
        return False
    own = workspace.run.problem.dataset.inputs[workspace.example]
    before, after = workspace.evaluation.model.predict([own, workspace.probe.inputs])
    return before != after


def _read_shift(given: Any) -> tuple[int, int]:
    try:
        right, down = map(int, given if isinstance(given, list) else str(given).split(","))
    except (TypeError, ValueError):
        raise InputError("It needs whole pixels to the right and down, written like [2, -1].") from None
    return right, down


MEASURES = {
    "rising_shares": Measure("Units whose share of a curve rises from left to right", _shares_going(1)),
    "falling_shares": Measure("Those whose share falls", _shares_going(-1)),
    "picture_altered": Measure(
        "The selected picture is painted, shifted or mirrored", lambda w: w.probe is not None
    ),
    "answer_changed": Measure("That has changed the network's answer", _answer_changed),
}
BUTTONS = ("shift-picture", "mirror-picture", "reset-picture")
ACTIONS = {
    "shift-picture": ActionKind(
        _read_shift, lambda w, steps: image_edits.shift(w, *steps), lambda _: "shift the picture"
    ),
    "mirror-picture": button("Mirror", image_edits.mirror),
    "reset-picture": button("Reset", image_edits.reset),
}
