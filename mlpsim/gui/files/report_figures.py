"""Chooses and draws the figures of a project's report."""

from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.view_options.training import train_layout
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.files.figures import WIDE, Size, view_figure
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.catalog import PAGES
from mlpsim.gui.pages.page import Arrangement
from mlpsim.storage.report import Figure

_NARROW: Size = (384, 330)
_LARGE: Size = (800, 760)
_MOST_CLASSES_IF_NARROW = 10
_MOST_WEIGHTS_IF_NARROW = 40


def report_figures(workspace: Workspace) -> list[Figure]:
    """Draw the same figures whatever the window shows, and then what has been revealed of the test set."""
    fresh = Workspace(workspace.project)
    fresh.show({"weights": "best" if fresh.run.keeps_best else "current"})
    fresh.show({"break_down": True})  # which groups the mistakes by the most telling label
    sizes = _views_and_sizes(Frame.of(fresh))
    figures = [view_figure(fresh, name, size) for name, size in sizes.items()]
    # Setting the display, unlike calling `show`, asks for no further look at the test set.
    revealed = workspace.copy()
    revealed.filter_examples(None)
    revealed.display = Display(split="test", test_curve=True, weights=fresh.display.weights)
    if revealed.test_curve:
        figures.append(view_figure(revealed, "error", WIDE))
    if revealed.evaluation.split == "test":
        figures.append(view_figure(revealed, "confusion", sizes["confusion"]))
    return figures


def _views_and_sizes(frame: Frame) -> dict[str, Size]:
    """Return the views that every report has, followed by those of the data, the method and any study."""
    run = frame.run
    has_many_classes = len(frame.problem.coding.classes) > _MOST_CLASSES_IF_NARROW
    shares = {name: share for _, views in train_layout(run)[1] for name, share in views.items()}
    sizes = {"network": WIDE} if "network" in shares else {}  # some methods have a diagram of their own
    sizes |= {
        "error": WIDE,
        "confusion": _LARGE if has_many_classes else _NARROW,
        "mistakes": _NARROW,
        "examples": WIDE,
    }
    if frame.kind == "image":
        sizes["heatmaps"] = WIDE
    else:
        sizes["weights"] = WIDE if run.final_network.weight_count > _MOST_WEIGHTS_IF_NARROW else _NARROW
    for name, share in shares.items():
        sizes.setdefault(name, WIDE if share > 50 else _NARROW)
    if run.method.grows and isinstance(grow := PAGES["grow"].arrange(frame), Arrangement):
        for _, views in grow.rows:
            # The network view of a method that grows is the cascade already.
            sizes |= {name: _NARROW for name in views if name not in (*sizes, "cascade")}
    if any(study.trials for study in frame.project.notebook.studies):
        sizes |= {"sweep": _NARROW, "runs-curves": _NARROW}
    return {**sizes, "counts": WIDE}
