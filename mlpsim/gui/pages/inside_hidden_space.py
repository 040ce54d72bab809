"""Inside: hidden space."""

from mlpsim.data.words import counted
from mlpsim.experiment.autoencoder.codes import reset_code
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Bar, Page
from mlpsim.gui.session import Session
from mlpsim.gui.views.autoencoder.code_map import CodeMapView
from mlpsim.gui.views.autoencoder.code_sliders import CodeSlidersView
from mlpsim.gui.views.autoencoder.reconstructions import DecodedView, explored_code
from mlpsim.gui.views.drawing.canvas import Canvas, message_view
from mlpsim.gui.views.hidden_space.histograms import ActivationsView, GradientsView
from mlpsim.gui.views.hidden_space.shares import ContributionsView
from mlpsim.gui.views.hidden_space.space import SpaceView, chosen_layer
from mlpsim.gui.widgets import STRETCH, label, option_list, row, tip

_NO_CURVE = message_view("Shares", "Shares of a curve need data with one input.")
_NO_CODE = message_view(
    "Code", "Only an autoencoder with a hidden layer has a code. Set the target to itself."
)
_FEW_SLIDERS = 4
_MOST_MAPPED = 120  # units; with more, the Output view would take half of each frame


class LayerBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layer = option_list("space_layer")
        self._layer.setToolTip(tip("The hidden layer whose activations place the examples."))
        self._layer.chosen.connect(lambda number: session.show({"space_layer": number}))
        about = "Goes back to the selected picture's own code. Key in the map or the sliders: Esc."
        self._reset = self.add_command("reset-code", "Reset the code", reset_code, about)
        row(label("Place the examples by"), self._layer, self._reset, STRETCH, on=self, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame = self.session.frame
        hidden = unit_layers(frame.evaluation)[:-1]
        choices = {
            str(i): f"{layer.name}, {counted(len(layer.columns), 'unit')}"
            for i, layer in enumerate(hidden, 1)
        }
        current = [layer.name for layer in hidden].index(chosen_layer(frame).name) + 1
        self._layer.offer_unless_open(choices, str(current))
        self._reset.setVisible(_has_code(frame))
        self._reset.setEnabled(_has_code(frame) and explored_code(frame).is_moved)


def without_hidden_units(frame: Frame, what: str, presets: tuple[str, ...]) -> Absence | None:
    if len(frame.evaluation.network.layers) > 1:
        return None
    cure = "none yet. Press Train to grow some" if frame.run.method.grows else "none. Add a hidden layer"
    return Absence(f"{what}, and this network has {cure}, or begin with one of these:", presets)


def _has_code(frame: Frame) -> bool:
    return frame.problem.coding.reconstructs and len(frame.evaluation.network.layers) > 1


def _space(frame: Frame) -> type[Canvas]:
    if _has_code(frame):
        return CodeMapView
    return _NO_CODE if frame.problem.coding.reconstructs else SpaceView


def _is_curve(frame: Frame) -> bool:
    return frame.kind == "plane" and frame.problem.dataset.inputs.shape[1] == 1


def _arrange(frame: Frame) -> Arrangement | Absence:
    what = "Hidden space shows where the hidden units put the examples"
    if absence := without_hidden_units(frame, what, ("xor", "face-pose")):
        return absence
    if _has_code(frame) and len(chosen_layer(frame).columns) <= _FEW_SLIDERS:
        below = {"examples": 46, "code-sliders": 26, "activations": 28}
        return Arrangement("hidden map", [(66, {"space": 58, "decoded": 42}), (34, below)])
    if _has_code(frame):
        code = {"space": 45, "code-sliders": 33, "decoded": 22}
        return Arrangement(
            "hidden code", [(66, code), (34, {"examples": 46, "activations": 26, "gradients": 28})]
        )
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
        "space": _space,
        "code-sliders": lambda frame: CodeSlidersView if _has_code(frame) else _NO_CODE,
        "decoded": lambda frame: DecodedView if _has_code(frame) else _NO_CODE,
        "unit-shares": lambda frame: ContributionsView if _is_curve(frame) else _NO_CURVE,
        "activations": ActivationsView,
        "gradients": GradientsView,
    },
    lambda frame: LayerBar if len(unit_layers(frame.evaluation)) > 2 or _has_code(frame) else None,
)
