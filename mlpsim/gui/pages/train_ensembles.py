"""What ensembles add to the Train tab."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Bar, ViewChoice
from mlpsim.gui.views.ensembles.emphasis import EmphasisView, HeaviestView
from mlpsim.gui.views.ensembles.members import MembersView
from mlpsim.gui.views.ensembles.together import TogetherView

VIEWS: dict[str, ViewChoice] = {
    "members": MembersView,
    "together": TogetherView,
    "emphasis": lambda frame: EmphasisView if frame.kind == "plane" else HeaviestView,
}


def bar(frame: Frame) -> type[Bar] | None:
    return None
