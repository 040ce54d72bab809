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
    analysis_before_cut,
    apply,
    is_freshly_cut,
    is_ranked,
    never_wired,
    order_in_use,
    pruning_history_of,
    pruning_status,
    removed_to,
)
from mlpsim.experiment.pruning.retraining import pruned, retrained, retraining_epochs, rounds

__all__ = [
    "AUTO_ORDERS",
    "analysis_before_cut",
    "apply",
    "history_with_cuts",
    "is_freshly_cut",
    "is_ranked",
    "is_trained",
    "kept_scores",
    "never_wired",
    "order_in_use",
    "original",
    "pruned",
    "pruning_history_of",
    "pruning_status",
    "removed",
    "removed_to",
    "retrained",
    "retraining_epochs",
    "rounds",
    "share_removed",
    "was_pruned",
]  # fmt: skip
