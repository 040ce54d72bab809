"""What neurons add to the Train tab."""

from collections.abc import Callable

from mlpsim.experiment.neurons.decision_line import has_lines, has_single_neurons
from mlpsim.experiment.neurons.wiring import is_wired
from mlpsim.experiment.run import Run
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Bar, ViewChoice
from mlpsim.gui.views.drawing.canvas import Canvas, message_view
from mlpsim.gui.views.neurons.bars import RuleBar, WiringBar
from mlpsim.gui.views.neurons.line import LineView
from mlpsim.gui.views.neurons.rule import RuleView
from mlpsim.gui.views.neurons.truth import TruthView
from mlpsim.gui.views.neurons.wiring import WiringView

_RULES = "Hebb's rule, the perceptron rule or Adaline"


def _only(view: type[Canvas], applies: Callable[[Run], bool], needs: str) -> ViewChoice:
    """Return the view, or a message for a run that it does not suit, since any can be exported by name."""
    absent = message_view("Single neurons", f"This view needs {needs}.")
    return lambda frame: view if applies(frame.run) else absent


VIEWS: dict[str, ViewChoice] = {
    "wiring": _only(WiringView, is_wired, "McCulloch-Pitts units"),
    "truth": _only(TruthView, is_wired, "McCulloch-Pitts units"),
    "line": _only(LineView, has_lines, f"{_RULES}, on classes and two inputs"),
    "rule": _only(RuleView, has_single_neurons, _RULES),
}


def bar(frame: Frame) -> type[Bar] | None:
    if is_wired(frame.run):
        return WiringBar
    return RuleBar if has_single_neurons(frame.run) and frame.kind != "image" else None
