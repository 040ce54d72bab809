"""Tells the checker of walkthroughs which views the window would offer. It needs no display."""

from mlpsim.experiment.view_options.rows import views_in
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.catalog import PAGES
from mlpsim.gui.pages.page import Arrangement


def views_on_tab(workspace: Workspace) -> list[str]:
    """Return the ids of the views that the tab in front has for this workspace."""
    arranged = PAGES[workspace.display.tab].arrange(Frame.of(workspace))
    return views_in(arranged.rows) if isinstance(arranged, Arrangement) else []
