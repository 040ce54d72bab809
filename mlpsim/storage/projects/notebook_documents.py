"""The earlier runs and the studies as plain data, and back. The keys here are the file format."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.history import History
from mlpsim.experiment.notebook import Notebook, RunRecord
from mlpsim.experiment.run import Change, Intervention
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies.study import Plan, Study, Trial
from mlpsim.learning.state import Scores, State
from mlpsim.storage.provenance_document import provenance_document, provenance_from

Document = dict[str, Any]


def notebook_document(notebook: Notebook, state_document: Callable[[State], Document]) -> Document:
    runs = [
        {
            **{
                key: getattr(record, key)
                for key in ("number", "examples", "seconds", "name", "pinned", "deleted")
            },
            "settings": dict(record.experiment),
            "history": vars(record.history),
            "changes": [change._asdict() for change in record.changes],
            "marks": [mark._asdict() for mark in record.marks],
            "state": record.state and state_document(record.state),
            "inherited": provenance_document(record.inherited),
            "split_checksum": record.split_checksum,
        }
        for record in notebook.records
    ]
    return {"runs": runs, "studies": [_study_document(study) for study in notebook.studies]}


def notebook_from(document: Document, state_from: Callable[[Document], State]) -> Notebook:
    records = tuple(
        RunRecord(
            run["number"],
            Experiment().updated(run["settings"]),
            history_from(run["history"]),
            tuple(Change(**change) for change in run["changes"]),
            tuple(Intervention(**mark) for mark in run["marks"]),
            run["examples"],
            run["seconds"],
            run["state"] and state_from(run["state"]),
            run["name"],
            run["pinned"],
            run["deleted"],
            provenance_from(run["inherited"]),
            run["split_checksum"],
        )
        for run in document["runs"]
    )
    return Notebook(records, tuple(map(_study_from, document["studies"])))


def history_from(document: Document) -> History:
    return History(
        document["epochs"], document["scores"].reshape(len(document["epochs"]), len(Scores._fields))
    )


def _study_document(study: Study) -> Document:
    """Thousands of trials go into a few arrays."""
    plan, trials = study.plan, study.trials
    return {
        "settings": dict(plan.base),
        "vary": plan.vary,
        "folds": plan.folds,
        "seeds": plan.seeds,
        "notes": study.notes,
        "cells": np.array([(t.row, t.fold, t.seed, len(t.history.epochs)) for t in trials], np.int64).reshape(
            -1, 4
        ),
        "scores": np.array([trial.scores for trial in trials]).reshape(-1, 4),
        "stop_reasons": [trial.stop_reason for trial in trials],
        "seconds": np.array([trial.seconds for trial in trials]),
        "epochs": np.concatenate([np.zeros(0, np.int64), *(trial.history.epochs for trial in trials)]),
        "curves": np.concatenate([np.zeros((0, 4)), *(trial.history.scores for trial in trials)]).astype(
            np.float32
        ),
        "blocks": [None if trial.deviations is None else len(trial.deviations) for trial in trials],
        "deviations": np.concatenate(
            [np.zeros((0, 2)), *(trial.deviations for trial in trials if trial.deviations is not None)]
        ),
    }


def _study_from(document: Document) -> Study:
    base = Experiment().updated(document["settings"])
    plan = Plan.of(base, dict(document["vary"]), document["folds"], document["seeds"])
    cells, trials, end = set(plan.cells()), [], 0
    columns = (
        document["cells"].tolist(),
        document["scores"],
        document["stop_reasons"],
        document["seconds"].tolist(),
        _deviations_from(document),
    )
    for (row, fold, seed, points), scores, reason, seconds, deviations in zip(*columns, strict=True):
        cells.remove((row, fold, seed))
        own, end = slice(end, end + points), end + points
        history = history_from(
            {"epochs": document["epochs"][own], "scores": document["curves"][own].astype(float)}
        )
        trials.append(Trial(row, fold, seed, scores.reshape(4), history, reason, seconds, deviations))
    return Study(plan, tuple(trials), tuple(document["notes"]))


def _deviations_from(document: Document) -> Iterator[NDArray[np.float64] | None]:
    """Yield each trial's jackknife deviations. A study that was saved by mlpsim 0.1 has none."""
    end = 0
    for count in document["blocks"]:
        if count is None:
            yield None
        else:
            start, end = end, end + count
            yield document["deviations"][start:end].reshape(count, 2)
