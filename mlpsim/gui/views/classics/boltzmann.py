"""The view of the Boltzmann machine."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.classics.exhibits import BOLTZMANN, STEADY_CYCLES, has_steady_codes
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.classics.exhibit_view import (
    ExhibitView,
    Scales,
    chart,
    dot,
    side_by_side,
    stacked,
    titled,
    write,
)
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, Sketch, square
from mlpsim.learning.classics.boltzmann import VISIBLE, BoltzmannMachine
from mlpsim.network.activations import Floats

_AVERAGED_CYCLES = 10  # one cycle has too few samples to be read
_FEWEST_CYCLES = 100  # for which the chart has room
_LARGE_WEIGHT = 40
_SHARE_WIDTH = 42  # of the number after a bar


class BoltzmannView(ExhibitView[BoltzmannMachine]):
    exhibit = BOLTZMANN

    def heading(self) -> tuple[str, str]:
        return "Boltzmann machine", "filled units are on; blue links are positive, and orange ones negative"

    def status(self) -> str:
        state = self.state
        progress = f"After {counted(len(state.code_counts), 'cycle')}"
        if has_steady_codes(state):
            return f"{progress}, each pattern has had a code of its own for the last {STEADY_CYCLES}."
        return f"{progress}, the four patterns have {counted(state.code_count, 'code')}."

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        above, below = stacked(room, 56, 44)
        clamped, free = side_by_side(above, 1, 1)
        clamped = titled(sketch, clamped, "Clamped phase: the squares are held", CENTER)
        self._draw_machine(sketch, clamped, state.clamped_state, VISIBLE)
        title = (
            "Free phase: every unit may change" if state.has_free_phase else "Running free, without learning"
        )
        self._draw_machine(sketch, titled(sketch, free, title, CENTER), state.free_state, 0)
        codes, each, total = side_by_side(below, 24, 30, 46)
        self._draw_codes(sketch, titled(sketch, codes, "Hidden codes"))
        self._draw_frequencies(sketch, titled(sketch, each, "How often, when free"))
        self._draw_shares(sketch, titled(sketch, total, "All four: sampled (blue), exact"))

    def _draw_machine(self, sketch: Sketch, room: QRectF, values: Floats, held: int) -> None:
        """Draw a visible group on each side, bent so that the links within it can be seen."""
        weights, colors = self.state.weights, theme.colors
        sketch.box(room, colors.window, radius=6)
        size = min(room.height() / 6.5, 34)
        scales = Scales(room.adjusted(size, 0.8 * size, -size, -0.8 * size), (-1, 1), (3, 0))
        points = [
            scales.point(side * x, y) for side in (-1, 1) for y, x in enumerate((0.66, 0.95, 0.95, 0.66))
        ]
        hidden = len(weights) - VISIBLE
        points += [scales.point(0, 3 * (unit + 0.5) / hidden) for unit in range(hidden)]
        limit = max(np.abs(weights).max(), _LARGE_WEIGHT)
        for first, second in np.argwhere(np.triu(self.state.linked, 1)):
            weight = weights[first, second]
            strength = abs(weight) / limit
            color = theme.faded(scale.sign_color(weight), 0.25 + 0.75 * strength) if weight else colors.border
            sketch.line(points[first], points[second], color, 0.8 + 4 * strength)
        for unit, point in enumerate(points):
            rect, fill = square(point, size), colors.text if values[unit] else colors.card
            sketch.box(rect, fill, colors.text, 3 if unit < held else size / 2, 1.4)
            name = f"Visible unit {unit % 4 + 1}" if unit < VISIBLE else f"Hidden unit {unit - VISIBLE + 1}"
            about = f"{name} is {'on' if values[unit] else 'off'}. Its bias is {number(weights[unit, unit])}."
            self.spots.append(Spot((held, unit), rect, about))

    def _draw_codes(self, sketch: Sketch, room: QRectF) -> None:
        codes, colors = self.state.codes, theme.colors
        height, label_width = room.height() / len(codes), min(76, room.width() / 2)
        size = min(0.85 * height, (room.width() - label_width) / (codes.shape[1] + 1))
        for pattern, code in enumerate(codes):
            line = QRectF(room.left(), room.top() + pattern * height, room.width(), height)
            write(
                sketch,
                QRectF(line.left(), line.top(), label_width - 4, height),
                f"Pattern {pattern + 1}",
                LEFT,
            )
            for unit, chance in enumerate(code):
                center = QPointF(room.left() + label_width + 1.2 * size * (unit + 0.5), line.center().y())
                dot(sketch, center, size, theme.faded(colors.text, chance), colors.text)
            chances = ", ".join(f"{chance:.0%}" for chance in code)
            self.spots.append(
                Spot(("code", pattern), line, f"The hidden units are on with the chances {chances}.")
            )

    def _draw_frequencies(self, sketch: Sketch, room: QRectF) -> None:
        """Draw a bar for how often each pattern was sampled of late, and a mark at the exact frequency."""
        state, colors = self.state, theme.colors
        if not state.code_counts:
            return
        sampled = np.mean(state.sampled_shares[-_AVERAGED_CYCLES:], axis=0)
        exact = np.mean(state.exact_shares[-_AVERAGED_CYCLES:], axis=0)
        longest = max(sampled.max(), exact.max(), 0.5)
        scales = Scales(room.adjusted(0, 0, -_SHARE_WIDTH, 0), (0, longest), (len(exact), 0))
        for pattern, (share, exact_share) in enumerate(zip(sampled, exact, strict=True)):
            bar = QRectF(scales.point(0, pattern + 0.25), scales.point(share, pattern + 0.75))
            sketch.box(bar, colors.accent)
            top, bottom = (scales.point(exact_share, pattern + down) for down in (0.1, 0.9))
            sketch.line(top, bottom, colors.text, 2)
            line = QRectF(room.left(), scales.point(0, pattern).y(), room.width(), room.height() / len(exact))
            label_left = max(bar.right(), top.x()) + 5
            label = QRectF(label_left, line.top(), _SHARE_WIDTH - 5, line.height())
            write(sketch, label, f"{share:.0%}", LEFT)
            about = (
                f"At equilibrium, the free machine showed pattern {pattern + 1} in {share:.1%} of the latest "
                f"samples. The mark is the exact probability, {exact_share:.1%}."
            )
            self.spots.append(Spot(("frequency", pattern), line, about))

    def _draw_shares(self, sketch: Sketch, room: QRectF) -> None:
        state, cycles = self.state, len(self.state.code_counts)
        ticks = {0.5: "50%", 1.0: "100%"} if room.height() > 70 else {1.0: "100%"}
        scales = chart(sketch, room, "cycles", max(cycles, _FEWEST_CYCLES), (0, 1), ticks)
        if not cycles:
            return
        window, times = np.ones(_AVERAGED_CYCLES), np.arange(1, cycles + 1)
        sampled, exact = (
            np.convolve(np.sum(shares, axis=1), window)[:cycles] / np.minimum(times, _AVERAGED_CYCLES)
            for shares in (state.sampled_shares, state.exact_shares)
        )
        scales.curve(sketch, times, exact, theme.colors.text, 1.2)
        scales.curve(sketch, times, sampled, theme.colors.accent, 1.8)
        about = (
            f"In the last {_AVERAGED_CYCLES} cycles: {sampled[-1]:.0%} sampled, and {exact[-1]:.0%} exact."
        )
        self.spots.append(Spot("shares", scales.rect, about))
