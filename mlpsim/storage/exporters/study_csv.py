"""Writes a study as CSV, with a line for each run, from which any summary can be made again."""

from pathlib import Path

from mlpsim.experiment.studies.study import Study
from mlpsim.learning.state import Scores
from mlpsim.storage.spreadsheet import Rows, save_csv


def write_study(study: Study, path: Path) -> None:
    save_csv(path, _lines(study))


def _lines(study: Study) -> Rows:
    plan = study.plan
    varied = [key for key, _ in plan.vary]
    by_class = {
        f"{split}_{measure}": (measure, split == "validation")
        for split in ("train", "validation")
        for measure in study.class_measures
    }
    yield [*varied, "fold", "seed", *Scores._fields, "epochs", "stop_reason", "seconds", *by_class]
    for trial in sorted(study.trials, key=lambda trial: trial.row):
        place = [trial.fold + 1 if plan.folds else "", trial.seed]
        ending = [int(trial.history.epochs[-1]), trial.stop_reason, round(trial.seconds, 4)]
        class_scores = [trial.score(measure, held_out) for measure, held_out in by_class.values()]
        yield [*plan.rows[trial.row].values(), *place, *trial.scores.tolist(), *ending, *class_scores]
