"""The error that is left, which the candidates chase: on the plane, or example by example."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.cascade.phases import growth_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.cascade.bars import draw_bars, strongest
from mlpsim.gui.views.cascade.diagram import is_large
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, shortened, square, text_width
from mlpsim.gui.views.examples.painting import PaintableOutputView
from mlpsim.gui.views.network.descriptions import about_example
from mlpsim.learning.cascade import readable, wiring
from mlpsim.network.activations import Floats

_MOST_RINGS = 400
_LEAST_LANE = 16


def misses(frame: Frame) -> Floats:
    """y − t, with a row for each output and a column for each training example."""
    train, evaluation = frame.problem.train, frame.evaluation
    outputs = evaluation.outputs if evaluation.part is train else evaluation.network.outputs(train.inputs)
    return np.asarray(outputs - train.targets).T


class RingedOutputView(PaintableOutputView):
    """The Output view, with a ring on each training example that is not yet within the tolerance."""

    def heading(self) -> tuple[str, str]:
        return "Output", "rings: the remaining error"

    def annotate(self, sketch: Sketch) -> None:
        problem = self.frame.problem
        sizes = np.zeros(len(problem.dataset))
        sizes[problem.train.rows] = np.abs(misses(self.frame)).max(axis=0)
        rows, places = self._places()
        sizes, full = sizes[rows], 1 if problem.coding.classes else sizes.max() or 1
        for place in np.argsort(-sizes)[:_MOST_RINGS]:
            if sizes[place] >= max(
                self.frame.run.experiment.tolerance, 0.25 * full * (not problem.coding.classes)
            ):
                share = min(float(sizes[place] / full), 1)
                side = (17 if len(rows) < 20 else 9) + 7 * share
                color = theme.faded(theme.colors.text, 0.3 + 0.6 * share)
                sketch.box(square(QPointF(*places[place]), side), edge=color, radius=side / 2, width=0.9)
        super().annotate(sketch)


class RemainingView(Canvas):
    """A lane of bars for each output, and one for the best candidate, which should look like them."""

    def present(self, frame: Frame) -> None:
        self.throttle_redraw = is_large(frame)
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        return "Remaining error", "y − t for each training example"

    def draw(self, sketch: Sketch) -> None:
        frame, train = self.frame, self.frame.problem.train
        coding = frame.problem.coding
        errors, names = misses(frame), coding.output_names
        fitting = max(int((self.area.height() - 18) / _LEAST_LANE) - 1, 1)
        worst = sorted(np.argsort(-np.sum(errors**2, axis=1), kind="stable")[:fitting].tolist())
        limit = float(np.abs(errors).max()) or 1.0
        lanes = [("error" if len(names) == 1 else names[i], errors[i], limit) for i in worst]
        if best := self._best_candidate():
            lanes.append((*best, float(np.abs(best[1]).max()) or 1.0))

        order = np.argsort(train.truth.reshape(len(train), -1)[:, 0], kind="stable")
        left = min(max(text_width(name) for name in ("candidate", *(lane[0] for lane in lanes))) + 7, 90)
        height = (self.area.height() - 18) / (len(worst) + 1)
        for place, (name, values, reach) in enumerate(lanes):
            rect = QRectF(left, place * height, self.area.width() - left - 2, height)
            sketch.text(QRectF(0, rect.center().y() - 7, left - 5, 14), shortened(name, left - 6), RIGHT)
            middle = rect.center().y()
            sketch.line(QPointF(rect.left(), middle), QPointF(rect.right(), middle), theme.colors.border)
            examples = order[strongest(values[order], rect.width() / 2)]
            draw_bars(sketch, rect, values[examples] / reach)
            click = partial(self._select, rect, train.rows[examples])
            spread = coding.spread[worst[place]] if place < len(worst) and not coding.classes else 1
            about = partial(self._about, name, rect, train.rows[examples], spread * values[examples])
            self.spots.append(Spot(("lane", place), rect, about, click))
        note = f"{len(worst)} worst outputs; " * (len(worst) < len(names))
        below = QRectF(0, self.area.bottom() - 15, self.area.width(), 14)
        units = " standard deviations" * coding.is_standardized
        note += f"up to ±{number(limit, 2)}{units}; sorted by {coding.target}"
        sketch.text(below, shortened(note, below.width()))

    def _best_candidate(self) -> tuple[str, Floats] | None:
        """Its name, and its values about their mean."""
        growth, run = growth_of(self.frame.run), self.frame.run
        if growth is None or not len(growth.pool):
            return None
        table = wiring.examples(run.state.network, run.problem)[0].table
        if growth.pool.shape[1] < len(table):
            return f"h{growth.units}", table[-2] - table[-2].mean()
        leader = slice(growth.leader, growth.leader + 1)
        values = readable.responses(growth.pool[leader].astype(np.float32), table, growth.gaussian[leader])[
            0
        ][0]
        return "candidate", values - values.mean()

    def _about(self, name: str, rect: QRectF, rows: NDArray[np.int64], values: Floats, point: QPointF) -> str:
        place = _bar_at(rect, point, len(rows))
        return f"{name}: {number(values[place])}\n{about_example(self.frame, int(rows[place]))}"

    def _select(self, rect: QRectF, rows: NDArray[np.int64]) -> None:
        self.select_example(int(rows[_bar_at(rect, self.pointer or rect.center(), len(rows))]))


def _bar_at(rect: QRectF, point: QPointF, count: int) -> int:
    return min(max(int((point.x() - rect.left()) / rect.width() * count), 0), count - 1)
