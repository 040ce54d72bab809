"""The tabs, and how each arranges its views."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from mlpsim.experiment.codes import is_encoder
from mlpsim.experiment.display import Display
from mlpsim.gui.frame import Frame
from mlpsim.gui.preferences import Preferences
from mlpsim.gui.session import Session
from mlpsim.gui.views.card import Card
from mlpsim.gui.widgets import column

# Rows of views, each with its share of the height and its views' shares of the width.
Arrangement = list[tuple[int, dict[str, int]]]
_ARRANGEMENTS: dict[str, Arrangement] = {
    "train image": [(62, {"network": 59, "error": 41}), (38, {"examples": 73, "confusion": 27})],
    "train plane": [
        (58, {"network": 59, "output": 41}),
        (42, {"error": 42, "examples": 34, "confusion": 24}),
    ],
    "train named": [
        (58, {"network": 52, "weights": 48}),
        (42, {"error": 40, "examples": 35, "confusion": 25}),
    ],
    "train encoder": [(56, {"network": 48, "codes": 52}), (44, {"error": 48, "weights": 52})],
    "data": [(66, {"browser": 100}), (34, {"counts": 55, "skipped": 45})],
}


def _arrangement_name(frame: Frame) -> str:
    kind = "encoder" if is_encoder(frame.run) else frame.kind
    return f"train {kind}" if frame.display.tab == "train" else frame.display.tab


class Tabs(QWidget):
    def __init__(self, session: Session, preferences: Preferences, notice: QWidget) -> None:
        super().__init__()
        self._session, self._preferences = session, preferences
        self._names = list(Display.controls()["tab"].choices)
        self._cards: dict[str, Card] = {}  # each made when it is first shown
        self._shown: tuple[str, Frame | None] = ("", None)
        self._bar = QTabBar(expanding=False)
        self._bar.setObjectName("tab")
        self._bar.setAccessibleName("Tabs")
        for title in Display.controls()["tab"].choices.values():
            self._bar.addTab(title)
        self._bar.currentChanged.connect(lambda index: session.workspace.show({"tab": self._names[index]}))
        self._page = self._splitter(Qt.Orientation.Vertical)
        self._rows = [self._splitter(Qt.Orientation.Horizontal) for _ in range(2)]
        for each in self._rows:
            self._page.addWidget(each)
        layout = column(self._bar, notice, self._page, on=self, spacing=8)
        layout.setContentsMargins(11, 2, 11, 9)
        layout.setStretch(2, 1)

    @property
    def cards(self) -> dict[str, Card]:
        """Those on show."""
        return {name: self._cards[name] for _, views in _ARRANGEMENTS[self._shown[0]] for name in views}

    def refresh(self) -> None:
        frame = self._session.frame
        if frame is self._shown[1]:
            return
        name = _arrangement_name(frame)
        if name != self._shown[0]:
            self._arrange(name)
        self._shown = name, frame
        self._bar.setCurrentIndex(self._names.index(frame.display.tab))
        for card in self.cards.values():
            card.present(frame)

    def _splitter(self, orientation: Qt.Orientation) -> QSplitter:
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=9)
        splitter.splitterMoved.connect(self._remember_sizes)
        return splitter

    def _arrange(self, name: str) -> None:
        for card in self._cards.values():
            card.hide()
        arrangement = _ARRANGEMENTS[name]
        for splitter, (_, views) in zip(self._rows, arrangement, strict=True):
            for place, view in enumerate(views):
                if view not in self._cards:
                    self._cards[view] = Card(view, self._session.workspace)
                splitter.insertWidget(place, self._cards[view])
                self._cards[view].show()
        usual = [[height for height, _ in arrangement], *(list(views.values()) for _, views in arrangement)]
        for place, splitter in enumerate((self._page, *self._rows)):
            shares = self._preferences.splitters.get(f"{name} {place}", usual[place])
            splitter.setSizes([100 * share for share in shares])

    def _remember_sizes(self) -> None:
        for place, splitter in enumerate((self._page, *self._rows)):
            self._preferences.splitters[f"{self._shown[0]} {place}"] = [n for n in splitter.sizes() if n]
