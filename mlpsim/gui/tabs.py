"""The tabs. Each places its page's bar and views."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.app.focus import put_in_order
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import catalog
from mlpsim.gui.pages.absent import AbsentView
from mlpsim.gui.pages.page import Absence, Arrangement, Bar
from mlpsim.gui.session import Session
from mlpsim.gui.view_grid import NO_VIEWS, ViewGrid, ViewsButton
from mlpsim.gui.views.diagnosis.line import DiagnosisLine
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.widgets import STRETCH, button, column, named, row
from mlpsim.gui.wrapping_row import WrappingRow

_ANY_HEIGHT = 2**24 - 1  # Qt's QWIDGETSIZE_MAX, which PySide does not have


class Tabs(QWidget):
    builder_toggled = Signal()

    def __init__(self, session: Session, preferences: Preferences, notice: QWidget) -> None:
        super().__init__()
        self._session, self._preferences = session, preferences
        self._names = list(Display.controls()["tab"].choices)
        self._bars: dict[type[Bar], Bar] = {}  # each is made when it is first shown
        self.bar: Bar | None = None
        self._frame: Frame | None = None
        self._preset: str | None = None
        self._notice = notice
        self._ordered: list[QWidget] = []
        self._tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "tab", "Tabs")
        for title in Display.controls()["tab"].choices.values():
            self._tabs.addTab(title)
        self._tabs.currentChanged.connect(lambda index: session.show({"tab": self._names[index]}))
        self._sections, self._section_key = QTabBar(expanding=False, usesScrollButtons=False), ""
        named(self._sections, "section", "Sections")
        self._sections.currentChanged.connect(self._choose_section)
        self.diagnosis = DiagnosisLine(session)
        self.absent = AbsentView(session)
        self.grid = ViewGrid(session, preferences)
        about = "Shows the settings, or folds them away (Ctrl+B)."
        self._builder_switch = button("", self.builder_toggled.emit, "chip", icon="sidebar")
        named(self._builder_switch, "show-builder", "Settings", about)
        self._builder_switch.setCheckable(True)
        self.views_button = ViewsButton(self.grid, "show-views")
        open_form = partial(session.show, {"change_form": True})
        about = "Trains this network beside one that differs in a setting (Ctrl+K)."
        self._compare = named(
            button("Compare with a change", open_form, "chip"), "show-change_form", about=about
        )
        self._switches = QWidget()
        row(STRETCH, self._compare, self.views_button, on=self._switches)
        self._header = WrappingRow(
            self._builder_switch, self._tabs, self._sections, self._switches, grow=self._switches
        )
        # The bars and the diagnosis show and hide themselves, so a lecture hides what holds them.
        self._bar_holder, self._diagnosis_holder = QWidget(), QWidget()
        self._bar_column = column(on=self._bar_holder)
        column(self.diagnosis, on=self._diagnosis_holder)
        self._column = column(
            self._header, notice, self._bar_holder, on=self, spacing=8, margins=(11, 4, 11, 9)
        )
        self._column.addWidget(self.absent, 1)
        self._column.addWidget(self.grid, 1)
        self._column.addWidget(self._diagnosis_holder)
        self.setFocusProxy(self._tabs)  # where F7 enters this pane

    @property
    def cards(self) -> dict[str, Card]:
        """The cards of the views on show, by id."""
        return self.grid.cards

    @property
    def has_own_run(self) -> bool:
        """Whether the tab in front plays something other than the network."""
        return bool(self.bar and self.bar.run_commands)

    def refresh(self) -> None:
        frame = self._session.frame
        if frame is not self._frame:
            if self._frame and self._leaves_user_without_views(self._frame, frame):
                self._session.show({"tab": "train"})
                frame = self._session.frame
            self._frame, self._preset = frame, self._session.preset
            self._present(frame)
        self.grid.present(frame)
        self.views_button.refresh()
        if self.bar:
            self.bar.present()
        self.diagnosis.present()
        self._order_for_tab_key()

    def show_builder_state(self, is_shown: bool) -> None:
        """Set the switch for the builder. While the settings are folded away, it names them."""
        switch, text = self._builder_switch, "" if is_shown else "Settings"
        switch.setChecked(is_shown)
        if switch.text() != text:
            switch.setText(text)
            switch.show_icon("sidebar")

    def show_only(self, pinned: Collection[str] | None) -> None:
        """Show only the parts that are pinned for a lecture, or with None all that apply."""
        self.grid.show_only(pinned)
        has_room = self.grid.maximized is None
        self._header.setVisible(has_room and (pinned is None or "tab" in pinned or "section" in pinned))
        self._builder_switch.setVisible(pinned is None)
        self._switches.setVisible(pinned is None)
        wants_diagnosis = has_room if pinned is None else "diagnosis" in pinned or "cure" in pinned
        self._diagnosis_holder.setVisible(wants_diagnosis and not self.diagnosis.isHidden())
        # A bar that is hidden stops its work, such as driving, so in a lecture it only loses its height.
        self._bar_holder.setVisible(self.bar is not None)
        self._bar_holder.setEnabled(pinned is None)
        self._bar_holder.setMaximumHeight(_ANY_HEIGHT if pinned is None else 0)

    def _order_for_tab_key(self) -> None:
        body: list[QWidget] = [*filter(None, [self.bar]), *self.cards.values(), *self.absent.buttons]
        if body != self._ordered:
            self._ordered = body
            header = self._builder_switch, self._tabs, self._sections, self._switches
            put_in_order([*header, self._notice, *body, self.diagnosis])

    def _leaves_user_without_views(self, before: Frame, frame: Frame) -> bool:
        """Return whether other data has just been opened, to which the page in front does not apply.

        A walkthrough's step, or a preset that the page itself offers, may need training before it applies.
        """
        is_other_data = frame.project.identity is not before.project.identity
        is_other_preset = self._session.preset not in (None, self._preset)
        if not (is_other_data or is_other_preset) or frame.display.page != before.display.page:
            return False
        wanted = catalog.PAGES[frame.display.tab].arrange(frame)
        is_absent = isinstance(wanted, Absence) and self._session.preset not in wanted.presets
        return is_absent and not self.grid.is_guided

    def _present(self, frame: Frame) -> None:
        page = catalog.PAGES[frame.display.tab]
        self._show_sections(page.sections, frame.display)
        wanted = page.arrange(frame)
        self._compare.setVisible(frame.display.tab == "train")
        self.absent.setVisible(isinstance(wanted, Absence))
        self.grid.setVisible(isinstance(wanted, Arrangement))
        self._show_bar(None if isinstance(wanted, Absence) else page.bar(frame))
        if isinstance(wanted, Absence):
            self.absent.present(wanted)
            wanted = NO_VIEWS
        self.grid.offer(wanted, frame)
        self._tabs.setCurrentIndex(self._names.index(frame.display.tab))

    def _show_sections(self, key: str, display: Display) -> None:
        self._sections.setVisible(bool(key))
        if key:
            choices = Display.controls()[key].choices
            with QSignalBlocker(self._sections):
                if key != self._section_key:
                    self._section_key = key
                    while self._sections.count():
                        self._sections.removeTab(0)
                    for title in choices.values():
                        self._sections.addTab(title)
                self._sections.setCurrentIndex(list(choices).index(getattr(display, key)))

    def _choose_section(self, index: int) -> None:
        key = self._section_key
        self._session.show({key: list(Display.controls()[key].choices)[index]})

    def _show_bar(self, kind: type[Bar] | None) -> None:
        if kind and kind not in self._bars:
            self._bars[kind] = kind(self._session)
            self._bar_column.addWidget(self._bars[kind])
        self.bar = self._bars[kind] if kind else None
        for each in self._bars.values():
            each.setVisible(each is self.bar)
