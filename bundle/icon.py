"""Draws the application's icon as a PNG, which PyInstaller converts for Windows and macOS."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 512


def write_icon(path: Path) -> str:
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(files("mlpsim_resources") / "icon.svg")).render(painter)
    image.save(str(path))
    return str(path)
