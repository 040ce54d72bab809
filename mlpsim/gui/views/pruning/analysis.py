"""Gives the views the analysis of a network's weights, which takes a while."""

from PySide6.QtCore import QRectF

from mlpsim.experiment import pruning
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.learning.pruning.study import PruningAnalysis


def analysis_for(view: Canvas) -> PruningAnalysis:
    """Return the analysis. In the window the controller completes it; for a figure that is done here."""
    analysis = pruning.analysis_before_cut(view.frame.run)
    if not isinstance(view.editor, Session):
        analysis.complete(view.frame.display.prune_order)
    return analysis


def say_waiting(sketch: Sketch, room: QRectF) -> None:
    sketch.paragraph(room.adjusted(10, 0, -10, 0), "The weights are ranked when training stops.")
