"""Shows the four-way split: how many examples each part has, and what it decides."""

from PySide6.QtCore import QRectF

from mlpsim.gui import theme
from mlpsim.gui.views.c2fs.status import NOT_C2FS
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width

# A part's name, its job in brief, and in full.
_PARTS = {
    "train": ("training", "sets weights", "Every candidate's weights follow the gradient on these."),
    "validation": (
        "stopping",
        "picks epochs",
        "Each candidate keeps the weights of its best epoch on these. Other views call them validation.",
    ),
    "selection": (
        "selection",
        "picks inputs",
        "These choose each round's winner, and the round that is kept.",
    ),
    "test": ("test", "sealed", "These decide nothing, so only their score is a fair estimate."),
}


class SplitSharesView(Canvas):
    zoomable = True
    zoom_adds_detail = False
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Split", "what each set decides"

    def draw(self, sketch: Sketch) -> None:
        parts, colors, area = self.frame.problem.parts, theme.colors, self.area
        if "selection" not in parts:
            sketch.paragraph(area, NOT_C2FS)
            return
        fills = (colors.training, colors.accent, colors.validation, colors.border)
        total, left = sum(map(len, parts.values())), 0.0
        pitch = min((area.height() - 22) / len(_PARTS), 34)
        for place, (key, (name, job, about)) in enumerate(_PARTS.items()):
            count = len(parts[key])
            width = area.width() * count / total
            sketch.box(QRectF(left, 3, max(width - 2, 0), 12), fills[place], radius=2)
            left += width
            line = QRectF(0, 22 + place * pitch, area.width(), pitch)
            first, title = QRectF(15, line.top(), line.width() - 15, 16), f"{count:,} {name}"
            sketch.box(QRectF(0, line.top() + 3, 10, 10), fills[place], radius=2)
            sketch.text(first, title, LEFT, colors.text)
            if pitch >= 29:
                sketch.text(first.translated(0, 14), job, LEFT)
            elif text_width(f"{title}  {job}") < first.width():
                sketch.text(first, job, RIGHT)
            self.spots.append(Spot(name, line, f"{title} examples ({count / total:.0%})\n{about}"))
