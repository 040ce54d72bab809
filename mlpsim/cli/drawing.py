"""The `mlpsim figure` and `mlpsim report` commands, which draw the views without a window."""

import os
import sys
from pathlib import Path

import click

from mlpsim.api.viewing import figure_size, start_drawing, workspace_for_figures
from mlpsim.cli import options
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.figure_size import NAMED_SIZES
from mlpsim.storage.projects.project_file import open_project
from mlpsim.storage.replacing import check_export_path
from mlpsim.storage.report import check_report_path, write_report


@click.command()
@click.argument("project", type=Path)
@click.argument("view")
@click.argument("out", type=Path)
@click.option("--show", multiple=True, metavar="KEY=VALUE", help="A view's option, such as log_scale=yes.")
@click.option(
    "--size",
    metavar="WIDTHxHEIGHT",
    help=f"The figure's size in pixels, or one of: {', '.join(NAMED_SIZES)}.",
)
@click.option("--text-size", metavar="PIXELS", help="The size of the labels. By default it suits the figure.")
@options.force
def figure(
    project: Path,
    view: str,
    out: Path,
    show: tuple[str, ...],
    size: str | None,
    text_size: str | None,
    force: bool,
) -> None:
    """Draw one of PROJECT's views as PNG, SVG or PDF. A GIF shows its learning.

    VIEW is a name from `mlpsim list views`. No display is needed.
    A picture shows the weights that `predict` uses, unless --show weights=current is given.
    """
    chosen_size = figure_size(size, text_size)
    usage = "--show takes KEY=VALUE, such as log_scale=yes"
    workspace = workspace_for_figures(
        open_project(project), dict(options.key_and_value(each, usage) for each in show)
    )
    check_export_path(out, force)
    _start_qt()
    from mlpsim.gui.files import animation, figures

    if out.suffix.lower() == ".gif":
        animation.write_animation(workspace, [view.lower()], out, size=chosen_size)
    else:
        picture = figures.view_picture(workspace, view.lower(), out, chosen_size or figures.WIDE)
        figures.write_picture(picture, out)


@click.command()
@click.argument("project", type=Path)
@click.argument("out", type=Path, metavar="OUT.html")
@options.force
def report(project: Path, out: Path, force: bool) -> None:
    """Write PROJECT's settings, figures and results as a web page.

    The test score is left out, so this does not count as a look at the test set.
    """
    workspace = Workspace(open_project(project))
    check_report_path(out)
    check_export_path(out, force)
    _start_qt()
    from mlpsim.gui.files.report_figures import report_figures

    write_report(workspace.project, out, report_figures(workspace))


def _start_qt() -> None:
    if sys.platform != "win32":  # there the offscreen platform has no fonts, and the usual one always starts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    start_drawing()
