"""How the views come by a study's findings, which take a while."""

from PySide6.QtCore import QRectF

from mlpsim.experiment import pruning
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.learning.pruning.study import PruningAnalysis


def study_for(view: Canvas) -> PruningAnalysis:
    """In the window the tab's bar has the work done meanwhile. A view drawn as a figure must do it itself."""
    study = pruning.study_of(view.frame.run)
    if view.parentWidget() is None:
        study.complete(view.frame.display.prune_order)
    return study


def say_waiting(sketch: Sketch, room: QRectF) -> None:
    sketch.paragraph(room.adjusted(10, 0, -10, 0), "The weights are ranked once the network is at rest.")
