"""Every tab's page, and every view by its id. A page is imported when it is first needed."""

import importlib
from functools import cache

from mlpsim.experiment.view_options.display import TABS, VIEWS
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Page, ViewChoice
from mlpsim.gui.views.drawing.canvas import Canvas


@cache
def page(tab: str) -> Page:
    found: Page = importlib.import_module(f"mlpsim.gui.pages.{tab}").PAGE
    return found


def view_type(name: str, frame: Frame) -> type[Canvas]:
    choice = _choice(name)
    return choice if isinstance(choice, type) else choice(frame)


@cache
def _choice(name: str) -> ViewChoice:
    tabs = [VIEWS[name][0] or TABS[0], *TABS]
    return next(page(tab).views[name] for tab in tabs if name in page(tab).views)
