"""Describes a comparison of many runs in plain texts: a study, or the project's list of runs."""

from collections.abc import Collection

from pydantic import BaseModel

from mlpsim.data.problem import Problem
from mlpsim.experiment.project import Project
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import CONDITIONS, method_reads
from mlpsim.experiment.studies.current_study import problem_of
from mlpsim.experiment.studies.run_list import listed_runs
from mlpsim.experiment.studies.statistics import METHOD
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.studies.summary import table
from mlpsim.experiment.view_options.display import Display
from mlpsim.storage.experiment_summary import setting_text

STUDY_LEGEND = f"Mean ± standard deviation, with a 95% interval and a p-value against the best row. {METHOD}"


class ComparisonSummary(BaseModel, frozen=True):
    """What a report says of the runs behind a figure of the Compare tab."""

    title: str
    table: list[list[str]]  # the headings, and then a line for each run or each row of the study
    notes: list[str]
    shared_settings: list[tuple[str, str]]  # the label and the value of each


def study_notes(study: Study) -> list[str]:
    """Return what a reader must know beside the study's table."""
    if study.complete:
        return [*study.notes]
    return [*study.notes, f"{len(study.trials):,} of its {study.plan.run_count:,} runs were done."]


def summarize_study(study: Study, project: Project) -> ComparisonSummary:
    """Describe the study with the settings that it was run with, which need not be the open run's."""
    plan = study.plan
    problem = problem_of(plan, project.run) or project.run.problem
    experiments = [plan.base.updated(row) for row in plan.rows]
    return ComparisonSummary(
        title=plan.describe(),
        table=table(study),
        notes=[*study_notes(study), STUDY_LEGEND],
        shared_settings=_shared_settings(experiments, problem, without=["seed"] if plan.seeds > 1 else []),
    )


def summarize_runs(project: Project, display: Display) -> ComparisonSummary:
    """Describe the runs that the Compare tab lists, under the names that they have there."""
    listed = listed_runs(project, display)
    lines = [[each.name, each.differences, f"{each.record.history.epochs[-1]:,}"] for each in listed]
    return ComparisonSummary(
        title=f"Runs on {project.run.problem.dataset.title}",
        table=[["Run", "Differs in", "Epochs"], *lines],
        notes=[],
        shared_settings=_shared_settings([each.record.experiment for each in listed], project.run.problem),
    )


def _shared_settings(
    experiments: list[Experiment], problem: Problem, without: Collection[str] = ()
) -> list[tuple[str, str]]:
    """Return the settings that have one value in all the experiments to which they apply."""
    shared = []
    for key, control in Experiment.controls().items():
        texts = {
            setting_text(each, key)
            for each in experiments
            if method_reads(key, each) and all(CONDITIONS[name][1](each, problem) for name in control.needs)
        }
        if len(texts) == 1 and key not in without:
            shared.append((control.label, texts.pop()))
    return shared
