"""Each round's winner, in order."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.c2fs.rounds import show_round
from mlpsim.gui import theme
from mlpsim.gui.views.c2fs.rounds import about_round
from mlpsim.gui.views.c2fs.standing import ELSEWHERE, SelectionView
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened

_LINE, _NARROWEST = 18, 62


class ChosenView(SelectionView):
    def heading(self) -> tuple[str, str]:
        if not (standing := self.standing):
            return "Chosen", ""
        kept = standing.whole.rounds[standing.whole.kept]
        return "Chosen", f"{len(kept.inputs):,} of {len(standing.names):,} kept"

    def draw(self, sketch: Sketch) -> None:
        if not (standing := self.standing) or not standing.whole.done:
            sketch.paragraph(self.area, "No input is connected yet." if standing else ELSEWHERE)
            return
        record, colors, kept = standing.whole, theme.colors, standing.whole.kept
        lines = max(int(self.area.height() // _LINE), 1)
        columns = min(math.ceil(record.done / lines), max(int(self.area.width() // _NARROWEST), 1))
        width, room = self.area.width() / columns, lines * columns
        for number, each in enumerate(record.rounds[1 : room + 1], start=1):
            across, down = divmod(number - 1, lines)
            cell = QRectF(across * width, down * _LINE, width - 2, _LINE)
            if number == room < record.done:
                sketch.text(cell, f"+{record.done - room + 1} more")
                break
            if number == standing.record.done:
                sketch.box(cell, colors.tint, radius=4)
            sketch.text(QRectF(cell.left(), cell.top(), 18, _LINE), str(number), RIGHT)
            name = cell.adjusted(24, 0, -13 * bool(standing.relevant), 0)
            again = " again" * any(earlier.winner == each.winner for earlier in record.rounds[:number])
            won = standing.ranked or record.gained(number)
            text = standing.names[each.winner] + again if won else f"no gain ({standing.names[each.winner]})"
            text = shortened(text, name.width() - 4 * (number <= kept))
            sketch.text(
                name, text, LEFT, colors.text if number <= kept else colors.muted, bold=number <= kept
            )
            if won and each.winner in standing.relevant:
                sketch.icon(QPointF(cell.right() - 7, cell.center().y()), "star", colors.validation)
            about, click = partial(about_round, standing, number), partial(show_round, self.workspace, number)
            self.spots.append(Spot(("round", number), cell, about, click))
