"""The Train tab."""

from mlpsim.experiment.network_shape import member_count
from mlpsim.experiment.view_options.class_scores import with_class_scores
from mlpsim.experiment.view_options.training import train_layout, with_study_of_mistakes
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import train_neurons
from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.annealing.annealing import AnnealingView
from mlpsim.gui.views.annealing.rates import RatesView
from mlpsim.gui.views.autoencoder.network import AutoencoderView
from mlpsim.gui.views.autoencoder.reconstructions import PixelErrorsView, ReconstructionsView
from mlpsim.gui.views.cascade.cascade import CascadeView
from mlpsim.gui.views.class_scores.curves import PrecisionRecallView, RocView
from mlpsim.gui.views.class_scores.outputs import ThresholdView
from mlpsim.gui.views.class_scores.table import ClassScoresView
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.ensembles.diagram import CommitteeView
from mlpsim.gui.views.ensembles.emphasis import EmphasisView, HeaviestView
from mlpsim.gui.views.ensembles.members import MembersView
from mlpsim.gui.views.ensembles.together import TogetherView
from mlpsim.gui.views.examples.confusion import ConfusionView
from mlpsim.gui.views.examples.gallery import ExamplesView
from mlpsim.gui.views.examples.mistakes import MistakesView
from mlpsim.gui.views.examples.painting import PaintableOutputView
from mlpsim.gui.views.hidden_space.codes import CodesView
from mlpsim.gui.views.network.contact_sheet import ContactSheet
from mlpsim.gui.views.network.diagram import NetworkView
from mlpsim.gui.views.network.hinton import HintonView
from mlpsim.gui.views.network.unit import UnitView
from mlpsim.gui.views.relief.output import OutputReliefView, has_two_inputs
from mlpsim.gui.views.training.output import FitView
from mlpsim.gui.views.training.timeline import TimelineView


def _arrange(frame: Frame) -> Arrangement:
    name, rows = train_layout(frame.run)
    display, classes = frame.display, len(frame.problem.coding.classes)
    if display.by_class and classes:
        name, rows = with_class_scores(name, rows, classes, display.break_down)
    else:
        name, rows = with_study_of_mistakes(name, rows, display.break_down, bool(frame.example_filter))
    return Arrangement(f"train {name}", rows)


def _network(frame: Frame) -> type[Canvas]:
    if frame.run.method.grows:
        return CascadeView
    if frame.unit:
        return UnitView
    if member_count(frame.run) is not None:
        return CommitteeView
    return AutoencoderView if frame.problem.coding.reconstructs else NetworkView


def _confusion(frame: Frame) -> type[Canvas]:
    if frame.problem.coding.reconstructs:
        return PixelErrorsView
    return ConfusionView if frame.problem.coding.classes else FitView


def _output(frame: Frame) -> type[Canvas]:
    return OutputReliefView if frame.display.output_3d and has_two_inputs(frame) else PaintableOutputView


PAGE = Page(
    _arrange,
    {
        "network": _network,
        "error": TimelineView,
        "examples": lambda frame: ReconstructionsView if frame.problem.coding.reconstructs else ExamplesView,
        "confusion": _confusion,
        "mistakes": MistakesView,
        "class-scores": ClassScoresView,
        "threshold": ThresholdView,
        "roc": RocView,
        "precision-recall": PrecisionRecallView,
        "output": _output,
        "heatmaps": ContactSheet,
        "weights": HintonView,
        "codes": CodesView,
        "annealing": AnnealingView,
        "rates": RatesView,
        "members": MembersView,
        "together": TogetherView,
        "emphasis": lambda frame: EmphasisView if frame.kind == "plane" else HeaviestView,
        **train_neurons.VIEWS,
    },
    train_neurons.bar,
)
