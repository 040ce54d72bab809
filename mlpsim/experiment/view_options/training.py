"""Which views the Train tab has for a run."""

from mlpsim.experiment.hidden_space.codes import is_encoder
from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options import annealing, ensembles, neurons
from mlpsim.experiment.view_options.rows import Rows

_ROWS: dict[str, Rows] = {
    "image": [(62, {"network": 59, "error": 41}), (38, {"examples": 73, "confusion": 27})],
    "plane": [(58, {"network": 59, "output": 41}), (42, {"error": 42, "examples": 34, "confusion": 24})],
    "named": [(58, {"network": 52, "weights": 48}), (42, {"error": 35, "examples": 42, "confusion": 23})],
    "encoder": [(56, {"network": 48, "codes": 52}), (44, {"error": 48, "weights": 52})],
}


def train_layout(run: Run) -> tuple[str, Rows]:
    """Return the name of the run's layout, and its rows of views."""
    for subject in (neurons, annealing, ensembles):
        if rows := subject.train_rows(run):
            return " ".join(view for _, views in rows for view in views), rows
    return _usual_layout(run), _ROWS[_usual_layout(run)]


def with_study_of_mistakes(name: str, rows: Rows, break_down: bool, filtered: bool) -> tuple[str, Rows]:
    """Return a layout with the views that studying the mistakes needs.

    The last row becomes Examples beside the breakdown, or beside Confusion if a filter needs Examples and the
    layout has none. The curves make room by moving up, in the place of the second view there.
    """
    views = rows[-1][1]
    if "confusion" not in views or not (break_down or (filtered and "examples" not in views)):
        return name, rows
    (upper_height, upper_views), (height, _) = rows
    if "error" in views:
        upper_views = {next(iter(upper_views)): 56, "error": 44}
    counts = "mistakes" if break_down else "confusion"
    return f"{name} with {counts}", [(upper_height, upper_views), (height, {"examples": 62, counts: 38})]


def _usual_layout(run: Run) -> str:
    """Return the name of the layout for this data. Hinton diagrams and codes need plain layers."""
    kind = input_kind(run.problem.dataset)
    if run.method.grows or not run.state.network.is_layered:
        return "image" if kind == "named" else kind
    return "encoder" if is_encoder(run) else kind
