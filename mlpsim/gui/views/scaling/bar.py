"""The controls that move the inputs through their scaling."""

import time
from functools import partial

from PySide6.QtCore import QSignalBlocker

from mlpsim.experiment.scaling.stages import MOST_STAGES, moment_of, stages_of
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import Button, Slider, column, for_option, label, row
from mlpsim.gui.wrapping_row import WrappingRow

_NOTCHES = 1200  # every number of steps up to 6 divides this, so each stage has a notch
_SECONDS_MOVING, _SECONDS_RESTING = 1.6, 0.7  # for each step
_NO_SCALING = "The network sees the inputs as they are. Choose a scaling to watch what it does to them."


class ScalingBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._last_moved: float | None = None  # the time of the last move while playing; later while it rests
        about = "Moves the inputs step by step from their raw values to what the network sees."
        self._play = self.add_button("play-scaling", "Play", self._play_or_pause, about)
        self._slider = for_option(Slider(_NOTCHES), "scaling_progress")
        self._slider.setSingleStep(_NOTCHES // 60)
        self._slider.valueChanged.connect(lambda notch: self._stop_at(100 * notch / _NOTCHES))
        self._stage_buttons = [self._add_stage_button(index) for index in range(MOST_STAGES)]
        about = "Changes the setting Scaling, which starts a new run."
        self._offers = {
            kind: self.add_button(
                f"use-{kind}", text, partial(session.change, {"scale": kind}), about, "link"
            )
            for kind, text in (("pca", "Use PCA"), ("whiten", "Use whitening"))
        }
        self._about = label(role="muted", wrap=True)
        first = row(self._play, self._slider, grow=self._slider)
        second = WrappingRow(*self._stage_buttons, *self._offers.values(), spacing=8)
        column(first, second, self._about, on=self, spacing=5, margins=(2, 0, 2, 0))
        session.polled.connect(self._advance)

    def refresh(self) -> None:
        frame = self.session.frame
        stages, progress = stages_of(frame.problem), frame.display.scaling_progress
        moment = moment_of(frame.problem, progress)
        self._play.setText("Play" if self._last_moved is None else "Pause")
        for control in (self._play, self._slider):
            control.setEnabled(len(stages) > 1)
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(progress / 100 * _NOTCHES))
        self._slider.setPageStep(_NOTCHES // self._steps)
        for index, button in enumerate(self._stage_buttons):
            button.setVisible(index < len(stages))
            if index < len(stages):
                button.setText(stages[index].title)
                button.setChecked(stages[index] is moment.ahead)
        for kind, button in self._offers.items():
            button.setVisible(kind != frame.run.experiment.scale)
            button.setEnabled("scale" not in frame.locked)
        self._about.setText(moment.ahead.about if len(stages) > 1 else _NO_SCALING)

    @property
    def _steps(self) -> int:
        return max(len(stages_of(self.session.frame.problem)) - 1, 1)

    def _add_stage_button(self, index: int) -> Button:
        about = "Shows the inputs at this stage."
        button = self.add_button(
            f"scaling-stage-{index}", "", lambda: self._stop_at(100 * index / self._steps), about
        )
        button.setCheckable(True)
        return button

    def _stop_at(self, percent: float) -> None:
        self._last_moved = None
        self.session.show({"scaling_progress": percent})
        self.refresh()

    def _play_or_pause(self) -> None:
        if self._last_moved is not None:
            self._last_moved = None
        elif self.session.frame.display.scaling_progress < 100:
            self._last_moved = time.monotonic()
        else:
            self.session.show({"scaling_progress": 0})
            self._last_moved = time.monotonic() + _SECONDS_RESTING
        self.refresh()

    def _advance(self) -> None:
        """Move on while playing, with a rest at each stage."""
        now = time.monotonic()
        if self._last_moved is None or now <= self._last_moved:
            return
        position = self.session.frame.display.scaling_progress / 100 * self._steps
        next_stage = min(int(position + 1e-9) + 1, self._steps)
        position = min(position + (now - self._last_moved) / _SECONDS_MOVING, next_stage)
        self._last_moved = now + _SECONDS_RESTING if position == next_stage else now
        if position == self._steps or self.session.frame.display.tab != "data":
            self._last_moved = None
        self.session.show({"scaling_progress": 100 * position / self._steps})
