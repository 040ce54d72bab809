"""The `mlpsim study` command."""

import re
from pathlib import Path
from typing import Any

import click

from mlpsim.api import sources, studies
from mlpsim.cli import options
from mlpsim.experiment.studies.study import MEASURE_NAMES, Plan
from mlpsim.storage.projects.project_file import is_project
from mlpsim.storage.replacing import check_export_path, project_to_save


@click.command()
@click.argument("data", required=False)
@click.option(
    "--vary", multiple=True, metavar="KEY=A,B,C", help="A setting and its values. Layers are written 10x5."
)
@click.option("--folds", type=click.IntRange(2), help="Cross-validate in this many folds.")
@click.option(
    "--seeds", type=click.IntRange(1), default=1, help="Repeat with this many seeds, from --seed on."
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Threads; one for each core by default.")
@click.option(
    "--by", type=click.Choice(list(MEASURE_NAMES), case_sensitive=False), help="What decides the best row."
)
@click.option(
    "-o", "--output", type=Path, metavar="OUT", help="Write every run to a .csv, or the study to a .mlpsim."
)
@options.positive
@options.preset
@options.force
@options.training_options
@options.data_options
@options.as_json
def study(
    data: str | None,
    vary: tuple[str, ...],
    folds: int | None,
    seeds: int,
    jobs: int | None,
    by: str | None,
    positive: str | None,
    output: Path | None,
    preset: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Compare settings on DATA over seeds or folds. The test set is never used."""
    if output:
        studies.check_study_suffix(output)
    varied, settings = _varied(vary), options.chosen_settings(given)
    project = sources.project_for(data, preset, settings)
    plan = Plan.of(project.run.experiment, varied, folds or 0, seeds, positive or "")
    if output and is_project(output):
        project_to_save(output, project, sources.project_path(data), force)
    elif output:
        check_export_path(output, force)
    with options.progress_bar() as report:
        found = studies.run_study(plan, project, settings, jobs, by, report)
    result = studies.StudyResult(found, project, by, sources.project_path(data))
    if output:
        result.save(output, force=force)
    if as_json:
        options.echo_json(result.summary())
    else:
        click.echo(str(result))


def _varied(given: tuple[str, ...]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for each in given:
        key, values = options.key_and_value(each, "--vary takes KEY=A,B,C, such as hidden=2,4,8")
        parts = re.split(";" if ";" in values else ",", values)  # semicolons leave room for decimal commas
        varied.setdefault(key, []).extend(filter(str.strip, parts))
    return varied
