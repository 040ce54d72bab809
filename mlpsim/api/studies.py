"""Studies in the Python API."""

import os
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlpsim.api.sources import Data, Source, notes_on_unused, project_for, project_path
from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.class_scores.scores import TWO_CLASS_MEASURES, check_positive_class
from mlpsim.experiment.project import Project
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.study import MEASURE_NAMES, Plan, Study
from mlpsim.experiment.studies.summary import summary, table
from mlpsim.learning.threads import one_thread
from mlpsim.storage.exporters.study_csv import write_study
from mlpsim.storage.projects.project_file import is_project, save_project
from mlpsim.storage.replacing import check_export_path, project_to_save


class StudyResult:
    """The outcome of `study`. Printing it gives a table."""

    def __init__(self, found: Study, project: Project, measure: str | None, opened_from: Path | None) -> None:
        self._study, self._project, self._measure = found, project, measure
        self._opened_from = opened_from

    def summary(self) -> dict[str, Any]:
        """Return what `mlpsim study --json` prints."""
        return summary(self._study, self._measure)

    def save(self, path: Source, *, force: bool = False) -> None:
        """Write every run as .csv, or a .mlpsim project whose Compare tab has the study."""
        check_study_suffix(path := Path(path))
        if is_project(path):
            project = replace(self._project, notebook=self._project.notebook.with_study(self._study))
            save_project(project_to_save(path, project, self._opened_from, force), path)
        else:
            check_export_path(path, force)
            write_study(self._study, path)

    def __str__(self) -> str:
        lines = table(self._study, self._measure)
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def study(
    data: Data = None,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    folds: int = 0,
    seeds: int = 1,
    jobs: int | None = None,
    by: str | None = None,
    positive: object = None,
    preset: str | None = None,
    progress: Report | None = None,
    **settings: Any,
) -> StudyResult:
    """Train each combination in `vary` for every fold and seed. `progress` is told the share done."""
    project = project_for(data, preset, settings)
    plan = Plan.of(
        project.run.experiment, vary or {}, folds, seeds, "" if positive is None else str(positive)
    )
    found = run_study(plan, project, settings, jobs, by, progress)
    return StudyResult(found, project, by, project_path(data))


def run_study(
    plan: Plan,
    project: Project,
    settings: Mapping[str, Any],
    jobs: int | None,
    by: str | None,
    progress: Report | None,
) -> Study:
    """Return the finished study. Warn about its data and about the chosen `settings`."""
    run = project.run
    if by is not None and by not in MEASURE_NAMES:
        raise unknown_name("measure", str(by), MEASURE_NAMES)
    if by and by != "error" and not run.problem.coding.classes:
        raise InputError(f"A regression has no {MEASURE_NAMES[by]}. Compare it by error.")
    if by in TWO_CLASS_MEASURES and len(run.problem.coding.classes) != 2:
        raise InputError(f"The {MEASURE_NAMES[by]} needs two classes. Compare by f1, or set `versus`.")
    check_positive_class(run.problem, plan.positive)
    job = Job(Study(plan), run)
    # A setting that is unused here may be brought into use by a varied one.
    unused = [] if plan.vary else notes_on_unused(settings, run)
    for note in filter(None, [*run.problem.notes, *unused, *job.study.notes]):
        warnings.warn(note, stacklevel=3)
    with one_thread(), ThreadPoolExecutor(jobs or os.cpu_count()) as threads:
        job.start(threads)
        return job.finish(progress or no_report)


def check_study_suffix(path: Path) -> None:
    if not (is_project(path) or path.suffix.lower() == ".csv"):
        raise InputError(f"A study is written as .csv or .mlpsim, and {path.name} is neither.")
