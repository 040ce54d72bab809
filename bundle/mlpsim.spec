"""Tells PyInstaller how to make the bundle. `build.py` runs it."""

import sys
from importlib.metadata import version
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import notices
from icon import write_icon

work = Path(workpath)
icon = write_icon(work / "icon.png")

found = Analysis(
    ["start.py"],
    hiddenimports=contents.modules_imported_by_name(),
    datas=[*contents.data_files(), (Path(DISTPATH, "kernels"), "mlpsim/network/kernels/precompiled")],
    excludes=contents.UNUSED_MODULES,
    # The kernels' cache goes by their source, and the Python export quotes the face detector's.
    module_collection_mode={"mlpsim": "pyz+py"},
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES_TO_TAKE)
binaries = contents.without_unused(found.binaries)
datas = contents.without_unused(found.datas)
notices.write_notices([*found.pure, *binaries], Path(DISTPATH) / notices.FILE_NAME)

modules = PYZ(found.pure)
window = EXE(modules, found.scripts, exclude_binaries=True, name="mlpsim-window", console=False, icon=icon)
command_line = EXE(modules, found.scripts, exclude_binaries=True, name="mlpsim", console=True, icon=icon)
folder = COLLECT(window, command_line, binaries, datas, name="mlpsim")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="mlpsim.app",
        icon=icon,
        bundle_identifier="org.mlpsim.mlpsim",
        version=version("mlpsim"),
        info_plist={
            "LSBackgroundOnly": False,  # PyInstaller would set it, since one of the programs has a console
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "mlpsim project",
                    "CFBundleTypeExtensions": ["mlpsim"],
                    "CFBundleTypeRole": "Editor",
                },
                {
                    "CFBundleTypeName": "mlpsim lab",
                    "CFBundleTypeExtensions": ["md", "zip"],
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                },
            ],
        },
    )
