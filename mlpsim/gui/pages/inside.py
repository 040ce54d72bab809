"""The Inside tab, which has a page for each of its sections."""

from mlpsim.gui.pages import inside_explain, inside_hidden, inside_steps, inside_surface
from mlpsim.gui.pages.page import Page

_PAGES = {
    "steps": inside_steps.PAGE,
    "surface": inside_surface.PAGE,
    "hidden": inside_hidden.PAGE,
    "explain": inside_explain.PAGE,
}

PAGE = Page(
    lambda frame: _PAGES[frame.display.inside].arrange(frame),
    {name: choice for page in _PAGES.values() for name, choice in page.views.items()},
    lambda frame: _PAGES[frame.display.inside].bar(frame),
    sections="inside",
)
