"""The `mlpsim predict` and `mlpsim export` commands, which use a trained network."""

import sys
from typing import Any

import click

from mlpsim.api import load
from mlpsim.cli import options
from mlpsim.cli.train import echo_scores
from mlpsim.storage.exporters import FORMATS
from mlpsim.storage.exporters.answers import answer_table
from mlpsim.storage.spreadsheet import write_csv

_activations = click.option(
    "--activations",
    metavar="relu,softmax",
    help="For a .safetensors file from PyTorch: the activation of each layer, or of the hidden layers and "
    "the outputs. Outputs are softmax or sigmoid for classes, and linear for numbers.",
)


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("--invert", is_flag=True, help="Swap light and dark in every picture.")
@_activations
@options.data_options
def predict(model: str, data: str, invert: bool, activations: str | None, **given: Any) -> None:
    """Print MODEL's answers for DATA as CSV.

    MODEL is a project, a .npz, .json or .safetensors model, or a .net file from CMU's facetrain.
    DATA needs no labels, and is read as the model's training data was. A table's columns go by name.
    If DATA has labels, the CSV gains the true answers, and the accuracy goes to standard error.
    """
    prediction = load(model, activations=activations).predict(
        data, invert=invert, **options.chosen_settings(given)
    )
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
@_activations
@options.force
def export(project: str, out: str, what: str, activations: str | None, force: bool) -> None:
    """Write PROJECT's weights to OUT, in the format of its suffix.

    PROJECT may also be a model: .npz, .json, .safetensors, or a .net file from CMU's facetrain.
    """
    load(project, activations=activations).export(out, what, force=force)


@click.command("import")
@click.argument("model")
@click.argument("data")
@click.option("-o", "--output", required=True, metavar="RUN.mlpsim", help="Save the project here.")
@_activations
@click.option("--unseen", is_flag=True, help="The network has seen none of DATA, so some can be held out.")
@options.force
@options.data_options
def import_model(
    model: str, data: str, output: str, activations: str | None, unseen: bool, force: bool, **given: Any
) -> None:
    """Make a project of MODEL on DATA. It can be looked at, pruned or trained further.

    MODEL may be a dense network from PyTorch, saved as .safetensors.
    """
    result = load(model, activations=activations).with_data(
        data, unseen=unseen, **options.chosen_settings(given)
    )
    summary = result.summary()
    result.save(output, force=force)
    click.echo(f"A {result.shape} with {summary['weights']:,} weights, for {result.settings['target']}.")
    echo_scores(summary)
