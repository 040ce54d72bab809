"""`mlpsim predict`"""

import sys
from typing import Any

import click

from mlpsim import api
from mlpsim.cli import options
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.spreadsheet import write_csv


@click.command("predict")
@click.argument("model")
@click.argument("data")
@options.data_options
def command(model: str, data: str, **given: Any) -> None:
    """Print MODEL's answers for DATA as CSV.

    MODEL is a project, an exported .npz or .json, or a .net file from CMU's facetrain.
    DATA needs no labels, and is read as the model's training data was. A table's columns go by name.
    """
    prediction = api.load(model).predict(data, **options.chosen_settings(given))
    write_csv(sys.stdout, answer_table(prediction))
