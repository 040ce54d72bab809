"""The `mlpsim predict` and `mlpsim export` commands, which use a trained network."""

import sys
from typing import Any

import click

from mlpsim.api import load
from mlpsim.cli import options
from mlpsim.storage.exporters import FORMATS
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.spreadsheet import write_csv


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("--invert", is_flag=True, help="Swap light and dark in every picture.")
@options.data_options
def predict(model: str, data: str, invert: bool, **given: Any) -> None:
    """Print MODEL's answers for DATA as CSV.

    MODEL is a project, an exported .npz or .json, or a .net file from CMU's facetrain.
    DATA needs no labels, and is read as the model's training data was. A table's columns go by name.
    If DATA has labels, the CSV gains the true answers, and the accuracy goes to standard error.
    """
    prediction = load(model).predict(data, invert=invert, **options.chosen_settings(given))
    write_csv(sys.stdout, answer_table(prediction))
    if prediction.message:
        sys.stdout.flush()
        click.echo(prediction.message, err=True)


@click.command(
    "export", epilog="Formats: " + ", ".join(f"{end} ({kind.title})" for end, kind in FORMATS.items())
)
@click.argument("project")
@click.argument("out")
@click.option(
    "--what",
    type=click.Choice(["weights", "history", "predictions"], case_sensitive=False),
    default="weights",
    show_default=True,
    help="History and predictions are CSV. Predictions leave out the test examples.",
)
@options.force
def export(project: str, out: str, what: str, force: bool) -> None:
    """Write PROJECT's weights to OUT, in the format of its suffix.

    PROJECT may also be a model: an exported .npz or .json, or a .net file from CMU's facetrain.
    """
    load(project).export(out, what, force=force)
