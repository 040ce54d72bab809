"""The views of ensembles, and their options."""

from mlpsim.experiment.run import Run
from mlpsim.experiment.shown.rows import Rows
from mlpsim.settings import Settings

VIEWS: dict[str, tuple[str | None, str]] = {}


class EnsembleOptions(Settings):
    pass


def train_rows(run: Run) -> Rows | None:
    """The Train tab for a run of this subject; None for any other."""
    return None
