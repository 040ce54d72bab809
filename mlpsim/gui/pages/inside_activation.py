"""Inside: the activation functions."""

from mlpsim.experiment.neurons.wiring import is_wired
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.activations.bar import ActivationBar
from mlpsim.gui.views.activations.plots import DerivativeView, FunctionView


def _arrange(frame: Frame) -> Arrangement:
    plots = {"activation-function": 50, "activation-slope": 50}
    if is_wired(frame.run):
        return Arrangement("activation alone", [(100, plots)])
    below = {"error": 100} if frame.run.method.views == "ensembles" else {"network": 55, "error": 45}
    return Arrangement(" ".join(["activation", *below]), [(58, plots), (42, below)])


PAGE = Page(
    _arrange,
    {"activation-function": FunctionView, "activation-slope": DerivativeView},
    lambda _: ActivationBar,
)
