"""Says which modules and files go into a bundle, and which are left out because they are never loaded."""

import re
from collections.abc import Iterable

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# PyInstaller's entry for a file: its place in the bundle, its source, and its kind.
Entry = tuple[str, str, str]

_UNUSED_SCIPY = "cluster datasets fft fftpack integrate interpolate io odr optimize signal spatial stats"
_UNUSED_SKIMAGE = (
    "draw filters future graph io measure metrics morphology registration restoration segmentation"
)
UNUSED_MODULES = [
    *(f"scipy.{name}" for name in f"{_UNUSED_SCIPY} ndimage sparse".split()),
    *(f"skimage.{name}" for name in _UNUSED_SKIMAGE.split()),
    *(f"PySide6.Qt{name}" for name in ("Network", "DBus", "UiTools", "PrintSupport")),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "onnx.backend", "onnx.reference"),
    *("numba.cuda", "numba.tests", "numba.testing", "numba.pycc"),
    *("imageio", "tifffile", "networkx", "setuptools", "pkg_resources", "tkinter", "sqlite3", "readline"),
]

# Qt's plugins, and the libraries that only they need.
_UNUSED_QT_FILES = re.compile(
    r"Qt6(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs)|opengl32sw|PySide6/(Qt/)?translations/"
    r"|/plugins/(egldeviceintegrations|generic|tls|networkinformation)/"
    r"|/plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhr|vnc)"
    r"|/plugins/imageformats/(lib)?q(icns|pdf|tga|tiff|wbmp|webp)"
    r"|virtualkeyboardplugin|libqgtk3"
)
_UNUSED_DATA = re.compile(r"/tests?/|\.(h|hpp|c|cpp|pxd|lib)$")
# Of a Linux system's own libraries, these are taken along, since a desktop may lack them or have other
# versions. The rest belong to the desktop, and a copy would be at odds with its fonts and graphics drivers.
_XCB_PARTS = ("cursor", "icccm", "image", "keysyms", "render", "shape", "util", "xkb")
LINUX_LIBRARIES_TO_TAKE = [
    *(f"libxcb-{name}*" for name in _XCB_PARTS),
    *(f"lib{name}*" for name in ("xkbcommon", "python", "ssl", "crypto", "ffi", "bz2", "lzma")),
]


def modules_imported_by_name() -> list[str]:
    """Return the modules that PyInstaller cannot find by reading import statements."""
    others = ["mlpsim_resources", "mlpsim_manual", "numba._devicearray", "skimage.data"]
    return [*collect_submodules("mlpsim"), *collect_submodules("chardet"), *others]


def data_files() -> list[tuple[str, str]]:
    """Return the files that are not code, each with its folder in the bundle."""
    packages = ("mlpsim_resources", "mlpsim_manual", "ziamath", "ziafont", "latex2mathml", "chardet")
    files = [file for package in packages for file in collect_data_files(package)]
    files += collect_data_files("skimage.data", includes=["*.xml"])  # the face detector
    return files + copy_metadata("mlpsim", recursive=True)


def without_unused(entries: Iterable[Entry]) -> list[Entry]:
    kept = []
    for entry in entries:
        place = entry[0].replace("\\", "/")
        if not (_UNUSED_QT_FILES.search(place) or _UNUSED_DATA.search(place)):
            kept.append(entry)
    return kept
