"""The tabs. Each places its page's bar and views."""

import time

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QTabBar, QWidget

from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.app.focus import put_in_order
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages import catalog
from mlpsim.gui.pages.absent import AbsentView
from mlpsim.gui.pages.page import Absence, Arrangement, Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.diagnosis.line import DiagnosisLine
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.widgets import column, named, row

CALM_SECONDS = 0.2
_MOST_ROWS = 3
_NO_VIEWS = Arrangement("", [])


class Tabs(QWidget):
    def __init__(self, session: Session, preferences: Preferences, notice: QWidget) -> None:
        super().__init__()
        self._session, self._preferences = session, preferences
        self._names = list(Display.controls()["tab"].choices)
        self._cards: dict[str, Card] = {}  # these two are each made when first shown
        self._bars: dict[type[Bar], Bar] = {}
        self.bar: Bar | None = None
        self._arrangement = _NO_VIEWS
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
        self._page = self._splitter(Qt.Orientation.Vertical)
        self._rows = [self._splitter(Qt.Orientation.Horizontal) for _ in range(_MOST_ROWS)]
        for each in self._rows:
            self._page.addWidget(each)
        self._bars_of_tabs = row(self._tabs, self._sections, spacing=0)
        self._bars_of_tabs.setAlignment(self._tabs, Qt.AlignmentFlag.AlignLeft)
        self._column = column(self._bars_of_tabs, notice, on=self, spacing=8, margins=(11, 2, 11, 9))
        self._column.addWidget(self.absent, 1)
        self._column.addWidget(self._page, 1)
        self._column.addWidget(self.diagnosis)

    @property
    def cards(self) -> dict[str, Card]:
        """The cards of the views on show, by id."""
        return {name: self._cards[name] for _, views in self._arrangement.rows for name in views}

    def refresh(self) -> None:
        frame = self._session.frame
        if frame is not self._frame:
            self._frame = frame
            self._present(frame)
        self._present_cards(frame)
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
            put_in_order([self._tabs, self._sections, self._notice, *body, self.diagnosis])

    def _place_sections(self) -> None:
        """Put the sections beside the tabs where there is room, and otherwise below them."""
        fits = self._tabs.sizeHint().width() + self._sections.sizeHint().width() + 26 <= self.width()
        way, side = QBoxLayout.Direction, Qt.AlignmentFlag
        self._bars_of_tabs.setDirection(way.LeftToRight if fits else way.TopToBottom)
        self._bars_of_tabs.setAlignment(self._sections, side.AlignRight if fits else side.AlignLeft)

    def _present(self, frame: Frame) -> None:
        page = catalog.PAGES[frame.display.tab]
        self._show_sections(page.sections, frame.display)
        wanted = page.arrange(frame)
        self.absent.setVisible(isinstance(wanted, Absence))
        self._page.setVisible(isinstance(wanted, Arrangement))
        self._show_bar(None if isinstance(wanted, Absence) else page.bar(frame))
        if isinstance(wanted, Absence):
            self.absent.present(wanted)
            wanted = _NO_VIEWS
        if wanted != self._arrangement:
            self._arrange(wanted)
        self._tabs.setCurrentIndex(self._names.index(frame.display.tab))

    def _present_cards(self, frame: Frame) -> None:
        """Give the views the frame. In training the throttled ones take turns, to keep each frame quick."""
        now, waiting = time.monotonic(), []
        for card in self.cards.values():
            if card.frame is frame:
                continue
            if self._session.trainer.running and card.can_wait_for(frame):
                waiting.append(card)
            else:
                card.present(frame)
        if waiting:
            longest = min(waiting, key=lambda card: card.presented_at)
            if now - longest.presented_at >= CALM_SECONDS:
                longest.present(frame)
            self._session.announce()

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

    def _splitter(self, orientation: Qt.Orientation) -> QSplitter:
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=9)
        splitter.splitterMoved.connect(self._remember_sizes)
        return splitter

    def _arrange(self, arrangement: Arrangement) -> None:
        self._arrangement, rows = arrangement, arrangement.rows
        for card in self._cards.values():
            card.hide()
        for place, splitter in enumerate(self._rows):
            splitter.setVisible(place < len(rows))
        for splitter, (_, views) in zip(self._rows, rows, strict=False):
            for place, view in enumerate(views):
                if view not in self._cards:
                    self._cards[view] = Card(view, self._session)
                splitter.insertWidget(place, self._cards[view])
                self._cards[view].show()
        usual = [[height for height, _ in rows], *(list(views.values()) for _, views in rows)]
        for place, (splitter, shares) in enumerate(zip((self._page, *self._rows), usual, strict=False)):
            own = self._preferences.splitters.get(f"{arrangement.name} {place}", [])
            splitter.setSizes([100 * share for share in (own if len(own) == len(shares) else shares)])

    def _remember_sizes(self) -> None:
        for place, splitter in enumerate((self._page, *self._rows)):
            sizes = [size for size in splitter.sizes() if size]
            self._preferences.splitters[f"{self._arrangement.name} {place}"] = sizes
