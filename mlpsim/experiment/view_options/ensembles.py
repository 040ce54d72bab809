"""The views of ensembles."""

from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options.rows import Rows

VIEWS: dict[str, tuple[str | None, str]] = {
    "members": ("train", "each member of an ensemble beside the whole, with its score and vote"),
    "together": ("train", "the score of an ensemble as members join, against each member's own"),
    "emphasis": ("train", "the weight that boosting gives each training example"),
}


def train_rows(run: Run) -> Rows | None:
    """Return the layout of the Train tab for a run of this subject, or None for any other run."""
    if run.method.views != "ensembles":
        return None
    boosted = run.method.weighs_examples
    if input_kind(run.problem.dataset) == "plane":
        return [
            (58, {"members": 56, "emphasis" if boosted else "output": 44}),
            (42, {"error": 56, "together": 44}),
        ]
    return [
        (56, {"members": 60, "together": 40}),
        (44, {"error": 38, "emphasis" if boosted else "examples": 38, "confusion": 24}),
    ]
