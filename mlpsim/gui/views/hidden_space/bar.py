"""The controls that alter the selected picture, draw another, or perturb it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.adversarial import STEPS
from mlpsim.experiment.hidden_space.drawing import ink_style
from mlpsim.gui.icons import IconName
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import Slider, column, label, named, row, tip
from mlpsim.gui.wrapping_row import WrappingRow

_SHIFTS: dict[IconName, tuple[int, int]] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
_ABOUT_DRAWING = "Puts a blank canvas in the place of the picture. The network answers as you draw."


class PictureBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._brush = _group(label("Brush"), *(self.add_option_list(key) for key in ("ink", "ink_width")))
        about = "Empties the canvas. Key in the drawing: C."
        clear = self.add_command("clear-drawing", "Clear", image_edits.blank_canvas, about)
        self._pen = _group(self.add_option_switch("eraser"), clear)
        self._shift = named(_group(label("Shift"), *map(self._add_arrow, _SHIFTS)), "shift-picture")
        about = "Swaps left and right. Key in the picture: M."
        self._mirror = self.add_command("mirror-picture", "Mirror", image_edits.mirror, about)
        about = "Puts the selected example back as it was. Key in the picture: R."
        self._reset = self.add_command("reset-picture", "Reset", image_edits.reset, about)
        self._draw = self.add_button("blank-canvas", "Draw", self._begin_or_end_drawing, _ABOUT_DRAWING)
        self._draw.setCheckable(True)
        self._adversarial = self.add_option_switch("adversarial")
        modes = _group(self._draw, self._adversarial)
        groups = modes, self._brush, self._pen, self._shift, _group(self._mirror, self._reset)
        self._attack = self._add_attack_controls()
        column(WrappingRow(*groups, spacing=18), self._attack, on=self, spacing=5, margins=(2, 0, 2, 0))

    def refresh(self) -> None:
        frame, locked = self.session.frame, self.session.frame.locked
        is_drawing = image_edits.drawing_in(frame.probe) is not None
        self._brush.setVisible(not is_drawing)
        self._pen.setVisible(is_drawing)
        self._draw.setChecked(is_drawing)
        can_draw = ink_style(frame.problem) is not None
        self._draw.setToolTip(tip(_ABOUT_DRAWING if can_draw else image_edits.WHY_NO_DRAWING))
        for control in (self._draw, self._shift, self._mirror, self._slider, self._flip):
            control.setEnabled(control.objectName() not in locked)
        self._reset.setEnabled("reset-picture" not in locked and frame.probe is not None)
        has_classes = bool(frame.problem.coding.classes)
        self._adversarial.setVisible(has_classes)
        self._attack.setVisible(has_classes and frame.display.adversarial)
        step = frame.probe.edits.step if frame.probe and frame.probe.edits else 0.0
        self._step.setText(f"Step ε = {step:.3f}")
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(step / STEPS[1]))

    def _add_arrow(self, way: IconName) -> QWidget:
        right, down = _SHIFTS[way]
        about = f"Moves the picture one pixel {way}. Key in the picture: Shift+{way.title()}."
        arrow = self.add_command(
            f"shift-{way}", "", partial(image_edits.shift, right=right, down=down), about
        )
        arrow.setAccessibleName(f"Shift {way}")
        arrow.show_icon(way)
        arrow.setAutoRepeat(True)
        return arrow

    def _add_attack_controls(self) -> QWidget:
        about = "How far each pixel moves, where black is 0 and white is 1. Answers often flip below 0.1."
        self._slider = named(Slider(len(STEPS) - 1), "adversarial-step", "Adversarial step", about)
        self._slider.valueChanged.connect(
            lambda notch: self.edit(partial(image_edits.perturb, step=float(STEPS[notch])))
        )
        about = "Sets the step to the smallest one that changes the network's answer."
        self._flip = self.add_command("flip-answer", "Flip the answer", image_edits.flip_answer, about)
        self._step, controls = label(), QWidget()
        # A least width keeps the slider still as the number changes.
        self._step.setText("Step ε = 0.000 ")
        self._step.setMinimumWidth(self._step.sizeHint().width())
        row(self._step, self._slider, self._flip, on=controls, spacing=10, grow=self._slider)
        return controls

    def _begin_or_end_drawing(self) -> None:
        self.edit(image_edits.blank_canvas if self._draw.isChecked() else image_edits.reset)
        self.refresh()


def _group(*controls: QWidget) -> QWidget:
    group = QWidget()
    row(*controls, on=group, spacing=4)
    return group
