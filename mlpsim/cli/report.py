"""`mlpsim report`"""

import os
import sys
from pathlib import Path

import click

from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.display import display_problem
from mlpsim.storage.project_file import open_project
from mlpsim.storage.report import check_report_path, write_report


@click.command("report")
@click.argument("project", type=Path)
@click.argument("out", type=Path, metavar="OUT.html")
def command(project: Path, out: Path) -> None:
    """Write PROJECT's settings, figures and results as one HTML page.

    The test score is left out, so this does not count as a look at the test set.
    """
    check_report_path(out)
    workspace = Workspace(open_project(project))
    if sys.platform != "win32":  # there the offscreen platform has no fonts, and the usual one always starts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := display_problem():
        raise InputError(f"The figures are drawn as in the window. {problem}")
    from mlpsim.gui import figures

    figures.start_without_window()
    write_report(workspace.project, out, figures.report_figures(workspace))
