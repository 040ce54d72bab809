"""Decides which of the window's parts are on show, and which controls stand in the strip above the views."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.app.control_strip import ControlStrip, Pinnable, controls_in
from mlpsim.gui.app.lecture import Lecture
from mlpsim.gui.app.pins import PinDialog
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.builder.panel import Builder
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.run_bar import RunBar
from mlpsim.gui.tabs import Tabs
from mlpsim.gui.view_grid import ViewsButton
from mlpsim.gui.widgets import STRETCH, button, named, row

_LEAST_TAB_WIDTH = 520  # where the builder would leave the tabs less, it folds away
_ALWAYS = "to-end"  # this button needs no pin, since it appears only while the run is rewound
# These can be pinned too, but they stay in their usual places.
_PARTS = {
    "tab": "Tabs",
    "diagnosis": "Diagnosis",
    "status": "Status line",
    "caption": "Walkthrough's caption",
}


class WindowLayout(QObject):
    """Gives the room to the views, as the user, a walkthrough's step or a lecture asks."""

    changed = Signal()

    def __init__(
        self,
        run_bar: RunBar,
        builder: Builder,
        tabs: Tabs,
        guide: Guide,
        lecture: Lecture,
        preferences: Preferences,
    ) -> None:
        super().__init__(tabs)
        self._run_bar, self._builder, self._tabs = run_bar, builder, tabs
        self._guide, self._lecture, self._preferences = guide, lecture, preferences
        self._builder_choice: bool | None = None  # the user's, for as long as the situation stays the same
        self._situation: tuple[object, ...] = ()
        self._step: object = None
        self._is_narrow = False
        self._bar_controls: dict[Bar, list[Pinnable]] = {}
        self._run_controls = [Pinnable(*each, run_bar) for each in run_bar.pinnable()]
        self._settings = [Pinnable(*each, builder) for each in builder.pinnable()]

        about = "Chooses the settings, buttons and figures that the lecture shows."
        pin = button("Pin controls…", self.choose_pins, "chip", icon="pin")
        leave = button("", partial(lecture.set_active, False), "sign", "Leave the lecture (Esc)", "cross")
        self._views_button = ViewsButton(tabs.grid, "lecture-views")
        self._commands = QWidget()
        leave.setObjectName("leave-lecture")
        row(STRETCH, named(pin, "pin-controls", about=about), self._views_button, leave, on=self._commands)
        self.strip = ControlStrip(self._commands)
        tabs.builder_toggled.connect(self.toggle_builder)
        tabs.grid.rearranged.connect(self.changed)
        builder.wanted.connect(partial(self._show_builder, True))

    @property
    def pinned(self) -> set[str]:
        """The names of the controls that a lecture shows: the pinned ones, and those that a step uses."""
        return {*self._preferences.pinned, *self._spotlighted}

    @property
    def _spotlighted(self) -> set[str]:
        player = self._guide.player
        return set(player.step.block.spotlight) if player else set()

    def refresh(self, room: int) -> None:
        """Show and hide the parts. `room` is the width that the builder and the tabs share."""
        player, grid, lecturing = self._guide.player, self._tabs.grid, self._lecture.active
        if (step := player and player.step) is not self._step:
            self._step = step
            grid.begin_step()
        self._is_narrow = room - self._builder.sizeHint().width() < theme.px(_LEAST_TAB_WIDTH)
        situation = step, lecturing, grid.maximized, self._is_narrow, self._tabs.has_own_run
        if situation != self._situation:
            self._situation, self._builder_choice = situation, None
        in_use = self._settings_in_use()
        has_builder = self._wants_builder(in_use) if self._builder_choice is None else self._builder_choice
        self._builder.setVisible(has_builder)
        self._builder.fold_to(in_use if has_builder and in_use and not lecturing else None)
        self._run_bar.setVisible(not lecturing)
        self._run_bar.show_network(not self._tabs.has_own_run)
        self._tabs.show_builder_state(has_builder)
        self._tabs.show_only(self.pinned if lecturing else None)
        self._commands.setVisible(lecturing)
        if lecturing:
            self._views_button.refresh()
        self.strip.show_controls(self._controls_for_strip(in_use, has_builder))

    def toggle_builder(self) -> None:
        self._show_builder(self._builder.isHidden())

    def set_pinned(self, name: str, is_pinned: bool) -> None:
        others = [other for other in self._preferences.pinned if other != name]
        self._preferences.pinned = [*others, name] if is_pinned else others
        self._preferences.save()
        self.changed.emit()

    def choose_pins(self) -> None:
        """Open the dialog that lists every control which can be pinned."""
        options = {key for card in self._tabs.cards.values() for key in card.options_on_offer}
        groups = {
            "Run": {each.name: each.title for each in self._run_controls if each.name != _ALWAYS},
            "This tab": {
                **{each.name: each.title for each in self._controls_of_bar()},
                **{f"show-{key}": each.label for key, each in Display.controls().items() if key in options},
            },
            "Window": _PARTS,
            "Settings": {each.name: each.title for each in self._settings if self._builder.offers(each.name)},
        }
        PinDialog(self._tabs.window(), groups, self._preferences.pinned, self.set_pinned).show()

    def pinnable_at(self, widget: QWidget) -> str | None:
        """Return the name under which this widget, or the control that it is part of, can be pinned."""
        for control in (*self._run_controls, *self._controls_of_bar(), *self._settings):
            if control.widget.isAncestorOf(widget):
                return control.name
        options = {f"show-{key}" for card in self._tabs.cards.values() for key in card.options_on_offer}
        return widget.objectName() if widget.objectName() in {*options, *_PARTS} else None

    def _show_builder(self, shown: bool) -> None:
        is_usual_window = not (self._step or self._lecture.active or self._tabs.grid.maximized)
        if is_usual_window and not (self._is_narrow or self._tabs.has_own_run):
            self._preferences.builder_shown = shown
        self._builder_choice = shown
        self.changed.emit()

    def _wants_builder(self, in_use: frozenset[str] | None) -> bool:
        if self._lecture.active or self._tabs.grid.maximized or self._is_narrow or self._tabs.has_own_run:
            return False
        if in_use is not None:
            return bool(in_use)
        return self._guide.player is not None or self._preferences.builder_shown

    def _settings_in_use(self) -> frozenset[str] | None:
        """Return the builder's rows that a step leaves to the student, or None if it leaves most of them."""
        in_use = self._guide.controls_in_use
        if in_use is None:
            return None
        player = self._guide.player
        if player and (only := player.step.block.only) is not None and "seed" not in only:
            in_use -= {"seed"}  # it is unlocked only for the sake of New weights
        return self._builder.rows_with({*in_use, *self._spotlighted})

    def _controls_of_bar(self) -> list[Pinnable]:
        if (bar := self._tabs.bar) is None:
            return []
        if bar not in self._bar_controls:  # they are found once, since a borrowed one is not in its bar
            self._bar_controls[bar] = controls_in(bar)
        return self._bar_controls[bar]

    def _controls_for_strip(self, in_use: frozenset[str] | None, has_builder: bool) -> list[Pinnable]:
        controls: list[Pinnable] = []
        wanted = {*(in_use or ()), *self._spotlighted}
        if self._lecture.active:
            wanted = self.pinned
            if not self._tabs.has_own_run:
                controls += [each for each in self._run_controls if each.name in {*wanted, _ALWAYS}]
            controls += [each for each in self._controls_of_bar() if each.name in wanted]
        if wanted and not (has_builder or self._tabs.has_own_run):
            rows = self._builder.rows_with(wanted)
            self._builder.fill_rows(rows)
            controls += [each for each in self._settings if each.name in rows]
        return controls
