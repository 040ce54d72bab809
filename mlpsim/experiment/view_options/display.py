"""What the window shows of a run. It lives here so that scripts can set it without Qt."""

from typing import Annotated, Literal

from mlpsim.experiment.view_options import (
    annealing,
    backprop_steps,
    c2fs,
    cascade,
    driving,
    ensembles,
    error_surface,
    hidden_space,
    neurons,
    pruning,
    studies,
)
from mlpsim.settings import ANY_CASE, Control, Effect

TABS = ("train", "data", "inside", "grow", "prune", "compare", "drive")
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
    **driving.VIEWS,
}


class Display(
    c2fs.C2fsOptions,
    pruning.PruningOptions,
    studies.StudyOptions,
    backprop_steps.StepsOptions,
    error_surface.SurfaceOptions,
    hidden_space.HiddenSpaceOptions,
    driving.DrivingOptions,
):
    tab: Annotated[
        Literal["train", "data", "inside", "grow", "prune", "compare", "drive"],
        Control("Tab", "The tab in front.", Effect.LIVE, choices={name: name.title() for name in TABS}),
    ] = "train"
    inside: Annotated[
        Literal["steps", "surface", "hidden", "explain"],
        ANY_CASE,
        Control(
            "Inside",
            "What the Inside tab looks into.",
            Effect.LIVE,
            choices={
                "steps": "Step by step",
                "surface": "Surface",
                "hidden": "Hidden space",
                "explain": "Explain",
            },
        ),
    ] = "steps"
    diagnose: Annotated[
        bool, Control("Diagnosis", "Names what is wrong with a run, and offers a cure.", Effect.LIVE)
    ] = True
    what_if: Annotated[
        bool,
        Control(
            "Instant what-if",
            "After a run that took a moment, dragging a slider trains it all again under your hand.",
            Effect.LIVE,
        ),
    ] = True
    weights: Annotated[
        Literal["current", "best"],
        ANY_CASE,
        Control(
            "Weights shown",
            "The weights as they are now, or as they were when the validation error was lowest.",
            Effect.LIVE,
            choices={"current": "current weights", "best": "best weights"},
            needs=("validation",),
        ),
    ] = "current"
    accuracy: Annotated[
        bool,
        Control(
            "Accuracy", "Plots the share of right answers, not the error.", Effect.LIVE, needs=("classes",)
        ),
    ] = False
    log_scale: Annotated[
        bool, Control("Log", "A logarithmic error axis, which shows slow late progress.", Effect.LIVE)
    ] = False
    test_curve: Annotated[
        bool,
        Control(
            "Test",
            "Plots the test score of every epoch, by training the run again. It counts as another look.",
            Effect.LIVE,
        ),
    ] = False
    break_down: Annotated[
        bool,
        Control(
            "Break down",
            "Shows what the mistakes have in common, by counting them for each value of a label or column.",
            Effect.LIVE,
        ),
    ] = False
    break_down_by: Annotated[
        str,
        Control("Break down by", "The label or column for whose values mistakes are counted.", Effect.LIVE),
    ] = ""
    split: Annotated[
        Literal["validation", "train", "test"],
        ANY_CASE,
        Control(
            "Examples shown",
            "Which examples are listed and counted. The test examples are offered after Reveal, "
            "and count as another look.",
            Effect.LIVE,
            choices={"validation": "validation", "train": "training", "test": "test"},
        ),
    ] = "validation"
    brush: Annotated[
        str,
        Control(
            "Paint",
            "Adds training examples where you click or drag, or erases them, even while the network trains.",
            Effect.LIVE,
        ),
    ] = "off"
    browse: Annotated[
        Literal["all", "train", "validation", "test"],
        ANY_CASE,
        Control(
            "Examples browsed",
            "Which examples the Data tab lists.",
            Effect.LIVE,
            choices={"all": "all splits", "train": "training", "validation": "validation", "test": "test"},
        ),
    ] = "all"
