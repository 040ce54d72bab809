"""The Walkthroughs menu: the course in groups, the user's own files, and commands for the open one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from mlpsim.walkthroughs.course import course, listing_of
from mlpsim.walkthroughs.progress import completion_status

if TYPE_CHECKING:
    from mlpsim.gui.window import Window

_WITHOUT_A_GROUP = "More lessons"


def fill_walkthroughs_menu(menu: QMenu, window: "Window") -> None:
    """Fill the menu anew, with the student's progress as it is now."""
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
    groups: dict[str, dict[Path, str]] = {}
    for number, entry in enumerate(course().values(), start=1):
        listing = listing_of(entry.path)
        groups.setdefault(listing.group or _WITHOUT_A_GROUP, {})[entry.path] = f"{number}  {listing.title}"
    for group, titles in groups.items():
        done = sum(completion_status(path) == "done" for path in titles)
        submenu = QMenu(f"{_literal(group)}\t{done} of {len(titles)} done", menu)
        menu.addMenu(submenu)
        for path, title in titles.items():
            _add_walkthrough(submenu, window, path, title)
            submenu.addSeparator()
    menu.addSeparator()
    for path in filter(Path.is_file, window.preferences.walkthroughs):
        _add_walkthrough(menu, window, path, f"{listing_of(path).title} ({path.name})")
    menu.addSeparator()
    _add_command(menu, window, "&Open a walkthrough…", window.files.choose_walkthrough)
    if window.guide.player:
        _add_command(menu, window, "Save the &hand-in…", window.panel.hand_in)
        _add_command(menu, window, "&Begin this one afresh…", window.panel.begin_afresh)
        _add_command(menu, window, "&Leave the walkthrough", window.guide.leave)


def _add_walkthrough(menu: QMenu, window: "Window", path: Path, title: str) -> None:
    """Add an entry that opens a walkthrough, and its summary as a gray line, which native menus can show."""
    text = f"{_literal(title)}\t{completion_status(path)}"
    _add_command(menu, window, text, partial(window.guide.start, path))
    if summary := listing_of(path).summary:
        menu.addAction(f"     {_literal(summary)}").setEnabled(False)


def _add_command(menu: QMenu, window: "Window", text: str, command: Callable[[], object]) -> None:
    menu.addAction(text).triggered.connect(lambda: window.session.attempt(command))


def _literal(text: str) -> str:
    """Return a text in which Qt takes no ampersand for the mark of a shortcut."""
    return text.replace("&", "&&")
