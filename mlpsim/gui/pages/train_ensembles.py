"""What ensembles add to the Train tab."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Bar, ViewChoice

VIEWS: dict[str, ViewChoice] = {}


def bar(frame: Frame) -> type[Bar] | None:
    return None
