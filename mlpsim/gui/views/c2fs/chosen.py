"""Lists the input that won each round, in order."""

import math

from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui import theme
from mlpsim.gui.views.c2fs.status import SelectionView
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened

_LINE, _NARROWEST = 18, 62


class ChosenView(SelectionView):
    zoomable = True
    zoom_adds_detail = False
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        if not (status := self.status):
            return "Chosen inputs", ""
        kept = status.whole.rounds[status.whole.kept]
        return "Chosen inputs", f"{len(kept.inputs):,} of {len(status.names):,} kept"

    def draw(self, sketch: Sketch) -> None:
        if not (status := self.status) or not status.whole.done:
            sketch.paragraph(self.area, self.empty_text() or "No input is connected yet.")
            return
        record, colors = status.whole, theme.colors
        lines = max(int(self.area.height() // _LINE), 1)
        columns = min(math.ceil(record.done / lines), max(int(self.area.width() // _NARROWEST), 1))
        width, room = self.area.width() / columns, lines * columns
        for number, each in enumerate(record.rounds[1 : room + 1], start=1):
            across, down = divmod(number - 1, lines)
            cell = QRectF(across * width, down * _LINE, width - 2, _LINE)
            if number == room < record.done:
                sketch.text(cell, f"+{record.done - room + 1} more")
                break
            if number == status.record.done:
                sketch.box(cell, colors.tint, radius=4)
            sketch.text(QRectF(cell.left(), cell.top(), 18, _LINE), str(number), RIGHT)
            name = cell.adjusted(24, 0, -13 if status.relevant else 0, 0)
            text, won = status.names[each.winner], status.uses_gain_ratio or record.gained(number)
            if not won:
                text = f"no gain ({text})"
            elif any(earlier.winner == each.winner for earlier in record.rounds[:number]):
                text += " again"
            if number <= record.kept:
                sketch.text(name, shortened(text, name.width() - 4), LEFT, colors.text, bold=True)
            else:
                sketch.text(name, shortened(text, name.width()), LEFT)
            if won and each.winner in status.relevant:
                sketch.icon(QPointF(cell.right() - 7, cell.center().y()), "star", colors.validation)
            self.spots.append(status.round_spot(self, number, cell))
