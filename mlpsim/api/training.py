"""Training in the Python API."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mlpsim.api.result import Result
from mlpsim.api.sources import Data, notes_on_unused, project_for, project_path
from mlpsim.data.problem import Problem
from mlpsim.experiment.outcome import caution, check_learns
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run


def train(
    data: Data = None,
    *,
    preset: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Result:
    """Train on files, a built-in, a data frame or a pair (X, y), or go on with a saved project.

    A preset brings its own data unless `data` is given.
    `settings` are those of `mlpsim list settings`. `progress` is called with the epoch and the total.
    """
    project = train_project(project_for(data, preset, settings), settings, progress)
    return Result(project, project_path(data))


def train_project(
    project: Project, settings: Mapping[str, Any], progress: Callable[[int, int], None] | None
) -> Project:
    """Return the project once training has stopped. Warn about its data and about the chosen `settings`."""
    check_learns(project.run)
    unused = notes_on_unused(settings, project.run)
    for warning in filter(None, [*_data_cautions(project.run.problem), caution(project.run), *unused]):
        warnings.warn(warning, stacklevel=3)
    if project.run.begun and project.run.stop_reason == "epochs" and "test" not in settings:
        advice = "To go on, give a higher total of epochs."
        warnings.warn(f"This run is already at epoch {project.run.state.epoch:,}. {advice}", stacklevel=3)

    def report_epoch(run: Run) -> None:
        if progress:
            progress(run.state.epoch, run.expected_epochs)

    return replace(project, run=project.run.finished(report_epoch))


def _data_cautions(problem: Problem) -> Iterator[str]:
    if skipped := problem.skipped:
        more = f" and {len(skipped) - 1:,} more, which `mlpsim inspect` lists" if len(skipped) > 1 else ""
        yield f"Skipped {skipped[0].what} ({skipped[0].reason}){more}."
    yield from problem.notes
