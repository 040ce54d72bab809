"""The views that annealing and per-weight rates add to the Train tab."""

from mlpsim.gui.pages.page import ViewChoice
from mlpsim.gui.views.annealing.annealing import AnnealingView
from mlpsim.gui.views.annealing.rates import RatesView

VIEWS: dict[str, ViewChoice] = {"annealing": AnnealingView, "rates": RatesView}
