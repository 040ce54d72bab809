"""A view under its title, with the display settings that belong to it."""

import time
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from mlpsim.experiment.examples.mistakes import grouping_by, grouping_names
from mlpsim.experiment.examples.painting import OFF, brushes
from mlpsim.experiment.setup.conditions import holds
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.view_options.display import VIEWS, Display
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.catalog import view_type
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.widgets import STRETCH, Chooser, ElidedLabel, button, column, for_option, label, row, tip

_BUTTON_GAP = 4


class Card(QFrame):
    view: Canvas
    maximize_toggled = Signal(str)  # with the view's id
    view_added = Signal(QWidget)

    def __init__(self, name: str, editor: Editor) -> None:
        super().__init__()
        self.setObjectName(f"{name}-view")
        self.setProperty("role", "card")
        self.name, self._editor = name, editor
        self.frame: Frame | None = None
        self.presented_at = 0.0
        self._views: dict[type[Canvas], Canvas] = {}
        self._options: dict[str, QWidget] = {}
        self.title, self.caption = label(role="heading"), ElidedLabel()
        self._applying: set[str] = set()
        self._pinned: Collection[str] | None = None
        self.maximize_button = button("", lambda: self.maximize_toggled.emit(name), "sign")
        self.maximize_button.setObjectName(f"maximize-{name}")
        self.show_maximized(False)
        self._header = row(self.title, self.caption, spacing=8, grow=self.caption)
        self._options_below = row(STRETCH, spacing=4)  # holds the options when the title leaves them no room
        first_line = row(self._header, self.maximize_button, spacing=_BUTTON_GAP, grow=self._header)
        self._heading = column(first_line, self._options_below, spacing=0)
        self._column = column(self._heading, on=self, spacing=5, margins=(12, 7, 10, 7))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @property
    def options_on_offer(self) -> list[str]:
        """The display options that apply to the view as it is, whether or not a lecture hides them."""
        return [key for key in self._options if key in self._applying]

    def show_maximized(self, is_maximized: bool) -> None:
        """Make the header's button maximize the view, or return from that."""
        self._is_maximized = is_maximized
        self.maximize_button.show_icon("restore" if is_maximized else "maximize")
        about = "Makes this view fill the window. You can also double-click it or press F9."
        self.maximize_button.setToolTip(tip("Returns to the other views (Esc)." if is_maximized else about))
        self._name_maximize_button()

    def show_only(self, pinned: Collection[str] | None) -> None:
        """Show only the options that are pinned for a lecture, or with None all that apply."""
        self._pinned = pinned
        if self.frame:
            self._show_options(self.frame)

    def can_wait_for(self, frame: Frame) -> bool:
        return self.frame is not None and self.view.throttle_redraw and frame.only_trained_since(self.frame)

    def present(self, frame: Frame) -> None:
        self.frame, self.presented_at = frame, time.monotonic()
        kind = view_type(self.name, frame)
        if kind not in self._views:
            self._add(kind)
        self.view = self._views[kind]
        self.view.present(frame)
        focused = any(view.hasFocus() for view in self._views.values())
        for view in self._views.values():
            view.setVisible(view is self.view)
        if focused:
            self.view.setFocus()
        title, caption = self.view.heading()
        if title != self.title.text():
            self.title.setText(title)
            self._name_maximize_button()
        self.caption.say(caption, shorter=caption.partition("; ")[0])
        self._show_options(frame)
        # Only a resize moves it back, or the view would jump whenever the text changes.
        if not self._caption_fits_beside_title():
            self._place_caption(below=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_options()
        self._place_caption(below=not self._caption_fits_beside_title())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.maximize_toggled.emit(self.name)

    def _name_maximize_button(self) -> None:
        verb = "Restore" if self._is_maximized else "Maximize"
        self.maximize_button.setAccessibleName(f"{verb} {self.title.text()}")

    def _show_options(self, frame: Frame) -> None:
        for key, widget in self._options.items():
            self._show_option(key, widget, frame)
        self._place_options()

    def _room_beside_title(self, options: Iterable[QWidget]) -> int:
        """Return the width that the title and these options leave on the first line."""
        shown = [option for option in options if not option.isHidden()]
        taken = sum(option.sizeHint().width() + self._header.spacing() for option in shown)
        width = self.contentsRect().marginsRemoved(self._column.contentsMargins()).width()
        taken += self.maximize_button.sizeHint().width() + theme.px(_BUTTON_GAP)
        return width - self.title.sizeHint().width() - taken

    def _caption_fits_beside_title(self) -> bool:
        beside = [option for option in self._options.values() if self._header.indexOf(option) >= 0]
        room = self._room_beside_title(beside) - self._header.spacing()
        return not self.caption.text() or self.caption.least_width <= room

    def _place_options(self) -> None:
        """Put the options beside the title, or on a line of their own if they would be cut off there."""
        fit = self._room_beside_title(self._options.values()) >= 0
        old, new = (self._options_below, self._header) if fit else (self._header, self._options_below)
        for option in self._options.values():
            if old.indexOf(option) >= 0:
                old.removeWidget(option)
                new.addWidget(option)

    def _place_caption(self, below: bool) -> None:
        """Put the caption beside the title, or on a line of its own below it."""
        old, new = (self._header, self._heading) if below else (self._heading, self._header)
        if old.indexOf(self.caption) >= 0:
            old.removeWidget(self.caption)
            new.insertWidget(1, self.caption, 1)
            self._header.setStretch(0, 1 if below else 0)

    def _add(self, kind: type[Canvas]) -> None:
        view = self._views[kind] = kind(self._editor)
        view.setAccessibleName(VIEWS[self.name][1])
        self._column.addWidget(view, 1)
        self.view_added.emit(view)
        for key in view.options:
            if key not in self._options:
                self._options[key] = self._option(key)
                self._header.addWidget(self._options[key])

    def _option(self, key: str) -> QWidget:
        control, show = Display.controls()[key], self._editor.show
        widget: QWidget
        if control.choices or isinstance(getattr(self._editor.frame.display, key), str):
            widget = chooser = Chooser("chip")
            chooser.chosen.connect(lambda choice: show({key: choice}))
        else:
            widget = toggle = button(control.label, lambda: show({key: toggle.isChecked()}), "chip")
            toggle.setCheckable(True)
        return for_option(widget, key)

    def _show_option(self, key: str, widget: QWidget, frame: Frame) -> None:
        applies = all(holds(need, frame.run) for need in Display.controls()[key].needs)
        if key in ("log_scale", "squared_error") and frame.display.accuracy and frame.problem.coding.classes:
            applies = False
        choices, value = self._choices_and_value(key, frame)
        if isinstance(widget, Chooser):
            applies = applies and len(choices) > 1
            widget.offer_unless_open(choices, value)
        elif isinstance(widget, QPushButton):
            widget.setChecked(value)
        if applies and self.view.offers(key):
            self._applying.add(key)
        else:
            self._applying.discard(key)
        is_wanted = self._pinned is None or widget.objectName() in self._pinned
        widget.setVisible(key in self._applying and is_wanted)

    def _choices_and_value(self, key: str, frame: Frame) -> tuple[Mapping[str, str], Any]:
        """Return what an option offers in this frame, and the value that is in effect."""
        choices, value = Display.controls()[key].choices, getattr(frame.display, key)
        match key:
            case "brush":
                choices = {} if "source" in frame.locked else brushes(frame.problem)
                return choices, value if value in choices else OFF
            case "split":
                return {split: choices[split] for split in frame.splits_on_offer}, frame.evaluation.split
            case "weights":
                return choices, "best" if frame.evaluation.best else "current"
            case "test_curve":
                return choices, frame.test_curve is not None or frame.wants_test_curve
            case "positive_class" if (positive := frame.evaluation.class_scores.positive) is not None:
                classes = frame.problem.coding.classes
                return {name: f"positive: {name}" for name in classes}, classes[positive]
            case "study_measure":
                study = current_study.selected_study(frame.project, frame.display)
                offered = ["usual", *study.class_measures] if study else []
                return {name: choices[name] for name in offered}, value if value in offered else "usual"
            case "break_down_by":
                names = grouping_names(frame.problem)
                return {name: f"by {name}" for name in names}, grouping_by(frame.problem, value).name
        return choices, value
