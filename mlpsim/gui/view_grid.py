"""Places a page's views in rows, and lets the user put some away or maximize one."""

import time
from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from mlpsim.experiment.project import Project
from mlpsim.experiment.view_options.rows import reduced_to, views_in, wrapped_to
from mlpsim.gui import theme
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.frame import Frame
from mlpsim.gui.pages.page import Arrangement
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import DRAG
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.widgets import Button, column, named

CALM_SECONDS = 0.2
NO_VIEWS = Arrangement("", [])
_READABLE_WIDTH = 235  # of a view
_READABLE_HEIGHT = 205  # of a row
_WIDE_ASPECT_RATIO = 1.4


def _rewound_epoch(project: Project) -> int | None:
    """Return the earlier epoch that is on show, or None if the run is shown as it is."""
    return project.run.state.epoch if project.future else None


class ViewGrid(QWidget):
    """The cards of the page in front.

    Which of them are on show is decided by the maximized view, or else by the display option `views`, or else
    by the views that the user has hidden from this arrangement, which are kept in the preferences.
    """

    rearranged = Signal()  # by the user

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self._session, self._preferences = session, preferences
        self._cards: dict[str, Card] = {}  # each is made when it is first needed
        self._offered = self._placed = NO_VIEWS
        self._frame = session.frame
        self._added: set[str] = set()  # the views that the page has gained since `views` was set
        self.maximized: str | None = None
        self.is_guided = False  # a walkthrough's steps may need views that the user has hidden
        self._pinned: Collection[str] | None = None
        self._before_click = self._frame, False  # the frame, and whether it was training
        self._splitter = self._make_splitter(Qt.Orientation.Vertical)
        self._rows = list[QSplitter]()
        self._is_wrapped = False  # whether a row had too many views for the width
        column(self._splitter, on=self)

    @property
    def cards(self) -> dict[str, Card]:
        """The cards of the views on show, by id."""
        return {name: self._cards[name] for name in views_in(self._placed.rows)}

    @property
    def offered(self) -> list[str]:
        """The ids of all views of the page, including those that are put away."""
        return views_in(self._offered.rows)

    @property
    def chosen(self) -> list[str]:
        """The ids of the views that are on show while none is maximized. There is always at least one."""
        wanted = self._frame.display.views_of_page
        if wanted is not None:
            chosen = [name for name in self.offered if name in wanted or name in self._added]
        elif self.is_guided:
            chosen = self.offered
        else:
            hidden = self._preferences.hidden_views.get(self._offered.name, [])
            chosen = [name for name in self.offered if name not in hidden]
        return chosen or self.offered

    def title_of(self, name: str) -> str:
        """Return the title that a view has for the current frame, even if it is put away."""
        card = self._card(name)
        if name not in self.cards or card.frame is None:
            card.present(self._frame)
        return card.title.text()

    def offer(self, arrangement: Arrangement, frame: Frame) -> None:
        """Take the arrangement of the page in front. A maximized view stays so while the page has it."""
        if frame.display.page != self._frame.display.page or self.maximized not in views_in(arrangement.rows):
            self._set_maximized(None)
        self._note_added_views(arrangement, frame)
        self._offered, self._frame = arrangement, frame
        self._place()

    def begin_step(self) -> None:
        """Show the views that a walkthrough's new step asks for, whatever was on show in the last one."""
        self._added = set()
        self._set_maximized(None)
        self._place()

    def set_guided(self, is_guided: bool) -> None:
        if is_guided != self.is_guided:
            self.is_guided = is_guided
            self._place()

    def choose(self, names: list[str]) -> None:
        """Show these views of the page, and put the others away."""
        if not names:
            return
        self._added = set()
        self._set_maximized(None)
        if self.is_guided or self._frame.display.views_of_page is not None:
            self._session.show({"views": None if set(names) == set(self.offered) else names})
        if not self.is_guided:
            hidden = [name for name in self.offered if name not in names]
            self._preferences.hidden_views[self._offered.name] = hidden
        self._place()
        self.rearranged.emit()

    def toggle_shown(self, name: str) -> None:
        """Put a view away or bring it back. The last view of a page stays."""
        chosen = self.chosen
        self.choose([each for each in chosen if each != name] if name in chosen else [*chosen, name])

    def toggle_maximized(self, name: str) -> None:
        """Give all the room to the view, or return from the one that is maximized."""
        self._set_maximized(None if self.maximized else name)
        self._place()
        self.rearranged.emit()
        if name in self.cards:
            self.cards[name].view.setFocus()

    def present(self, frame: Frame) -> None:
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

    def show_only(self, pinned: Collection[str] | None) -> None:
        """Show only the pinned ones of the views' options, or with None all."""
        if pinned != self._pinned:
            self._pinned = pinned
            for card in self._cards.values():
                card.show_only(pinned)

    def minimumSizeHint(self) -> QSize:
        """Return the least room in which the views can be read. With less, the tab scrolls."""
        count = len(self._placed.rows)
        height = theme.px(_READABLE_HEIGHT) * (count if self._is_wrapped else min(count, 2))
        # The width is left open, since the rows wrap once it is too small for them.
        return QSize(theme.px(_READABLE_WIDTH), max(height, super().minimumSizeHint().height()))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Maximize a view on a double-click, unless the view has its own use for one at that place."""
        if not isinstance(event, QMouseEvent) or event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonPress:
            self._session.refresh_frame()
            self._before_click = self._session.frame, self._session.trainer.running
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            card = watched.parent()
            if isinstance(card, Card) and not card.view.takes_double_click(event.position()):
                self._take_back_click()
                self.toggle_maximized(card.name)
                return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        if theme.is_restyling:  # moving a card to another row would destroy its splitter's handle
            QTimer.singleShot(0, self, self._place)
        else:
            self._place()

    def _note_added_views(self, arrangement: Arrangement, frame: Frame) -> None:
        """Let a view appear that the user has just called up, as by Break down, although `views` omits it."""
        wanted, old = frame.display.views_of_page, self._frame.display
        added = set(views_in(arrangement.rows)) - set(self.offered)
        if wanted is None or (wanted, frame.display.page) != (old.views_of_page, old.page):
            self._added = set()
        elif added.isdisjoint(wanted):
            self._added |= added

    def _set_maximized(self, name: str | None) -> None:
        if self.maximized:
            self._card(self.maximized).show_maximized(False)
        if name:
            self._card(name).show_maximized(True)
        self.maximized = name

    def _take_back_click(self) -> None:
        """Undo the rewinding or filtering that the first half of a double-click has caused."""
        (before, was_training), session = self._before_click, self._session
        workspace = session.workspace
        workspace.filter_examples(before.example_filter)
        is_rewinding = workspace.sought is not None or session.tasks.is_busy(DRAG)
        has_rewound = workspace.revision != before.revision and _rewound_epoch(workspace.project) is not None
        if is_rewinding or has_rewound:
            session.tasks.cancel_key(DRAG)
            workspace.rewind(_rewound_epoch(before.project))
            if was_training:
                session.trainer.train()
        session.refresh_frame()

    def _card(self, name: str) -> Card:
        if name not in self._cards:
            card = self._cards[name] = Card(name, self._session)
            card.setParent(self)
            card.show_only(self._pinned)
            card.view_added.connect(lambda view: view.installEventFilter(self))
            card.maximize_toggled.connect(self.toggle_maximized)
        return self._cards[name]

    def _place(self) -> None:
        """Place the cards that should be on show, unless they are in place already."""
        kept = [self.maximized] if self.maximized else self.chosen
        unwrapped = reduced_to(self._offered.rows, kept, self._is_wide())
        rows = wrapped_to(unwrapped, max(self.width() // theme.px(_READABLE_WIDTH), 2))
        self._is_wrapped = rows != unwrapped
        name = self._offered.name
        if rows != self._offered.rows:
            name += f": {' '.join(views_in(rows))} in {len(rows)}"
        if (arrangement := Arrangement(name, rows)) != self._placed:
            self._arrange(arrangement)

    def _is_wide(self) -> bool:
        """Return whether two views have more room side by side, or could not be read above each other."""
        width, height = self.width(), self.height()
        return width > _WIDE_ASPECT_RATIO * height or height <= 2 * theme.px(_READABLE_HEIGHT)

    def _arrange(self, arrangement: Arrangement) -> None:
        self._placed, rows = arrangement, arrangement.rows
        for name, card in self._cards.items():
            if name not in views_in(rows):
                card.hide()
        while len(self._rows) < len(rows):
            self._rows.append(self._make_splitter(Qt.Orientation.Horizontal))
            self._splitter.addWidget(self._rows[-1])
        for place, splitter in enumerate(self._rows):
            splitter.setVisible(place < len(rows))
        for splitter, (_, views) in zip(self._rows, rows, strict=False):
            for place, view in enumerate(views):
                card = self._card(view)
                splitter.insertWidget(place, card)
                if card.frame is not self._frame:  # it must not be painted with an old one
                    card.present(self._frame)
                card.show()
        # A row whose cards were all hidden has shrunk to nothing, and must grow before it is painted.
        for splitter in (*self._rows, self._splitter):
            splitter.refresh()
        usual = [[height for height, _ in rows], *(list(views.values()) for _, views in rows)]
        for place, (splitter, shares) in enumerate(zip((self._splitter, *self._rows), usual, strict=False)):
            own = self._preferences.splitters.get(f"{arrangement.name} {place}", [])
            splitter.setSizes([100 * share for share in (own if len(own) == len(shares) else shares)])
        self.updateGeometry()

    def _make_splitter(self, orientation: Qt.Orientation) -> QSplitter:
        splitter = QSplitter(orientation, childrenCollapsible=False)
        splitter.splitterMoved.connect(self._remember_sizes)
        return splitter

    def _remember_sizes(self) -> None:
        for place, splitter in enumerate((self._splitter, *self._rows)):
            sizes = [size for size in splitter.sizes() if size]
            self._preferences.splitters[f"{self._placed.name} {place}"] = sizes


class ViewsButton(Button):
    """Opens a menu of the page's views, and says how many of them are put away."""

    def __init__(self, grid: ViewGrid, name: str) -> None:
        super().__init__("Views", autoDefault=False)
        self.setProperty("role", "chip")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        named(self, name, about="Hides views of this tab, or brings them back.")
        self._grid = grid
        self.views_menu = QMenu(self)
        self.clicked.connect(self._open_menu)

    def refresh(self) -> None:
        offered, chosen = len(self._grid.offered), len(self._grid.chosen)
        self.setText("Views" if chosen == offered else f"Views: {chosen} of {offered}")
        self.setEnabled(offered > 0)

    def fill(self, menu: QMenu) -> None:
        """Give a menu an entry for each view, and one that shows them all."""
        grid = self._grid
        menu.clear()
        for name in grid.offered:
            action = menu.addAction(grid.title_of(name).replace("&", "&&"), partial(grid.toggle_shown, name))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in grid.chosen)
            action.setEnabled(grid.chosen != [name])
        menu.addSeparator()
        show_all = menu.addAction("Show &all views", lambda: grid.choose(grid.offered))
        show_all.setEnabled(grid.chosen != grid.offered)

    def _open_menu(self) -> None:
        self.fill(self.views_menu)
        self.views_menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
