"""What can be done and measured on the Prune tab."""

from typing import Any

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment import pruning
from mlpsim.experiment.view_options.pruning import ORDER_CHOICES
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.pruning import flat
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button


def _percent(given: Any) -> int:
    digits = str(given).removesuffix("%")
    if not (digits.isdecimal() and int(digits) <= 100):
        raise InputError(f"It needs a whole percentage from 0 to 100, not '{given}'.")
    return int(digits)


def _order(given: Any) -> str:
    if str(given) not in ORDER_CHOICES:
        raise unknown_name("order", str(given), ORDER_CHOICES)
    return str(given)


def _remove(workspace: Workspace, percent: int) -> None:
    workspace.check_unlocked("remove")
    count, order = round(percent / 100 * pruning.original(workspace.run)), workspace.display.prune_order
    pruning.apply(workspace, lambda run: pruning.removed_to(run, order, count))


def _remove_by(workspace: Workspace, order: str) -> None:
    workspace.check_unlocked("remove-by")
    pruning.apply(workspace, lambda run: pruning.removed_to(run, order, pruning.removed(run)))
    workspace.show({"prune_order": order})


def _loop(workspace: Workspace) -> None:
    display = workspace.display
    pruning.apply(workspace, lambda run: pruning.pruned(run, display.prune_order, display.goal_share))


def _retrained(workspace: Workspace) -> bool:
    return pruning.removed(workspace.run) > 0 and not pruning.is_freshly_cut(workspace.run)


def _predicted_error(workspace: Workspace) -> float:
    run, study = workspace.run, pruning.analysis_before_cut(workspace.run)
    before = study.objective.error(study.network, study.network.outputs(study.objective.inputs))
    return before + float(study.saliencies()[~flat.existing(run.final_network)].sum())


def _saliency_error(workspace: Workspace) -> float:
    run = workspace.run
    return pruning.kept_scores(pruning.removed_to(run, "obd", pruning.removed(run))).train_error


def _inputs_used(workspace: Workspace) -> int:
    network = workspace.run.final_network
    return int(flat.fan_out(network)[: network.inputs].astype(bool).sum())


MEASURES = {
    "removed": Measure(
        "The share of the original weights that is pruned, 0 to 1", lambda w: pruning.share_removed(w.run)
    ),
    "removed_by": Measure(
        "The order of the latest pruning: 'obd', 'obs', 'magnitude' or 'random'",
        lambda w: pruning.pruning_history_of(w.run).order,
    ),
    "retrained": Measure("The network has trained since it was last pruned", _retrained),
    "kept_train_error": Measure(
        "Training error of the weights that are kept", lambda w: pruning.kept_scores(w.run).train_error
    ),
    "predicted_error": Measure(
        "The training error that the saliencies of the weights just removed predict", _predicted_error
    ),
    "saliency_error": Measure(
        "The training error, had those weights been chosen by saliency", _saliency_error
    ),
    "inputs_used": Measure("Inputs that still have a weight", _inputs_used),
}
BUTTONS = ("remove", "remove-by", "retrain", "prune-loop")
ACTIONS = {
    "remove": ActionKind(_percent, _remove, lambda percent: f"drag the slider to {percent}%", slow=True),
    "remove-by": ActionKind(_order, _remove_by, lambda order: f"remove by {ORDER_CHOICES[order]}", slow=True),
    "retrain": button("Retrain", lambda w: pruning.apply(w, pruning.retrained), ["retrain"], slow=True),
    "prune-loop": button("Prune and retrain", _loop, ["prune-loop"], slow=True),
}
