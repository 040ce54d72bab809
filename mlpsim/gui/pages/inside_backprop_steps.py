"""Inside: one example, step by step."""

from mlpsim.experiment.neurons.wiring import is_wired
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Page
from mlpsim.gui.views.backprop_steps.bar import StepsBar
from mlpsim.gui.views.backprop_steps.diagram import StepsView
from mlpsim.gui.views.backprop_steps.formula import FormulaView
from mlpsim.gui.views.backprop_steps.slope import SlopeView

_PRESETS = ("backprop-by-hand", "xor-by-hand")
_WIRED = Absence(
    "McCulloch-Pitts units have links and thresholds in place of weights, and the Train tab shows them at "
    "work. To follow an example through weights, begin with one of these:",
    _PRESETS,
)
_SEVERAL = Absence(
    "This method trains several networks, and an example is followed through one. Choose backpropagation "
    "as the method, or begin with one of these:",
    _PRESETS,
)


def _arrange(frame: Frame) -> Arrangement | Absence:
    if is_wired(frame.run):
        return _WIRED
    if frame.run.method.views == "ensembles":
        return _SEVERAL
    below = {"examples": 64, "slope": 36}
    if frame.kind == "plane":
        below = {"examples": 38, "output": 29, "slope": 33}
    if not frame.run.method.has_backward_steps:
        del below["slope"]
    return Arrangement(" ".join(["steps", *below]), [(64, {"steps": 55, "formula": 45}), (36, below)])


PAGE = Page(_arrange, {"steps": StepsView, "formula": FormulaView, "slope": SlopeView}, lambda _: StepsBar)
