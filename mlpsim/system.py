"""Describes this computer and the installed versions, for bug reports."""

import os
import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

_LIBRARIES = ("numpy", "numba", "PySide6-Essentials", "pyqtgraph", "pillow")


def describe_system() -> str:
    versions = []
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):  # Intel Macs have no numba
            versions.append(f"{name} {version(name)}")
    return (
        f"mlpsim {version('mlpsim')} on Python {platform.python_version()}, with {', '.join(versions)}\n"
        f"{platform.platform()}, {os.cpu_count()} processors"
    )
