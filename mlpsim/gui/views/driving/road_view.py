"""What the Drive tab's views share: the outing that they draw."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.experiment.driving.trip import can_drive
from mlpsim.gui.editor import Editor
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch


class RoadView(Canvas):
    """It draws the outing that it was last shown, and otherwise the drive that the workspace has kept."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._outing: DriveSession | None = None

    def show_outing(self, outing: DriveSession) -> None:
        self._outing = outing
        self.update()

    def draw(self, sketch: Sketch) -> None:
        if self._outing is None or self._outing.stale:
            if not can_drive(self.workspace.evaluation.model):
                sketch.paragraph(self.area, "Only a network for the simulated roads can drive.")
                return
            self._outing = DriveSession(self.workspace)
        self._outing.follow()
        self.draw_outing(sketch, self._outing)

    def draw_outing(self, sketch: Sketch, outing: DriveSession) -> None:
        raise NotImplementedError


def polygon(x: Floats, y: Floats) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)])
