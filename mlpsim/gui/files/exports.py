"""Exports weights, tables, pictures and reports. Their tasks get a run or a copy, never the workspace."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from mlpsim.data.words import counted
from mlpsim.experiment.outcome import kept_weights
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.files import figures
from mlpsim.gui.files.animation import write_animation
from mlpsim.gui.files.collection_dialog import CollectionDialog
from mlpsim.gui.files.dialogs import Dialogs
from mlpsim.gui.files.figure_dialog import FigureDialog
from mlpsim.gui.files.figure_subjects import subject_of
from mlpsim.gui.files.figures import WIDE, Size
from mlpsim.gui.files.report_figures import report_figures
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.session import Session
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.exporters.results import write_history, write_predictions
from mlpsim.storage.figure_collection import FigureCollection
from mlpsim.storage.figure_size import FigureSize
from mlpsim.storage.folders import config_folder
from mlpsim.storage.report import write_report
from mlpsim.walkthroughs.hand_in import hand_in
from mlpsim.walkthroughs.labs.record import record_section

_CSV = {".csv": "CSV table"}


class Exports:
    def __init__(self, session: Session, guide: Guide, dialogs: Dialogs) -> None:
        self._session, self._guide, self._dialogs = session, guide, dialogs
        self._workspace = session.workspace
        self._collection = FigureCollection(config_folder() / "figures")
        self._collection_dialog: CollectionDialog | None = None

    def weights(self) -> None:
        if path := self._ask("Export the weights", {suffix: form.title for suffix, form in FORMATS.items()}):
            run = self._workspace.run
            news = f"Exported the {kept_weights(run)} to {path}."
            self._session.write_file(path, lambda: export_model(run.model(), path), news)

    def history(self) -> None:
        if path := self._ask("Export the history", _CSV, ending=" history"):
            self._session.write_file(path, partial(write_history, self._workspace.run, path))

    def predictions(self) -> None:
        if path := self._ask("Export the predictions", _CSV, ending=" predictions"):
            self._session.write_file(path, partial(write_predictions, self._workspace.run, path))

    def picture(self, view: str, size: Size = WIDE) -> None:
        """Ask for a figure's size, and save or copy it. `size` is that of the view in the window."""
        seen = self._workspace.copy()  # training goes on behind the dialog
        dialog = FigureDialog(
            self._dialogs.window, self._dialogs.preferences, partial(figures.view_png, seen, view), size
        )
        dialog.save_chosen.connect(
            lambda chosen: self._session.attempt(lambda: self._save(seen, view, chosen))
        )
        dialog.copy_chosen.connect(lambda chosen: self._copy_png(figures.view_png(seen, view, chosen)))
        dialog.open()

    def copy(self, view: str, size: Size = WIDE) -> None:
        self._copy_png(figures.view_png(self._workspace.copy(), view, size))

    def contact_sheet(self) -> None:
        view = "weights" if self._session.frame.kind == "named" else "heatmaps"
        self._save(self._workspace.copy(), view, WIDE)

    def collect(self, view: str, size: Size = WIDE) -> None:
        """Add a view to the collected figures, with the settings and scores of the runs that it shows."""
        seen = self._workspace.copy()
        figure = figures.view_figure(seen, view, size)
        self._collection.add(figure.title, figure.caption, figure.png, subject_of(view, seen))
        count = counted(len(self._collection.figures()), "figure")
        self._session.say(f"Added {figure.title}. File › Collected figures has {count}.")
        if self._collection_dialog and self._collection_dialog.isVisible():
            self._collection_dialog.reload(select_last=True)

    def show_collection(self) -> None:
        if self._collection_dialog is None:
            self._collection_dialog = CollectionDialog(self._collection, self._dialogs)
        self._collection_dialog.reload()
        self._collection_dialog.show()
        self._collection_dialog.raise_()
        self._collection_dialog.activateWindow()

    def animation(self) -> None:
        if path := self._ask("Save the animation", {".gif": "Animated GIF"}):
            tasks, workspace = self._session.tasks, self._workspace.copy()
            views = ["output" if self._session.frame.kind == "plane" else "network", "error"]
            tasks.begin(
                f"Drawing {path.name}",
                lambda report: write_animation(workspace, views, path, report, tasks.on_window_thread),
                lambda _: self._session.say(f"Saved {path}."),
            )

    def report(self) -> None:
        """Save a report, which during a walkthrough is the hand-in, with the answers and checks."""
        player = self._guide.player
        question, stem = "Save a report", ""
        if player:
            question, stem = "Save the hand-in", f"{player.walkthrough.name} hand-in"
        if path := self._ask(question, {".html": "Web page"}, stem):
            project, score = self._workspace.project, self._workspace.test_score
            drawn = report_figures(self._workspace)
            title = player.walkthrough.title if player else None
            sections = hand_in(player.walkthrough, player.progress) if player else []
            progress = player.progress.model_copy(deep=True) if player else None

            def write() -> None:
                if player and progress:
                    sections.append(record_section(player.walkthrough, progress, player.snapshots))
                write_report(project, path, drawn, sections, title, score)

            self._session.write_file(path, write)

    def _save(self, seen: Workspace, view: str, size: Size | FigureSize) -> None:
        if path := self._ask("Save the picture", figures.FORMATS, ending=f" {view}"):
            picture = figures.view_picture(seen, view, path, size)
            self._session.write_file(path, partial(figures.write_picture, picture, path))

    def _copy_png(self, png: bytes) -> None:
        QApplication.clipboard().setImage(QImage.fromData(png))
        self._session.say("The picture is on the clipboard.")

    def _ask(self, title: str, formats: Mapping[str, str], stem: str = "", ending: str = "") -> Path | None:
        path = self._workspace.path
        return self._dialogs.where(title, formats, stem or (path.stem if path else "untitled") + ending)
