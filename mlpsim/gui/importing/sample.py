"""Some of an import's pictures, as the network would get them, each over its label."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from mlpsim.experiment.importing import Preview
from mlpsim.gui import theme
from mlpsim.gui.views import scale
from mlpsim.gui.widgets import tip

_MOST_PICTURES = 60


class Sample(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setAccessibleName("A sample of the pictures, with their labels")
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setMovement(QListWidget.Movement.Static)
        self.setIconSize(QSize(64, 64) * theme.zoom)
        self.setGridSize(QSize(82, 92) * theme.zoom)

    def present(self, shown: Preview) -> None:
        self.clear()
        dataset, problem = shown.dataset, shown.run and shown.run.problem
        if not (dataset and dataset.image_size) or (dataset.table and not problem):
            return
        for example in np.sort(np.random.default_rng(0).permutation(len(dataset))[:_MOST_PICTURES]):
            photo = scale.photo(dataset.inputs[example], dataset.image_size)
            photo = photo.scaled(self.iconSize(), Qt.AspectRatioMode.KeepAspectRatio)
            labeled = problem and problem.split[example] >= 0
            text = problem.coding.describe(problem.truth[example]) if problem and labeled else "no label"
            item = QListWidgetItem(QIcon(QPixmap.fromImage(photo)), text, self)
            item.setToolTip(tip(dataset.names[example]))
