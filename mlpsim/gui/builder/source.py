"""The editors that replace the whole experiment: the preset, the source of the data and its crops."""

import re

from PySide6.QtWidgets import QWidget

from mlpsim.data.builtins import BUILTINS
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.settings import TYPED
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import presets
from mlpsim.gui.builder.descriptions import DESCRIPTION_ROLE, DescriptionDelegate
from mlpsim.gui.builder.editors import SettingEditor, TextField
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import STRETCH, Chooser, button, label, named, row, tip


class PresetRow(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        named(self, "preset", about="A whole experiment, ready to train. Undo brings back the one before.")
        self.setProperty("is_setting", True)
        self._session = session
        self.chooser = Chooser()
        self.chooser.setItemDelegate(DescriptionDelegate(self.chooser))
        self.chooser.setMaxVisibleItems(10)
        self.chooser.setAccessibleName("Preset")
        self.chooser.setPlaceholderText("Choose…")
        self.chooser.chosen.connect(session.load_preset)
        row(label("Preset", "field"), self.chooser, on=self, spacing=0, grow=self.chooser)

    def refresh(self) -> None:
        self.chooser.offer({name: each.title for name, each in presets().items()}, self._session.preset)
        for name, each in presets().items():
            self.chooser.setItemData(self.chooser.findData(name), each.about, DESCRIPTION_ROLE)


class SourceEditor(SettingEditor):
    def build(self) -> None:
        self._family = ""  # of a puzzle that comes in several sizes
        self.chooser, self.count = Chooser(), TextField("number")
        self.count.setToolTip(tip("The size of the puzzle: parity's bits, or the encoder's patterns."))
        self.count.setAccessibleName("Size of the puzzle")
        self.chooser.chosen.connect(self._choose)
        self.count.entered.connect(lambda count: self.edit(self._resize, count))
        row(self.chooser, self.count, on=self, grow=self.chooser)

    def show_run(self, run: Run) -> None:
        source, dataset = run.experiment.source, run.problem.dataset
        family = re.fullmatch(r"(parity|encoder)(-\d+)?", source)
        self._family = family[1] if family else ""
        choices = {
            name: each.title.split(" of ")[0].rstrip("0123456789- ") for name, each in BUILTINS.items()
        }
        current = next((name for name in choices if family and name.startswith(self._family)), source)
        for name, download in DOWNLOADS.items():
            at_hand = download.cached or name == source
            choices[name] = download.title if at_hand else f"Download the {download.title}"
        if current not in choices:
            title = dataset.title
            if source == TYPED and TYPED not in title.lower():
                title += " (typed)"
            choices, current = {"open": title, **choices}, "open"
        self.chooser.offer({**choices, "folder": "A folder of images…", "files": "Data files…"}, current)
        for name in (*BUILTINS, *DOWNLOADS):
            self.chooser.explain(name, (BUILTINS.get(name) or DOWNLOADS[name]).about)
        self.count.setVisible(bool(family))
        self.count.show_text(str(dataset.inputs.shape[1]))

    def _choose(self, name: str) -> None:
        if name == "folder":
            self.files.choose_folder()
        elif name == "files":
            self.files.choose_files()
        elif name != "open":
            self.files.open_named(name)
        self.show_run(self.session.frame.run)

    def _resize(self, count: str) -> None:
        if not count.strip().isdecimal():
            self.refused.emit(f"The size of the puzzle cannot be '{count}': it must be a whole number.")
            return
        source = f"{self._family}-{count.strip()}"
        self.session.load("Generating the puzzle", lambda report: new_run({"source": source}, report=report))


class CropsEditor(SettingEditor):
    """Says how many crops need a look, and opens the dialog in which they are fixed."""

    def build(self) -> None:
        self.review = button("", lambda: self.session.attempt(self.files.imports.review), "chip")
        row(self.review, STRETCH, on=self)

    def show_run(self, run: Run) -> None:
        doubtful = sum(crop.is_doubtful for crop in run.problem.dataset.crops)
        self.review.setText(f"Check {doubtful:,}…" if doubtful else "Review…")
