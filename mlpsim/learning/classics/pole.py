"""Implements the pole balancer of Barto, Sutton and Anderson (1983), with the constants of Sutton's program.

The cart's state falls into one of 162 boxes. For each box the actor has a weight that favors pushing right,
and the critic has a prediction of failure. The only teaching signal is −1 when a trial fails.
"""

import math
from bisect import bisect
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mlpsim.network.activations import Floats

STEP_SECONDS = 0.02
GOAL_STEPS = 10_000
TRACK_END, FALLEN = 2.4, math.radians(12)  # a trial fails beyond these
# The borders between the boxes, for each of the cart's four numbers.
_BORDERS = ((-0.8, 0.8), (-0.5, 0.5), np.radians([-6, -1, 0, 1, 6]).tolist(), np.radians([-50, 50]).tolist())
BOX_SHAPE = (3, 3, 6, 3)
_ACTOR_RATE, _CRITIC_RATE, _DISCOUNT = 1000, 0.5, 0.95
_ACTOR_DECAY, _CRITIC_DECAY = 0.9, 0.8  # of the traces, which remember the boxes that were visited lately


class Cart(NamedTuple):
    position: float = 0.0
    speed: float = 0.0
    angle: float = 0.0
    spin: float = 0.0

    def pushed(self, force: float) -> "Cart":
        """Return the cart one step later. It weighs 1 kg, and its pole weighs 0.1 kg and is 1 m long."""
        sine, cosine = math.sin(self.angle), math.cos(self.angle)
        pull = (force + 0.05 * self.spin**2 * sine) / 1.1
        turning = (9.8 * sine - cosine * pull) / (0.5 * (4 / 3 - 0.1 * cosine**2 / 1.1))
        rates = (self.speed, pull - 0.05 * turning * cosine / 1.1, self.spin, turning)
        return Cart(*[value + STEP_SECONDS * rate for value, rate in zip(self, rates, strict=True)])

    @property
    def box(self) -> int:
        number = 0
        for value, borders in zip(self, _BORDERS, strict=True):
            number = number * (len(borders) + 1) + bisect(borders, value)
        return number


def _for_each_box() -> Floats:
    return np.zeros((2, math.prod(BOX_SHAPE)))


@dataclass(frozen=True, eq=False)
class Balancer:
    has_critic: bool
    seed: int
    cart: Cart = field(default_factory=Cart)
    weights: Floats = field(default_factory=_for_each_box)  # the actor's row, and then the critic's
    traces: Floats = field(default_factory=_for_each_box)
    failed_trials: tuple[int, ...] = ()  # how many steps each one lasted
    steps: int = 0  # of the trial in progress
    push: int = 0  # the last one: −1 to the left, or 1 to the right

    def after(self, count: int) -> "Balancer":
        """Push the cart `count` times, and learn after each push."""
        weights, traces = self.weights.copy(), self.traces.copy()
        (actor, critic), (actor_trace, critic_trace) = weights, traces
        cart, failed, steps, push = self.cart, self.failed_trials, self.steps, self.push
        generator = np.random.PCG64(self.seed).advance(sum(failed) + steps)
        for chance in np.random.Generator(generator).random(count).tolist():
            box = cart.box
            push = 1 if chance < 0.5 + 0.5 * math.tanh(actor[box] / 2) else -1
            actor_trace[box] += (1 - _ACTOR_DECAY) * push / 2
            critic_trace[box] += 1 - _CRITIC_DECAY
            cart, steps = cart.pushed(10 * push), steps + 1
            has_failed = abs(cart.position) > TRACK_END or abs(cart.angle) > FALLEN
            # The surprise is r + γ·p(now) − p(before). Without a critic every p is 0, which leaves r.
            surprise = (-1 if has_failed else _DISCOUNT * critic[cart.box]) - critic[box]
            actor += _ACTOR_RATE * surprise * actor_trace
            if self.has_critic:
                critic += _CRITIC_RATE * surprise * critic_trace
            actor_trace *= _ACTOR_DECAY
            critic_trace *= _CRITIC_DECAY
            if has_failed:
                cart, failed, steps = Cart(), (*failed, steps), 0
                traces[:] = 0
        return replace(
            self, cart=cart, weights=weights, traces=traces, failed_trials=failed, steps=steps, push=push
        )

    def shoved(self, direction: int) -> "Balancer":
        """Knock the pole to the left (−1) or to the right (1)."""
        return replace(self, cart=self.cart._replace(spin=self.cart.spin + 0.6 * direction))

    @property
    def trials(self) -> tuple[int, ...]:
        """The steps of every trial, with the one in progress last."""
        return (*self.failed_trials, self.steps)

    @property
    def first_success(self) -> int | None:
        """The number of the first trial that lasted `GOAL_STEPS`."""
        return next((number for number, steps in enumerate(self.trials, 1) if steps >= GOAL_STEPS), None)
