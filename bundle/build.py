"""Builds the bundle for the system that it runs on, and prints the path of the archive.

Run it with a Python that has mlpsim[bundle] installed from its wheel. `make app` does so.
"""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).parent
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
WORK = Path("build", f"app-{SYSTEM}").absolute()
NAME = f"mlpsim-{SYSTEM}-{platform.machine().lower().replace('amd64', 'x86_64')}"


def freeze() -> tuple[Path, Path]:
    """Run PyInstaller, and return the folder that users get and the command-line program in it."""
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK / 'work'}", f"--distpath={WORK}"]
    PyInstaller.__main__.run([str(HERE / "mlpsim.spec"), *options])
    folder = WORK / "mlpsim"
    program = folder / "mlpsim"
    if SYSTEM == "macos":  # the application has all that the plain folder has
        shutil.rmtree(folder)
        folder.mkdir()
        program = (WORK / "mlpsim.app").rename(folder / "mlpsim.app") / "Contents/MacOS/mlpsim"
    shutil.move(WORK / "Licenses.txt", folder)
    shutil.copy(HERE / "Read me.txt", folder)
    return folder, program


def pack(folder: Path) -> Path:
    archive = Path("dist", f"{NAME}.tar.xz" if SYSTEM == "linux" else f"{NAME}.zip").absolute()
    archive.parent.mkdir(exist_ok=True)
    if SYSTEM == "linux":
        options = ["--owner=0", "--group=0", "--use-compress-program=xz -T0 -2"]
        subprocess.run(["tar", "-c", *options, "-f", archive, "-C", folder.parent, folder.name], check=True)
    elif SYSTEM == "macos":  # only Apple's tool keeps an application's links and signature
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, archive], check=True)
    else:
        shutil.make_archive(str(archive.with_suffix("")), "zip", folder.parent, folder.name)
    return archive


def main() -> None:
    folder, _program = freeze()
    archive = pack(folder)
    print(f"Built {archive}, {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
