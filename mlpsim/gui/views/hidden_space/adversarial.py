"""A picture, the perturbation that the gradient's sign makes of it, and their sum."""

import numpy as np
from PySide6.QtCore import QRectF

from mlpsim.experiment.hidden_space.adversarial import STEPS, Attack
from mlpsim.experiment.hidden_space.image_edits import edited_picture
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.autoencoder.reconstructions import photo_of, pixel_spot
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.captioned import Captioned, draw_captioned
from mlpsim.gui.views.drawing.sketch import Sketch

_LINE = 16


class AdversarialView(Canvas):
    options = ("weights",)
    zoomable = True
    throttle_redraw = True

    def prepare(self, frame: Frame) -> None:
        picture = edited_picture(frame.problem.dataset, frame.example, frame.probe)
        self._attack, self._step = Attack(frame.evaluation, picture.unperturbed.ravel()), picture.step
        self._signs = self._attack.signs if picture.signs is None else picture.signs
        self._smallest = self._attack.smallest_flip(self._signs)

    def heading(self) -> tuple[str, str]:
        if not np.array_equal(self._signs, self._attack.signs):
            return "Adversarial", "these signs were found with other weights"
        colors = (
            "gray is no change"
            if self.frame.problem.dataset.channels > 1
            else "blue lightens, orange darkens"
        )
        return "Adversarial", colors

    def draw(self, sketch: Sketch) -> None:
        frame, attack, step = self.frame, self._attack, self._step
        coding, answer = frame.problem.coding, attack.answer_after(self._signs, step)
        signs = scale.heatmap(self._signs.reshape(frame.problem.dataset.image_shape), 1)
        has_flipped = not coding.are_right(np.array(answer), np.array(attack.answer))
        pictures = [
            Captioned(photo_of(frame, attack.pixels), "original", f"said: {coding.describe(attack.answer)}"),
            Captioned(signs, "+ gradient's sign", f"× {step:.3f}"),
            Captioned(
                photo_of(frame, frame.inputs), "= result", f"said: {coding.describe(answer)}", has_flipped
            ),
        ]
        room = self.area.adjusted(2, 2, -2, -2 * _LINE - 4)
        named = {"original": attack.pixels, "sign": self._signs, "result": frame.inputs}
        for (name, pixels), rect in zip(named.items(), draw_captioned(sketch, room, pictures), strict=True):
            self.spots.append(pixel_spot(frame, name, rect, pixels))
        line = QRectF(0, room.bottom() + 3, self.area.width(), _LINE)
        sketch.text(line, self._finding(), color=theme.colors.text, size=12)
        if step:
            by_chance = coding.describe(attack.answer_after(attack.random_signs, step))
            sketch.text(
                line.translated(0, _LINE), f"With random signs of the same size, it says {by_chance}."
            )

    def _finding(self) -> str:
        if not self._signs.any():
            return "The gradient is zero: no slope leads back to the pixels."
        if self._smallest is None:
            return f"No step up to {STEPS[-1]:g} flips the answer."
        return f"The smallest step that flips the answer is {self._smallest:.3f}."
