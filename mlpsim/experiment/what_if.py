"""The whole run again under other settings, for runs so quick that a slider can redraw them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.settings import Effect

MOST_SECONDS = 0.5


def is_instant(project: Project) -> bool:
    """Pruning or weights set by hand along the way would be lost in a new run."""
    run = project.run
    by_hand = any(mark.text != "examples changed" and mark[:2] != (0, 0) for mark in run.marks)
    return bool(run.stop_reason) and 0 < run.seconds < MOST_SECONDS and not (project.future or by_hand)


def retrained(run: Run, changes: Mapping[str, Any], watch: Callable[[Run], None] | None = None) -> Run:
    """From the same first weights, unless the change itself draws others."""
    experiment = run.experiment.updated(changes)
    if experiment.effect_of(experiment.differences(run.experiment)) == Effect.LIVE:
        return replace(run, experiment=experiment).restarted().finished(watch)
    return Run.start(experiment, run.problem).finished(watch)
