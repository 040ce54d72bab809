"""The Prune tab."""

from mlpsim.experiment import pruning
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Page
from mlpsim.gui.views.pruning.bar import PruneBar
from mlpsim.gui.views.pruning.curves import DamageView, OrdersView
from mlpsim.gui.views.pruning.maps import HolesView, SaliencyView
from mlpsim.gui.views.pruning.ranking import RankingView

_UNTRAINED = Absence(
    "Pruning removes the weights that a trained network can spare, and this one has not learned yet. "
    "Press Train, or begin with one of these:",
    ("prune-faces", "prune-surgeon"),
)


def _arrange(frame: Frame) -> Arrangement | Absence:
    if frame.run.method.views in ("neurons", "wiring"):
        return _UNTRAINED._replace(
            why="A single neuron has no weights to spare. Pruning is for networks such as these:"
        )
    if not pruning.is_trained(frame.run):
        return _UNTRAINED
    maps = {"holes": 50, "saliency": 50}
    if frame.kind == "plane":
        maps = {"holes": 35, "saliency": 35, "output": 30}
    return Arrangement(f"prune {frame.kind}", [(56, maps), (44, {"orders": 42, "damage": 27, "ranking": 31})])


PAGE = Page(
    _arrange,
    {
        "holes": HolesView,
        "saliency": SaliencyView,
        "orders": OrdersView,
        "damage": DamageView,
        "ranking": RankingView,
    },
    lambda _: PruneBar,
)
