"""Every crop of an import, with the doubtful ones first, beside an editor for the one that is selected."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListView, QWidget

from mlpsim.data.faces.crops import Crop, crops_setting, fixed_crops, left_out_photos, within_limits
from mlpsim.data.faces.detector import Box
from mlpsim.data.words import counted
from mlpsim.experiment.importing.draft import Preview
from mlpsim.gui import theme
from mlpsim.gui.importing.crop_editor import HOW_TO_FIX, CropEditor
from mlpsim.gui.importing.sample import example_label, picture_icon, show_as_icons
from mlpsim.gui.widgets import ElidedLabel, Index, button, column, label, row, tip

Role = Qt.ItemDataRole

_CELL = QSize(82, 108)  # with room for a label and a status below the crop


def _status(crop: Crop) -> str:
    if crop.fixed:
        return "fixed"
    return counted(len(crop.faces), "face") if crop.faces else "no face"


class _CropListModel(QAbstractListModel):
    """Draws only the crops that are in view, since there may be thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Preview | None = None
        self.examples: list[int] = []  # the dataset's rows, in the order of the list

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.examples)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not (self.shown and self.shown.dataset):
            return None
        dataset, example = self.shown.dataset, self.examples[index.row()]
        crop = dataset.crops[example]
        if role == Role.DisplayRole:
            caption = example_label(self.shown, example)
            return f"{caption}\n{_status(crop)}" if crop.is_doubtful else caption
        if role == Role.SizeHintRole:
            return _CELL * theme.zoom
        if role == Role.DecorationRole:
            return picture_icon(dataset.inputs[example], dataset.image_size)
        if role == Role.ForegroundRole and crop.is_doubtful:
            return QColor(theme.colors.wrong)
        if role == Role.FontRole and crop.fixed:
            return theme.font(theme.px(theme.TEXT_SIZE), bold=True)
        if role == Role.ToolTipRole:
            return tip(f"{dataset.names[example]}: {_status(crop)}")
        return None


class CropReview(QWidget):
    """Lists the crops beside their editor, and calls `change` with each new value of the setting."""

    def __init__(self, change: Callable[[str], object]) -> None:
        super().__init__()
        self._change = change
        self._fixed: dict[str, Box] = {}  # ahead of the dataset's crops, while a fix is being read
        self._left_out: set[str] = set()
        self._crops = _CropListModel()
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("The crops, with the doubtful ones first")
        show_as_icons(self.list)
        self.list.setGridSize(_CELL * theme.zoom)
        self.list.setModel(self._crops)
        self.list.selectionModel().currentChanged.connect(self._show_selected)
        self.tally, self.title = ElidedLabel(), ElidedLabel("heading")
        self.editor = CropEditor(self._fix)
        self.confirm = button(
            "It is right", self._confirm, "chip", "Keeps this crop, and goes on to the next."
        )
        self.reset = button("Reset", lambda: self._fix(None), "chip", "Goes back to the crop that was found.")
        self.leave_out = button("Leave out", self._leave_out, "chip", "Takes this photo out of the data.")
        self.put_back = button("", self._put_back, "chip", "Uses the photos that were left out again.")
        counts = row(self.tally, self.put_back, grow=self.tally)
        header = row(self.title, self.confirm, self.leave_out, self.reset, grow=self.title)
        editing = column(header, self.editor, label(HOW_TO_FIX, "muted", wrap=True), grow=self.editor)
        layout = row(column(counts, self.list), editing, on=self, spacing=14)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)

    def present(self, shown: Preview) -> None:
        crops = shown.dataset.crops if shown.dataset else ()
        self._fixed = fixed_crops(shown.draft.settings.crops)
        self._left_out = left_out_photos(shown.draft.settings.crops)
        self.put_back.setText(f"Put back {counted(len(self._left_out), 'photo')}")
        self.put_back.setVisible(bool(self._left_out))
        self.leave_out.setEnabled(len({crop.photo for crop in crops}) > 1)
        # The order ignores the fixes, so that a photo stays in its place while it is being fixed.
        examples = sorted(range(len(crops)), key=lambda example: len(crops[example].faces) == 1)
        if examples == self._crops.examples:
            self._crops.shown = shown
            self.list.viewport().update()
        else:
            place = max(0, min(self.list.currentIndex().row(), len(examples) - 1))
            self._crops.beginResetModel()
            self._crops.shown, self._crops.examples = shown, examples
            self._crops.endResetModel()
            self.list.setCurrentIndex(self._crops.index(place))
        doubtful, fixed = sum(crop.is_doubtful for crop in crops), sum(bool(crop.fixed) for crop in crops)
        self.tally.say(f"{counted(len(crops), 'crop')}: {doubtful:,} to check, {fixed:,} fixed by hand")
        self._show_selected()

    def _selected(self) -> tuple[str, Crop] | None:
        """Return the label and name, and the crop, of the selected photo, with the latest fix."""
        shown, index = self._crops.shown, self.list.currentIndex()
        if not (shown and shown.dataset and index.isValid()):
            return None
        example = self._crops.examples[index.row()]
        crop = shown.dataset.crops[example]
        title = f"{example_label(shown, example)}, {shown.dataset.names[example]}"
        return title, crop._replace(fixed=self._fixed.get(crop.photo))

    def _show_selected(self) -> None:
        if selected := self._selected():
            name, crop = selected
            self.title.say(f"{name}: {_status(crop)}")
            self.editor.present(crop)
            self.confirm.setEnabled(crop.is_doubtful)
            self.reset.setEnabled(crop.fixed is not None)

    def _fix(self, box: Box | None) -> None:
        if selected := self._selected():
            photo = selected[1].photo
            if box:
                self._fixed[photo] = within_limits(box)
            else:
                self._fixed.pop(photo, None)
            self._show_selected()
            self._announce_change()

    def _leave_out(self) -> None:
        if selected := self._selected():
            self._left_out.add(selected[1].photo)
            self._announce_change()

    def _put_back(self) -> None:
        self._left_out.clear()
        self._announce_change()

    def _announce_change(self) -> None:
        self._change(crops_setting(self._fixed, self._left_out) or "")

    def _confirm(self) -> None:
        self._fix(self.editor.box)
        following = self._crops.index(self.list.currentIndex().row() + 1)
        if following.isValid():
            self.list.setCurrentIndex(following)
