"""What can be measured of hidden units' shares, and drawn on or done to the selected picture."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.adversarial import STEPS, Attack
from mlpsim.experiment.hidden_space.drawing import Drawing
from mlpsim.experiment.hidden_space.projection import shares
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button

_NOTICEABLE = 0.1  # of the fitted curve's height
_ATTACKED = 30  # of the examples on show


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


def _answer(workspace: Workspace) -> str:
    problem, probe = workspace.run.problem, workspace.probe
    inputs = probe.inputs if probe else problem.dataset.inputs[workspace.example]
    return str(workspace.evaluation.model.predict([inputs])[0]) if problem.coding.classes else ""


def _strokes(workspace: Workspace) -> int:
    drawing = image_edits.drawing_in(workspace.probe)
    return len(drawing.strokes) if drawing else 0


def _step(workspace: Workspace) -> float:
    probe = workspace.probe
    return probe.edits.step if probe and probe.edits else 0.0


def _of_attacks(read: Callable[[Workspace], float]) -> Callable[[Workspace], float]:
    """Return a measure that does not exist unless the network sorts pictures into classes."""

    def measured(workspace: Workspace) -> float:
        problem = workspace.run.problem
        return read(workspace) if problem.dataset.image_size and problem.coding.classes else math.nan

    return measured


def _smallest_flip(attack: Attack) -> float:
    return attack.smallest_flip(attack.signs) or math.inf


def _is_fooled(workspace: Workspace) -> bool:
    probe, coding = workspace.probe, workspace.run.problem.coding
    if not (probe and _step(workspace) and coding.classes):
        return False
    attack = image_edits.attack_on(workspace)
    return not coding.are_right(attack.answers(probe.inputs[None])[0], np.array(attack.answer))


def _sampled_attacks(workspace: Workspace) -> list[Attack]:
    evaluation = workspace.evaluation
    rows = np.random.default_rng(0).permutation(evaluation.part.rows)[:_ATTACKED]
    return [Attack(evaluation, workspace.run.problem.dataset.inputs[row]) for row in rows]


def _typical_flip(workspace: Workspace) -> float:
    return float(np.median([_smallest_flip(attack) for attack in _sampled_attacks(workspace)]))


def _flipped_at_random(workspace: Workspace) -> float:
    step, attacks = min(_typical_flip(workspace), STEPS[-1]), _sampled_attacks(workspace)
    return float(np.mean([each.answer_after(each.random_signs, step) != each.answer for each in attacks]))


def _read_step(given: Any) -> float:
    try:
        step = float(given)
    except (TypeError, ValueError):
        step = math.nan
    if not 0 <= step <= STEPS[-1]:
        raise InputError(f"It needs a step from 0 to {STEPS[-1]:g}, not '{given}'.")
    return step


def _read_drawing(given: Any) -> Drawing:
    drawing = Drawing()
    try:
        for stroke in given if isinstance(given, list) else [given]:
            points = [(float(x), float(y)) for x, y in (point.split() for point in str(stroke).split(","))]
            if not all(0 <= value <= 1 for point in points for value in point):
                raise ValueError("a point lies outside the canvas")
            for start, end in zip([points[0], *points], points, strict=False):
                drawing = drawing.with_line(start, end)
    except ValueError:
        raise InputError('It needs strokes through points from 0 to 1, like ["0.2 0.1, 0.8 0.1"].') from None
    return drawing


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
        "The selected picture is painted, shifted, mirrored, perturbed or drawn",
        lambda w: w.probe is not None,
    ),
    "answer_changed": Measure("That has changed the network's answer", _answer_changed),
    "answered_class": Measure(
        "The class that the network gives to the selected example as it is shown", _answer
    ),
    "strokes": Measure("Strokes on the blank canvas", _strokes),
    "adversarial_step": Measure("The step by which each pixel is perturbed", _step),
    "fooled": Measure("That perturbation has flipped the answer", _is_fooled),
    "smallest_flip": Measure(
        "The smallest step that flips the selected picture's answer; infinite if none does",
        _of_attacks(lambda workspace: _smallest_flip(image_edits.attack_on(workspace))),
    ),
    "typical_flip": Measure(
        f"Its median over {_ATTACKED} of the examples on show", _of_attacks(_typical_flip)
    ),
    "flipped_at_random": Measure(
        "The share of those examples that random signs flip at that median step",
        _of_attacks(_flipped_at_random),
    ),
}
BUTTONS = (
    "shift-picture",
    "mirror-picture",
    "reset-picture",
    "blank-canvas",
    "adversarial-step",
    "flip-answer",
)
ACTIONS = {
    "shift-picture": ActionKind(
        _read_shift, lambda w, steps: image_edits.shift(w, *steps), lambda _: "shift the picture"
    ),
    "mirror-picture": button("Mirror", image_edits.mirror),
    "reset-picture": button("Reset", image_edits.reset),
    "blank-canvas": button("Draw", image_edits.blank_canvas),
    "draw": ActionKind(_read_drawing, image_edits.show_drawing, lambda _: "draw on the blank canvas"),
    "adversarial-step": ActionKind(_read_step, image_edits.perturb, lambda step: f"set the step to {step:g}"),
    "flip-answer": button("Flip the answer", image_edits.flip_answer),
}
