"""Some of an import's pictures, as the network would get them, each over its label."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from mlpsim.data.scaling import Floats
from mlpsim.experiment.importing.draft import Preview
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.widgets import tip

_MOST_PICTURES = 60
_ICON_SIZE = QSize(64, 64)


class PicturePreview(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("A sample of the pictures, with their labels")
        show_as_icons(self)

    def present(self, shown: Preview) -> None:
        self.clear()
        dataset = shown.dataset
        if not (dataset and dataset.image_size) or (dataset.table and not shown.run):
            return
        for example in np.sort(np.random.default_rng(0).permutation(len(dataset))[:_MOST_PICTURES]):
            icon = picture_icon(dataset.inputs[example], dataset.image_size)
            QListWidgetItem(icon, example_label(shown, example), self).setToolTip(tip(dataset.names[example]))


def show_as_icons(view: QListView) -> None:
    """Make a list show its items as a grid of pictures with captions."""
    view.setViewMode(QListView.ViewMode.IconMode)
    view.setResizeMode(QListView.ResizeMode.Adjust)
    view.setMovement(QListView.Movement.Static)
    view.setIconSize(_ICON_SIZE * theme.zoom)
    view.setGridSize(QSize(82, 92) * theme.zoom)


def picture_icon(pixels: Floats, image_size: tuple[int, int] | None, size: QSize = _ICON_SIZE) -> QIcon:
    assert image_size
    photo = scale.photo(pixels, image_size).scaled(size * theme.zoom, Qt.AspectRatioMode.KeepAspectRatio)
    return QIcon(QPixmap.fromImage(photo))


def example_label(shown: Preview, example: int) -> str:
    if shown.run is None or shown.run.problem.split[example] < 0:
        return "no label"
    if shown.run.problem.coding.reconstructs:
        return shown.run.problem.dataset.main_label(example)
    return shown.run.problem.coding.describe(shown.run.problem.truth[example])
