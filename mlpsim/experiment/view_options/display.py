"""What the window shows of a run. It lives here so that scripts can set it without Qt."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator

from mlpsim.errors import unknown_name
from mlpsim.experiment.view_options import (
    activations,
    annealing,
    backprop_steps,
    c2fs,
    cascade,
    class_scores,
    classics,
    driving,
    ensembles,
    error_surface,
    hidden_space,
    neurons,
    pruning,
    relief,
    scaling,
    studies,
)
from mlpsim.settings import ANY_CASE, AS_PARTS, Effect, setting

TABS = ("train", "data", "inside", "grow", "prune", "compare", "drive", "classics")
# Each view's stable id, with its tab and what it shows.
VIEWS: dict[str, tuple[str | None, str]] = {
    "network": ("train", "the network, with a picture of each hidden unit"),
    "error": ("train", "training and validation curves, and the test curve on request"),
    "examples": ("train", "the examples, mistakes first"),
    "confusion": ("train", "the confusion matrix, or predicted against true values"),
    "mistakes": ("train", "the mistakes counted for each value of a label or column, worst first"),
    "output": ("train", "the fitted curve or decision regions, for one or two inputs"),
    "weights": ("train", "Hinton diagrams, for named inputs"),
    "codes": ("train", "each pattern's hidden values and rounded code, for the encoders"),
    "heatmaps": (None, "a contact sheet of every unit's picture; for export only"),
    "browser": ("data", "every example with its label"),
    "counts": ("data", "class counts for each split"),
    "skipped": ("data", "what was skipped, and why"),
    **class_scores.VIEWS,
    **cascade.VIEWS,
    **c2fs.VIEWS,
    **pruning.VIEWS,
    **neurons.VIEWS,
    **annealing.VIEWS,
    **ensembles.VIEWS,
    **studies.VIEWS,
    **backprop_steps.VIEWS,
    **error_surface.VIEWS,
    **hidden_space.VIEWS,
    **activations.VIEWS,
    **scaling.VIEWS,
    **driving.VIEWS,
    **classics.VIEWS,
}


def _check_view_id(name: str) -> str:
    placed = [view for view, (tab, _) in VIEWS.items() if tab]
    if name not in placed:
        raise unknown_name("view", name, placed)
    return name


ViewId = Annotated[str, ANY_CASE, AfterValidator(_check_view_id)]


class Display(
    c2fs.C2fsOptions,
    class_scores.ClassScoreOptions,
    pruning.PruningOptions,
    studies.StudyOptions,
    backprop_steps.StepsOptions,
    error_surface.SurfaceOptions,
    hidden_space.HiddenSpaceOptions,
    activations.ActivationOptions,
    relief.ReliefOptions,
    scaling.ScalingOptions,
    driving.DrivingOptions,
    classics.ClassicsOptions,
):
    tab: Literal["train", "data", "inside", "grow", "prune", "compare", "drive", "classics"] = setting(
        "Tab",
        "The tab in front.",
        Effect.LIVE,
        default="train",
        choices={name: name.title() for name in TABS},
    )
    inside: Annotated[Literal["steps", "activation", "surface", "hidden", "explain"], ANY_CASE] = setting(
        "Inside",
        "What the Inside tab looks into.",
        Effect.LIVE,
        default="steps",
        choices={
            "steps": "Step by step",
            "activation": "Activation",
            "surface": "Surface",
            "hidden": "Hidden space",
            "explain": "Explain",
        },
    )
    views: Annotated[tuple[ViewId, ...], AS_PARTS] | None = setting(
        "Views",
        "The views that share the tab. The others are put away.",
        Effect.LIVE,
        default=None,
        unset="all",
    )
    views_page: str = setting(
        "Page of the views",
        "The tab and section for which Views was set. Other pages keep all their views.",
        Effect.LIVE,
        default="",
    )
    diagnose: bool = setting(
        "Diagnosis", "Says what is wrong with a run, and offers to correct it.", Effect.LIVE, default=True
    )
    what_if: bool = setting(
        "Instant what-if",
        "If a run was very quick, dragging a slider repeats the whole run with the new value while you drag.",
        Effect.LIVE,
        default=True,
    )
    weights: Annotated[Literal["current", "best"], ANY_CASE] = setting(
        "Weights shown",
        "The weights as they are now, or as they were when the validation error was lowest.",
        Effect.LIVE,
        default="current",
        choices={"current": "current weights", "best": "best weights"},
        needs=("validation",),
    )
    accuracy: bool = setting(
        "Accuracy",
        "Plots the share of right answers, not the error.",
        Effect.LIVE,
        default=False,
        needs=("classes",),
    )
    squared_error: bool = setting(
        "Squared",
        "Shows the squared error, in place of the cross-entropy or weighted error that training minimizes.",
        Effect.LIVE,
        default=False,
    )
    log_scale: bool = setting(
        "Log", "A logarithmic error axis, which shows slow late progress.", Effect.LIVE, default=False
    )
    test_curve: bool = setting(
        "Test",
        "Plots the test score of every epoch, by training the run again. It counts as another look.",
        Effect.LIVE,
        default=False,
    )
    break_down: bool = setting(
        "Break down",
        "Shows what the mistakes have in common, by counting them for each value of a label or column.",
        Effect.LIVE,
        default=False,
    )
    break_down_by: str = setting(
        "Break down by", "The label or column for whose values mistakes are counted.", Effect.LIVE, default=""
    )
    split: Annotated[Literal["validation", "train", "test"], ANY_CASE] = setting(
        "Examples shown",
        "Which examples are listed and counted. The test examples are offered after Reveal, "
        "and count as another look.",
        Effect.LIVE,
        default="validation",
        choices={"validation": "validation", "train": "training", "test": "test"},
    )
    brush: str = setting(
        "Paint",
        "Adds training examples where you click or drag, or erases them, even while the network trains.",
        Effect.LIVE,
        default="off",
    )
    browse: Annotated[Literal["all", "train", "validation", "test"], ANY_CASE] = setting(
        "Examples browsed",
        "Which examples the Data tab lists.",
        Effect.LIVE,
        default="all",
        choices={"all": "all splits", "train": "training", "validation": "validation", "test": "test"},
    )

    @property
    def page(self) -> str:
        """The tab in front, with its section if it has sections."""
        if self.tab == "data" and self.data != "examples":
            return f"data {self.data}"
        if self.tab == "classics":
            return f"classics {self.exhibit}"
        return f"inside {self.inside}" if self.tab == "inside" else self.tab

    @property
    def views_of_page(self) -> tuple[str, ...] | None:
        """The views that were chosen for the page in front, or None if there is no such choice."""
        return self.views if self.views_page == self.page else None

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with `changes`. A choice of views is tied to the page that is then in front."""
        display = super().updated(changes)
        if "views" in changes:
            return display.model_copy(update={"views_page": display.page if display.views else ""})
        return display
