"""Every tab's page, and every view by its id."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import compare, data, drive, grow, inside, prune, train
from mlpsim.gui.views.canvas import Canvas

PAGES = {
    "train": train.PAGE,
    "data": data.PAGE,
    "inside": inside.PAGE,
    "grow": grow.PAGE,
    "prune": prune.PAGE,
    "compare": compare.PAGE,
    "drive": drive.PAGE,
}
_VIEWS = {name: choice for page in PAGES.values() for name, choice in page.views.items()}


def view_type(name: str, frame: Frame) -> type[Canvas]:
    choice = _VIEWS[name]
    return choice if isinstance(choice, type) else choice(frame)
