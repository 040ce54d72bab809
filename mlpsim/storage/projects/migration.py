"""Brings the document of an older project up to the current version of the format."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.data_files import DataFiles, exists
from mlpsim.data.readers.lists import tables_beside
from mlpsim.data.tables.columns import Column
from mlpsim.data.tables.stored_guesses import settings_that_keep
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.storage import Document
from mlpsim.storage.projects.documents import files_document, problem_from
from mlpsim.storage.projects.project_schema import validated
from mlpsim.storage.projects.stored_paths import is_full_path

# The settings that version 2 added, with the values under which data is read as it was.
_ADDED_SETTINGS = {"color": False, "crops": None, "missing": None, "spelling": None}


def from_version_1(old: Document) -> Document:
    """Return a version 1 document as one of version 2."""
    notebook = {
        "runs": [{**run, "inherited": None, "split_checksum": None} for run in old["notebook"]["runs"]],
        "studies": [
            {**study, "blocks": [None] * len(study["cells"]), "deviations": np.zeros((0, 2))}
            for study in old["notebook"]["studies"]
        ],
    }
    new = validated({**old, "data": _data(old), "notebook": notebook, "inherited": None})
    # Version 1 guessed a table's columns and task by other rules, so what it guessed becomes settings.
    kept = settings_that_keep(problem_from(new), Experiment().updated(new["settings"]))
    encoding = (new["data"]["table"] or {"form": {}})["form"].get("encoding")
    if encoding == "cp1252" and not new["settings"].get("encoding"):  # its guess for all but Unicode
        kept["encoding"] = encoding
    ghosts = [new["ghost"]] if new["ghost"] else []
    for part in (new, *new["anchors"], *ghosts, *new["notebook"]["runs"], *new["notebook"]["studies"]):
        reads_alike = all(part["settings"].get(key) == old["settings"].get(key) for key in ("target", *kept))
        part["settings"] = {**part["settings"], **_ADDED_SETTINGS, **(kept if reads_alike else {})}
        if part["settings"].get("scale", "none") != "none":  # version 1 shifted only unscaled pictures
            part["settings"]["shift"] = 0
            if "changes" in part:
                part["changes"] = [change for change in part["changes"] if change["key"] != "shift"]
    return new


def _data(old: Document) -> Document:
    data = old["data"]
    return {
        **data,
        "table": data["table"] and {**data["table"], "numeric": [], "roles": {}, "units": {}},
        "schema": [asdict(Column(**column)) for column in data["schema"]],
        "categorical": [],
        "draws_validation": False,
        "crops": [],
        "thumbnails": np.zeros(0, np.uint8),
        "files": files_document(_files_that_may_have_been_read(old["settings"], data)),
    }


def _files_that_may_have_been_read(settings: dict[str, Any], data: Document) -> DataFiles:
    """Return the sources, and for images the pictures and any tables in or beside them."""
    sources = [Path(settings[key]) for key in PATH_KEYS if is_full_path(settings.get(key))]
    found: list[Path] = []
    for source in filter(exists, sources if data["table"] is None else []):
        if source.is_dir():
            found += [*source.glob("*.[ct]sv"), *source.glob("*/*.[ct]sv"), *tables_beside(source)]
        else:
            found += [source.parent / name for name in data["names"].tolist()]
    return DataFiles.at([*sources, *filter(exists, found)])
