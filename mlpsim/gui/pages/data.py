"""The Data tab, with a section for the examples and one for their scaling."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.examples.gallery import BrowserView
from mlpsim.gui.views.examples.summary import CountsView, SkippedView
from mlpsim.gui.views.scaling.bar import ScalingBar
from mlpsim.gui.views.scaling.cloud import CloudView
from mlpsim.gui.views.scaling.statistics import CorrelationsView, SpreadsView


def _arrange(frame: Frame) -> Arrangement:
    if frame.display.data == "scaling":
        views = {"input-cloud": 46, "input-spreads": 25, "input-correlations": 29}
        return Arrangement("data scaling", [(100, views)])
    return Arrangement("data", [(66, {"browser": 100}), (34, {"counts": 55, "skipped": 45})])


PAGE = Page(
    _arrange,
    {
        "browser": BrowserView,
        "counts": CountsView,
        "skipped": SkippedView,
        "input-cloud": CloudView,
        "input-spreads": SpreadsView,
        "input-correlations": CorrelationsView,
    },
    lambda frame: ScalingBar if frame.display.data == "scaling" else None,
    sections="data",
)
