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
from mlpsim.storage.atomic import check_writable
from mlpsim.storage.projects.project_file import open_project
from mlpsim.storage.report import check_report_path, write_report


@click.command()
@click.argument("project", type=Path)
@click.argument("view")
@click.argument("out", type=Path)
@click.option("--show", multiple=True, metavar="KEY=VALUE", help="A view's option, such as log_scale=yes.")
def figure(project: Path, view: str, out: Path, show: tuple[str, ...]) -> None:
    """Draw one of PROJECT's views as PNG or SVG, or its learning as an animated GIF.

    VIEW is a name from `mlpsim list views`. No display is needed.
    A picture shows the weights that `predict` uses, unless --show weights=current is given.
    """
    workspace = Workspace(open_project(project))
    workspace.show(
        {"weights": "best" if workspace.run.keeps_best else "current", **dict(map(_view_option, show))}
    )
    if workspace.display.split == "test" or workspace.display.test_curve:
        raise InputError(
            "The test set is sealed, and this command cannot count a look at it. "
            "Open the project in the window, press Reveal, and export the view from there."
        )
    check_writable(out)
    _start_qt()
    from mlpsim.gui.files import animation, figures

    if out.suffix.lower() == ".gif":
        animation.write_animation(workspace, [view.lower()], out)
    else:
        figures.write_picture(figures.view_picture(workspace, view.lower(), out), out)


def _view_option(text: str) -> tuple[str, str]:
    key, value = options.key_and_value(text, "--show takes KEY=VALUE, such as log_scale=yes")
    if key not in Display.controls():
        raise unknown_name("view option", key, Display.controls())
    return key, value


@click.command()
@click.argument("project", type=Path)
@click.argument("out", type=Path, metavar="OUT.html")
def report(project: Path, out: Path) -> None:
    """Write PROJECT's settings, figures and results as one HTML page.

    The test score is left out, so this does not count as a look at the test set.
    """
    workspace = Workspace(open_project(project))
    check_report_path(out)
    _start_qt()
    from mlpsim.gui.files import figures

    write_report(workspace.project, out, figures.report_figures(workspace))


def _start_qt() -> None:
    if sys.platform != "win32":  # there the offscreen platform has no fonts, and the usual one always starts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := display_problem():
        raise InputError(f"The figures are drawn as in the window. {problem}")
    from mlpsim.gui.files import figures

    figures.start_without_window()
