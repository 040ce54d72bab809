"""The views of pruning, and their options."""

from typing import Annotated, Literal

from mlpsim.learning.pruning.orders import ORDERS
from mlpsim.settings import ANY_CASE, Effect, Settings, setting

AUTO = "auto"
ORDER_CHOICES = {AUTO: AUTO, **ORDERS}
VIEWS: dict[str, tuple[str | None, str]] = {
    "holes": ("prune", "the weights that are left, with holes where the others were"),
    "saliency": ("prune", "each weight's saliency, as a map for each unit"),
    "orders": ("prune", "error against weights removed, for each order"),
    "damage": ("prune", "the error that the saliencies predict, against the measured one"),
    "ranking": ("prune", "whole inputs or hidden units, by saliency"),
}
_GOALS = {
    "harm": "until it hurts",
    **{share: f"{share}% removed" for share in ("50", "60", "80", "90", "95", "99")},
}


class PruningOptions(Settings):
    prune_order: Annotated[Literal["auto", "obd", "obs", "magnitude", "random"], ANY_CASE] = setting(
        "Remove by",
        "Which weights go first: the least salient (Optimal Brain Damage), the smallest, or any. Auto "
        "tries the first two, and takes the one that leaves the lower training error. Optimal Brain "
        "Surgeon also moves the others to make up for each, and is for small networks.",
        Effect.LIVE,
        default="auto",
        choices=ORDER_CHOICES,
    )
    prune_goal: Annotated[Literal["harm", "50", "60", "80", "90", "95", "99"], ANY_CASE] = setting(
        "Goal",
        "Where the loop stops: at this share of the weights, or before the round that costs over a point "
        "of validation accuracy (for numbers, a fifth more error).",
        Effect.LIVE,
        default="harm",
        choices=_GOALS,
    )
    prune_measure: Annotated[Literal["train_error", "validation_error", "accuracy"], ANY_CASE] = setting(
        "Orders compared by",
        "Saliency aims at the training error. Accuracy is on the validation examples, if there are any.",
        Effect.LIVE,
        default="train_error",
        choices={"train_error": "training", "validation_error": "validation", "accuracy": "accuracy"},
    )
    ranked: Annotated[Literal["inputs", "units"], ANY_CASE] = setting(
        "Ranked",
        "Whole inputs or hidden units, each by the summed saliency of the weights that leave it.",
        Effect.LIVE,
        default="inputs",
        choices={"inputs": "inputs", "units": "units"},
    )

    @property
    def goal_share(self) -> float | None:
        return None if self.prune_goal == "harm" else int(self.prune_goal) / 100
