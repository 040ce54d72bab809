"""Finds out whether a window can open. Qt aborts when it cannot, so this runs first and never imports Qt."""

import ctypes
import os
import sys
from pathlib import Path

# The system libraries that Qt's wheels link to, with the Debian package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
XCB_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

_ADVICE = (
    "Start mlpsim from a desktop, or log in with `ssh -X` if this computer is remote.\n"
    "`mlpsim train` works without a window; see `mlpsim --help`."
)
_NO_DISPLAY = f"There is no display to open the window on.\n{_ADVICE}"


def display_problem() -> str | None:
    """Return None if a window can open, or else a message that says what to do."""
    if sys.platform != "linux":
        return None
    # Qt tries each platform of a list such as "wayland;xcb", and takes the first that works.
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    problem = None
    for platform in (chosen or "wayland;xcb").lower().split(";"):
        if platform.startswith("wayland"):
            found = _wayland_problem()
        elif platform.startswith("xcb"):
            found = _xcb_problem()
        else:  # offscreen, vnc and the like need no display.
            found = _library_problem({})
        if found is None:
            return None
        # A missing display says less than whatever is wrong with one that is there.
        if problem is None or found != _NO_DISPLAY:
            problem = found
    if chosen and problem == _NO_DISPLAY:
        return f"{problem}\nQT_QPA_PLATFORM allows only {chosen}; on a desktop, try unsetting it."
    return problem


def _wayland_problem() -> str | None:
    name = os.environ.get("WAYLAND_DISPLAY")
    if not name:
        return _NO_DISPLAY
    if not os.access(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name), os.W_OK):
        return f"mlpsim cannot connect to the display (WAYLAND_DISPLAY={name}).\n{_ADVICE}"
    return _library_problem(WAYLAND_LIBRARIES)


def _xcb_problem() -> str | None:
    name = os.environ.get("DISPLAY")
    if not name:
        return _NO_DISPLAY
    if problem := _library_problem(XCB_LIBRARIES):
        return problem
    if not _x_server_answers():
        return f"mlpsim cannot connect to the display (DISPLAY={name}).\n{_ADVICE}"
    return None


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server resets when its last client leaves, and could turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _library_problem(platform_libraries: dict[str, str]) -> str | None:
    libraries = QT_LIBRARIES | platform_libraries
    missing = [name for name in libraries if not _loads(name)]
    if not missing:
        return None
    return (
        f"The window needs system libraries that are missing: {', '.join(missing)}.\n"
        "On Debian or Ubuntu, install them with:\n"
        f"    sudo apt install {' '.join(libraries[name] for name in missing)}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
