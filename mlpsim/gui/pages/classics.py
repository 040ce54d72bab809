"""The Classics tab, which has a section for its timeline and for each exhibit."""

from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.classics.bar import ExhibitBar
from mlpsim.gui.views.classics.boltzmann import BoltzmannView
from mlpsim.gui.views.classics.canceller import CancellerView
from mlpsim.gui.views.classics.hopfield import HopfieldView
from mlpsim.gui.views.classics.kohonen import KohonenView
from mlpsim.gui.views.classics.pole import PoleView
from mlpsim.gui.views.classics.resonance import ResonanceView
from mlpsim.gui.views.classics.timeline import HistoryView
from mlpsim.gui.views.classics.vehicles import VehiclesView

PAGE = Page(
    lambda frame: Arrangement(frame.display.page, [(100, {frame.display.exhibit: 100})]),
    {
        "history": HistoryView,
        "canceller": CancellerView,
        "resonance": ResonanceView,
        "hopfield": HopfieldView,
        "kohonen": KohonenView,
        "pole": PoleView,
        "vehicles": VehiclesView,
        "boltzmann": BoltzmannView,
    },
    lambda _: ExhibitBar,
    sections="exhibit",
)
