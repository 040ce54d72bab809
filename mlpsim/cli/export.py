"""`mlpsim export`"""

import click

from mlpsim.api import training
from mlpsim.cli import options
from mlpsim.storage.exporters import FORMATS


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
def command(project: str, out: str, what: str, force: bool) -> None:
    """Write PROJECT's weights to OUT, in the format of its suffix.

    PROJECT may also be a model: an exported .npz or .json, or a .net file from CMU's facetrain.
    """
    training.load(project).export(out, what, force=force)
