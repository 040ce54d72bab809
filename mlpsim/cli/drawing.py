"""The `mlpsim figure` and `mlpsim report` commands, which draw the views without a window."""

import os
import sys
from pathlib import Path

import click

from mlpsim.cli import options
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.display_check import display_problem
from mlpsim.storage.figure_size import NAMED_SIZES, parse_figure_size
from mlpsim.storage.projects.project_file import open_project
from mlpsim.storage.replacing import check_export_path
from mlpsim.storage.report import check_report_path, write_report

_USUAL_SIZE = "1632x836"  # for a text size that is given alone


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
    """Draw one of PROJECT's views as PNG, SVG or PDF, or its learning as an animated GIF.

    VIEW is a name from `mlpsim list views`. No display is needed.
    A picture shows the weights that `predict` uses, unless --show weights=current is given.
    """
    figure_size = None
    if size is not None or text_size is not None:
        figure_size = parse_figure_size(_USUAL_SIZE if size is None else size, text_size or "")
    workspace = Workspace(open_project(project))
    workspace.show(
        {"weights": "best" if workspace.run.keeps_best else "current", **dict(map(_view_option, show))}
    )
    if workspace.display.split == "test" or workspace.display.test_curve:
        raise InputError(
            "The test set is sealed, and this command cannot count a look at it. "
            "Open the project in the window, press Reveal, and export the view from there."
        )
    check_export_path(out, force)
    _start_qt()
    from mlpsim.gui.files import animation, figures

    if out.suffix.lower() == ".gif":
        animation.write_animation(workspace, [view.lower()], out, size=figure_size)
    else:
        picture = figures.view_picture(workspace, view.lower(), out, figure_size or figures.WIDE)
        figures.write_picture(picture, out)


def _view_option(text: str) -> tuple[str, str]:
    key, value = options.key_and_value(text, "--show takes KEY=VALUE, such as log_scale=yes")
    if key not in Display.controls():
        raise unknown_name("view option", key, Display.controls())
    return key, value


@click.command()
@click.argument("project", type=Path)
@click.argument("out", type=Path, metavar="OUT.html")
@options.force
def report(project: Path, out: Path, force: bool) -> None:
    """Write PROJECT's settings, figures and results as one HTML page.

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
    if problem := display_problem():
        raise InputError(f"The figures are drawn as in the window. {problem}")
    from mlpsim.gui.files import figures

    figures.start_without_window()
