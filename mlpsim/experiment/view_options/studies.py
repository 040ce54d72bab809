"""The views of comparing, their options, and what the study form holds."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.experiment.class_scores.scores import CLASS_MEASURES
from mlpsim.experiment.view_options import side_by_side
from mlpsim.settings import ANY_CASE, Effect, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "runs": ("compare", "every run of the project, with the settings in which it differs"),
    "runs-curves": ("compare", "the curves of a study's rows, or of the runs, laid over each other"),
    "sweep": ("compare", "a study's scores, as a curve with error bars or as a heatmap"),
    "study-rows": ("compare", "a study's rows with their scores"),
    "difference": ("compare", "whether two rows of a study differ by more than noise"),
    "folds": ("compare", "which examples each fold holds out"),
    **side_by_side.VIEWS,
}
NOTHING = "nothing"
_VALUES = (
    "The values to try, with commas between. Write two layers as 10x5. Leave it empty for the suggested "
    "values."
)


class StudyOptions(side_by_side.SideBySideOptions):
    compared: Annotated[Literal["study", "runs"], ANY_CASE] = setting(
        "Compared",
        "The runs that you trained yourself, or a study.",
        Effect.LIVE,
        default="study",
        choices={"study": "study", "runs": "runs"},
    )
    study: Annotated[int, Field(ge=0)] = setting(
        "Study", "The study on show, from 1. 0 is the latest.", Effect.LIVE, default=0
    )
    study_measure: Annotated[
        Literal["usual", "precision", "recall", "f1", "roc_auc", "average_precision"], ANY_CASE
    ] = setting(
        "Compare by",
        "The score by which a study's rows are compared. Of two classes, it is that of the class that was "
        "positive when the study ran. Of more, it is their mean.",
        Effect.LIVE,
        default="usual",
        choices={"usual": "error or accuracy", **CLASS_MEASURES},
    )
    curves_by: Annotated[Literal["epoch", "update", "second"], ANY_CASE] = setting(
        "Curves by",
        "What the horizontal axis counts. An epoch can have one update or hundreds, and can take little or "
        "much work. Seconds depend on the computer.",
        Effect.LIVE,
        default="epoch",
        choices={"epoch": "by epoch", "update": "by update", "second": "by second"},
    )
    selected_run: Annotated[int, Field(ge=0)] = setting(
        "Run", "Its number. 0 is the current run.", Effect.LIVE, default=0
    )
    hidden_runs: tuple[int, ...] = setting(
        "Hidden runs", "Runs whose curves are left out.", Effect.LIVE, default=()
    )
    deleted_runs: bool = setting(
        "Deleted", "Lists the deleted runs too, to undelete one.", Effect.LIVE, default=False
    )
    picked_rows: tuple[int, ...] = setting(
        "Picked rows", "Up to two rows of the study, from 0.", Effect.LIVE, default=()
    )

    vary: str = setting("Vary", "The setting whose values are compared.", Effect.LIVE, default="hidden")
    vary_values: str = setting("Values", _VALUES, Effect.LIVE, default="")
    also_vary: str = setting("Also vary", "A second setting, for a heatmap.", Effect.LIVE, default=NOTHING)
    also_values: str = setting("Second values", _VALUES, Effect.LIVE, default="")
    seeds: Annotated[int, Field(ge=1, le=1000)] = setting(
        "Seeds",
        "How often each run is repeated from other first weights. Try 3 to 25.",
        Effect.LIVE,
        default=5,
    )
    score_on: Annotated[Literal["validation", "folds"], ANY_CASE] = setting(
        "Score on",
        "One validation set, or each of several folds in turn. Neither touches the test set.",
        Effect.LIVE,
        default="validation",
        choices={"validation": "validation set", "folds": "cross-validation"},
    )
    folds: Annotated[int, Field(ge=2, le=1000)] = setting(
        "Folds",
        "Into how many parts the training and validation examples are cut. 5 or 10 is usual.",
        Effect.LIVE,
        default=10,
    )
