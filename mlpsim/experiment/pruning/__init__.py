"""Prunes a run: removes weights, puts them back, and retrains the rest."""

from mlpsim.experiment.pruning.counts import (
    history_with_cuts,
    is_trained,
    kept_scores,
    original,
    removed,
    share_removed,
    was_pruned,
)
from mlpsim.experiment.pruning.cutting import (
    AUTO_ORDERS,
    apply,
    is_freshly_cut,
    is_ranked,
    never_wired,
    order_in_use,
    past_of,
    removed_to,
    standing,
    study_of,
)
from mlpsim.experiment.pruning.retraining import pruned, retrained, retraining_epochs, rounds

__all__ = [
    "AUTO_ORDERS", "apply", "history_with_cuts", "is_freshly_cut", "is_ranked", "is_trained", "kept_scores",
    "never_wired", "order_in_use", "original", "past_of", "pruned", "removed", "removed_to", "retrained",
    "retraining_epochs", "rounds", "share_removed", "standing", "study_of", "was_pruned",
]  # fmt: skip
