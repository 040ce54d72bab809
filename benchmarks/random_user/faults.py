"""What went wrong, from whichever thread or library it came."""

import sys
import threading
import traceback
import warnings
from collections import Counter, deque
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QtMsgType,
    qInstallMessageHandler,
)

_OFFSCREEN_NOISE = ("This plugin does not support", "QStandardPaths", "Fontconfig")


class Faults:
    """Each distinct fault is printed once, with the actions that led to it."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.recent: deque[str] = deque(maxlen=15)

    def add(self, name: str, details: str = "") -> None:
        self.counts[name] += 1
        if self.counts[name] == 1:
            print(f"\nFAULT {name}\n{details}After:", *list(self.recent), sep="\n  ", flush=True)

    def raised(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        frames = traceback.extract_tb(trace)
        ours = [each for each in frames if "site-packages" not in each.filename] or frames
        place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else "Qt"
        self.add(f"{kind.__name__} at {place}", "".join(traceback.format_exception(kind, error, trace)))

    def listen(self) -> None:
        def from_qt(kind: QtMsgType, context: object, message: str) -> None:
            if not message.startswith(_OFFSCREEN_NOISE):
                self.add(f"Qt: {message[:50]}", message + "\n" + "".join(traceback.format_stack(limit=6)))

        def warned(message: object, kind: type, file: str, line: int, *_: object) -> None:
            self.add(f"{message} at {Path(file).name}:{line}", "".join(traceback.format_stack(limit=8)))

        sys.excepthook = self.raised
        threading.excepthook = sys.unraisablehook = lambda it: self.raised(
            it.exc_type, it.exc_value, it.exc_traceback
        )
        warnings.showwarning = warned
        qInstallMessageHandler(from_qt)
