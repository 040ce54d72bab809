"""Inside: the error surface."""

from mlpsim.experiment.error_surface.computation import why_no_surface
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Absence, Arrangement, Page
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.error_surface.bar import SurfaceBar
from mlpsim.gui.views.error_surface.contours import SurfaceView
from mlpsim.gui.views.error_surface.descents import DescentsView
from mlpsim.gui.views.error_surface.relief import SurfaceReliefView


def _arrange(frame: Frame) -> Arrangement | Absence:
    if why := why_no_surface(frame.run):
        return Absence(f"{why} These have one:", ("ravine", "xor"))
    beside = "error" if frame.display.descent_start is None else "descents"
    return Arrangement("inside surface", [(100, {"surface": 58, beside: 42})])


def _surface(frame: Frame) -> type[Canvas]:
    return SurfaceReliefView if frame.display.surface_3d else SurfaceView


PAGE = Page(_arrange, {"surface": _surface, "descents": DescentsView}, lambda _: SurfaceBar)
