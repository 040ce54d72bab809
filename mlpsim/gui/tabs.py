"""The tabs. Each places its page's bar and views."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QTabBar, QWidget

from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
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
from mlpsim.gui.widgets import button, column, named, row, tip


class Tabs(QWidget):
    builder_toggled = Signal()

    def __init__(self, session: Session, preferences: Preferences, notice: QWidget) -> None:
        super().__init__()
        self._session, self._preferences = session, preferences
        self._names = list(Display.controls()["tab"].choices)
        self._bars: dict[type[Bar], Bar] = {}  # each is made when it is first shown
        self.bar: Bar | None = None
        self._frame: Frame | None = None
        self._notice = notice
        self._ordered: list[QWidget] = []
        self._tabs = named(QTabBar(expanding=False), "tab", "Tabs")
        for title in Display.controls()["tab"].choices.values():
            self._tabs.addTab(title)
        self._tabs.currentChanged.connect(lambda index: session.show({"tab": self._names[index]}))
        self._sections, self._section_key = QTabBar(expanding=False), ""
        named(self._sections, "section", "Sections")
        self._sections.currentChanged.connect(self._choose_section)
        self.diagnosis = DiagnosisLine(session)
        self.absent = AbsentView(session)
        self.grid = ViewGrid(session, preferences)
        about = "Shows the settings, or folds them away (Ctrl+B)."
        self.builder_switch = named(button("Settings", self.builder_toggled.emit, "chip"), "show-builder")
        self.builder_switch.setToolTip(tip(about))
        self.builder_switch.setCheckable(True)
        self.views_button = ViewsButton(self.grid)
        self._bars_of_tabs = row(self._tabs, self._sections, spacing=0)
        self._bars_of_tabs.setAlignment(self._tabs, Qt.AlignmentFlag.AlignLeft)
        self._header = QWidget()
        row(
            self._bars_of_tabs,
            self.builder_switch,
            self.views_button,
            on=self._header,
            grow=self._bars_of_tabs,
        )
        self._column = column(self._header, notice, on=self, spacing=8, margins=(11, 2, 11, 9))
        self._column.addWidget(self.absent, 1)
        self._column.addWidget(self.grid, 1)
        self._column.addWidget(self.diagnosis)

    @property
    def cards(self) -> dict[str, Card]:
        """The cards of the views on show, by id."""
        return self.grid.cards

    def refresh(self) -> None:
        frame = self._session.frame
        if frame is not self._frame:
            self._frame = frame
            self._present(frame)
        self.grid.present(frame)
        self.views_button.refresh()
        if self.bar:
            self.bar.present()
        self.diagnosis.present()
        self._order_for_tab_key()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_sections()

    def _order_for_tab_key(self) -> None:
        body = [*filter(None, [self.bar]), *self.cards.values(), *self.absent.buttons]
        if body != self._ordered:
            self._ordered = body
            put_in_order(
                [
                    self._tabs,
                    self._sections,
                    self.builder_switch,
                    self.views_button,
                    self._notice,
                    *body,
                    self.diagnosis,
                ]
            )

    def _place_sections(self) -> None:
        """Put the sections beside the tabs where there is room, and otherwise below them."""
        parts = self._tabs, self._sections, self.builder_switch, self.views_button
        fits = sum(part.sizeHint().width() for part in parts) + theme.px(38) <= self.width()
        way, side = QBoxLayout.Direction, Qt.AlignmentFlag
        self._bars_of_tabs.setDirection(way.LeftToRight if fits else way.TopToBottom)
        self._bars_of_tabs.setAlignment(self._sections, side.AlignRight if fits else side.AlignLeft)

    def _present(self, frame: Frame) -> None:
        page = catalog.PAGES[frame.display.tab]
        self._show_sections(page.sections, frame.display)
        wanted = page.arrange(frame)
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
            self._place_sections()

    def _choose_section(self, index: int) -> None:
        key = self._section_key
        self._session.show({key: list(Display.controls()[key].choices)[index]})

    def _show_bar(self, kind: type[Bar] | None) -> None:
        if kind and kind not in self._bars:
            self._bars[kind] = kind(self._session)
            self._column.insertWidget(2, self._bars[kind])
        self.bar = self._bars[kind] if kind else None
        for each in self._bars.values():
            each.setVisible(each is self.bar)
