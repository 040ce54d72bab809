"""What the Drive tab's views share: the drive that they draw."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.experiment.driving.trip import can_drive
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch


def current_drive(earlier: DriveSession | None, frame: Frame) -> DriveSession:
    """Return `earlier` brought up to date with the frame, or a new session if that shows another drive."""
    if earlier is None or not earlier.belongs_to(frame):
        return DriveSession(frame)
    earlier.follow(frame)
    return earlier


class RoadView(Canvas):
    """Draws the moving drive that it was last shown, and otherwise the one that the workspace has kept."""

    _driving: DriveSession | None = None

    def show_drive(self, driving: DriveSession) -> None:
        self._driving = driving
        self.update()

    def draw(self, sketch: Sketch) -> None:
        frame = self.editor.frame  # the car moves on between the frames that are presented
        if not can_drive(frame.evaluation.model):
            sketch.paragraph(self.area, "Only a network for the simulated roads can drive.")
            return
        self._driving = current_drive(self._driving, frame)
        self.draw_drive(sketch, self._driving)

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        raise NotImplementedError


def polygon(x: Floats, y: Floats) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)])
