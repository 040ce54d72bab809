"""The Train tab."""

from mlpsim.experiment.codes import is_encoder
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement, Page, Rows
from mlpsim.gui.views.canvas import Canvas
from mlpsim.gui.views.codes import CodesView
from mlpsim.gui.views.confusion import ConfusionView
from mlpsim.gui.views.contact_sheet import ContactSheet
from mlpsim.gui.views.error import ErrorView
from mlpsim.gui.views.examples import ExamplesView
from mlpsim.gui.views.growth.cascade import CascadeView
from mlpsim.gui.views.hinton import HintonView
from mlpsim.gui.views.network import NetworkView
from mlpsim.gui.views.output import FitView
from mlpsim.gui.views.painting import PaintableOutputView
from mlpsim.gui.views.unit import UnitView

_ROWS: dict[str, Rows] = {
    "image": [(62, {"network": 59, "error": 41}), (38, {"examples": 73, "confusion": 27})],
    "plane": [(58, {"network": 59, "output": 41}), (42, {"error": 42, "examples": 34, "confusion": 24})],
    "named": [(58, {"network": 52, "weights": 48}), (42, {"error": 35, "examples": 42, "confusion": 23})],
    "encoder": [(56, {"network": 48, "codes": 52}), (44, {"error": 48, "weights": 52})],
}


def _arrange(frame: Frame) -> Arrangement:
    layered = frame.reading.network.is_layered and not frame.run.method.grows
    kind = "encoder" if layered and is_encoder(frame.run) else frame.kind
    kind = "image" if kind == "named" and not layered else kind  # Hinton diagrams need layers
    return Arrangement(f"train {kind}", _ROWS[kind])


def _network(frame: Frame) -> type[Canvas]:
    return CascadeView if frame.run.method.grows else UnitView if frame.unit else NetworkView


PAGE = Page(
    _arrange,
    {
        "network": _network,
        "error": ErrorView,
        "examples": ExamplesView,
        "confusion": lambda frame: ConfusionView if frame.problem.coding.classes else FitView,
        "output": PaintableOutputView,
        "heatmaps": ContactSheet,
        "weights": HintonView,
        "codes": CodesView,
    },
)
