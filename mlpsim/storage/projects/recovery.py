"""Autosaves work. The data has a file of its own, so that saving the training does not write it again."""

import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlpsim.data.dataset import Dataset
from mlpsim.data.tables.typed import Sheet
from mlpsim.experiment.importing.draft import Draft
from mlpsim.experiment.project import Project
from mlpsim.experiment.user_work import Saved, UserWork
from mlpsim.storage.folders import config_folder
from mlpsim.storage.opening import explaining_failure
from mlpsim.storage.projects.documents import dataset_document, work_document
from mlpsim.storage.projects.project_file import project_in, read_document, write_document

_WORK = "work.zip"
_HEARTBEAT = "heartbeat"


def recovery_root() -> Path:
    return config_folder() / "recovery"


@dataclass
class Recovery:
    """The folder of one project, or of one table that is being typed.

    Each save is whole before the one before it is removed.
    """

    folder: Path
    _data: tuple[Dataset, str] | None = None

    @classmethod
    def new(cls) -> "Recovery":
        return cls(recovery_root() / uuid.uuid4().hex)

    @classmethod
    def all(cls) -> list["Recovery"]:
        """Return every folder, the latest first. It may hold no work, or be gone but for its lock."""
        folders = {path.with_suffix("") for path in recovery_root().glob("[0-9a-f]" * 32 + "*")}
        return sorted(map(cls, folders), key=lambda each: each.saved_at, reverse=True)

    @property
    def saved_at(self) -> float:
        """The time of the last save, or 0 if the folder holds no work."""
        try:
            return (self.folder / _WORK).stat().st_mtime
        except OSError:
            return 0.0

    @property
    def lock_path(self) -> Path:
        return self.folder.with_suffix(".lock")

    @property
    def heartbeat(self) -> bytes | None:
        """A value that keeps changing while the window is running, or None if it never wrote one."""
        try:
            return (self.folder / _HEARTBEAT).read_bytes()
        except OSError:
            return None

    def beat(self) -> None:
        """Show windows on other computers that this one is still running."""
        with suppress(OSError):  # the next save will say what is wrong
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / _HEARTBEAT).write_bytes(uuid.uuid4().bytes)

    def save_draft(self, draft: Draft) -> None:
        """Save what is in the import dialog, which need not be usable as data yet."""
        sheet = draft.sheet and {key: getattr(draft.sheet, key) for key in ("title", "names", "rows")}
        settings = {key: getattr(draft.settings, key) for key in draft.chosen}
        write_document({"draft": settings, "sheet": sheet}, self.folder / _WORK, make_folder=True)

    def save(self, project: Project, path: Path | None, checksum: str | None = None) -> None:
        """Save a project, with the path and checksum of the file that it was last saved to."""
        dataset = project.run.problem.dataset
        if not (self._data and self._data[0] is dataset and (self.folder / self._data[1]).exists()):
            name = f"data-{uuid.uuid4().hex}.zip"
            write_document({"data": dataset_document(dataset)}, self.folder / name, make_folder=True)
            self._data = dataset, name
        own = {"data_file": self._data[1], "path": path and str(path), "checksum": checksum}
        write_document({**work_document(project), **own}, self.folder / _WORK)
        for old in self.folder.glob("data-*.zip"):
            if old.name != self._data[1]:
                old.unlink(missing_ok=True)

    def open(self) -> UserWork | Draft:
        """Return the project with what is known of its file, or what was in the import dialog."""
        with explaining_failure("The autosaved work"):
            work = read_document(self.folder / _WORK)
            if "draft" in work:
                if sheet := work["sheet"]:
                    sheet = Sheet(sheet["title"], tuple(sheet["names"]), tuple(map(tuple, sheet["rows"])))
                return Draft(work["draft"], sheet)
            data = read_document(self.folder / Path(work["data_file"]).name)["data"]
            saved = Saved(None, work["path"] and Path(work["path"]), work.get("checksum"))
            return UserWork(project_in({**work, "data": data}), saved)

    def clear(self) -> None:
        """Remove the saved work, but leave the data for the next save."""
        with suppress(OSError):
            (self.folder / _WORK).unlink()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.lock_path.unlink()
