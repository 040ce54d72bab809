"""What a command or a script may do to a file that is already there. The window asks the user instead."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.settings import FROM_PYTHON, TYPED
from mlpsim.errors import InputError
from mlpsim.experiment.notebook import Notebook, RunRecord
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import EXAMPLES_CHANGED, Run
from mlpsim.experiment.studies.run_list import restored_run
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.user_work import data_edits_lost
from mlpsim.storage.atomic import check_writable
from mlpsim.storage.projects.project_file import check_project_path, open_project

_ADVICE = "Choose another name, or replace it with --force (force=True in Python)."
_SCORES = rb"train_error,train_accuracy,validation_error,validation_accuracy"
# How the files begin that mlpsim exports.
_EXPORT_BEGINNINGS = (
    rb"kind,layer,unit,activation,source,value\r?\n",
    rb"epoch,%s(,train_loss,validation_loss)?\r?\n" % _SCORES,
    rb"example,(split,target,)?prediction,",
    rb"example,(split,)?rmse,",  # an autoencoder's answers
    rb"(\w+,)*fold,seed,%s,epochs,stop_reason,seconds(,\w+)*\r?\n" % _SCORES,
    rb'\{\s*"format": "mlpsim model"',
    rb'"""A [^\n]* network, exported by mlpsim',
    rb"PK.{28}mlpsim_version\.npy",
    rb"\x08.\x12\x06mlpsim",  # an ONNX file names its producer
    rb'.{8}\{"__metadata__":\{"mlpsim":',  # .safetensors
    rb"\x89PNG.*Software\x00mlpsim",
    rb"GIF89a.*Drawn by mlpsim",
    rb"<\?xml[^>]*>\s*<!-- Drawn by mlpsim -->",
    rb"%PDF.*/Creator \((\xfe\xff)?\x00?m\x00?l\x00?p\x00?s\x00?i\x00?m\)",
    rb'<!DOCTYPE html>.*<meta name="generator" content="mlpsim">',
)


def check_export_path(path: Path, force: bool) -> None:
    """Raise InputError if exporting to `path` would replace a file that mlpsim did not export."""
    check_writable(path)
    if force or _is_free(path):
        return
    with path.open("rb") as stream:
        beginning = stream.read(1000)
    if not any(re.match(pattern, beginning, re.DOTALL) for pattern in _EXPORT_BEGINNINGS):
        raise InputError(f"{path} already exists, and mlpsim did not export it. {_ADVICE}")


def project_to_save(path: Path, project: Project, opened_from: Path | None, force: bool) -> Project:
    """Return the project together with the runs and studies of the one that it replaces at `path`.

    Raise InputError if that one is on other data, or holds work that cannot be kept.
    With `force`, nothing is kept or refused.
    """
    check_project_path(path)
    if force or _is_free(path):
        return project
    try:
        old = open_project(path)
    except InputError as error:
        raise InputError(f"{error} {_ADVICE}") from error
    is_going_on = opened_from is not None and opened_from.is_file() and path.samefile(opened_from)
    if not (is_going_on or _have_the_same_data(old.run, project.run)):
        raise InputError(f"{path} is a project on other data, {old.run.problem.dataset.title}. {_ADVICE}")
    lost = data_edits_lost(old.run, project.run)
    if not (lost or is_going_on):
        lost = _work_that_cannot_be_kept(old.run, project.run)
    if lost:
        raise InputError(f"{path} holds {' and '.join(lost)}, which would be lost. {_ADVICE}")
    notebook = project.notebook if is_going_on else _joined_notebook(old, project)
    for record in notebook.records:
        if record.state is None and record.is_of(old.run):  # only a pinned run keeps a large network
            notebook = notebook.with_record(record.number, state=old.run.state, pinned=True)
    return replace(project, notebook=notebook)


def _is_free(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def _have_the_same_data(old: Run, new: Run) -> bool:
    if FROM_PYTHON in (old.experiment.source, new.experiment.source):
        return _have_equal_examples(old.problem.dataset, new.problem.dataset)
    if old.experiment.source == new.experiment.source:
        return True
    files = [run.problem.dataset.files for run in (old, new)]
    contents = [each.pictures | {file.fingerprint for file in each.named} - {None} for each in files]
    return bool(contents[0]) and contents[0] == contents[1]


def _have_equal_examples(old: Dataset, new: Dataset) -> bool:
    """Return whether two datasets without files hold the same cells, or the same pictures and labels."""

    def content(dataset: Dataset) -> list[bytes]:
        arrays = dataset.table.cells if dataset.table else [dataset.inputs, *dataset.labels.values()]
        return [array.tobytes() for array in arrays]

    return content(old) == content(new)


def _work_that_cannot_be_kept(old: Run, new: Run) -> list[str]:
    """Name the work in `old` that a list of runs beside `new` could not bring back."""
    old_inputs, new_inputs = old.problem.dataset.inputs, new.problem.dataset.inputs
    if old.experiment.source == TYPED and old_inputs.tobytes() != new_inputs.tobytes():
        return ["a typed table"]
    if any(mark.text == EXAMPLES_CHANGED and mark not in new.interventions for mark in old.interventions):
        return ["examples that were changed by hand"]
    if old.experiment.crops and old.experiment.crops != new.experiment.crops:
        return ["crops that were fixed by hand"]
    has_network = (old.begun or old.has_weights_set_by_hand) and not old.state.diverged
    if has_network and not _is_repeated(old, new) and not _can_be_restored(old, new):
        return ["a network that was trained on other examples"]
    return []


def _can_be_restored(old: Run, new: Run) -> bool:
    try:
        return restored_run(RunRecord.of(old, 1), new).state is old.state
    except InputError:  # its data can no longer be read
        return False


def _is_repeated(old: Run, new: Run) -> bool:
    """Return whether the same settings have led to the same weights again."""
    same_settings = (old.experiment, old.state.epoch) == (new.experiment, new.state.epoch)
    return same_settings and all(map(np.array_equal, old.state.network.weights, new.state.network.weights))


def _joined_notebook(old: Project, new: Project) -> Notebook:
    """Return the old project's runs and studies, followed by those that only the new one has."""
    notebook = old.notebook
    if not _is_repeated(old.run, new.run):
        notebook = notebook.with_run(old.run)
    known_runs = [_how_it_was_trained(record) for record in notebook.records]
    for record in new.notebook.records:
        if _how_it_was_trained(record) not in known_runs:
            renumbered = replace(record, number=notebook.next_number)
            notebook = replace(notebook, records=(*notebook.records, renumbered))
    new_plans = [_what_it_compared(study) for study in new.notebook.studies]
    studies = [study for study in notebook.studies if _what_it_compared(study) not in new_plans]
    return replace(notebook, studies=(*studies, *new.notebook.studies))


def _how_it_was_trained(record: RunRecord) -> tuple[object, ...]:
    return record.experiment, record.changes, record.interventions, record.history.epochs[-1]


def _what_it_compared(study: Study) -> tuple[object, ...]:
    return study.plan.base, study.plan.vary, study.plan.folds, study.plan.seeds
