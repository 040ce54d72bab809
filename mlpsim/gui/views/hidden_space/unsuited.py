"""What an export shows of a view that does not suit the data. The tab never places these."""

from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch


class NoCurve(Canvas):
    def heading(self) -> tuple[str, str]:
        return "Shares", ""

    def draw(self, sketch: Sketch) -> None:
        sketch.paragraph(self.area, "Shares of a curve need data with one input.")


class NoPicture(Canvas):
    def heading(self) -> tuple[str, str]:
        return "Picture", ""

    def draw(self, sketch: Sketch) -> None:
        sketch.paragraph(self.area, "These examples are not pictures.")
