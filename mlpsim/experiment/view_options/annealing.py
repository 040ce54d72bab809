"""The views of annealing and of per-weight rates."""

from mlpsim.experiment.hidden_space.codes import is_encoder
from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options.rows import Rows

VIEWS: dict[str, tuple[str | None, str]] = {
    "annealing": ("train", "annealing's temperature, the steps it accepts, and the walk's error"),
    "rates": ("train", "each weight's own learning rate under delta-bar-delta, or step size under Rprop"),
}


def has_own_rates(run: Run) -> bool:
    return run.method.follows_gradient and run.experiment.update_rule.has_own_rates


def train_rows(run: Run) -> Rows | None:
    """Return the layout of the Train tab for a run of this subject, or None for any other run."""
    if run.method.views != "annealing" and not has_own_rates(run):
        return None
    own = "rates" if has_own_rates(run) else "annealing"
    kind = input_kind(run.problem.dataset)
    if is_encoder(run):
        below = {"error": 48, "codes": 52}
    else:
        below = {"error": 42, "output" if kind == "plane" else "examples": 34, "confusion": 24}
    return [(58, {"network": 52, own: 48}), (42, below)]
