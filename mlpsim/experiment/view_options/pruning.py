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
    "harm": "until accuracy drops",
    **{share: f"{share}% removed" for share in ("50", "60", "80", "90", "95", "99")},
}


class PruningOptions(Settings):
    prune_order: Annotated[Literal["auto", "obd", "obs", "magnitude", "random"], ANY_CASE] = setting(
        "Remove by",
        "Which weights are removed first. Saliency (Optimal Brain Damage) takes those that should raise the "
        "error least, and magnitude takes the smallest. Auto tries both, and uses the one that gives the "
        "lower training error. Brain Surgeon also adjusts the remaining weights, and is for small networks.",
        Effect.LIVE,
        default="auto",
        choices=ORDER_CHOICES,
    )
    prune_goal: Annotated[Literal["harm", "50", "60", "80", "90", "95", "99"], ANY_CASE] = setting(
        "Goal",
        "When Prune and retrain stops: at this share of the weights, or just before the validation accuracy "
        "drops by more than one percentage point. For a number to predict, it stops just before the error "
        "rises by a fifth. Without validation examples, the training examples decide.",
        Effect.LIVE,
        default="harm",
        choices=_GOALS,
    )
    prune_measure: Annotated[Literal["train_error", "validation_error", "accuracy"], ANY_CASE] = setting(
        "Score to plot",
        "The training error, which saliency estimates, the validation error, or the accuracy. The accuracy "
        "is measured on the validation examples, if there are any.",
        Effect.LIVE,
        default="train_error",
        choices={"train_error": "training", "validation_error": "validation", "accuracy": "accuracy"},
    )
    ranked: Annotated[Literal["inputs", "units"], ANY_CASE] = setting(
        "Ranked",
        "Ranks the inputs or the hidden units, by the sum of the saliencies of their outgoing weights.",
        Effect.LIVE,
        default="inputs",
        choices={"inputs": "inputs", "units": "units"},
    )

    @property
    def goal_share(self) -> float | None:
        return None if self.prune_goal == "harm" else int(self.prune_goal) / 100
