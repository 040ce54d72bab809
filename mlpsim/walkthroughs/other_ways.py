"""Lists the ways in which a student might attempt a task, other than by its solution."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import holds, why_unused
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.actions import Action
from mlpsim.walkthroughs.format import Step, StudentTask

Way = list[Action]
Changes = Mapping[str, str]

MOST_COMBINATIONS = 30
# The checker varies the seed by itself, and allows a fault for one seed in ten.
_SEEDS = {"seed", "data_seed"}
_SETTINGS_THAT_NAME_A_LABEL = ("target", "group_by")
# These are tried besides the values near the step's own, since they change what kind of run it is.
_LANDMARKS = {
    "hidden": ("0", "1", "2", "20", "4, 4"),
    "batch": ("1", "8", "all"),
    "targets": ("0, 1", "0.1, 0.9", "0.4, 0.6"),
    "patience": ("1", "10", "100"),
}
_POINTS_ON_A_SLIDER = 4
_MOST_CHOICES_OF_A_DISPLAY_OPTION = 6  # A study can vary any setting, and each study takes many trainings.


def other_ways(
    step: Step, found: Run, solved: Run, keys: Sequence[str], combinations: int = MOST_COMBINATIONS
) -> list[Way]:
    """Return the ways to try, beginning with those nearest to the solution.

    `found` and `solved` are the run before and after the solution, and `keys` are the settings to vary. Every
    value of every such setting is tried with the rest of the solution. Of the ways that differ from it in two
    respects, a fixed sample of `combinations` is tried.
    """
    assert step.task
    solution, start = step.task.solution, found.experiment
    undone = {key: start.text(key) for key in _changed_by(solution)}
    values = {key: _values_of(key, found, solved, step.task) for key in keys if key not in _SEEDS}
    singles = [{key: value} for key in values for value in values[key]]
    left_out = [
        {key: undone[key] for key in subset}
        for size in range(1, len(undone) + 1)
        for subset in itertools.combinations(undone, size)
    ]
    alone = [undone | single for single in singles]
    pairs = [one | other for one, other in itertools.combinations(singles, 2) if one.keys() != other.keys()]
    random.Random(0).shuffle(pairs)

    seen = {describe(_with_settings(solution, {}, start))}
    nearest = [_with_settings(solution, changes, start) for changes in (*left_out, *singles)]
    ways = list(_unseen([*nearest, *_with_other_actions(step.task, solved)], seen))
    combined = (_with_settings(solution, changes, start) for changes in (*alone, *pairs))
    return [*ways, *itertools.islice(_unseen(combined, seen), combinations)]


def unlocked_settings(step: Step) -> list[str]:
    """Return the settings that the student may change in a step."""
    locked = step.locked
    return [key for key in Experiment.controls() if key not in locked]


def named_settings(step: Step) -> list[str]:
    """Return the unlocked settings that the step itself mentions."""
    assert step.task
    named = {*(step.block.only or ()), *step.block.spotlight, *step.reads, *_changed_by(step.task.solution)}
    return [key for key in unlocked_settings(step) if key in named]


def describe(way: Way) -> str:
    """Return a way as an author would write it, so that it can be pasted as a mistake's example."""
    return "[" + ", ".join(action.as_written() for action in way) + "]"


def is_offered(action: Action, workspace: Workspace) -> bool:
    """Return whether the builder offers everything that an action has just set."""
    if action.name != "set":
        return True
    for key, value in action.value.items():
        need = Experiment.controls()[key].choice_needs.get(str(value))
        if why_unused(key, workspace.run) or (need and not holds(need, workspace.run)):
            return False
    return True


def _unseen(ways: Iterator[Way] | list[Way], seen: set[str]) -> Iterator[Way]:
    for way in ways:
        if way and describe(way) not in seen:
            seen.add(describe(way))
            yield way


def _changed_by(actions: Sequence[Action]) -> dict[str, Any]:
    return {key: value for action in actions if action.name == "set" for key, value in action.value.items()}


def _with_settings(solution: Way, changes: Changes, start: Experiment) -> Way:
    """Return the solution with other values. A setting that is new to it is changed at its beginning."""
    actions = list(solution)
    if actions[0].name != "set":
        actions.insert(0, Action("set", {}))
    added = {key: value for key, value in changes.items() if key not in _changed_by(solution)}
    actions[0] = Action("set", {**actions[0].value, **added})
    way, experiment = [], start
    for action in actions:
        if action.name != "set":
            way.append(action)
            continue
        wanted = experiment.updated({key: changes.get(key, value) for key, value in action.value.items()})
        if changed := wanted.differences(experiment):
            way.append(Action("set", {key: wanted.text(key) for key in changed}))
        experiment = wanted
    return way


def _with_other_actions(task: StudentTask, solved: Run) -> Iterator[Way]:
    """Yield the solution with one action left out, varied, or done only after the training."""
    solution = task.solution
    for place, action in enumerate(solution):
        before, after = solution[:place], solution[place + 1 :]
        yield [*before, *after]
        for variant in _variants_of(action, solved):
            yield [*before, variant, *after]
        if action.name == "set" and any(later.trains for later in after):
            yield [*before, *after, action]


def _variants_of(action: Action, solved: Run) -> Iterator[Action]:
    if action == Action("train"):  # The student may press Pause.
        for share in (0.1, 0.5):
            yield Action("train", max(round(share * solved.state.epoch), 1))
    elif action.name == "show":
        for key in sorted(action.value.keys() - {"tab"}):
            for choice in list(Display.controls()[key].choices)[:_MOST_CHOICES_OF_A_DISPLAY_OPTION]:
                yield Action("show", {**action.value, key: choice})
    elif type(action.value) is int:
        for number in (action.value // 2, action.value + 1, action.value * 2):
            with suppress(InputError):
                yield Action.read({action.name: str(number)})


def _values_of(key: str, found: Run, solved: Run, task: StudentTask) -> list[str]:
    """Return each choice of a list or a toggle, or a spread of numbers, as the student would type them."""
    control, start = Experiment.controls()[key], found.experiment
    if why_unused(key, found) and why_unused(key, solved):
        return []
    candidates = [*control.choices, *_LANDMARKS.get(key, ())]
    if control.unset:
        candidates.append(control.unset)
    if isinstance(getattr(start, key), bool):
        candidates += ["yes", "no"]
    elif key in _SETTINGS_THAT_NAME_A_LABEL:
        candidates += found.problem.dataset.labels
    elif not control.choices:
        candidates += _near(getattr(start, key), getattr(solved.experiment, key), control.separator)
        candidates += _along_slider(control.slider)
    examples = [_changed_by(mistake.example) for mistake in task.mistakes]
    candidates += [example[key] for example in examples if key in example]
    valid = []
    for candidate in candidates:
        with suppress(InputError):
            valid.append(start.updated({key: candidate}).text(key))
    return list(dict.fromkeys(valid))


def _near(found: object, solved: object, separator: str) -> list[str]:
    """Return half and twice the step's own value and the solution's, if those are made of numbers."""
    texts = []
    for value, factor in itertools.product((found, solved), (0.5, 2)):
        parts = value if isinstance(value, tuple) else (value,)
        if parts and all(isinstance(part, int | float) for part in parts):
            texts.append(separator.join(_scaled(part, factor) for part in parts))
    return texts


def _scaled(number: float, factor: float) -> str:
    if isinstance(number, int):
        return str(math.ceil(number * factor))
    return f"{number * factor:.2g}"


def _along_slider(slider: tuple[float, float] | None) -> list[str]:
    """Return zero and evenly spaced places on a slider, which is logarithmic unless it starts at zero."""
    if slider is None:
        return []
    low, high = slider
    shares = [point / (_POINTS_ON_A_SLIDER - 1) for point in range(_POINTS_ON_A_SLIDER)]
    if low == 0:
        return [f"{high * share:.2g}" for share in shares]
    return ["0", *(f"{low * (high / low) ** share:.2g}" for share in shares)]
