"""What can be measured of precision, recall and the decision threshold."""

import math
from collections.abc import Callable
from typing import Any

from mlpsim.experiment.class_scores.scores import CLASS_MEASURES, TWO_CLASS_MEASURES, ClassScores
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, Value


def _read_threshold(given: Any) -> float | None:
    return Display().updated({"decision_threshold": given}).decision_threshold


ACTIONS = {
    "drag-threshold": ActionKind(
        _read_threshold,
        lambda workspace, threshold: workspace.show({"decision_threshold": threshold}),
        lambda threshold: (
            "reset the threshold" if threshold is None else f"drag the threshold to {threshold:g}"
        ),
    )
}
BUTTONS = ()


def _class_measure(name: str) -> Measure:
    def read(workspace: Workspace) -> float:
        has_classes = bool(workspace.run.problem.coding.classes)
        return workspace.evaluation.class_scores.measures[name] if has_classes else math.nan

    about = f"The positive class's {CLASS_MEASURES[name]} among the examples on show"
    return Measure(about if name in TWO_CLASS_MEASURES else f"{about}; of more classes, the mean", read)


def _of_two_classes(about: str, read: Callable[[ClassScores, int], Value]) -> Measure:
    """Return a measure that `read` takes from the scores and the positive class."""

    def measured(workspace: Workspace) -> Value:
        scores = workspace.evaluation.class_scores
        return math.nan if scores.positive is None else read(scores, scores.positive)

    return Measure(about, measured)


def _cell(about: str, is_positive: bool, said_positive: bool) -> Measure:
    def count(scores: ClassScores, positive: int) -> int:
        has_truth = (scores.truth == positive) == is_positive
        return int((has_truth & ((scores.answers == positive) == said_positive)).sum())

    return _of_two_classes(about, count)


MEASURES: dict[str, Measure] = {
    **{name: _class_measure(name) for name in CLASS_MEASURES},
    "positive_class": _of_two_classes("The class that is looked for", lambda s, at: s.coding.classes[at]),
    "decision_threshold": _of_two_classes("The output above which it is said", lambda s, _: s.threshold),
    "true_positives": _cell("Positive examples on show that are found", True, True),
    "false_negatives": _cell("Positive examples on show that are missed", True, False),
    "false_positives": _cell("Negative examples on show that are called positive", False, True),
    "true_negatives": _cell("Negative examples on show that are called negative", False, False),
}
