"""The `mlpsim download` command."""

from pathlib import Path

import click

from mlpsim.cli import options
from mlpsim.data.download import DOWNLOADS
from mlpsim.errors import InputError


@click.command()
@click.argument("name", type=click.Choice(list(DOWNLOADS), case_sensitive=False))
@click.option(
    "--from",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fill the cache from a copy that you already have.",
)
def download(name: str, file: Path | None) -> None:
    """Fetch public data into the cache, and print where it is."""
    data = DOWNLOADS[name]
    if file is None:
        with options.progress_bar(data.title) as report:
            data.fetch(report)
    elif not data.take_from(file):
        raise InputError(
            f"{file} is not the published {data.path.name}: its checksum differs. Get {data.url}, "
            "or give your own copy straight to `mlpsim train`."
        )
    click.echo(data.path)
