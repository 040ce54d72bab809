"""Starts Qt for the commands that draw without a window."""

import os
import sys

from mlpsim.errors import InputError
from mlpsim.gui.app.display_check import display_problem


def start_drawing() -> None:
    if sys.platform != "win32":  # there the offscreen platform has no fonts, and the usual one always starts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := display_problem():
        raise InputError(f"The figures are drawn as in the window. {problem}")
    from mlpsim.gui.files import figures

    figures.start_without_window()
