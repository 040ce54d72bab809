"""The menu bar, which holds every command."""

import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from mlpsim.data.download import CMU_FACES
from mlpsim.experiment.setup.presets import presets
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.app.focus import go_to_pane
from mlpsim.gui.app.help import GLOSSARY, KEYS, MANUAL, PAGE_KEYS, open_help
from mlpsim.gui.files.autosave import saved_time
from mlpsim.gui.files.figures import Size
from mlpsim.gui.guide.menu import fill_walkthroughs_menu
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.window import Window
from mlpsim.walkthroughs.course import TOUR, course

Key = QKeySequence.StandardKey
_DESCRIPTION_LENGTH = 70  # characters on a line of a menu


class Menus(QObject):
    """Gives a window its menus, and keeps their entries enabled and checked as the session changes."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._updates: list[Callable[[], None]] = []
        self._view_menu = QMenu(window)
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_run(bar.addMenu("&Run"))
        self._fill_view(bar.addMenu("&View"))
        self.walkthroughs = bar.addMenu("&Walkthroughs")
        self.walkthroughs.setToolTipsVisible(True)
        self.walkthroughs.aboutToShow.connect(partial(fill_walkthroughs_menu, self.walkthroughs, window))
        self.walkthroughs.addAction("…")  # macOS hides an empty menu, and filling it would slow the launch
        self._fill_help(bar.addMenu("&Help"))
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._show_context_menu)
        window.run_bar.walkthroughs_clicked.connect(self._drop_down_walkthroughs)
        window.session.changed.connect(self.refresh)
        self._add_clicker_keys()
        self.refresh()

    def refresh(self) -> None:
        for update in self._updates:
            update()

    def _add(
        self,
        menu: QMenu,
        text: str,
        command: Callable[[], object],
        *keys: str | Key,
        enabled: Callable[[], bool] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(list(dict.fromkeys(each for key in keys for each in _sequences(key))))
        if keys:
            self._window.addAction(action)  # so that its keys work in a lecture, which hides the menu bar
        action.triggered.connect(lambda: self._session.attempt(command))
        if enabled:
            self._updates.append(lambda: action.setEnabled(enabled()))
        return action

    def _add_switch(self, menu: QMenu, key: str) -> None:
        session, control = self._session, Display.controls()[key]
        action: QAction = self._add(menu, control.label, lambda: session.show({key: action.isChecked()}))
        action.setCheckable(True)
        action.setToolTip(control.help)
        self._updates.append(lambda: action.setChecked(getattr(session.frame.display, key)))
        menu.setToolTipsVisible(True)

    def _fill_file(self, menu: QMenu) -> None:
        files = self._window.files
        self._add(menu, "&Open project…", files.choose_project, Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._fill_recent(recent))
        self._add(menu, "Open a &folder of images…", files.choose_folder, "Ctrl+Shift+O")
        self._add(menu, "Open &data files…", files.choose_files, "Ctrl+D")
        self._add(menu, "&Import with a preview…", files.choose_import, "Ctrl+I")
        self._add(menu, "Type a &new table…", files.imports.type_table, Key.New)
        self._add(menu, "Download the &CMU faces", lambda: files.open_named(CMU_FACES))
        self._fill_presets(menu.addMenu("&Presets"))
        menu.addSeparator()
        self._add(menu, "&Save project", files.save, Key.Save)
        self._add(menu, "Save project &as…", lambda: files.save(ask_where=True), Key.SaveAs, "Ctrl+Shift+S")
        self._add(menu, "&Export weights…", self._window.exports.weights, "Ctrl+E")
        self._fill_export(menu.addMenu("E&xport more"))
        self._add(menu, "Save a repor&t…", self._window.exports.report)
        views = menu.addMenu("Co&llect a view")
        views.aboutToShow.connect(lambda: self._fill_views(views, self._window.exports.collect))
        self._add(menu, "Collected fi&gures…", self._window.exports.show_collection, "Ctrl+Shift+F")
        self._add(menu, "Ans&wer new examples…", files.models.choose_examples)
        self._add(menu, "Answer a folder…", files.models.choose_folder_of_examples)
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_presets(self, menu: QMenu) -> None:
        subjects: dict[str, QMenu] = {}
        for name, preset in presets().items():
            if preset.subject not in subjects:
                subjects[preset.subject] = menu.addMenu(preset.subject)
            submenu = subjects[preset.subject]
            self._add(submenu, preset.title, partial(self._session.load_preset, name))
            for line in textwrap.wrap(preset.about, _DESCRIPTION_LENGTH, break_on_hyphens=False):
                submenu.addAction(f"     {line}").setEnabled(False)  # native menus can show a gray line
            submenu.addSeparator()

    def _fill_export(self, menu: QMenu) -> None:
        exports, workspace = self._window.exports, self._session.workspace
        views = menu.addMenu("A &view as a picture")
        views.aboutToShow.connect(lambda: self._fill_views(views, exports.picture))
        self._add(menu, "&Contact sheet of the units…", exports.contact_sheet)
        gif = self._add(menu, "The learning as a &GIF…", exports.animation)
        self._updates.append(lambda: gif.setEnabled(workspace.run.state.epoch > 0))
        self._add(menu, "&History as CSV…", exports.history)
        self._add(menu, "&Predictions as CSV…", exports.predictions)

    def _fill_views(self, menu: QMenu, command: Callable[[str, Size], object]) -> None:
        menu.clear()
        for card in self._window.tabs.cards.values():
            self._add(menu, card.title.text(), partial(command, card.name, _size_of(card)))

    def _show_context_menu(self, point: QPoint) -> None:
        menu, widget = self._view_menu, self._window.childAt(point)
        menu.clear()
        if widget is None:
            return
        if name := self._window.parts.pinnable_at(widget):
            is_pinned = name in self._window.preferences.pinned
            pin = self._add(
                menu, "&Pin for lectures", partial(self._window.parts.set_pinned, name, not is_pinned)
            )
            pin.setCheckable(True)
            pin.setChecked(is_pinned)
        for card in self._window.tabs.cards.values():
            if card.isAncestorOf(widget):
                self._fill_card_menu(menu, card)
        if not menu.isEmpty():
            menu.popup(self._window.mapToGlobal(point))

    def _fill_card_menu(self, menu: QMenu, card: Card) -> None:
        exports, grid = self._window.exports, self._window.tabs.grid
        self._add(menu, "&Copy the picture", partial(exports.copy, card.name, _size_of(card)))
        self._add(menu, "&Save as a picture…", partial(exports.picture, card.name, _size_of(card)))
        self._add(menu, "&Add to the collected figures", partial(exports.collect, card.name, _size_of(card)))
        menu.addSeparator()
        self._add(
            menu, "&Restore" if grid.maximized else "&Maximize", partial(grid.toggle_maximized, card.name)
        )
        self._add(menu, "&Hide this view", partial(grid.toggle_shown, card.name)).setEnabled(
            len(grid.chosen) > 1
        )

    def _drop_down_walkthroughs(self, top_right: QPoint) -> None:
        self.walkthroughs.popup(top_right - QPoint(self.walkthroughs.sizeHint().width(), 0))

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.preferences.recent:
            self._add(menu, str(path).replace("&", "&&"), partial(self._window.files.open, [path]))
        for work in self._session.workspace.set_aside:
            text = f"Set aside: {work.title}".replace("&", "&&")
            self._add(menu, text, partial(self._window.files.return_to, work))
        for each in self._window.files.autosave.left_behind:
            self._add(menu, f"Unsaved work of {saved_time(each)}", partial(self._window.files.recover, each))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _fill_edit(self, menu: QMenu) -> None:
        workspace = self._session.workspace
        self._add(menu, "&Undo", workspace.undo, Key.Undo, enabled=lambda: workspace.can_undo)
        self._add(menu, "&Redo", workspace.redo, Key.Redo, enabled=lambda: workspace.can_redo)
        menu.addSeparator()
        views = menu.addMenu("&Copy a view")
        views.aboutToShow.connect(lambda: self._fill_views(views, self._window.exports.copy))
        self._add(menu, "&Paste a table…", self._window.files.imports.paste_table, Key.Paste)
        self._add(menu, "Review or edit the &data…", self._window.files.imports.review, "Ctrl+Shift+I")

    def _fill_run(self, menu: QMenu) -> None:
        session, workspace = self._session, self._session.workspace
        self._add(
            menu, "&Train or pause", self._run_command("train", session.train_or_pause), "F5", "Ctrl+Return"
        )
        self._add(menu, "&Step", self._run_command("step", session.step), "F6", "Ctrl+.")
        step_one = partial(session.step, one_example=True)
        self._add(menu, "Step one e&xample", step_one, "Shift+F6", "Ctrl+,", enabled=self._shows_network)
        self._add(menu, "&Restart", self._run_command("restart", workspace.restart), "Shift+F5", "Ctrl+R")
        self._add(menu, "New &weights", workspace.new_weights, "Ctrl+Shift+R", enabled=self._shows_network)
        text, return_to_end = "Return to the &end of the run", partial(workspace.rewind, None)
        self._add(menu, text, return_to_end, "Ctrl+End", enabled=lambda: workspace.project.is_rewound)
        menu.addSeparator()
        open_form = partial(session.show, {"tab": "train", "change_form": True})
        self._add(menu, "&Compare with a change…", open_form, "Ctrl+K")
        menu.addSeparator()
        for key in ("what_if", "diagnose"):
            self._add_switch(menu, key)
        menu.addSeparator()
        self._add(menu, "Re&veal the test score", workspace.look_at_test, enabled=self._is_test_sealed)

    def _run_command(self, name: str, usual: Callable[[], object]) -> Callable[[], object]:
        """Return a command that acts on what the tab in front plays, or else on the network."""

        def command() -> object:
            bar = self._window.tabs.bar
            return (bar.run_commands.get(name, usual) if bar else usual)()

        return command

    def _shows_network(self) -> bool:
        return not self._window.tabs.has_own_run

    def _is_test_sealed(self) -> bool:
        frame = self._session.frame
        return len(frame.problem.parts["test"]) > 0 and not frame.test_score

    def _fill_view(self, menu: QMenu) -> None:
        window, workspace = self._window, self._session.workspace
        for number, (name, title) in enumerate(Display.controls()["tab"].choices.items(), start=1):
            self._add(menu, f"{title} tab", partial(workspace.show, {"tab": name}), f"Ctrl+{number}")
        menu.addSeparator()
        self._add_layout(menu)
        menu.addSeparator()
        self._add_navigation(menu.addMenu("&Go to"))
        menu.addSeparator()
        self._add(menu, "Zoom &in", lambda: window.zoom_by(1), Key.ZoomIn, "Ctrl+=")
        self._add(menu, "Zoom &out", lambda: window.zoom_by(-1), Key.ZoomOut)
        self._add(menu, "&Actual size", lambda: window.set_zoom(None), "Ctrl+0")
        menu.addSeparator()
        looks = QActionGroup(menu)
        for title, dark in (("Colors of the &system", None), ("&Light", False), ("&Dark", True)):
            action = self._add(menu, title, partial(window.set_look, dark=dark))
            action.setCheckable(True)
            action.setChecked(window.preferences.dark == dark)
            looks.addAction(action)

    def _add_layout(self, menu: QMenu) -> None:
        window, lecture = self._window, self._window.lecture
        self._add(menu, "&Maximize or restore a view", window.toggle_maximized_view, "F9", "Ctrl+Shift+M")
        views = menu.addMenu("&Views of this tab")
        views.aboutToShow.connect(lambda: window.tabs.views_button.fill(views))
        self._add(menu, "Show or &hide the settings", window.parts.toggle_builder, "Ctrl+B")
        self._add(menu, "L&ecture mode", lambda: lecture.set_active(not lecture.active), "F11", "Ctrl+L")
        self._add(menu, "&Pin controls for lectures…", window.parts.choose_pins)

    def _add_navigation(self, menu: QMenu) -> None:
        window, panel = self._window, self._window.panel
        panes = window.run_bar, window.parts.strip, window.builder, window.tabs, panel

        def is_guided() -> bool:
            return window.guide.player is not None

        self._add(menu, "&Next pane", partial(go_to_pane, panes, 1), "F7")
        self._add(menu, "&Previous pane", partial(go_to_pane, panes, -1), "Shift+F7")
        self._add(menu, "Next step of the &walkthrough", panel.next.click, "F8", enabled=is_guided)
        self._add(menu, "Step &back in the walkthrough", panel.back.click, "Shift+F8", enabled=is_guided)

    def _add_clicker_keys(self) -> None:
        """Let Page Down and Page Up step through a walkthrough in a lecture. Otherwise they scroll."""
        guide = self._window.guide
        for key, command in (("PgDown", guide.click_forward), ("PgUp", guide.click_back)):
            shortcut = QShortcut(QKeySequence(key), self._window)
            shortcut.activated.connect(partial(self._session.attempt, command))
            shortcut.setEnabled(False)
            self._window.lecture.toggled.connect(shortcut.setEnabled)

    def _fill_help(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&Manual", partial(open_help, window, MANUAL), Key.HelpContents, PAGE_KEYS[MANUAL])
        self._add(menu, "&Keys", partial(open_help, window, KEYS), PAGE_KEYS[KEYS])
        self._add(menu, "&Glossary", partial(open_help, window, GLOSSARY), PAGE_KEYS[GLOSSARY])
        self._add(menu, "Take the &tour", lambda: window.guide.start(course()[TOUR].path))


def _size_of(card: Card) -> Size:
    """Return the size of a view on the screen, or a larger one if that is too small to read."""
    return max(round(card.view.area.width()), 420), max(round(card.view.area.height()), 300)


def _sequences(key: str | Key) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
