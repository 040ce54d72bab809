"""The dialog in which a figure's size and text size are chosen, beside a preview."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from mlpsim.errors import InputError
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.files.figure_preview import FigurePreview
from mlpsim.gui.files.figures import Size, whole_figure_size
from mlpsim.gui.widgets import STRETCH, Chooser, button, column, label, named, row, show_unless_empty
from mlpsim.storage.figure_size import NAMED_SIZES, FigureSize, parse_figure_size

_TITLES = {"slide": "Slide", "half-slide": "Half a slide", "page": "Page width", "column": "Column"}
_PREVIEW_SIDE = 1920  # a larger figure is previewed at this size, with its text reduced alike
_TYPING_MILLISECONDS = 250


class FigureDialog(QDialog):
    """Emits the chosen FigureSize when it closes with Save or Copy, and remembers it for the next figure."""

    save_chosen = Signal(object)
    copy_chosen = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        preferences: Preferences,
        draw_png: Callable[[FigureSize], bytes],
        view_size: Size,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save as a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._preferences, self._draw_png = preferences, draw_png
        in_window = whole_figure_size(view_size)
        self._in_window = f"{in_window.width}x{in_window.height}", f"{in_window.text:g}"
        self._preview_timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._preview_timer.timeout.connect(self._draw_preview)

        self.preview = FigurePreview()
        self._common = named(Chooser(), "figure-common-size", "Common sizes")
        about = "The width and height in pixels, such as 1920x1080. A PDF has a point for each pixel."
        self._size = named(QLineEdit(preferences.figure_size), "figure-size", "Size", about)
        about = (
            "The size of the labels, in the figure's pixels. Leave it empty for one that suits the figure."
        )
        self._text_size = named(
            QLineEdit(preferences.figure_text_size), "figure-text-size", "Text size", about
        )
        self.complaint = label(role="complaint", wrap=True)
        self._copy = named(button("Copy", lambda: self._finish(self.copy_chosen)), "figure-copy")
        self._save = button("Save…", lambda: self._finish(self.save_chosen), "primary")
        named(self._save, "figure-save", about="Saves it as PNG, SVG or PDF.").setDefault(True)
        fields = row(self._common, label("Size"), self._size, label("Text size"), self._text_size)
        for field in (self._common, self._size, self._text_size):
            fields.setStretchFactor(field, 1)
        buttons = row(STRETCH, button("Cancel", self.reject), self._copy, self._save)
        column(self.preview, fields, self.complaint, buttons, on=self, spacing=10, margins=(12, 12, 12, 12))

        self._common.chosen.connect(self._take_common_size)
        self._size.textChanged.connect(self._check_fields)
        self._text_size.textChanged.connect(self._check_fields)
        self._check_fields()
        self._draw_preview()

    def _take_common_size(self, name: str) -> None:
        if name == "other":
            self._size.setFocus()
            self._size.selectAll()
            return
        size, text_size = self._in_window if name == "window" else (NAMED_SIZES[name], "")
        self._size.setText(size)
        self._text_size.setText(text_size)
        self._draw_preview()

    def _check_fields(self) -> FigureSize | None:
        """Return the size that is typed, or say what is wrong with it."""
        typed, size, complaint = self._size.text(), None, ""
        try:
            size = parse_figure_size(typed, self._text_size.text())
        except InputError as error:
            complaint = str(error)
        else:
            self._text_size.setPlaceholderText(f"automatic: {parse_figure_size(typed).text:g}")
            self._preview_timer.start()
        show_unless_empty(self.complaint, complaint)
        self._save.setEnabled(size is not None)
        self._copy.setEnabled(size is not None)
        names = {text: name for name, text in NAMED_SIZES.items()} | {self._in_window[0]: "window"}
        choices = {**_TITLES, "window": "As in the window", "other": "Another size"}
        self._common.offer(choices, names.get(typed, "other"))
        return size

    def _draw_preview(self) -> None:
        if size := self._check_fields():
            share = min(_PREVIEW_SIDE / max(size.width, size.height), 1)
            reduced = FigureSize(round(size.width * share), round(size.height * share), size.text * share)
            self.preview.show_png(self._draw_png(reduced))
        self._preview_timer.stop()

    def _finish(self, chosen: SignalInstance) -> None:
        if size := self._check_fields():
            self._preview_timer.stop()
            self._preferences.figure_size = self._size.text()
            self._preferences.figure_text_size = self._text_size.text()
            self._preferences.save()
            self.hide()  # before the next dialog asks for a file's name
            chosen.emit(size)
            self.accept()
