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
from mlpsim.errors import InputError
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.presets import ANY_FACES, best_faces, preset
from mlpsim.experiment.run import Run
from mlpsim.settings import Effect

PATH_KEYS = ("source", "validation", "test", "images")


def new_run(chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report) -> Run:
    return _started(*new_problem(chosen, preset_name, report))


def new_problem(
    chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report
) -> tuple[Experiment, Problem]:
    """Later wins: defaults for the kind of data, a built-in's own settings, the preset, `chosen`."""
    from_preset = dict(preset(preset_name).settings) if preset_name else {}
    if from_preset.get("source") == ANY_FACES:
        from_preset["source"] = best_faces()
    chosen = {**from_preset, **_with_full_paths(chosen)}
    own = builtin(Experiment().updated(chosen).source)
    chosen = {**(own.settings if own else {}), **chosen}
    experiment = Experiment().updated(chosen)
    return problem_on(load(experiment, report), chosen)


def problem_on(dataset: Dataset, chosen: Mapping[str, Any]) -> tuple[Experiment, Problem]:
    """For data that is already read: `chosen` over the defaults for its kind."""
    scale = _usual_scale(dataset, Experiment().updated(chosen))
    problem = prepare(dataset, Experiment().updated({"scale": scale, **chosen}))
    return Experiment().updated({**defaults_for(problem), **chosen}), problem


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
    if "scale" not in changes and experiment.scale == _usual_scale(dataset, run.experiment):
        experiment = experiment.updated({"scale": _usual_scale(dataset, experiment)})
    problem = prepare(dataset, experiment)
    # What the user left at its default follows the data: 3 units suit 4 poses, but not 20 people.
    before, after = (Experiment().updated(defaults_for(p)) for p in (run.problem, problem))
    untouched = after.differences(before).keys() - experiment.differences(before).keys() - changes.keys()
    return _started(experiment.updated({key: getattr(after, key) for key in untouched}), problem)


def settings_for_new_data(run: Run, chosen: Mapping[str, Any]) -> Experiment:
    """Settings that read other examples the way the run's own were read."""
    chosen = _with_full_paths({**chosen, "validation": None, "test": None})
    experiment = run.experiment.updated(chosen)
    if experiment.source != run.experiment.source:
        images = experiment.images if Path(experiment.images or "").exists() else None
        experiment = experiment.updated({"examples": None, "data_noise": None, "images": images, **chosen})
    if run.problem.dataset.image_size not in (None, experiment.size) and not run.problem.dataset.table:
        raise InputError(
            f"The network takes images of {run.experiment.text('size')}, not {experiment.text('size')}. "
            "Leave the size out, and images of any size are made to fit."
        )
    return experiment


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


def _usual_scale(dataset: Dataset, experiment: Experiment) -> str:
    return "standardize" if dataset.table and not experiment.shape else "none"


def _started(experiment: Experiment, problem: Problem) -> Run:
    return Run.start(experiment.updated({"target": problem.coding.target}), problem)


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
