"""The views of annealing and of per-weight rates, and their options."""

from mlpsim.experiment.hidden_space.codes import is_encoder
from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options.rows import Rows
from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {
    "annealing": ("train", "annealing's temperature, the steps it accepts, and the walk's error"),
    "rates": ("train", "each weight's own learning rate under delta-bar-delta, or step size under Rprop"),
}


class AnnealingOptions(Settings):
    pass


def has_own_rates(run: Run) -> bool:
    return run.method.follows_gradient and run.experiment.rule in ("delta-bar-delta", "rprop")


def train_rows(run: Run) -> Rows | None:
    """The Train tab for a run of this subject; None for any other."""
    own = "annealing" if run.method.views == "annealing" else "rates" if has_own_rates(run) else None
    if own is None:
        return None
    kind = input_kind(run.problem.dataset)
    if is_encoder(run):
        below = {"error": 48, "codes": 52}
    else:
        below = {"error": 42, "output" if kind == "plane" else "examples": 34, "confusion": 24}
    return [(58, {"network": 52, own: 48}), (42, below)]
