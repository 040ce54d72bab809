"""The `mlpsim [PATH]` command, which opens the window."""

import difflib
import gc
import sys
from pathlib import Path

import click

from mlpsim.cli import COMMANDS, BadInput
from mlpsim.errors import InputError
from mlpsim.gui.app.display_check import display_problem


@click.command()
@click.argument("paths", nargs=-1)
def command(paths: tuple[str, ...] = ()) -> None:
    """Open the window, on a project or data if given."""
    try:
        for path in paths:
            _check_exists(path)
        if problem := display_problem():
            raise InputError(problem)
    except InputError as error:  # as mlpsim-window it has no group to do this
        raise BadInput(str(error)) from error
    gc.disable()  # the window collects on a timer, and loading it leaves next to nothing to collect
    from mlpsim.storage.first_run import first_run

    run = first_run()  # before Qt, which once loaded reads the source of every module that is imported
    from mlpsim.gui.app.launch import launch

    sys.exit(launch(list(paths), run))


def _check_exists(path: str) -> None:
    from mlpsim.data.builtins import builtin
    from mlpsim.data.loading import locate

    if builtin(path) or Path(path).exists():
        return
    if nearest := difflib.get_close_matches(path, COMMANDS, n=1):
        raise InputError(f"There is no command or file called '{path}'. Did you mean '{nearest[0]}'?")
    locate(path)
