"""`mlpsim predict`"""

import sys
from typing import Any

import click

from mlpsim import api
from mlpsim.cli import options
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
    rows = zip(prediction.examples, prediction.answers, prediction.outputs.tolist(), strict=True)
    write_csv(sys.stdout, [["example", "prediction", *prediction.output_names]])
    write_csv(sys.stdout, ([name, answer, *outputs] for name, answer, outputs in rows))
