"""The Compare tab."""

from mlpsim.experiment.studies.current_study import study_on_show
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement, Page
from mlpsim.gui.views.studies.bar import CompareBar
from mlpsim.gui.views.studies.curves import OverlayView
from mlpsim.gui.views.studies.difference import DifferenceView
from mlpsim.gui.views.studies.folds import FoldsView
from mlpsim.gui.views.studies.rows import RowsView
from mlpsim.gui.views.studies.runs import RunsView
from mlpsim.gui.views.studies.sweep import sweep_view_for


def _arrange(frame: Frame) -> Arrangement:
    study = study_on_show(frame.project, frame.display)
    if study is None:
        return Arrangement("compare runs", [(42, {"runs": 100}), (58, {"runs-curves": 100})])
    below = {"study-rows": 55, "difference": 45}
    if study.plan.folds:
        below = {"study-rows": 42, "difference": 32, "folds": 26}
    return Arrangement(f"compare study {len(below)}", [(54, {"sweep": 50, "runs-curves": 50}), (46, below)])


PAGE = Page(
    _arrange,
    {
        "runs": RunsView,
        "runs-curves": OverlayView,
        "sweep": sweep_view_for,
        "study-rows": RowsView,
        "difference": DifferenceView,
        "folds": FoldsView,
    },
    lambda _: CompareBar,
)
