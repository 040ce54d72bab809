"""A user's text file, in whatever encoding it was saved."""

from pathlib import Path

import charset_normalizer


def read_text(path: Path) -> str:
    return str(charset_normalizer.from_path(path).best() or "")
