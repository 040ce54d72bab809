"""The Grow tab, which is another page for each method that grows."""

from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import grow_c2fs, grow_cascade
from mlpsim.gui.pages.page import Absence, Page

_PAGES = {"cascade": grow_cascade.PAGE, "c2fs": grow_c2fs.PAGE}
_OTHERWISE = Page(
    lambda _: Absence(
        "This network has a fixed size. Cascade correlation and C2FS begin with no hidden units and add them "
        "one at a time. Choose either under Method, or try:",
        ("cascade-spirals", "c2fs-needles"),
    )
)


def _page(frame: Frame) -> Page:
    return _PAGES.get(frame.run.experiment.method, _OTHERWISE)


PAGE = Page(
    lambda frame: _page(frame).arrange(frame),
    {**grow_cascade.PAGE.views, **grow_c2fs.PAGE.views},
    lambda frame: _page(frame).bar(frame),
)
