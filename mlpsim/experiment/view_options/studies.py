"""The views of comparing, their options, and what the study form holds."""

from typing import Annotated, Literal

from pydantic import Field

from mlpsim.settings import ANY_CASE, Control, Effect, Settings

VIEWS: dict[str, tuple[str | None, str]] = {
    "runs": ("compare", "every run of the project, with the settings in which it differs"),
    "runs-curves": ("compare", "the curves of a study's rows, or of the runs, laid over each other"),
    "sweep": ("compare", "a study's scores, as a curve with error bars or as a heatmap"),
    "study-rows": ("compare", "a study's rows with their scores"),
    "difference": ("compare", "whether two rows of a study differ by more than noise"),
    "folds": ("compare", "which examples each fold holds out"),
}
NOTHING = "nothing"
_VALUES = "The values to try, with commas between. Write two layers as 10x5. Empty brings back the offer."


def _live(label: str, about: str) -> Control:
    return Control(label, about, Effect.LIVE)


class StudyOptions(Settings):
    compared: Annotated[
        Literal["study", "runs"],
        ANY_CASE,
        Control(
            "Compared",
            "The runs that you trained yourself, or a study.",
            Effect.LIVE,
            choices={"study": "study", "runs": "runs"},
        ),
    ] = "study"
    study: Annotated[int, Field(ge=0), _live("Study", "The study on show, from 1. 0 is the latest.")] = 0
    curves_by: Annotated[
        Literal["epoch", "update", "second"],
        ANY_CASE,
        Control(
            "Curves by",
            "An epoch can be one update or hundreds, and cheap or dear. Seconds depend on the computer.",
            Effect.LIVE,
            choices={"epoch": "by epoch", "update": "by update", "second": "by second"},
        ),
    ] = "epoch"
    selected_run: Annotated[int, Field(ge=0), _live("Run", "Its number. 0 is the current run.")] = 0
    hidden_runs: Annotated[tuple[int, ...], _live("Hidden runs", "Runs whose curves are left out.")] = ()
    deleted_runs: Annotated[bool, _live("Deleted", "Lists the deleted runs too, to undelete one.")] = False
    picked_rows: Annotated[tuple[int, ...], _live("Picked rows", "Up to two rows of the study, from 0.")] = ()

    vary: Annotated[str, _live("Vary", "The setting whose values are compared.")] = "hidden"
    vary_values: Annotated[str, _live("Values", _VALUES)] = ""
    also_vary: Annotated[str, _live("Also vary", "A second setting, for a heatmap.")] = NOTHING
    also_values: Annotated[str, _live("Second values", _VALUES)] = ""
    seeds: Annotated[
        int,
        Field(ge=1, le=1000),
        _live("Seeds", "How often each run is repeated from other first weights. Try 3 to 25."),
    ] = 5
    score_on: Annotated[
        Literal["validation", "folds"],
        ANY_CASE,
        Control(
            "Score on",
            "One validation set, or each of several folds in turn. Neither touches the test set.",
            Effect.LIVE,
            choices={"validation": "validation set", "folds": "cross-validation"},
        ),
    ] = "validation"
    folds: Annotated[
        int,
        Field(ge=2, le=1000),
        _live("Folds", "Into how many parts the training and validation examples are cut. 5 or 10 is usual."),
    ] = 10
