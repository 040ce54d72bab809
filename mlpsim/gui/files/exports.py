"""Exports weights, tables, pictures and reports. Their tasks get a run or a copy, never the workspace."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from mlpsim.experiment.outcome import kept_weights
from mlpsim.gui.files import figures
from mlpsim.gui.files.animation import write_animation
from mlpsim.gui.files.dialogs import Dialogs
from mlpsim.gui.files.figures import WIDE, Size
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.session import Session
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.exporters.results import write_history, write_predictions
from mlpsim.storage.report import write_report
from mlpsim.walkthroughs.hand_in import hand_in

_CSV = {".csv": "CSV table"}


class Exports:
    def __init__(self, session: Session, guide: Guide, dialogs: Dialogs) -> None:
        self._session, self._guide, self._dialogs = session, guide, dialogs
        self._workspace = session.workspace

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
        seen = self._workspace.copy()  # training goes on behind the dialog
        if path := self._ask("Save the picture", figures.FORMATS, ending=f" {view}"):
            picture = figures.view_picture(seen, view, path, size)
            self._session.write_file(path, partial(figures.write_picture, picture, path))

    def copy(self, view: str, size: Size = WIDE) -> None:
        png = figures.view_png(self._workspace.copy(), view, size)
        QApplication.clipboard().setImage(QImage.fromData(png))
        self._session.say("The picture is on the clipboard.")

    def contact_sheet(self) -> None:
        self.picture("weights" if self._session.frame.kind == "named" else "heatmaps")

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
            drawn = figures.report_figures(self._workspace)
            title = player.walkthrough.title if player else None
            sections = hand_in(player.walkthrough, player.progress) if player else []
            write = partial(write_report, project, path, drawn, sections, title, score)
            self._session.write_file(path, write)

    def _ask(self, title: str, formats: Mapping[str, str], stem: str = "", ending: str = "") -> Path | None:
        path = self._workspace.path
        return self._dialogs.where(title, formats, stem or (path.stem if path else "untitled") + ending)
