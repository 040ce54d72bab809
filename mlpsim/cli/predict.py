"""`mlpsim predict`"""

import sys
from typing import Any

import click

from mlpsim.api import training
from mlpsim.cli import options
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.spreadsheet import write_csv


@click.command("predict")
@click.argument("model")
@click.argument("data")
@click.option("--invert", is_flag=True, help="Swap light and dark in every picture.")
@options.data_options
def command(model: str, data: str, invert: bool, **given: Any) -> None:
    """Print MODEL's answers for DATA as CSV.

    MODEL is a project, an exported .npz or .json, or a .net file from CMU's facetrain.
    DATA needs no labels, and is read as the model's training data was. A table's columns go by name.
    If DATA has labels, the CSV gains the true answers, and the accuracy goes to standard error.
    """
    prediction = training.load(model).predict(data, invert=invert, **options.chosen_settings(given))
    write_csv(sys.stdout, answer_table(prediction))
    if prediction.message:
        sys.stdout.flush()
        click.echo(prediction.message, err=True)
