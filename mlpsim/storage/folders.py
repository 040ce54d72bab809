"""Finds the folder in which mlpsim keeps what it remembers for one user."""

import os
from pathlib import Path

import platformdirs


def config_folder() -> Path:
    folder = os.environ.get("MLPSIM_CONFIG") or platformdirs.user_config_dir("mlpsim", appauthor=False)
    return Path(folder).expanduser()
