"""The dialog in which the lecturer pins controls."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QWidget

from mlpsim.gui import theme
from mlpsim.gui.widgets import STRETCH, CheckBox, button, column, label, row, styled_frame

_COLUMNS = 3


class PinDialog(QDialog):
    """Has a check box for each control. A change shows in the lecture at once."""

    def __init__(
        self,
        window: QWidget,
        groups: Mapping[str, Mapping[str, str]],
        pinned: Collection[str],
        set_pinned: Callable[[str, bool], object],
    ) -> None:
        """`groups` has the controls' titles by their names, under a heading for each group."""
        super().__init__(window)
        self.setWindowTitle("Pin controls")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.boxes: dict[str, CheckBox] = {}
        sheet = styled_frame("sheet")
        layout = column(on=sheet, margins=(14, 10, 14, 10))
        for heading, titles in groups.items():
            if not titles:
                continue
            layout.addWidget(label(heading, "heading"))
            grid = QGridLayout()
            grid.setContentsMargins(0, 0, 0, theme.px(6))
            layout.addLayout(grid)
            for place in range(_COLUMNS):
                grid.setColumnStretch(place, 1)
                grid.setColumnMinimumWidth(place, theme.px(200))
            for place, (name, title) in enumerate(titles.items()):
                box = self.boxes[name] = CheckBox(title.replace("&", "&&"))
                box.setChecked(name in pinned)
                box.toggled.connect(partial(set_pinned, name))
                grid.addWidget(box, *divmod(place, _COLUMNS))
        layout.addStretch(1)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(sheet)
        about = (
            "A lecture shows only the controls that are pinned. Those of another tab are pinned from there."
        )
        footer = row(STRETCH, button("Done", self.accept, "primary"))
        column(label(about, wrap=True), scroll, footer, on=self, grow=scroll, margins=(12, 10, 12, 10))
        self.resize((QSize(720, 520) * theme.zoom).boundedTo(window.size() * 0.8))
