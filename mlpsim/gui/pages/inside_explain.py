"""Inside: one answer explained."""

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.inside_hidden_space import without_hidden_units
from mlpsim.gui.pages.page import Absence, Arrangement, Page
from mlpsim.gui.views.autoencoder.reconstructions import ReconstructionView
from mlpsim.gui.views.drawing.canvas import Canvas, message_view
from mlpsim.gui.views.hidden_space.adversarial import AdversarialView
from mlpsim.gui.views.hidden_space.bar import PictureBar
from mlpsim.gui.views.hidden_space.drawing import DrawingView
from mlpsim.gui.views.hidden_space.outputs import OutputsView
from mlpsim.gui.views.hidden_space.picture import PictureView
from mlpsim.gui.views.hidden_space.products import ProductsView
from mlpsim.gui.views.hidden_space.votes import VotesView

_NO_PICTURE = message_view("Picture", "These examples are not pictures.")
_NO_ATTACK = message_view(
    "Adversarial", "An adversarial picture needs a network that sorts pictures into classes."
)


def _can_be_attacked(frame: Frame) -> bool:
    return frame.kind == "image" and bool(frame.problem.coding.classes)


def _picture(frame: Frame) -> type[Canvas]:
    if frame.kind != "image":
        return _NO_PICTURE
    return DrawingView if image_edits.drawing_in(frame.probe) else PictureView


def _arrange(frame: Frame) -> Arrangement | Absence:
    what = "Explain follows one answer through the hidden units"
    if absence := without_hidden_units(frame, what, ("face-pose", "draw-a-digit")):
        return absence
    name, is_drawing = f"explain {frame.kind}", image_edits.drawing_in(frame.probe) is not None
    above, below = (
        {"picture": 30, "products": 47, "outputs": 23},
        {"unit-votes": 36, "examples": 32, "error": 32},
    )
    if frame.kind != "image":
        above, below = {"products": 60, "unit-votes": 40}, {"examples": 45, "outputs": 23, "error": 32}
    elif frame.problem.coding.reconstructs:
        name = "explain autoencoder"
        above, below = {"picture": 45, "outputs": 55}, {"products": 45, "examples": 55}
    elif frame.display.adversarial and _can_be_attacked(frame):
        name = "explain adversarial"
        above, below = {"adversarial": 75, "outputs": 25}, {"picture": 28, "products": 36, "examples": 36}
    elif is_drawing:
        name, above = "explain drawing", {"picture": 44, "outputs": 23, "products": 33}
    return Arrangement(name, [(57, above), (43, below)])


PAGE = Page(
    _arrange,
    {
        "picture": _picture,
        "products": ProductsView,
        "unit-votes": VotesView,
        "outputs": lambda frame: ReconstructionView if frame.problem.coding.reconstructs else OutputsView,
        "adversarial": lambda frame: AdversarialView if _can_be_attacked(frame) else _NO_ATTACK,
    },
    lambda frame: PictureBar if frame.kind == "image" else None,
)
