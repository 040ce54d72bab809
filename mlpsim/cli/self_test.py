"""The `mlpsim self-test` command, which checks an installation and prints what a bug report needs."""

import gc
import os
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path

import click

from mlpsim.data.download import CMU_FACES, DOWNLOADS, cache_folder, program_folder
from mlpsim.errors import InputError
from mlpsim.gui.app.display_check import display_problem
from mlpsim.storage.folders import config_folder
from mlpsim.system import describe_system


@click.command("self-test")
def self_test() -> None:
    """Test the window, and print what a bug report needs.

    It opens the window, trains, saves, reopens, exports and plays a lesson. Your own files, preferences
    and progress are not touched. It exits with 1 if any check fails.
    """
    click.echo(describe_system())
    click.echo(f"Program folder: {program_folder()}")
    click.echo(f"Preferences and faults.log: {config_folder()}")
    click.echo(f"Cache: {cache_folder()}")
    faces = DOWNLOADS[CMU_FACES]
    state = "at hand" if faces.cached else "not downloaded"
    click.echo(f"CMU faces: {state}. {faces.damage_beside_program}\n")
    if problem := display_problem():
        raise InputError(problem)
    warnings.simplefilter("ignore", UserWarning)  # they would be about the small data that the checks make
    gc.disable()  # as at any launch, the window collects on a timer
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["MLPSIM_CONFIG"] = folder
        failures = _run_checks(Path(folder))
    if failures:
        sys.exit(f"\nFailed checks: {failures}. Please put all of the text above into a bug report.")
    click.echo("\nAll checks passed.")


def _run_checks(folder: Path) -> int:
    """Carry out every check, and return how many failed."""
    started = time.monotonic()
    from mlpsim.gui.app.self_test import SelfTest

    test = SelfTest(folder)
    if not _passes("Open the window", test.open_window, started):
        return 1
    try:
        return sum(not _passes(title, check, time.monotonic()) for title, check in test.checks().items())
    finally:
        test.close()


def _passes(title: str, check: Callable[[], str], started: float) -> bool:
    try:
        found = check()
    except Exception:  # whatever went wrong belongs in the report, and the other checks still run
        click.echo(f"FAILED  {title}\n{traceback.format_exc()}")
        return False
    click.echo(f"ok      {title} ({time.monotonic() - started:.1f} s): {found}")
    return True
