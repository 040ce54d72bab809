"""The controls that all exhibits share, and the clock that plays them."""

import time
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlpsim.experiment.classics import examples
from mlpsim.experiment.classics.exhibits import (
    EXHIBITS,
    HOPFIELD,
    POLE,
    Exhibit,
    clear_sheet,
    exhibit_in_front,
    shove_pole,
)
from mlpsim.experiment.view_options.classics import SLIDER_STOPS
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import Slider, column, for_option, label, row
from mlpsim.gui.wrapping_row import WrappingRow

_TICK_MILLISECONDS = 30
_LONGEST_TICK_SECONDS = 0.06  # on a slow machine an exhibit slows down, rather than leaping
_SLIDER_WIDTH = 80


class OptionSlider(QWidget):
    """A slider for a numeric display option, after the option's name and value."""

    moved = Signal(object)

    def __init__(self, key: str) -> None:
        super().__init__()
        self._title, self._stops = Display.controls()[key].label, SLIDER_STOPS[key]
        self._text, self._slider = label(role="muted"), Slider(len(self._stops) - 1)
        self._slider.setAccessibleName(self._title)
        self._slider.setPageStep(1)
        self._slider.valueChanged.connect(lambda place: self.moved.emit(self._stops[place]))
        row(self._text, self._slider, on=for_option(self, key), margins=(4, 0, 4, 0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_value(self, value: float) -> None:
        texts = [f"{self._title} {each:.10g}" for each in (value, *self._stops)]
        self._text.setText(texts[0])
        self._text.setMinimumWidth(max(map(self._text.fontMetrics().horizontalAdvance, texts)) + 4)
        self._slider.setFixedWidth(theme.px(_SLIDER_WIDTH))
        with QSignalBlocker(self._slider):
            self._slider.setValue(self._stops.index(min(self._stops, key=lambda stop: abs(stop - value))))


class ExhibitBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.run_commands = {"train": self._play_or_pause, "step": self._step, "restart": self._reset}
        self._playing: Exhibit[Any] | None = None
        self._ticked = self._steps_due = 0.0
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        if guide := session.findChild(Guide):
            guide.about_to_replace_work.connect(self._pause)
        session.tasks.follow("exhibit faces", lambda _: examples.faces(), lambda _: None)  # ahead of need

        self._play = self.add_button("play", "Play", self._play_or_pause, "Plays or pauses (F5).", "primary")
        step = self.add_button("step-exhibit", "One step", self._step, "Takes a single step (F6).", role="")
        reset = self.add_button("reset-exhibit", "Reset", self._reset, "Begins again (Shift+F5).", role="")
        self._shove = self.add_command("shove-pole", "Shove", shove_pole, "Knocks the pole.", role="")
        about = "Erases the drawing on the chosen sheet."
        self._clear = self.add_command("clear-sheet", "Clear sheet", clear_sheet, about, role="")
        self._buttons = (self._play, step, reset, self._shove)
        keys = [key for each in EXHIBITS.values() for key in (*each.start_options, *each.live_options)]
        self._options = {key: self._add_option(key) for key in (*keys, "exhibit_seed")}
        self._controls = WrappingRow(*self._buttons, *self._options.values(), self._clear)
        self._novelty = label(role="muted", wrap=True)
        column(self._controls, self._novelty, on=self, margins=(2, 0, 2, 0))

    @property
    def is_playing(self) -> bool:
        return self._playing is not None

    def refresh(self) -> None:
        frame = self.session.frame
        exhibit = EXHIBITS.get(frame.display.exhibit)
        if self._playing and (self._playing is not exhibit or "play" in frame.locked):
            self._pause()
        self._controls.setVisible(exhibit is not None)
        if exhibit is None:
            self._novelty.setText(
                "Each entry opens something that runs: an exhibit here, or a preset in Train."
            )
            return
        self._novelty.setText(exhibit.novelty)
        self._play.setText("Pause" if self._playing else "Play")
        self._play.setMinimumWidth(theme.px(72))
        self._shove.setVisible(exhibit is POLE)
        self._clear.setVisible(exhibit is HOPFIELD and frame.display.stored_patterns == "own")
        for each in self._buttons:
            each.setEnabled(each.objectName() not in frame.locked)
        for key, control in self._options.items():
            applies = key in (*exhibit.start_options, *exhibit.live_options, "exhibit_seed")
            control.setVisible(applies)
            if applies and isinstance(control, OptionSlider):
                control.show_value(getattr(frame.display, key))

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _add_option(self, key: str) -> QWidget:
        if key in SLIDER_STOPS:
            slider = OptionSlider(key)
            slider.moved.connect(partial(self._slide, key))
            return slider
        return self.add_option_list(key) if Display.controls()[key].choices else self.add_option_switch(key)

    def _slide(self, key: str, value: float) -> None:
        """Change an option. A quick exhibit that had finished shows its new result at once."""
        frame = self.session.frame
        exhibit = exhibit_in_front(frame.display)
        follows = exhibit.is_instant and exhibit.is_finished(exhibit.state(frame.display))
        self.session.show({key: value})
        if follows and "play" not in frame.locked:
            self.session.edit_latest(exhibit.finish)

    def _unlocked_exhibit(self, button: str) -> Exhibit[Any] | None:
        """Return the exhibit in front, or None if a walkthrough has locked this button."""
        is_free = self.session.edit_latest(lambda workspace: workspace.check_unlocked(button))
        return exhibit_in_front(self.session.frame.display) if is_free else None

    def _play_or_pause(self) -> None:
        if self._playing:
            self._pause()
        elif exhibit := self._unlocked_exhibit("play"):
            if self._has_ended(exhibit):
                self.session.edit_latest(exhibit.reset)
            self._playing, self._ticked, self._steps_due = exhibit, time.perf_counter(), 1.0
            self._timer.start()
            self.session.announce()

    def _pause(self) -> None:
        self._playing = None
        self._timer.stop()
        self.session.announce()

    def _step(self) -> None:
        self._pause()
        if exhibit := self._unlocked_exhibit("step-exhibit"):
            self.session.edit_latest(exhibit.step)

    def _reset(self) -> None:
        self._pause()
        if exhibit := self._unlocked_exhibit("reset-exhibit"):
            self.session.edit_latest(exhibit.reset)

    def _has_ended(self, exhibit: Exhibit[Any]) -> bool:
        return not exhibit.plays_on and exhibit.is_finished(exhibit.state(self.session.frame.display))

    def _tick(self) -> None:
        exhibit, options = self._playing, self.session.frame.display
        assert exhibit
        before, self._ticked = self._ticked, time.perf_counter()
        seconds = min(self._ticked - before, _LONGEST_TICK_SECONDS)
        self._steps_due += seconds * exhibit.steps_per_second(exhibit.state(options), options)
        if steps := int(self._steps_due):
            self._steps_due -= steps
            self.session.edit_latest(partial(exhibit.step, count=steps))
        if self._has_ended(exhibit):
            self._pause()
