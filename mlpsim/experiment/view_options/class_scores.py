"""The views of precision, recall and the decision threshold, their options, and their layout."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from mlpsim.experiment.view_options.rows import Rows, views_in
from mlpsim.settings import AS_DECIMAL, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "class-scores": ("train", "each class's precision, recall and F1"),
    "threshold": ("train", "for two classes, the outputs of each, with the threshold to drag"),
    "roc": ("train", "for two classes, the ROC curve"),
    "precision-recall": ("train", "for two classes, the precision-recall curve"),
}
_ROWS: Rows = [(58, {"class-scores": 50, "confusion": 50}), (42, {"error": 42, "examples": 58})]
_TWO_CLASS_ROWS: Rows = [
    (56, {"threshold": 40, "roc": 30, "precision-recall": 30}),
    (44, {"class-scores": 36, "confusion": 26, "examples": 38}),
]


class ClassScoreOptions(Settings):
    by_class: bool = setting(
        "By class",
        "Shows each class's precision, recall and F1, and for two classes a threshold to drag, "
        "with the ROC and precision-recall curves.",
        Effect.LIVE,
        default=False,
        needs=("classes",),
    )
    positive_class: str = setting(
        "Positive class",
        "The class that is looked for. Precision, recall and the curves are about this one.",
        Effect.LIVE,
        default="",
        needs=("two classes",),
    )
    decision_threshold: Annotated[float, AS_DECIMAL, Field(allow_inf_nan=False)] | None = setting(
        "Threshold",
        "The answer is the positive class if the network's output for it is above this.",
        Effect.LIVE,
        default=None,
        unset="usual",
    )

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with `changes`. A threshold that was chosen for the other class is forgotten."""
        options = super().updated(changes)
        if options.positive_class != self.positive_class and "decision_threshold" not in changes:
            return options.model_copy(update={"decision_threshold": None})
        return options


def with_class_scores(name: str, rows: Rows, classes: int, break_down: bool) -> tuple[str, Rows]:
    """Return the layout that shows the scores of so many classes, in place of one with a confusion matrix."""
    if "confusion" not in views_in(rows):
        return name, rows
    name, (upper, (height, lower)) = ("threshold", _TWO_CLASS_ROWS) if classes == 2 else ("by class", _ROWS)
    if break_down:
        return f"{name} with mistakes", [upper, (height, {**lower, "mistakes": 30})]
    return name, [upper, (height, lower)]
