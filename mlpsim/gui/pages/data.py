"""The Data tab."""

from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.examples.gallery import BrowserView
from mlpsim.gui.views.examples.summary import CountsView, SkippedView

PAGE = Page(
    lambda _: Arrangement("data", [(66, {"browser": 100}), (34, {"counts": 55, "skipped": 45})]),
    {"browser": BrowserView, "counts": CountsView, "skipped": SkippedView},
)
