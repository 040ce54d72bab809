"""The table of the tabs' pages, and through them of every view."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import classics, compare, data, drive, grow, inside, prune, side_by_side
from mlpsim.gui.pages.page import Page
from mlpsim.gui.views.drawing.canvas import Canvas

PAGES: dict[str, Page] = {
    "train": side_by_side.PAGE,
    "data": data.PAGE,
    "inside": inside.PAGE,
    "grow": grow.PAGE,
    "prune": prune.PAGE,
    "compare": compare.PAGE,
    "drive": drive.PAGE,
    "classics": classics.PAGE,
}
_VIEWS = {name: choice for page in PAGES.values() for name, choice in page.views.items()}


def view_type(name: str, frame: Frame) -> type[Canvas]:
    """Return the class that draws the view with this id. Some ids have another class for another run."""
    choice = _VIEWS[name]
    return choice if isinstance(choice, type) else choice(frame)
