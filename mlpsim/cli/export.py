"""`mlpsim export`"""

import click

from mlpsim import api
from mlpsim.storage.exporters import FORMATS


@click.command(
    "export", epilog="Formats: " + ", ".join(f"{end} ({kind.title})" for end, kind in FORMATS.items())
)
@click.argument("project")
@click.argument("out")
def command(project: str, out: str) -> None:
    """Write PROJECT's weights to OUT, in the format of its suffix."""
    api.load(project).export(out)
