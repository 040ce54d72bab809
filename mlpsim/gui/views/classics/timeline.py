"""The timeline from 1943 to 1986."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.classics.exhibits import EXHIBITS
from mlpsim.experiment.classics.timeline import TIMELINE, TimelineEntry
from mlpsim.experiment.setup.presets import preset
from mlpsim.gui import theme
from mlpsim.gui.session import Session
from mlpsim.gui.views.classics.exhibit_view import dot, side_by_side, write
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch

_YEAR_WIDTH, _TEXT_LEFT = 50, 82


class HistoryView(Canvas):
    zoomable = True

    def heading(self) -> tuple[str, str]:
        return (
            "From 1943 to 1986",
            "filled dots are exhibits, and rings are presets; click an entry to open it",
        )

    def subject(self) -> object:
        return None

    def draw(self, sketch: Sketch) -> None:
        rows = (len(TIMELINE) + 1) // 2
        for column, room in enumerate(side_by_side(self.area, 1, 1)):
            height = room.height() / rows
            for place, entry in enumerate(TIMELINE[column * rows : (column + 1) * rows]):
                self._draw_entry(sketch, entry, QRectF(room.left(), place * height, room.width(), height))

    def _draw_entry(self, sketch: Sketch, entry: TimelineEntry, rect: QRectF) -> None:
        colors, middle = theme.colors, rect.center().y()
        if self.pointer is not None and rect.contains(self.pointer):
            sketch.box(rect, colors.tint, radius=8)
        axis = rect.left() + (_YEAR_WIDTH + _TEXT_LEFT) / 2
        sketch.line(QPointF(axis, rect.top()), QPointF(axis, rect.bottom()), colors.border, 2)
        dot(sketch, QPointF(axis, middle), 12, colors.accent if entry.exhibit else colors.card, colors.accent)
        size = round(min(max(rect.height() * 0.3, 11), 16))
        year = QRectF(rect.left(), rect.top(), _YEAR_WIDTH, rect.height())
        write(sketch, year, str(entry.year), RIGHT, colors.accent, size, bold=True)
        title = QRectF(rect.left() + _TEXT_LEFT, middle - size - 3, rect.width() - _TEXT_LEFT, size + 3)
        write(sketch, title, entry.title, LEFT, colors.text, size, bold=True)
        write(sketch, title.translated(0, size + 3), entry.authors, LEFT, size=size - 2)
        about = EXHIBITS[entry.exhibit].novelty if entry.exhibit else preset(entry.preset).about
        self.spots.append(Spot(entry.title, rect, about, partial(self._open, entry)))

    def _open(self, entry: TimelineEntry) -> None:
        if entry.exhibit:
            self.editor.show({"exhibit": entry.exhibit})
        elif isinstance(self.editor, Session):  # a figure's editor cannot load data
            self.editor.load_preset(entry.preset)
            self.editor.show({"tab": "train"})
