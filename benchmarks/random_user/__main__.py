"""A seeded random user, who works the real window offscreen: python -m benchmarks.random_user

It fails on a traceback, a warning, a hang or a leaked thread. The seed fixes the choices but not the pace of
the window's threads, so a second run may part from the first.
"""

import argparse
import faulthandler
import gc
import os
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import (
    QTimer,
)
from PySide6.QtWidgets import (
    QApplication,
)

from benchmarks.random_user.faults import Faults
from benchmarks.random_user.files import furnish
from benchmarks.random_user.user import RandomUser
from mlpsim.data import builtins
from mlpsim.data.dataset import no_report
from mlpsim.data.download import Download
from mlpsim.gui.app.launch import share_interpreter
from mlpsim.learning.threads import one_thread


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--keep-going", action="store_true", help="go on after a fault, and list them all")
    parser.add_argument("--verbose", action="store_true", help="print every action, which a crash would lose")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a pipe would take a code page
    faulthandler.enable()
    faults, deadline, began_in = Faults(), time.monotonic() + 60 * options.minutes, Path.cwd()
    draw = cache(builtins.draw_faces)  # drawing the same faces again would be much of the time
    with (
        tempfile.TemporaryDirectory() as scratch,
        one_thread(),
        patch.object(builtins, "draw_faces", lambda *how: draw(*how[:-1], no_report)),
        patch.object(Download, "fetch", side_effect=AssertionError("The random user must not download.")),
    ):
        home = Path(scratch)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        for name in ("MLPSIM_CONFIG", "MLPSIM_CACHE", "XDG_CONFIG_HOME"):  # Qt's file dialog keeps a history
            os.environ[name] = str(home / name.lower())
        furnish(home / "files")
        os.chdir(home / "files")
        application = QApplication(["mlpsim"])
        application.setQuitOnLastWindowClosed(False)
        faults.listen()
        gc.disable()
        user = RandomUser(options.seed, home / "files", faults, options.verbose)
        user.wanted = lambda: (
            user.done < options.actions
            and time.monotonic() < deadline
            and (options.keep_going or not faults.counts)
        )
        share_interpreter(application)
        QTimer.singleShot(0, user.tick)
        application.exec()
        os.chdir(began_in)
    print(f"\n{user.done:,} actions with seed {options.seed}, {len(faults.counts)} distinct faults.")
    print(", ".join(f"{place} {count:,}" for place, count in user.places.most_common()))
    for name, count in faults.counts.most_common():
        print(f"{count:6} × {name}")
    return 1 if faults.counts else 0


if __name__ == "__main__":
    sys.exit(main())
