"""Inside: hidden space."""

from mlpsim.data.words import counted
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Bar, Page
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.canvas import message_view
from mlpsim.gui.views.hidden_space.histograms import ActivationsView, GradientsView
from mlpsim.gui.views.hidden_space.shares import ContributionsView
from mlpsim.gui.views.hidden_space.space import SpaceView, chosen_layer
from mlpsim.gui.widgets import STRETCH, label, option_list, row, tip

_NO_CURVE = message_view("Shares", "Shares of a curve need data with one input.")
_MOST_MAPPED = 120  # units; with more, the Output view would take half of each frame


class LayerBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layer = option_list("space_layer")
        self._layer.setToolTip(tip("The hidden layer whose activations place the examples."))
        self._layer.chosen.connect(lambda number: session.show({"space_layer": number}))
        row(label("Place the examples by"), self._layer, STRETCH, on=self, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame = self.session.frame
        hidden = unit_layers(frame.evaluation)[:-1]
        choices = {
            str(i): f"{layer.name}, {counted(len(layer.columns), 'unit')}"
            for i, layer in enumerate(hidden, 1)
        }
        current = [layer.name for layer in hidden].index(chosen_layer(frame).name) + 1
        self._layer.offer_unless_open(choices, str(current))


def without_hidden_units(frame: Frame, what: str, presets: tuple[str, ...]) -> Absence | None:
    if len(frame.evaluation.network.layers) > 1:
        return None
    cure = "none yet. Press Train to grow some" if frame.run.method.grows else "none. Add a hidden layer"
    return Absence(f"{what}, and this network has {cure}, or begin with one of these:", presets)


def _is_curve(frame: Frame) -> bool:
    return frame.kind == "plane" and frame.problem.dataset.inputs.shape[1] == 1


def _arrange(frame: Frame) -> Arrangement | Absence:
    what = "Hidden space shows where the hidden units put the examples"
    if absence := without_hidden_units(frame, what, ("xor", "face-pose")):
        return absence
    mapped = frame.kind == "plane" and sum(frame.evaluation.network.sizes) <= _MOST_MAPPED
    beside = "output" if mapped else "examples"
    above = {"space": 56, beside: 44}
    if _is_curve(frame):
        beside, above = "unit-shares", {"unit-shares": 56, "space": 44}
    below = {"activations": 29, "gradients": 31, "error": 40}
    return Arrangement(f"hidden {beside}", [(60, above), (40, below)])


PAGE = Page(
    _arrange,
    {
        "space": SpaceView,
        "unit-shares": lambda frame: ContributionsView if _is_curve(frame) else _NO_CURVE,
        "activations": ActivationsView,
        "gradients": GradientsView,
    },
    lambda frame: LayerBar if len(unit_layers(frame.evaluation)) > 2 else None,
)
