"""The fast gradient sign method: every pixel moves by one step, in the direction that weakens the answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.hidden_space.edited_picture import perturbed
from mlpsim.network.backprop import deltas

STEPS = np.arange(501) / 1000  # those on offer, where black is 0 and white is 1
_STEPS_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class Attack:
    """An attempt to change the answer that a classifier gives to one picture."""

    evaluation: Evaluation
    pixels: Floats  # unscaled, in one row

    @cached_property
    def answer(self) -> int:
        """The class that the network gives to the picture as it is."""
        return int(self.answers(self.pixels[None])[0])

    @cached_property
    def signs(self) -> Floats:
        """The sign of the error's gradient at each pixel, with the network's own answer as the target."""
        network, scaling = self.evaluation.network, self.evaluation.run.problem.scaling
        outputs = network.places[-1]
        with np.errstate(all="ignore"):  # a diverged network overflows
            nets, values = network.forward(scaling.apply(self.pixels[None]))
            # Backpropagation passes back target − output, so with outputs of 0 it passes back these slopes.
            slopes = self._error_slopes(nets[0, outputs], values[0, outputs])
            values[:, outputs] = 0
            delta = deltas(network, nets, values, slopes[None], cross_entropy=True)[0]
            gradient = np.zeros(len(delta))
            for layer, units in network.placed_layers():
                gradient[layer.sources] += delta[units] @ layer.weights[:, :-1]
            # Dividing by the scaling's spread, which is positive, would change no sign.
            return np.sign(np.nan_to_num(scaling.on_inputs(gradient[: network.inputs]))).astype(np.float32)

    @cached_property
    def random_signs(self) -> Floats:
        """Signs that are drawn at random, and always the same, to compare the gradient's with."""
        return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), len(self.pixels))

    def answers(self, pictures: Floats) -> NDArray[Any]:
        problem = self.evaluation.run.problem
        with np.errstate(all="ignore"):
            return problem.coding.answers(self.evaluation.network.outputs(problem.scaling.apply(pictures)))

    def answer_after(self, signs: Floats, step: float) -> int:
        return int(self.answers(perturbed(self.pixels, signs, step)[None])[0])

    def smallest_flip(self, signs: Floats) -> float | None:
        """Return the smallest of STEPS along these signs that changes the answer, or None if none does."""
        coding = self.evaluation.run.problem.coding
        for start in range(1, len(STEPS) if signs.any() else 0, _STEPS_AT_ONCE):
            steps = STEPS[start : start + _STEPS_AT_ONCE]
            answers = self.answers(perturbed(self.pixels, signs, steps[:, None]))
            flips = ~coding.are_right(answers, np.array(self.answer))
            if flips.any():
                return float(steps[flips.argmax()])
        return None

    def _error_slopes(self, nets: Floats, outputs: Floats) -> Floats:
        """Return the slope of the cross-entropy at each output's net input, up to a positive factor.

        That slope is softmax − target. A confident network would round it to zero, so it is divided by the
        share of the other classes. The squared error would not do: past a target of 0.9 it points backward.
        """
        coding = self.evaluation.run.problem.coding
        direction = np.ones(len(nets))
        if self.evaluation.network.layers[-1].activation == "gaussian":  # it falls as its net input grows
            direction, nets = -np.sign(nets), outputs
        if len(nets) == 1:
            return -direction if self.answer else direction
        is_rival = ~coding.are_right(np.arange(len(nets)), np.array(self.answer))
        shares = np.exp(np.where(is_rival, nets - nets[is_rival].max(), -np.inf))
        slopes = shares / shares.sum()
        slopes[self.answer] = -1
        return np.asarray(slopes * direction)
