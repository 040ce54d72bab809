"""The truth table of a wiring, with a tick on each row that matches the data."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.neurons import wiring
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import Sketch


class TruthView(Canvas):
    def heading(self) -> tuple[str, str]:
        cases = wiring.truth_table(self.frame.run)
        return "Truth table", f"{sum(case.right for case in cases)} of {len(cases)} rows match"

    def draw(self, sketch: Sketch) -> None:
        run, colors = self.frame.run, theme.colors
        cases, inputs = wiring.truth_table(run), run.state.network.inputs
        hidden = [f"h{unit + 1}" for unit in range(wiring.hidden_units(run))]
        names = [*self.frame.evaluation.model.input_names, *hidden, "out", "want", ""]
        shares = [{"want": 1.6, "out": 1.2}.get(name, 1) for name in names]
        room = self.area.adjusted(3, 0, -3, -3)
        edges = [room.left() + room.width() * sum(shares[:i]) / sum(shares) for i in range(len(names) + 1)]
        height = min(room.height() / (len(cases) + 1), 38)

        def cell(row: int, column: int) -> QRectF:
            return QRectF(edges[column], row * height, edges[column + 1] - edges[column], height)

        for column, name in enumerate(names):
            sketch.text(cell(0, column), name, size=12 if edges[1] - edges[0] > 24 else 10)
        for row, case in enumerate(cases, start=1):
            rect = QRectF(room.left(), row * height, room.width(), height)
            if not case.right:
                sketch.box(rect, colors.wrong_tint)
            sketch.line(rect.topLeft(), rect.topRight(), colors.grid)
            for column, value in enumerate([*case.values, case.target]):
                color, bold = colors.text if value else colors.muted, column == len(case.values) - 1
                sketch.text(cell(row, column), str(value), color=color, size=14, bold=bold)
            color = colors.validation if case.right else colors.wrong
            sketch.icon(cell(row, len(names) - 1).center(), verdict_icon(case.right), color, 12)
            if case.row == self.frame.example:
                sketch.ring(rect.adjusted(2, 3, -2, -3))
            select = partial(self.select_example, case.row)
            self.spots.append(Spot(("case", row - 1), rect, self._about(case), select))
        for edge in (edges[inputs], edges[-3]):
            sketch.line(QPointF(edge, 4), QPointF(edge, height * (len(cases) + 1)), colors.border)

    def _about(self, case: wiring.TruthRow) -> str:
        coding = self.frame.problem.coding
        return (
            f"The output is {case.values[-1]}, and should be {case.target} "
            f"({coding.target} = {coding.describe(case.target)}).\nClick to send this row through the wiring."
        )
