"""Shows the remaining error, which the candidates follow: on the plane, or example by example."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.problem import Problem
from mlpsim.experiment.cascade.phases import growth_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.cascade.columns import is_large
from mlpsim.gui.views.cascade.signed_bars import draw_bars, largest_in_groups
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import Sketch, shortened, square, text_width
from mlpsim.gui.views.examples.painting import PaintableOutputView
from mlpsim.gui.views.network.descriptions import about_example
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.learning.cascade import readable, wiring
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

_MOST_RINGS = 400
_LEAST_LANE = 16


def residuals(frame: Frame) -> Floats:
    """Return y − t, with a row for each output and a column for each training example."""
    return _residuals(frame.evaluation.network, frame.problem)


@lru_cache(maxsize=2)  # the network stands still while candidates are trained
def _residuals(network: Network, problem: Problem) -> Floats:
    return np.asarray(network.outputs(problem.train.inputs) - problem.train.targets).T


class RingedOutputView(PaintableOutputView):
    """The Output view, with a ring on each training example that is not yet within the tolerance."""

    def heading(self) -> tuple[str, str]:
        return "Output", "rings mark examples with a large error"

    def annotate(self, sketch: Sketch) -> None:
        problem = self.frame.problem
        sizes = np.zeros(len(problem.dataset))
        sizes[problem.train.rows] = np.abs(residuals(self.frame)).max(axis=0)
        rows, places = self._places()
        full, least = 1, self.frame.run.experiment.tolerance
        if not problem.coding.classes:
            full = sizes.max() or 1
            least = max(least, 0.25 * full)
        sizes = sizes[rows]
        for place in np.argsort(-sizes)[:_MOST_RINGS]:
            if sizes[place] >= least:
                share = min(float(sizes[place] / full), 1)
                side = (17 if len(rows) < 20 else 9) + 7 * share
                color = theme.faded(theme.colors.text, 0.3 + 0.6 * share)
                sketch.box(square(QPointF(*places[place]), side), edge=color, radius=side / 2, width=0.9)
        super().annotate(sketch)


class _Lane(NamedTuple):
    name: str
    values: Floats  # one for each training example
    limit: float  # the value that fills the lane
    spread: float = 1  # takes a value to the target's own units


class RemainingView(Plot):
    """A lane of bars for each output, and one for the best candidate, which should look like them."""

    zoom_axes = "x"
    depends_on_size = True  # the height decides how many lanes fit

    def prepare(self, frame: Frame) -> None:
        self.throttle_redraw, coding, errors = is_large(frame), frame.problem.coding, residuals(frame)
        fitting = max(int((self.area.height() - 40) / _LEAST_LANE) - 1, 1)
        self._worst = sorted(np.argsort(-np.sum(errors**2, axis=1), kind="stable")[:fitting].tolist())
        names = coding.output_names if len(errors) > 1 else ["error"]
        spreads = np.ones(len(errors)) if coding.classes else coding.spread
        limit = float(np.abs(errors).max()) or 1.0
        self._lanes = [_Lane(names[output], errors[output], limit, spreads[output]) for output in self._worst]
        if best := _best_candidate(frame):
            self._lanes.append(_Lane(*best, float(np.abs(best[1]).max()) or 1.0))

    def heading(self) -> tuple[str, str]:
        return "Remaining error", "output − target for each training example"

    def _note(self) -> str:
        coding = self.frame.problem.coding
        units = " standard deviations" if coding.is_standardized else ""
        note = f"up to ±{number(self._lanes[0].limit, 2)}{units}; sorted by {coding.target}"
        if len(self._worst) < len(coding.output_names):
            note = f"{len(self._worst)} worst outputs; {note}"
        return note

    def graph_area(self) -> QRectF:
        return self.area.adjusted(0, 0, 0, -15)

    def left_axis_width(self) -> float:
        return min(max(map(text_width, ["candidate", *(lane.name for lane in self._lanes)])) + 12, 95)

    def plot(self) -> None:
        self.graph.invertY()
        self.left.configure(categories=[lane.name for lane in self._lanes])
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((0, len(self.frame.problem.train)), (-0.5, len(self._worst) + 0.5))

    def annotate(self, sketch: Sketch) -> None:
        train = self.frame.problem.train
        order = np.argsort(train.truth.reshape(len(train), -1)[:, 0], kind="stable")
        for place, lane in enumerate(self._lanes):
            rect = self.rect_to_canvas((0, len(train)), (place - 0.5, place + 0.5))
            shown = order[largest_in_groups(lane.values[order], rect.width() / 2)]
            draw_bars(sketch, rect, lane.values[shown] / lane.limit)
            about = partial(self._about, lane.name, rect, train.rows[shown], lane.spread * lane.values[shown])
            select = partial(self._select, rect, train.rows[shown])
            self.spots.append(Spot(("lane", place), rect, about, select))

    def draw_margins(self, sketch: Sketch) -> None:
        below = QRectF(0, self.area.bottom() - 15, self.area.width(), 14)
        sketch.text(below, shortened(self._note(), below.width()))

    def _about(self, name: str, rect: QRectF, rows: NDArray[np.int64], values: Floats, point: QPointF) -> str:
        place = cell_at(rect, point, (1, len(rows)))[1]
        return f"{name}: {number(values[place])}\n{about_example(self.frame, int(rows[place]))}"

    def _select(self, rect: QRectF, rows: NDArray[np.int64]) -> None:
        self.select_example(int(rows[cell_at(rect, self.pointer or rect.center(), (1, len(rows)))[1]]))


def _best_candidate(frame: Frame) -> tuple[str, Floats] | None:
    """Return the name of the leading candidate or the newest unit, and its values about their mean."""
    growth = growth_of(frame.run)
    if growth is None or not len(growth.pool):
        return None
    table = wiring.examples(frame.run.state.network, frame.problem)[0].table
    if growth.pool.shape[1] < len(table):
        return f"h{growth.units}", table[-2] - table[-2].mean()
    leader = [growth.leader]
    values, _ = readable.responses(growth.pool[leader].astype(np.float32), table, growth.gaussian[leader])
    return "candidate", values[0] - values.mean()
