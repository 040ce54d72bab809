"""Autosaved work. The data has a file of its own, so that saving the training does not write it again."""

import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlpsim.data.dataset import Dataset
from mlpsim.experiment.project import Project
from mlpsim.storage.documents import dataset_document, project_from, work_document
from mlpsim.storage.folders import config_folder
from mlpsim.storage.project_file import explaining, read_document, write_document

_WORK = "work.zip"


def recovery_root() -> Path:
    return config_folder() / "recovery"


@dataclass
class Recovery:
    """One window's folder. Each save is whole before the one before it is removed."""

    folder: Path
    _data: tuple[Dataset, str] | None = None

    @classmethod
    def new(cls) -> "Recovery":
        return cls(recovery_root() / uuid.uuid4().hex)

    @classmethod
    def all(cls) -> list["Recovery"]:
        """The latest first. A folder may hold no work, and of some only a lock beside it is left."""
        folders = {path.with_suffix("") for path in recovery_root().glob("[0-9a-f]" * 32 + "*")}
        return sorted(map(cls, folders), key=lambda each: each.saved_at, reverse=True)

    @property
    def saved_at(self) -> float:
        """0 if it holds no work."""
        try:
            return (self.folder / _WORK).stat().st_mtime
        except OSError:
            return 0.0

    def save(self, project: Project, path: Path | None) -> None:
        dataset = project.run.problem.dataset
        if not (self._data and self._data[0] is dataset and (self.folder / self._data[1]).exists()):
            name = f"data-{uuid.uuid4().hex}.zip"
            write_document({"data": dataset_document(dataset)}, self.folder / name, make_folder=True)
            self._data = dataset, name
        own = {"data_file": self._data[1], "path": path and str(path)}
        write_document({**work_document(project), **own}, self.folder / _WORK)
        for old in self.folder.glob("data-*.zip"):
            if old.name != self._data[1]:
                old.unlink(missing_ok=True)

    def open(self) -> tuple[Project, Path | None]:
        """The project, and the file that it was last saved to."""
        with explaining("The autosaved work"):
            work = read_document(self.folder / _WORK)
            data = read_document(self.folder / Path(work["data_file"]).name)["data"]
            return project_from({**work, "data": data}), work["path"] and Path(work["path"])

    def clear(self) -> None:
        """The data stays, for the next save."""
        with suppress(OSError):
            (self.folder / _WORK).unlink()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
