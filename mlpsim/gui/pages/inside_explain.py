"""Inside: one answer explained."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.gui.frame import Frame
from mlpsim.gui.icons import IconName
from mlpsim.gui.pages.inside_hidden_space import without_hidden_units
from mlpsim.gui.pages.page import Absence, Arrangement, Bar, Page
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.canvas import message_view
from mlpsim.gui.views.hidden_space.outputs import OutputsView
from mlpsim.gui.views.hidden_space.picture import PictureView
from mlpsim.gui.views.hidden_space.products import ProductsView
from mlpsim.gui.views.hidden_space.votes import VotesView
from mlpsim.gui.widgets import STRETCH, label, named, row

_NO_PICTURE = message_view("Picture", "These examples are not pictures.")
_SHIFTS: dict[IconName, tuple[int, int]] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}


class PictureBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        brush_lists = [self.add_option_list(key) for key in ("ink", "ink_width")]
        arrows = []
        for way, (right, down) in _SHIFTS.items():
            about = f"Moves the picture one pixel {way}. Key in the picture: Shift+{way.title()}."
            shift = partial(image_edits.shift, right=right, down=down)
            arrow = self.add_command(f"shift-{way}", "", shift, about)
            arrow.setAccessibleName(f"Shift {way}")
            arrow.show_icon(way)
            arrow.setAutoRepeat(True)
            arrows.append(arrow)
        self._shift = named(QWidget(), "shift-picture")
        row(label("Shift"), *arrows, on=self._shift, spacing=4)
        about = "Swaps left and right. Key in the picture: M."
        self._mirror = self.add_command("mirror-picture", "Mirror", image_edits.mirror, about)
        about = "Puts the picture back as it was. Key in the picture: R."
        self._reset = self.add_command("reset-picture", "Reset", image_edits.reset, about)
        groups = row(label("Brush"), *brush_lists), self._shift, row(self._mirror, self._reset)
        row(*groups, STRETCH, on=self, spacing=18, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame, locked = self.session.frame, self.session.frame.locked
        self._shift.setEnabled("shift-picture" not in locked)
        self._mirror.setEnabled("mirror-picture" not in locked)
        self._reset.setEnabled("reset-picture" not in locked and frame.probe is not None)


def _arrange(frame: Frame) -> Arrangement | Absence:
    what = "Explain follows one answer through the hidden units"
    if absence := without_hidden_units(frame, what, ("face-pose", "face-sunglasses")):
        return absence
    if frame.kind == "image":
        above = {"picture": 30, "products": 47, "outputs": 23}
        below = {"unit-votes": 36, "examples": 32, "error": 32}
    else:
        above, below = {"products": 60, "unit-votes": 40}, {"examples": 45, "outputs": 23, "error": 32}
    return Arrangement(f"explain {frame.kind}", [(57, above), (43, below)])


PAGE = Page(
    _arrange,
    {
        "picture": lambda frame: PictureView if frame.kind == "image" else _NO_PICTURE,
        "products": ProductsView,
        "unit-votes": VotesView,
        "outputs": OutputsView,
    },
    lambda frame: PictureBar if frame.kind == "image" else None,
)
