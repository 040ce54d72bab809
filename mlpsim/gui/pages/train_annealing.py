"""What annealing and per-weight rates add to the Train tab."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Bar, ViewChoice
from mlpsim.gui.views.annealing.annealing import AnnealingView
from mlpsim.gui.views.annealing.rates import RatesView

VIEWS: dict[str, ViewChoice] = {"annealing": AnnealingView, "rates": RatesView}


def bar(frame: Frame) -> type[Bar] | None:
    return None
