"""`mlpsim report`"""

from pathlib import Path

import click

from mlpsim.cli.drawing import start_drawing
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.projects.project_file import open_project
from mlpsim.storage.report import check_report_path, write_report


@click.command("report")
@click.argument("project", type=Path)
@click.argument("out", type=Path, metavar="OUT.html")
def command(project: Path, out: Path) -> None:
    """Write PROJECT's settings, figures and results as one HTML page.

    The test score is left out, so this does not count as a look at the test set.
    """
    workspace = Workspace(open_project(project))
    check_report_path(out)
    start_drawing()
    from mlpsim.gui.files import figures

    write_report(workspace.project, out, figures.report_figures(workspace))
