"""The Train tab."""

from mlpsim.experiment.shown.training import train_layout, with_study_of_mistakes
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import train_ensembles, train_neurons, train_searching
from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.canvas import Canvas
from mlpsim.gui.views.codes import CodesView
from mlpsim.gui.views.confusion import ConfusionView
from mlpsim.gui.views.contact_sheet import ContactSheet
from mlpsim.gui.views.examples import ExamplesView
from mlpsim.gui.views.growth.cascade import CascadeView
from mlpsim.gui.views.hinton import HintonView
from mlpsim.gui.views.mistakes import MistakesView
from mlpsim.gui.views.network import NetworkView
from mlpsim.gui.views.output import FitView
from mlpsim.gui.views.painting import PaintableOutputView
from mlpsim.gui.views.timeline import TimelineView
from mlpsim.gui.views.unit import UnitView


def _arrange(frame: Frame) -> Arrangement:
    name, rows = train_layout(frame.run)
    name, rows = with_study_of_mistakes(name, rows, frame.display.break_down, bool(frame.example_filter))
    return Arrangement(f"train {name}", rows)


def _network(frame: Frame) -> type[Canvas]:
    return CascadeView if frame.run.method.grows else UnitView if frame.unit else NetworkView


PAGE = Page(
    _arrange,
    {
        "network": _network,
        "error": TimelineView,
        "examples": ExamplesView,
        "confusion": lambda frame: ConfusionView if frame.problem.coding.classes else FitView,
        "mistakes": MistakesView,
        "output": PaintableOutputView,
        "heatmaps": ContactSheet,
        "weights": HintonView,
        "codes": CodesView,
        **train_neurons.VIEWS,
        **train_searching.VIEWS,
        **train_ensembles.VIEWS,
    },
    lambda frame: train_neurons.bar(frame) or train_searching.bar(frame) or train_ensembles.bar(frame),
)
