"""Trains the whole run again under other settings, if it is so quick that a slider can redraw it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mlpsim.experiment.project import Project
from mlpsim.experiment.run import EXAMPLES_CHANGED, Run
from mlpsim.settings import Effect

MOST_SECONDS = 0.5


def is_instant(project: Project) -> bool:
    """Return whether the run can be trained again at once, and without losing what was done by hand."""
    run = project.run
    by_hand = any(mark.text != EXAMPLES_CHANGED and mark[:2] != (0, 0) for mark in run.interventions)
    return bool(run.stop_reason) and 0 < run.seconds < MOST_SECONDS and not (project.future or by_hand)


def retrained(run: Run, changes: Mapping[str, Any], watch: Callable[[Run], None] | None = None) -> Run:
    """Return the run trained again, from the same first weights unless the change draws others."""
    experiment = run.experiment.updated(changes)
    if experiment.effect_of(experiment.differences(run.experiment)) == Effect.LIVE:
        return replace(run, experiment=experiment).restarted().finished(watch)
    return Run.start(experiment, run.problem).finished(watch)
