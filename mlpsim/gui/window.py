"""The main window: it places the parts, and refreshes them when the session changes."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QWidget

from mlpsim.experiment.workspace import Workspace
from mlpsim.gui import theme
from mlpsim.gui.app.layout import WindowLayout
from mlpsim.gui.app.lecture import LINE_SCALE, Lecture, lecture_zoom
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.builder.panel import Builder
from mlpsim.gui.files.exports import Exports
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.guide.caption import StepCaption
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.guide.panel import GuidePanel
from mlpsim.gui.guide.spotlight import Spotlight
from mlpsim.gui.messages import NoticeBar, StatusLine
from mlpsim.gui.run_bar import RunBar
from mlpsim.gui.session import Session
from mlpsim.gui.tabs import Tabs
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.widgets import column, dropped_paths, rescale_layouts, row

_USUAL_SIZE = QSize(1366, 768)
_LEAST_SIZE = QSize(680, 380)


class Window(QMainWindow):
    """Holds the session and all parts but the menus, which `open_window` adds."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        theme.apply(self._is_dark(), self.preferences.zoom, styled=False)
        self.session = Session(workspace, self)
        self.session.trainer.speed = self.preferences.speed
        self.lecture = Lecture(self)
        self.guide = Guide(self.session, self.preferences)
        self.files = Files(self.session, self.guide, self.preferences, self)
        self.exports = Exports(self.session, self.guide, self.files.dialogs)
        self.study_controller = StudyController(self.session, self.files.dialogs)
        self.run_bar = RunBar(self.session)
        self.builder = Builder(self.session, self.files)
        self.notice = NoticeBar(self.session)
        self.tabs = Tabs(self.session, self.preferences, self.notice)
        self.status = StatusLine(self.session)
        self.panel = GuidePanel(self.session, self.guide, self.exports)
        self.caption = StepCaption(self.guide)
        self._may_close = self._interrupted = False

        self.parts = WindowLayout(
            self.run_bar, self.builder, self.tabs, self.guide, self.lecture, self.preferences
        )
        self._state_before_lecture = Qt.WindowState.WindowNoState

        # Whatever the parts need, the window keeps the size that it is given. The tabs scroll if they must.
        center, scroll = QWidget(), QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        center.setMinimumSize(1, 1)
        scroll.setWidget(self.tabs)
        middle = row(self.builder, scroll, self.panel, spacing=0, grow=scroll)
        above = self.run_bar, self.parts.strip
        column(*above, middle, self.caption, self.status, on=center, spacing=0, grow=middle)
        self.setCentralWidget(center)
        self.spotlight = Spotlight(center, self.builder)
        center.setFocus()
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            self._take_first_size()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_colors)
        self.session.changed.connect(self.refresh)
        self.parts.changed.connect(self.refresh)
        self.lecture.toggled.connect(self._follow_lecture)
        self.refresh()
        self.set_look()

    def refresh(self) -> None:
        workspace = self.session.workspace
        name = workspace.path.name if workspace.path else self.session.frame.problem.dataset.title
        self.setWindowTitle(f"{name}[*] – mlpsim")
        is_modified = workspace.unsaved and workspace.path is not None
        if is_modified != self.isWindowModified():  # Qt would send the title to the window system each time
            self.setWindowModified(is_modified)
        self.tabs.grid.set_guided(self.guide.player is not None)
        for part in (self.run_bar, self.builder, self.notice, self.tabs, self.panel):
            part.refresh()
        self.status.refresh(shows_network=not self.tabs.has_own_run)
        self.caption.refresh(self.lecture.active and "caption" in self.preferences.pinned)
        self._share_out_room()
        player = self.guide.player
        self.spotlight.point_at(self.guide.spotlight, player and player.step)
        for controls in (self.run_bar, self.parts.strip, self.builder, self.tabs):
            controls.setEnabled(not self.guide.setting_up)  # what was done to them would be thrown away

    def set_look(self, **changes: float | bool | None) -> None:
        for name, value in changes.items():
            setattr(self.preferences, name, value)
        zoom = self.preferences.zoom
        if self.lecture.active:
            zoom = self.preferences.lecture_zoom or lecture_zoom(self.screen().size())
        room = self.screen().availableSize().expandedTo(self.size())
        zoom = min(zoom, theme.largest_zoom(room, _LEAST_SIZE))
        theme.line_scale = LINE_SCALE if self.lecture.active else 1.0
        is_rescaled = zoom != theme.zoom
        theme.apply(self._is_dark(), zoom)
        if is_rescaled:
            rescale_layouts(self)
        self.setMinimumSize((_LEAST_SIZE * zoom).boundedTo(self.screen().availableSize() * 0.9))
        self._share_out_room()
        if changes:
            self.preferences.save()

    def set_zoom(self, zoom: float | None) -> None:
        """Set the zoom, or with None the usual one. A lecture has a zoom of its own."""
        if self.lecture.active:
            self.set_look(lecture_zoom=zoom)
        else:
            self.set_look(zoom=zoom or 1.0)

    def zoom_by(self, steps: int) -> None:
        place = min(range(len(theme.ZOOMS)), key=lambda i: abs(theme.ZOOMS[i] - theme.zoom)) + steps
        self.set_zoom(theme.ZOOMS[min(max(place, 0), len(theme.ZOOMS) - 1)])

    def toggle_maximized_view(self) -> None:
        """Maximize the view that has the focus, or else the one under the pointer, or else the first."""
        cards, focused = list(self.tabs.cards.values()), self.focusWidget()
        with_focus = [card for card in cards if focused and card.isAncestorOf(focused)]
        pointed_at = [card for card in cards if card.underMouse()]
        if candidates := with_focus or pointed_at or cards:
            self.tabs.grid.toggle_maximized(candidates[0].name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Let an Escape that no view or control has used restore the views, or else end the lecture."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.tabs.grid.maximized:
            self.toggle_maximized_view()
        else:
            self.lecture.set_active(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_out_room()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.files.open(dropped_paths(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.files.unless_work_is_lost(self.close_without_asking)
        if not self._may_close:
            event.ignore()
            return
        self.guide.leave()
        if not self.lecture.active:
            self._remember_geometry()
        self.preferences.speed = self.session.trainer.speed
        self.preferences.save()
        self.hide()  # the threads may take a moment to end
        self.study_controller.close()
        self.session.close()
        self.files.autosave.close(keep=self._interrupted)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def interrupt(self) -> None:
        """Close on Ctrl+C in a terminal, where nobody may be there. The next launch offers the work."""
        self._interrupted = True
        self.session.trainer.pause()
        self.files.autosave.save()
        self.close_without_asking()

    def _share_out_room(self) -> None:
        self.parts.refresh(self.width() - (0 if self.panel.isHidden() else self.panel.sizeHint().width()))
        is_busy = self.session.tasks.current is not None
        self.status.setVisible(not self.lecture.active or "status" in self.parts.pinned or is_busy)

    def _follow_lecture(self, active: bool) -> None:
        if active:
            self._remember_geometry()
            self._state_before_lecture = self.windowState()
        self.menuBar().setVisible(not active)
        self.panel.set_lecturing(active)
        self.set_look()
        self.setWindowState(Qt.WindowState.WindowFullScreen if active else self._state_before_lecture)
        self.setFocus()  # or Qt would pass it on from a control that is hidden
        self.refresh()

    def _remember_geometry(self) -> None:
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()

    def _is_dark(self) -> bool:
        dark = self.preferences.dark
        return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if dark is None else dark

    def _take_first_size(self) -> None:
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_USUAL_SIZE))
        if room.height() < _USUAL_SIZE.height() + 40 and QGuiApplication.platformName() != "offscreen":
            self.setWindowState(Qt.WindowState.WindowMaximized)  # or the title bar pushes it off the screen

    def _follow_system_colors(self) -> None:
        self.set_look()
