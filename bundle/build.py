"""Builds the bundle for the system that it runs on, and prints the path of the archive.

Run it with a Python that has mlpsim[bundle] installed from its wheel. `make app` does so.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

from mlpsim.experiment.own_command import own_command
from mlpsim.learning import cascade
from mlpsim.network.kernels import cache

HERE = Path(__file__).parent
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
WORK = Path("build", f"app-{SYSTEM}").absolute()
KERNELS = WORK / "kernels"  # mlpsim.spec takes them from here
NAME = f"mlpsim-{SYSTEM}-{platform.machine().lower().replace('amd64', 'x86_64')}"


def compile_kernels() -> None:
    """Compile the fast engine, so that the first press of Train does not wait for the compiler."""
    version = KERNELS / cache.file_name("version", Path(cascade.__file__).parent, "")
    if not version.exists():  # the folder holds the kernels of other source code
        shutil.rmtree(KERNELS, ignore_errors=True)
    command = own_command("compile")
    if platform.machine().lower() in ("x86_64", "amd64"):
        command += ["--portable", str(KERNELS)]
    subprocess.run(command, env=_with_cache(KERNELS), check=True)
    version.touch()


def check_kernels(program: Path) -> None:
    """Stop the build if the bundle has to compile a kernel."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "compile"], env=_with_cache(Path(folder)), check=True)
        if compiled := [path.name for path in Path(folder).iterdir() if path.stat().st_size]:
            sys.exit(f"The bundle lacks these kernels: {', '.join(compiled)}")


def _with_cache(folder: Path) -> dict[str, str]:
    return {**os.environ, "NUMBA_CACHE_DIR": str(folder)}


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
    compile_kernels()
    folder, program = freeze()
    check_kernels(program)
    archive = pack(folder)
    print(f"Built {archive}, {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
