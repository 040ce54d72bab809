"""The Train tab with two networks side by side. Without a pair, it is the usual Train tab."""

from functools import partial

from mlpsim.experiment.view_options.side_by_side import pair_rows, paired_views
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import train
from mlpsim.gui.pages.page import Absence, Arrangement, Bar, Page
from mlpsim.gui.views.drawing.canvas import Canvas, message_view
from mlpsim.gui.views.side_by_side.bar import SideBySideBar
from mlpsim.gui.views.side_by_side.curves import PairErrorView
from mlpsim.gui.views.side_by_side.sides import view_of_side
from mlpsim.gui.views.side_by_side.table import PairTableView

# Any view can be exported by name.
_NO_PAIR = message_view("Side by side", "This view needs two networks side by side.")


def _arrange(frame: Frame) -> Arrangement | Absence:
    if frame.partner is None:
        return train.PAGE.arrange(frame)
    rows = pair_rows(frame.display, frame.project.runs)
    return Arrangement(f"train side by side {len(rows[0][1])}", rows)


def _bar(frame: Frame) -> type[Bar] | None:
    return SideBySideBar if frame.partner or frame.display.change_form else train.PAGE.bar(frame)


def _side_view(side: int, place: int, frame: Frame) -> type[Canvas]:
    """Return the class for a side's first paired view, at place 0, or for its last, at place -1."""
    if frame.partner is None:
        return _NO_PAIR
    choice = train.PAGE.views[paired_views(frame.display, frame.project.runs)[place]]
    return view_of_side(choice if isinstance(choice, type) else choice(frame.of_side(side)), side)


def _shared_view(view: type[Canvas], frame: Frame) -> type[Canvas]:
    return view if frame.partner else _NO_PAIR


PAGE = Page(
    _arrange,
    {
        **train.PAGE.views,
        "side-a": partial(_side_view, 0, 0),
        "side-b": partial(_side_view, 1, 0),
        "side-a-second": partial(_side_view, 0, -1),
        "side-b-second": partial(_side_view, 1, -1),
        "pair-error": partial(_shared_view, PairErrorView),
        "pair-table": partial(_shared_view, PairTableView),
    },
    _bar,
)
