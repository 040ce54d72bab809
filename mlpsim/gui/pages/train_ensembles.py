"""The views that ensembles add to the Train tab."""

from mlpsim.gui.pages.page import ViewChoice
from mlpsim.gui.views.ensembles.emphasis import EmphasisView, HeaviestView
from mlpsim.gui.views.ensembles.members import MembersView
from mlpsim.gui.views.ensembles.together import TogetherView

VIEWS: dict[str, ViewChoice] = {
    "members": MembersView,
    "together": TogetherView,
    "emphasis": lambda frame: EmphasisView if frame.kind == "plane" else HeaviestView,
}
