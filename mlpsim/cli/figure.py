"""`mlpsim figure`"""

from pathlib import Path

import click

from mlpsim.cli.drawing import start_drawing
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.atomic import check_writable
from mlpsim.storage.projects.project_file import open_project


@click.command("figure")
@click.argument("project", type=Path)
@click.argument("view")
@click.argument("out", type=Path)
@click.option("--show", multiple=True, metavar="KEY=VALUE", help="A view's option, such as log_scale=yes.")
def command(project: Path, view: str, out: Path, show: tuple[str, ...]) -> None:
    """Draw one of PROJECT's views as PNG or SVG, or its learning as an animated GIF.

    VIEW is a name from `mlpsim list views`. No display is needed.
    A picture shows the weights that `predict` uses, unless --show weights=current is given.
    """
    workspace = Workspace(open_project(project))
    workspace.show({"weights": "best" if workspace.run.keeps_best else "current", **dict(map(_option, show))})
    if workspace.display.split == "test" or workspace.display.test_curve:
        raise InputError(
            "The test set is sealed, and this command cannot count a look at it. "
            "Open the project in the window, press Reveal, and export the view from there."
        )
    check_writable(out)
    start_drawing()
    from mlpsim.gui.files import animation, figures

    if out.suffix.lower() == ".gif":
        animation.write_animation(workspace, [view.lower()], out)
    else:
        figures.write_picture(figures.view_picture(workspace, view.lower(), out), out)


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--show takes KEY=VALUE, such as log_scale=yes, and '{text}' has no '='.")
    key = name.strip().lower().replace("-", "_")
    if key not in Display.controls():
        raise unknown_name("view option", name, Display.controls())
    return key, value
