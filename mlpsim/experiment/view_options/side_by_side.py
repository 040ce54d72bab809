"""The views and options of two networks side by side, and how the Train tab lays them out."""

from typing import Annotated, Literal

from mlpsim.experiment.hidden_space.codes import is_encoder
from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options.rows import Rows
from mlpsim.settings import ANY_CASE, Effect, Settings, setting

VIEWS: dict[str, tuple[str | None, str]] = {
    "side-a": ("train", "the paired view of side A, of two networks side by side"),
    "side-b": ("train", "the paired view of side B"),
    "side-a-second": ("train", "the second paired view of side A"),
    "side-b-second": ("train", "the second paired view of side B"),
    "pair-error": ("train", "the curves of both sides in one plot"),
    "pair-table": ("train", "the settings in which the sides differ, and the figures of each"),
}
SIDES_SHOWN = {
    "side-a": (0,),
    "side-b": (1,),
    "side-a-second": (0,),
    "side-b-second": (1,),
    "pair-error": (0, 1),
    "pair-table": (0, 1),
}
NO_VIEW = "nothing"
_PAIRED_VIEWS = ("network", "output", "examples", "confusion", "weights", "codes")
PairedView = Literal["network", "output", "examples", "confusion", "weights", "codes"]


class SideBySideOptions(Settings):
    change_form: bool = setting(
        "Compare with a change",
        "Trains a second network beside this one, on the same data, with one setting changed.",
        Effect.LIVE,
        default=False,
    )
    paired_view: Annotated[PairedView, ANY_CASE] = setting(
        "Paired view",
        "The view that is shown of both sides.",
        Effect.LIVE,
        default="network",
        choices={name: name for name in _PAIRED_VIEWS},
    )
    second_paired_view: Annotated[Literal[PairedView, "nothing"], ANY_CASE] = setting(
        "Second paired view",
        "Another view of both sides, below the first. With nothing, the first gets the room.",
        Effect.LIVE,
        default="output",
        choices={name: name for name in (*_PAIRED_VIEWS, NO_VIEW)},
    )


def pairable_views(runs: tuple[Run, ...]) -> list[str]:
    """Return the ids of the views that apply to both sides."""
    is_layered = all(run.state.network.is_layered and not run.method.grows for run in runs)
    kinds = {input_kind(run.problem.dataset) for run in runs}
    applies = {
        "output": kinds == {"plane"},
        "weights": is_layered and "image" not in kinds,
        "codes": is_layered and all(map(is_encoder, runs)),
    }
    return [name for name in _PAIRED_VIEWS if applies.get(name, True)]


def paired_views(options: SideBySideOptions, runs: tuple[Run, ...]) -> list[str]:
    """Return the one or two views that are shown of each side, which are those chosen if they apply."""
    pairable = pairable_views(runs)
    first = options.paired_view if options.paired_view in pairable else pairable[0]
    second = options.second_paired_view
    return [first, second] if second in pairable and second != first else [first]


def pair_rows(options: SideBySideOptions, runs: tuple[Run, ...]) -> Rows:
    """Return the layout of the Train tab, in which A's views are always to the left of B's."""
    if len(paired_views(options, runs)) == 1:
        return [(57, {"side-a": 50, "side-b": 50}), (43, {"pair-error": 56, "pair-table": 44})]
    return [
        (50, {"side-a": 31, "side-b": 31, "pair-error": 38}),
        (50, {"side-a-second": 31, "side-b-second": 31, "pair-table": 38}),
    ]
