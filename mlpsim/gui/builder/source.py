"""The editors that replace the whole experiment: the preset, the source of the data and its crops."""

import re

from PySide6.QtWidgets import QWidget

from mlpsim.data.builtins import BUILTINS
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.settings import TYPED
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import presets
from mlpsim.gui.builder.editors import Editor, TextField
from mlpsim.gui.files.open_and_save import Files
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import STRETCH, Chooser, button, label, row, tip


class PresetRow(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("preset")
        self.setToolTip(tip("A whole experiment, ready to train. Undo brings back the one before."))
        self._session = session
        self.chooser = Chooser()
        self.chooser.setAccessibleName("Preset")
        self.chooser.setPlaceholderText("Choose…")
        self.chooser.chosen.connect(self._choose)
        row(label("Preset", "field"), self.chooser, on=self, spacing=0).setStretch(1, 1)

    def show_run(self, run: Run) -> None:
        self.chooser.offer({name: each.title for name, each in presets().items()}, self._session.preset)
        for name, each in presets().items():
            self.chooser.explain(name, each.about)

    def _choose(self, name: str) -> None:
        self._session.load_preset(name)
        if not self._session.tasks.current:  # the user kept their work instead
            self.show_run(self._session.workspace.run)


class SourceEditor(Editor):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__("source")
        self._session, self._files = session, files
        self._family = ""
        self.chooser, self.count = Chooser(), TextField("number")
        self.count.setToolTip(tip("The size of the puzzle: parity's bits, or the encoder's patterns."))
        self.count.setAccessibleName("Size of the puzzle")
        self.chooser.chosen.connect(self._choose)
        self.count.entered.connect(self._resize)
        row(self.chooser, self.count, on=self).setStretch(0, 1)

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
            title = dataset.title + " (typed)" * (source == TYPED and TYPED not in dataset.title.lower())
            choices, current = {"open": title, **choices}, "open"
        self.chooser.offer({**choices, "folder": "A folder of images…", "files": "Data files…"}, current)
        for name in (*BUILTINS, *DOWNLOADS):
            self.chooser.explain(name, (BUILTINS.get(name) or DOWNLOADS[name]).about)
        self.count.setVisible(bool(family))
        self.count.show_text(str(dataset.inputs.shape[1]))

    def _choose(self, name: str) -> None:
        if name == "folder":
            self._files.choose_folder()
        elif name == "files":
            self._files.choose_files()
        elif name != "open":
            self._files.open_named(name)
        self.show_run(self._session.workspace.run)

    def _resize(self, count: str) -> None:
        if not count.strip().isdecimal():
            self.refused.emit(f"The size of the puzzle cannot be '{count}': it must be a whole number.")
            return
        source = f"{self._family}-{count.strip()}"
        self._session.load("Generating the puzzle", lambda report: new_run({"source": source}, report=report))


class CropsEditor(Editor):
    """Says how many crops need a look, and opens the dialog in which they are fixed."""

    def __init__(self, session: Session, files: Files) -> None:
        super().__init__("crops")
        self.review = button("", lambda: session.attempt(files.imports.review), "chip")
        row(self.review, STRETCH, on=self)

    def show_run(self, run: Run) -> None:
        doubtful = sum(crop.is_doubtful for crop in run.problem.dataset.crops)
        self.review.setText(f"Check {doubtful:,}…" if doubtful else "Review…")
