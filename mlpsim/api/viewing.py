"""Draws views and opens the window for a Python program. Qt is imported only when that is asked for."""

import base64
import html
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlpsim.api.sources import Data, Source, project_for
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.project import Project
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.figure_size import FigureSize, parse_figure_size
from mlpsim.storage.replacing import check_export_path

_USUAL_SIZE = "1632x836"  # for a text size that is given alone
_WIDTH_IN_A_NOTEBOOK = 816  # half of the pixels, so that it is sharp on any screen


class ViewFigure:
    """One view of a run. A notebook shows it, and `save` writes it to a file."""

    def __init__(self, workspace: Workspace, view: str, size: FigureSize | None) -> None:
        self._workspace, self._view, self._size = workspace, view.lower(), size
        self.png = self._drawn(Path("figure.png"))

    def __repr__(self) -> str:
        return f"<ViewFigure: {self._view}>"

    def save(self, path: Source, *, force: bool = False) -> None:
        """Write the figure as .png, .svg or .pdf. Replacing a file that mlpsim did not draw needs `force`."""
        from mlpsim.gui.files.figures import write_picture

        check_export_path(Path(path), force)
        write_picture(self._drawn(Path(path)), Path(path))

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {} if self._size else {"width": _WIDTH_IN_A_NOTEBOOK}

    def _drawn(self, path: Path) -> bytes:
        start_drawing()
        from mlpsim.gui.files import figures

        return figures.view_picture(self._workspace, self._view, path, self._size or figures.WIDE)


def show(data: Data = None, *, preset: str | None = None, **settings: Any) -> None:
    """Open the window on a run that is ready to train, and return when it is closed.

    The arguments are those of `train`.
    """
    show_project(project_for(data, preset, settings))


def show_project(project: Project) -> None:
    """Open the window on the project, and return when it is closed."""
    from mlpsim.gui.app.display_check import display_problem

    if problem := display_problem():
        raise InputError(problem)
    from mlpsim.gui.app.from_python import run_window

    run_window(project)


def start_drawing() -> None:
    """Start Qt for figures. It gets the display if there is one, so that a window can still open later."""
    from mlpsim.gui.app.display_check import display_problem

    platform = os.environ.get("QT_QPA_PLATFORM")
    try:
        if display_problem():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
            if problem := display_problem():
                raise InputError(f"The figures are drawn as in the window. {problem}")
        from mlpsim.gui.files.figures import start_without_window

        start_without_window()
    finally:
        if platform is None:
            os.environ.pop("QT_QPA_PLATFORM", None)
        else:
            os.environ["QT_QPA_PLATFORM"] = platform


def workspace_for_figures(project: Project, options: Mapping[str, Any]) -> Workspace:
    """Return a workspace that shows the kept weights, with these view options. The test set stays sealed."""
    for key in options:
        if key not in Display.controls():
            raise unknown_name("view option", key, Display.controls())
    workspace = Workspace(project)
    workspace.show({"weights": "best" if workspace.run.keeps_best else "current", **options})
    if workspace.display.split == "test" or workspace.display.test_curve:
        raise InputError(
            "The test set is sealed, and a figure that is drawn this way cannot count a look at it. "
            "Open the project in the window, press Reveal, and export the view from there."
        )
    return workspace


def figure_size(size: str | tuple[int, int] | None, text_size: str | int | None) -> FigureSize | None:
    """Return the size that the user asks for, or None to leave it to the view."""
    if size is None and text_size is None:
        return None
    if isinstance(size, tuple | list):
        size = "x".join(map(str, size))
    return parse_figure_size(_USUAL_SIZE if size is None else size, str(text_size or ""))


def summary_html(project: Project, lines: list[str]) -> str:
    """Return these lines of text for a notebook, followed by the run's curve and its weights as pictures."""
    parts = [f"<p>{html.escape(line)}</p>" for line in lines if line]
    dataset = project.run.problem.dataset
    has_pictures = dataset.image_size is not None or dataset.inputs.shape[1] <= 2
    try:
        workspace = workspace_for_figures(project, {})
        for view in ("error", "heatmaps" if has_pictures else "weights"):
            png = base64.b64encode(ViewFigure(workspace, view, None).png).decode("ascii")
            parts.append(
                f'<img alt="{view}" width="{_WIDTH_IN_A_NOTEBOOK}" src="data:image/png;base64,{png}">'
            )
    except InputError as error:  # the system lacks a library that Qt needs
        parts.append(f"<pre>{html.escape(str(error))}</pre>")
    return "\n".join(parts)
