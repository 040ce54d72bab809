"""Turns earlier runs and studies into plain data, and back. The keys here are the file format."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.class_scores.scores import CLASS_MEASURES
from mlpsim.experiment.history import History
from mlpsim.experiment.notebook import Notebook, RunRecord
from mlpsim.experiment.run import Change, Intervention, Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies.study import MEASURE_NAMES, Plan, Study, Trial
from mlpsim.learning.state import Losses, Scores, State
from mlpsim.storage import Document
from mlpsim.storage.provenance_document import provenance_document, provenance_from

_NO_CLASS_SCORES = np.full((2, len(CLASS_MEASURES)), np.nan)
_PLAIN_RECORD_KEYS = ("number", "examples", "name", "pinned", "deleted", "split_checksum")


def training_document(run: Run | RunRecord) -> Document:
    """Return what the open run and an earlier one both record of their training."""
    return {
        "settings": dict(run.experiment),
        "history": asdict(run.history),
        "changes": [change._asdict() for change in run.changes],
        "marks": [mark._asdict() for mark in run.interventions],
        "seconds": run.seconds,
        "inherited": provenance_document(run.inherited),
    }


def training_from(document: Document, image_size: tuple[int, int] | None = None) -> dict[str, Any]:
    """Return what `training_document` stored, as the arguments of a Run or a RunRecord."""
    return {
        "experiment": Experiment().updated(document["settings"]),
        "history": history_from(document["history"]),
        "changes": tuple(Change(**change) for change in document["changes"]),
        "interventions": tuple(Intervention(**mark) for mark in document["marks"]),
        "seconds": document["seconds"],
        "inherited": provenance_from(document["inherited"], image_size),
    }


def notebook_document(notebook: Notebook, state_document: Callable[[State], Document]) -> Document:
    runs = []
    for record in notebook.records:
        plain = {key: getattr(record, key) for key in _PLAIN_RECORD_KEYS}
        state = record.state and state_document(record.state)
        runs.append({**plain, **training_document(record), "state": state})
    return {"runs": runs, "studies": [_study_document(study) for study in notebook.studies]}


def notebook_from(document: Document, state_from: Callable[[Document], State]) -> Notebook:
    records = []
    for run in document["runs"]:
        plain = {key: run[key] for key in _PLAIN_RECORD_KEYS}
        state = run["state"] and state_from(run["state"])
        records.append(RunRecord(**plain, **training_from(run), state=state))
    return Notebook(tuple(records), tuple(map(_study_from, document["studies"])))


def history_from(document: Document) -> History:
    epochs, losses = document["epochs"], document.get("losses")
    if losses is not None:
        losses = losses.reshape(len(epochs), len(Losses._fields))
    return History(epochs, document["scores"].reshape(len(epochs), len(Scores._fields)), losses)


def _study_document(study: Study) -> Document:
    """Return the study with its trials packed into a few arrays, since there may be thousands."""
    plan, trials = study.plan, study.trials
    cells = [(trial.row, trial.fold, trial.seed, len(trial.history.epochs)) for trial in trials]
    curves = [trial.history.scores for trial in trials]
    deviations = [trial.deviations for trial in trials if trial.deviations is not None]
    return {
        "settings": dict(plan.base),
        "vary": plan.vary,
        "folds": plan.folds,
        "seeds": plan.seeds,
        "notes": study.notes,
        "cells": np.array(cells, np.int64).reshape(-1, 4),
        "scores": np.array([trial.scores for trial in trials]).reshape(-1, 4),
        "stop_reasons": [trial.stop_reason for trial in trials],
        "seconds": np.array([trial.seconds for trial in trials]),
        "epochs": np.concatenate([np.zeros(0, np.int64), *(trial.history.epochs for trial in trials)]),
        "curves": np.concatenate([np.zeros((0, 4)), *curves]).astype(np.float32),
        "blocks": [None if trial.deviations is None else len(trial.deviations) for trial in trials],
        "deviations": np.concatenate([np.zeros((0, len(MEASURE_NAMES))), *deviations]),
        "positive": plan.positive,
        "positives": [trial.positive for trial in trials],
        "class_scores": np.array(
            [_NO_CLASS_SCORES if t.class_scores is None else t.class_scores for t in trials]
        ).reshape(-1, _NO_CLASS_SCORES.size),
    }


def _study_from(document: Document) -> Study:
    base = Experiment().updated(document["settings"])
    plan = Plan.of(
        base, dict(document["vary"]), document["folds"], document["seeds"], document.get("positive", "")
    )
    cells, trials, end = set(plan.cells()), [], 0
    columns = (
        document["cells"].tolist(),
        document["scores"],
        document["stop_reasons"],
        document["seconds"].tolist(),
        _deviations_from(document),
        _class_scores_from(document),
    )
    for (row, fold, seed, points), scores, reason, seconds, deviations, by_class in zip(
        *columns, strict=True
    ):
        cells.remove((row, fold, seed))
        own, end = slice(end, end + points), end + points
        curve = document["curves"][own].astype(float)
        history = history_from({"epochs": document["epochs"][own], "scores": curve})
        trials.append(
            Trial(row, fold, seed, scores.reshape(4), history, reason, seconds, deviations, *by_class)
        )
    return Study(plan, tuple(trials), tuple(document["notes"]))


def _deviations_from(document: Document) -> Iterator[NDArray[np.float64] | None]:
    """Yield each trial's jackknife deviations. A study that was saved by mlpsim 0.1 has none."""
    end = 0
    for count in document["blocks"]:
        if count is None:
            yield None
        else:
            start, end = end, end + count
            yield document["deviations"][start:end].reshape(count, len(MEASURE_NAMES))


def _class_scores_from(document: Document) -> list[tuple[NDArray[np.float64] | None, str]]:
    """Return each trial's scores by class and its positive class. A study from mlpsim 0.1 has neither."""
    if document.get("class_scores") is None:
        return [(None, "")] * len(document["cells"])
    return [
        (None if np.isnan(scores).all() else scores.reshape(_NO_CLASS_SCORES.shape), positive)
        for scores, positive in zip(document["class_scores"], document["positives"], strict=True)
    ]
