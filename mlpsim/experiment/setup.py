"""From the settings a user chose to a run that is ready to train."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlpsim.data.builtins import builtin
from mlpsim.data.dataset import Dataset, Report, no_report
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.loading import load, locate
from mlpsim.data.problem import Problem, prepare
from mlpsim.data.settings import TYPED
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.presets import ANY_FACES, best_faces, preset
from mlpsim.experiment.run import Run
from mlpsim.learning.methods import METHODS
from mlpsim.settings import Effect

PATH_KEYS = ("source", "validation", "test", "images")


def new_run(chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report) -> Run:
    return _started(*new_problem(chosen, preset_name, report))


def new_problem(
    chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report
) -> tuple[Experiment, Problem]:
    """Later wins: the usual settings, the preset, `chosen`."""
    from_preset = dict(preset(preset_name).settings) if preset_name else {}
    if from_preset.get("source") == ANY_FACES:
        from_preset["source"] = best_faces()
    chosen = {**from_preset, **_with_full_paths(chosen)}
    return problem_on(
        load(Experiment().updated({**_before_reading(Experiment().updated(chosen)), **chosen}), report),
        chosen,
    )


def problem_on(dataset: Dataset, chosen: Mapping[str, Any]) -> tuple[Experiment, Problem]:
    """For data that is already read: `chosen` over what is usual for it."""
    asked = Experiment().updated(chosen)
    problem = prepare(dataset, Experiment().updated({**_before_preparing(dataset, asked), **chosen}))
    return Experiment().updated({**usual_settings(problem, asked), **chosen}), problem


def run_on(dataset: Dataset, chosen: Mapping[str, Any]) -> Run:
    return _started(*problem_on(dataset, chosen))


def changed_run(run: Run, changes: Mapping[str, Any], report: Report = no_report) -> Run:
    """`run` under other settings: going on if they are all live, and started afresh if not."""
    experiment = run.experiment.updated(_with_full_paths(changes))
    if (experiment.target or "").strip().casefold() == run.problem.coding.target.casefold():
        experiment = experiment.updated({"target": run.experiment.target})
    elif "versus" not in changes:
        experiment = experiment.updated({"versus": None})
    effect = experiment.effect_of(experiment.differences(run.experiment))
    if effect == Effect.LIVE:
        return run.with_live_settings(experiment)
    if effect == Effect.NEW_RUN:
        return Run.start(experiment, run.problem)
    dataset = load(experiment, report) if effect == Effect.READ else run.problem.dataset
    # What the user left at its default follows the data and the method: 3 units suit 4 poses, not 20 people.
    before = Experiment().updated(usual_settings(run.problem, run.experiment))
    untouched = Experiment.controls().keys() - experiment.differences(before).keys() - changes.keys()
    early = _before_preparing(dataset, experiment)
    following = untouched & (early.keys() | _before_preparing(dataset, run.experiment).keys())
    experiment = _following(
        experiment, early, {k for k in following if experiment.effect_of([k]) == Effect.PREPARE}
    )
    problem = prepare(dataset, experiment)
    following = {key for key in untouched if Experiment.controls()[key].effect < Effect.PREPARE}
    return _started(_following(experiment, usual_settings(problem, experiment), following), problem)


def usual_settings(problem: Problem, experiment: Experiment) -> dict[str, Any]:
    """Later wins: those for the kind of data, a built-in's own, the method's."""
    own = METHODS[experiment.method].defaults_for(problem, experiment.source)
    return {**defaults_for(problem), **_before_preparing(problem.dataset, experiment), **own}


def defaults_for(problem: Problem) -> dict[str, Any]:
    classes = len(problem.coding.classes)
    defaults: dict[str, Any] = {}
    if problem.dataset.table and not problem.dataset.image_size:
        defaults["scale"] = "standardize"
    if problem.dataset.image_size:
        hidden = 4 if classes == 2 else 3 if problem.coding.target == "pose" else min(max(classes, 10), 100)
        defaults |= {"hidden": hidden, "epochs": 100, "first_weights": "zero-first"}
    if not classes:
        defaults |= {"output_activation": "linear", "rate": 0.01}
    return defaults


def _before_reading(experiment: Experiment) -> dict[str, Any]:
    own = builtin(experiment.source)
    return {**(own.settings if own else {}), **METHODS[experiment.method].defaults}


def _before_preparing(dataset: Dataset, experiment: Experiment) -> dict[str, Any]:
    return {
        "scale": "standardize" if dataset.table and not experiment.shape else "none",
        **_before_reading(experiment),
    }


def _following(experiment: Experiment, usual: Mapping[str, Any], keys: set[str]) -> Experiment:
    wanted = Experiment().updated(usual)
    return experiment.updated({key: getattr(wanted, key) for key in keys})


def _started(experiment: Experiment, problem: Problem) -> Run:
    dataset, found = problem.dataset, {"target": problem.coding.target}
    own_size = {"size": dataset.image_size} if dataset.image_size and not dataset.table else {}  # as of MNIST
    return Run.start(experiment.updated(found | own_size), problem)


def _with_full_paths(settings: Mapping[str, Any]) -> dict[str, Any]:
    """So that a project finds its files again from any working folder."""
    full = dict(settings)
    for key in PATH_KEYS:
        value = full.get(key)
        if isinstance(value, os.PathLike):  # a path, even if a built-in has the same name
            full[key] = str(locate(str(Path(value).expanduser().absolute())).resolve())
        elif not isinstance(value, str) or Experiment.controls()[key].means_unset(value):
            continue
        elif value.lower() in (*DOWNLOADS, TYPED) or (key == "source" and builtin(value)):
            full[key] = value.lower()
        else:
            full[key] = str(locate(value).resolve())
    return full
