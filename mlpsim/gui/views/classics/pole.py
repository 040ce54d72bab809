"""The view of the pole balancer."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.classics.exhibits import POLE, shove_pole
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.classics.exhibit_view import (
    LINE,
    ExhibitView,
    chart,
    dot,
    shape,
    side_by_side,
    stacked,
    titled,
    write,
)
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.learning.classics.pole import BOX_SHAPE, GOAL_STEPS, TRACK_END, Balancer
from mlpsim.network.activations import Floats

_FEWEST_TRIALS = 50  # for which the chart has room
_LARGE_ACTOR_WEIGHT = 50


class PoleView(ExhibitView[Balancer]):
    exhibit = POLE

    def heading(self) -> tuple[str, str]:
        return "Pole balancer", "a trial fails at 12° or at the end of the track; click to shove the pole"

    def status(self) -> str:
        state = self.state
        now = f"Trial {len(state.trials)}, step {state.steps:,}."
        if state.first_success:
            return f"{now} The pole first stayed up for {GOAL_STEPS:,} steps in trial {state.first_success}."
        return f"{now} The longest trial has lasted {max(state.trials):,} steps."

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        above, below = stacked(room, 52, 48)
        self._draw_cart(sketch, above)
        trials, actor, critic = side_by_side(below, 50, 25, 25)
        self._draw_trials(sketch, titled(sketch, trials, "Steps until failure"))
        pushes = np.tanh(self.state.weights[0] / _LARGE_ACTOR_WEIGHT)
        self._draw_boxes(sketch, titled(sketch, actor, "Actor: blue is right"), pushes, "actor")
        title = "Critic: orange is danger" if self.state.has_critic else "No critic"
        self._draw_boxes(sketch, titled(sketch, critic, title), self.state.weights[1], "critic")

    def _draw_cart(self, sketch: Sketch, room: QRectF) -> None:
        state, colors = self.state, theme.colors
        sketch.box(room, colors.window, radius=6)
        length, ground = 0.66 * room.height(), room.bottom() - 0.08 * room.height()
        body = QRectF(0, 0, 0.5 * length, 0.17 * length)
        reach = room.width() / 2 - body.width() / 2 - 14
        x = room.center().x() + reach * state.cart.position / TRACK_END
        body.moveCenter(QPointF(x, ground - 0.16 * length))
        sketch.line(QPointF(room.left() + 10, ground), QPointF(room.right() - 10, ground), colors.muted, 2)
        for end in (room.left() + 10, room.right() - 10):
            sketch.line(QPointF(end, ground + 1), QPointF(end, body.top()), colors.muted, 4)
        hinge = QPointF(x, body.top())
        tip = hinge + QPointF(math.sin(state.cart.angle), -math.cos(state.cart.angle)) * length
        sketch.line(hinge, tip, colors.negative, max(0.04 * length, 3))
        sketch.box(body, colors.accent, radius=4)
        dot(sketch, hinge, 0.07 * length, colors.text)
        for side in (-1, 1):
            wheel = QPointF(x + 0.3 * side * body.width(), ground - 0.06 * length)
            dot(sketch, wheel, 0.12 * length, colors.text, colors.window)
        if state.push:
            arrow = [(0.07, 0), (-0.04, 0.05), (-0.04, -0.05)]
            corners = [body.center() + QPointF(state.push * along, up) * length for along, up in arrow]
            shape(sketch, corners, colors.on_accent)
        halves = {1: QRectF(room.topLeft(), QPointF(x, room.bottom()))}
        halves[-1] = QRectF(QPointF(x, room.top()), room.bottomRight())
        for direction, half in halves.items():
            shove = partial(self.edit, partial(shove_pole, direction=direction))
            about = f"Shoves the pole to the {'right' if direction > 0 else 'left'}."
            self.spots.append(Spot(("shove", direction), half, about, shove))

    def _draw_trials(self, sketch: Sketch, room: QRectF) -> None:
        trials, top = self.state.trials, math.log10(GOAL_STEPS)
        ticks = {float(power): f"{10**power:,}" for power in ((1, 2, 3, 4) if room.height() > 90 else (2, 4))}
        scales = chart(sketch, room, "trials", max(len(trials), _FEWEST_TRIALS), (0.5, top), ticks)
        for place, steps in enumerate(trials):
            height = min(max(math.log10(steps or 1), 0.5), top)
            bar = QRectF(scales.point(place + 0.1, height), scales.point(place + 0.9, 0.5))
            sketch.box(bar, theme.colors.validation if steps >= GOAL_STEPS else theme.colors.accent)
        self.spots.append(Spot("trials", scales.rect, f"The longest trial has lasted {max(trials):,} steps."))

    def _draw_boxes(self, sketch: Sketch, room: QRectF, values: Floats, name: str) -> None:
        """Draw the boxes by the pole's angle and spin, for the cart's present position and speed."""
        position, speed, angle, spin = np.unravel_index(self.state.cart.box, BOX_SHAPE)
        grid, shown = room.adjusted(LINE, 2, -3, -LINE), values.reshape(BOX_SHAPE)[position, speed]
        width, height = grid.width() / shown.shape[0], grid.height() / shown.shape[1]
        weights = self.state.weights[("actor", "critic").index(name)].reshape(BOX_SHAPE)[position, speed]
        for column, row in np.ndindex(shown.shape):
            cell = QRectF(grid.left() + column * width, grid.bottom() - (row + 1) * height, width, height)
            is_current = (column, row) == (angle, spin)
            edge = theme.colors.text if is_current else None
            sketch.box(cell.adjusted(1, 1, -1, -1), scale.color(shown[column, row]), edge, 3, 2)
            about = f"The {name}'s weight for this box is {number(weights[column, row])}."
            self.spots.append(Spot((name, column, row), cell, about))
        write(sketch, QRectF(grid.left(), grid.bottom() + 4, grid.width(), LINE - 4), "pole's angle", size=11)
        sketch.upward_text(QRectF(room.left(), grid.top(), LINE - 4, grid.height()), "spin")
