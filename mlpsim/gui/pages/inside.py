"""The Inside tab, which has a page for each of its sections."""

from mlpsim.gui.pages import (
    inside_activation,
    inside_backprop_steps,
    inside_error_surface,
    inside_explain,
    inside_hidden_space,
)
from mlpsim.gui.pages.page import Page

_PAGES = {
    "steps": inside_backprop_steps.PAGE,
    "activation": inside_activation.PAGE,
    "surface": inside_error_surface.PAGE,
    "hidden": inside_hidden_space.PAGE,
    "explain": inside_explain.PAGE,
}

PAGE = Page(
    lambda frame: _PAGES[frame.display.inside].arrange(frame),
    {name: choice for page in _PAGES.values() for name, choice in page.views.items()},
    lambda frame: _PAGES[frame.display.inside].bar(frame),
    sections="inside",
)
