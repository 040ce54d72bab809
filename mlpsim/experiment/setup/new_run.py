"""Turns the settings that a user chose into a run that is ready to train."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlpsim.data.builtins import DRAWN_FACES, builtin
from mlpsim.data.dataset import Dataset, Report, no_report
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.data.loading import load, locate
from mlpsim.data.problem import Problem, prepare
from mlpsim.data.settings import WITHOUT_FILES
from mlpsim.experiment.autoencoder.defaults import carried_over
from mlpsim.experiment.examples.edits import with_painted_examples
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.defaults import (
    OUTPUT_KEYS,
    preparing_defaults,
    reading_defaults,
    settings_that_follow,
    usual_settings,
)
from mlpsim.experiment.setup.new_test_set import TEST_KEYS, with_new_test_set
from mlpsim.experiment.setup.presets import ANY_FACES, best_faces, preset, presets
from mlpsim.learning.methods import not_carried_over
from mlpsim.settings import Effect

PATH_KEYS = ("source", "validation", "test", "images")
_DEPENDENT_KEYS = {"rate", "schedule_epochs"}  # their defaults depend on the others, so they are judged last
_SPLITTING_KEYS = {"split", "data_seed", "train_share", "wrong_labels", "group_by", "validation", "test"}


def new_run(chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report) -> Run:
    return _start_run(*new_problem(chosen, preset_name, report))


def new_problem(
    chosen: Mapping[str, Any], preset_name: str | None = None, report: Report = no_report
) -> tuple[Experiment, Problem]:
    """Read and prepare the data. `chosen` wins over the preset, and the preset over the defaults."""
    from_preset = preset(preset_name).settings_under(chosen) if preset_name else {}
    if from_preset.get("source") == ANY_FACES:
        from_preset["source"] = best_faces()
    chosen = _with_full_paths(chosen)
    chosen = {**from_preset, **chosen}
    for_loading = Experiment().updated({**reading_defaults(Experiment().updated(chosen)), **chosen})
    return problem_on(load(for_loading, report), chosen)


def problem_on(dataset: Dataset, chosen: Mapping[str, Any]) -> tuple[Experiment, Problem]:
    """Prepare data that is already read, with `chosen` over its defaults."""
    asked = Experiment().updated(chosen)
    problem = prepare(dataset, Experiment().updated({**preparing_defaults(dataset, asked), **chosen}))
    return _with_defaults(problem, chosen), problem


def run_on(dataset: Dataset, chosen: Mapping[str, Any]) -> Run:
    return _start_run(*problem_on(dataset, chosen))


def chosen_settings(run: Run) -> dict[str, Any]:
    """Return the settings that are not at their defaults. With the defaults, they give the run's own."""
    experiment = run.experiment
    chosen = {"source": experiment.source, "method": experiment.method, "shape": experiment.shape}
    while differing := experiment.differences(_with_defaults(run.problem, chosen)):
        independent = {key: value for key, value in differing.items() if key not in _DEPENDENT_KEYS}
        chosen |= independent or differing
    return chosen


def changed_run(run: Run, changes: Mapping[str, Any], report: Report = no_report) -> Run:
    """Return `run` under other settings: going on if they are live or name a test set, and else afresh."""
    experiment = run.experiment.updated(_with_full_paths(changes))
    if _asks_for_other_outputs(run, changes):
        experiment = experiment.updated({"output_activation": "sigmoid"})
    if (experiment.target or "").strip().casefold() == run.problem.coding.target.casefold():
        experiment = experiment.updated({"target": run.experiment.target})
    elif "versus" not in changes:
        experiment = experiment.updated({"versus": None})
    if experiment.effect_of(experiment.differences(run.experiment)) <= Effect.NEW_RUN:
        following = settings_that_follow(
            run.problem, run.experiment, experiment, _preset_rates(experiment.source)
        )
        experiment = experiment.updated({key: following[key] for key in following.keys() - changes.keys()})
    changed = experiment.differences(run.experiment).keys()
    effect = experiment.effect_of(changed)
    if effect == Effect.LIVE:
        return run.with_live_settings(experiment)
    if effect == Effect.NEW_RUN:
        return Run.start(experiment, run.problem)
    dataset = run.problem.dataset
    if effect == Effect.READ:
        dataset = with_painted_examples(load(experiment, report, earlier=dataset), dataset)
    only_tests = "test" in changed and experiment.effect_of(changed - {*TEST_KEYS}) == Effect.LIVE
    has_own_weights = run.begun or run.interventions or run.inherited
    if only_tests and has_own_weights and (kept := with_new_test_set(run, experiment, dataset)):
        return kept.with_live_settings(experiment)
    return _start_run(*_with_new_defaults(run, experiment, set(changes), dataset))


def _preset_rates(source: str) -> set[float]:
    """Return the learning rates that the presets on this data set."""
    sources = (source, ANY_FACES) if source in (DRAWN_FACES, CMU_FACES) else (source,)
    written = [each.written for each in presets().values()]
    return {each["rate"] for each in written if "rate" in each and each.get("source") in sources}


def _asks_for_other_outputs(run: Run, changes: Mapping[str, Any]) -> bool:
    """Return whether `changes` choose targets or an error, which a default of softmax would ignore."""
    return (
        run.experiment.output_activation == "softmax"
        and changes.keys() & OUTPUT_KEYS <= {"error", "targets"}
        and bool(changes.get("error") or changes.get("targets"))
        and "output_activation" not in chosen_settings(run)
    )


def _with_new_defaults(
    run: Run, experiment: Experiment, asked: set[str], dataset: Dataset
) -> tuple[Experiment, Problem]:
    """Prepare `dataset` for a changed experiment, in which what was left at its default gets the new default.

    Three hidden units suit 4 poses, for example, but not 20 people.
    """
    changed = experiment.differences(run.experiment).keys()
    kept = chosen_settings(run).keys() - not_carried_over(run.experiment.method, experiment.method)
    if experiment.asks_for_autoencoder(dataset.label_names) != run.problem.coding.reconstructs:
        kept = carried_over(kept)
    kept |= asked | changed
    if changed <= _SPLITTING_KEYS:  # another draw of the same examples could tip these defaults
        kept |= {"rate", "shift"} - run.method.own_meanings
    early = preparing_defaults(dataset, experiment)
    preparing = {
        key
        for key in (early.keys() | preparing_defaults(run.problem.dataset, run.experiment).keys()) - kept
        if experiment.effect_of([key]) == Effect.PREPARE
    }
    experiment = experiment.updated(_values(Experiment().updated(early), preparing))
    problem = prepare(dataset, experiment, run.problem.coding.classes)
    if problem.coding.task != run.problem.coding.task:
        kept -= OUTPUT_KEYS - asked
    kept |= {key for key, control in Experiment.controls().items() if control.effect >= Effect.PREPARE}
    return _with_defaults(problem, _values(experiment, kept)), problem


def _with_defaults(problem: Problem, chosen: Mapping[str, Any]) -> Experiment:
    return Experiment().updated({**usual_settings(problem, chosen), **chosen})


def _values(experiment: Experiment, keys: set[str]) -> dict[str, Any]:
    return {key: getattr(experiment, key) for key in keys}


def _start_run(experiment: Experiment, problem: Problem) -> Run:
    found: dict[str, Any] = {"target": problem.coding.target}
    if problem.dataset.image_size and not problem.dataset.table:  # pictures such as MNIST's keep their size
        found["size"] = problem.dataset.image_size
    return Run.start(experiment.updated(found), problem)


def _with_full_paths(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Make the paths absolute, so that a project finds its files again from any working folder."""
    full = dict(settings)
    for key in PATH_KEYS:
        value = full.get(key)
        if isinstance(value, os.PathLike):  # a path, even if a built-in has the same name
            full[key] = str(locate(str(Path(value).expanduser().absolute())).resolve())
        elif not isinstance(value, str) or Experiment.controls()[key].means_unset(value):
            continue
        elif value.lower() in (*DOWNLOADS, *WITHOUT_FILES) or (key == "source" and builtin(value)):
            full[key] = value.lower()
        else:
            full[key] = str(locate(value).resolve())
    return full
