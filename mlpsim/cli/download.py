"""`mlpsim download`"""

from pathlib import Path

import click
from tqdm import tqdm

from mlpsim.data.download import DOWNLOADS
from mlpsim.errors import InputError


@click.command("download")
@click.argument("name", type=click.Choice(list(DOWNLOADS), case_sensitive=False))
@click.option(
    "--from",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fill the cache from a copy that you already have.",
)
def command(name: str, file: Path | None) -> None:
    """Fetch public data into the cache, and print where it is."""
    download = DOWNLOADS[name]
    if file is None:
        with tqdm(total=1, desc=download.title, bar_format="{l_bar}{bar}|", leave=False, disable=None) as bar:

            def show(fraction: float) -> None:
                bar.update(fraction - bar.n)

            download.fetch(show)
    elif not download.take_from(file):
        raise InputError(
            f"{file} is not the published {download.path.name}: its checksum differs. Get {download.url}, "
            "or give your own copy straight to `mlpsim train`."
        )
    click.echo(download.path)
