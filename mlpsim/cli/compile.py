"""The `mlpsim compile` command."""

from pathlib import Path

import click

from mlpsim.cli import options
from mlpsim.experiment.setup import precompiling


@click.command()
@click.option(
    "--portable",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the kernels for any x86-64 processor into this folder, for an application bundle.",
)
def compile_kernels(folder: Path | None) -> None:
    """Compile the fast engine now, so that no run waits for it."""
    if not precompiling.has_compiler():
        click.echo("There is nothing to compile without numba. Training uses NumPy instead.")
    elif folder:
        precompiling.compile_for_any_processor(folder.absolute())
    else:
        with options.progress_bar("Compiling") as report:
            precompiling.compile_kernels(report)
        click.echo("The fast engine is ready.")
