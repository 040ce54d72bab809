"""The Grow tab, which has other views and controls for each method that grows."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Bar, Page
from mlpsim.gui.views.c2fs.bar import RoundsBar
from mlpsim.gui.views.c2fs.baselines import BaselinesView
from mlpsim.gui.views.c2fs.chosen import ChosenView
from mlpsim.gui.views.c2fs.rounds import RoundsView
from mlpsim.gui.views.c2fs.scores import scores_view
from mlpsim.gui.views.c2fs.shares import SplitSharesView
from mlpsim.gui.views.cascade.bar import GrowBar
from mlpsim.gui.views.cascade.cascade import CascadeView
from mlpsim.gui.views.cascade.pool import PoolView
from mlpsim.gui.views.cascade.remaining import RemainingView, RingedOutputView

_BARS: dict[str, type[Bar]] = {"cascade": GrowBar, "c2fs": RoundsBar}


def _arrange(frame: Frame) -> Arrangement | Absence:
    if frame.run.method.views not in _BARS:
        return Absence(
            "This network has a fixed size. Cascade correlation and C2FS begin with no hidden units and add "
            "them one at a time. Choose either under Method, or try:",
            ("cascade-spirals", "c2fs-needles"),
        )
    if frame.run.method.views == "cascade":
        rows = [(65, {"cascade": 62, "remaining": 38}), (35, {"error": 45, "pool": 55})]
        return Arrangement("grow cascade", rows)
    large = "baselines" if frame.display.baselines else "cascade"
    if frame.kind == "image":
        rows = [(58, {"scores": 48, large: 52}), (42, {"rounds": 44, "chosen": 32, "shares": 24})]
        return Arrangement("grow c2fs image", rows)
    rows = [(48, {"scores": 74, "chosen": 26}), (52, {"rounds": 34, large: 42, "shares": 24})]
    return Arrangement("grow c2fs", rows)


PAGE = Page(
    _arrange,
    {
        "cascade": CascadeView,
        "pool": PoolView,
        "remaining": lambda frame: RingedOutputView if frame.kind == "plane" else RemainingView,
        "scores": scores_view,
        "rounds": RoundsView,
        "chosen": ChosenView,
        "shares": SplitSharesView,
        "baselines": BaselinesView,
    },
    lambda frame: _BARS.get(frame.run.method.views),
)
