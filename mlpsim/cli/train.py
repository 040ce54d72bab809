"""The `mlpsim train` command."""

import sys
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from mlpsim.api import Result, sources, training
from mlpsim.cli import options
from mlpsim.data.dataset import SPLITS
from mlpsim.data.words import counted, read_as_line
from mlpsim.experiment.class_scores.scores import CLASS_MEASURES, check_positive_class
from mlpsim.experiment.settings import Experiment
from mlpsim.storage.projects.project_file import check_project_path
from mlpsim.storage.replacing import project_to_save


@click.command()
@click.argument("data", required=False)
@click.option("-o", "--output", type=Path, metavar="RUN.mlpsim", help="Save the project here.")
@options.positive
@options.preset
@options.force
@options.training_options
@options.data_options
@options.as_json
def train(
    data: str | None,
    output: Path | None,
    preset: str | None,
    force: bool,
    as_json: bool,
    positive: str | None,
    **given: Any,
) -> None:
    """Train a network on DATA, or go on with a saved project.

    DATA is a folder, archive or list of images, or one of `mlpsim list data`.
    With --preset it can be left out. For a project, --epochs is the total.
    """
    if output:
        check_project_path(output)  # before the data is read, which may take long
    settings = options.chosen_settings(given)
    project = sources.project_for(data, preset, settings)
    check_positive_class(project.run.problem, positive or "")
    if output:
        project_to_save(output, project, sources.project_path(data), force)
    with tqdm(unit=" epochs", leave=False, delay=1, disable=None) as bar:

        def show(epoch: int, total: int) -> None:
            bar.total = total if epoch <= total else None  # a network that grows may take longer than usual
            bar.update(epoch - bar.n)

        result = Result(training.train_project(project, settings, show), sources.project_path(data))
    if result.read_as and not as_json:
        click.echo(read_as_line(result.read_as), err=True)
    summary = result.summary(test=True, positive=positive)
    if output:
        result.save(output, force=force)
    if as_json:
        options.echo_json(summary)
    else:
        _echo_summary(summary, result)
    if summary["stop_reason"] == "diverged":
        click.echo(result.message, err=True)
        sys.exit(1)


def _echo_summary(summary: dict[str, Any], result: Result) -> None:
    click.echo(f"A {result.shape} with {summary['weights']:,} weights, for {result.settings['target']}.")
    if features := summary["features"]:
        inputs = counted(summary["inputs"], "input")
        click.echo(f"It uses {len(features):,} of the {inputs}: {', '.join(features)}.")
    if summary["stop_reason"] != "diverged":
        click.echo(result.message)
    best = summary["best_epoch"] is not None and result.settings["keep"] == "best"
    kept_epoch = summary["best_epoch"] if best else summary["epochs"]
    kept = "all members together" if summary["members"] else f"the weights of epoch {kept_epoch:,}"
    click.echo(f"With {kept}:")
    echo_scores(summary)
    _echo_class_scores(summary)
    if summary["highest_validation_accuracy"] is not None and summary["epochs"]:
        accuracy, epoch = summary["highest_validation_accuracy"], summary["highest_validation_accuracy_epoch"]
        click.echo(f"Validation accuracy was highest, {accuracy:.1%}, at epoch {epoch:,}.")
    if summary["stop_reason"] != "diverged":
        click.echo(f"Diagnosis: {result.diagnosis}")
    if summary["diagnosis"] and (cure := summary["diagnosis"]["cure"]):
        # A saved project would go on from its trained weights, since many settings apply live.
        action = "Train afresh on the data" if cure["restarts"] else "Train again"
        click.echo(f"Cure: {cure['label']}. {action} with {_as_options(cure['settings'])}")


def _as_options(settings: dict[str, Any]) -> str:
    """Return the options of this command that make these settings."""
    flags = {parameter.name: parameter.opts[0] for parameter in train.params}
    switches = {parameter.name for parameter in train.params if parameter.secondary_opts}
    experiment, words = Experiment().updated(settings), []
    for key in settings:
        value = experiment.text(key).replace(", ", ",")
        if key in switches and settings[key]:
            words.append(flags[key])
        elif key in flags and key not in switches:
            words += [flags[key], value]
        else:
            words += ["--set", f"{key}={value}"]
    return " ".join(words)


def echo_scores(summary: dict[str, Any]) -> None:
    """Print a line for each split. An error that was minimized in place of the squared one comes first."""
    loss = summary["loss"]
    has_own_loss = loss["name"] != "squared error"
    error_head = f"{loss['name']}  squared error" if has_own_loss else f"{'error':>10}"
    click.echo(
        f"{'':10} {'examples':>9} {' ' if has_own_loss else ''}{error_head} {'RMSE':>10} {'accuracy':>9}"
    )
    for split in SPLITS:
        if score := summary[split]:
            errors = f"{score['error']:10.4g}"
            if has_own_loss:
                errors = f" {loss[split]:{len(loss['name'])}.4g}  {score['error']:13.4g}"
            accuracy = "–" if score["accuracy"] is None else f"{score['accuracy']:.1%}"
            click.echo(f"{split:10} {score['examples']:9,} {errors} {score['rmse']:10.4g} {accuracy:>9}")


def _echo_class_scores(summary: dict[str, Any]) -> None:
    """Print how well the positive one of two classes is found, which the accuracy can hide."""
    split = "validation" if summary["validation"] else "train"
    scores = summary["class_scores"] and summary["class_scores"][split]
    if scores and scores["positive"] is not None:
        figures = [f"{CLASS_MEASURES[name]} {scores[name]:.1%}" for name in ("precision", "recall", "f1")]
        if scores["roc_auc"] is not None:
            figures.append(f"ROC area {scores['roc_auc']:.3f}")
        examples = "training" if split == "train" else split
        click.echo(f"For the class {scores['positive']!r}, on the {examples} examples: {', '.join(figures)}.")
