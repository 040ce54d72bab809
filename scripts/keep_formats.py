"""Writes the files that the tests keep of the current format version, and what each must still give.

Run it until the version is released, and never after: raise the version instead.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.dataset import no_report
from mlpsim.data.tables.typed import Sheet
from mlpsim.experiment.examples.painting import erased
from mlpsim.experiment.importing.draft import Draft, preview
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.storage.exporters import export_model
from mlpsim.storage.model_file import open_model
from mlpsim.storage.projects.project_file import VERSION, is_project, open_project, save_project

FORMATS = Path(__file__).parents[1] / "tests" / "storage" / "formats"
EXPECTED = "expected.json"
_ROWS = (
    ("1.5", "red", "Äpfel"),
    ("1.2", "green", "Äpfel"),
    ("", "red", "Äpfel"),
    ("4", "green", "=pear"),
    ("5.5", "", "=pear"),
    ("4.5", "yellow", "=pear"),
    ("5", "yellow", "=pear"),
    ("3", "red", ""),
)


def faces() -> Project:
    """Stopped in mid-epoch, with a ghost, a changed rate and a look at the test set."""
    first = new_run({"source": "drawn-faces", "examples": 24, "size": "8x6", "epochs": 5}).finished()
    epoch = len(first.problem.train)
    second = changed_run(first, {"seed": 2, "momentum": 0.5}).advanced(2 * epoch)
    second = changed_run(second, {"rate": 0.1}).advanced(epoch + 3)
    return Project(first).followed_by(second).tested()[0]


def table() -> Project:
    """Typed, with gaps, a category, a skipped row, and an example erased on the way."""
    draft = Draft.typed(Sheet("Fruit", ("size", "color", "kind"), _ROWS)).changed({"epochs": 60})
    run = preview(draft, no_report).run
    assert run
    return Project(erased(run.advanced(140), [6]).advanced(120))


def facts(opened: Project | Model) -> dict[str, Any]:
    """In terms that outlast any layout of the file."""
    if isinstance(opened, Model):
        count = len(opened.input_names)
        outputs = opened.outputs((np.arange(3 * count, dtype=np.float32) % 7 / 7).reshape(3, count))
        return {
            "input_names": opened.input_names[:10],
            "classes": opened.coding.classes,
            "image_size": opened.image_size,
            "columns": [(column.name, column.kind, column.values) for column in opened.schema],
            "outputs": outputs.tolist(),
            "answers": opened.answers(outputs),
        }
    run, ghost = opened.run, opened.ghost
    dataset, resumed = run.problem.dataset, run.finished()
    return {
        **facts(run.model()),
        "settings": dict(run.experiment),
        "examples": dataset.names,
        "labels": {name: values.tolist() for name, values in dataset.labels.items()},
        "split": run.problem.split.tolist(),
        "skipped": run.problem.skipped,
        "cells": dataset.table and Sheet.of(dataset.table).rows,
        "own_outputs": run.model().outputs(dataset.inputs).tolist(),
        "place": (run.state.epoch, run.state.position, run.state.best.epoch),
        "errors": run.history.scores[:, 0].tolist(),
        "changes": run.changes,
        "marks": run.interventions,
        "anchors": [point.place for point in run.restore_points],
        "ghost": ghost and (ghost.experiment.seed, ghost.history.scores[:, 0].tolist()),
        "test_looks": opened.test_looks,
        "resumed": (resumed.state.epoch, float(resumed.history.scores[-1, 0])),
    }


def facts_in(path: Path) -> Any:
    return json.loads(json.dumps(facts(open_project(path) if is_project(path) else open_model(path))))


def keep(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    expected: dict[str, Any] = {}
    for name, project, suffix in (("faces", faces(), ".npz"), ("table", table(), ".json")):
        save_project(project, folder / f"{name}.mlpsim")
        export_model(project.run.model(), folder / f"{name}{suffix}")
        # From memory, so that what saving loses is missed.
        expected |= {f"{name}.mlpsim": facts(project), f"{name}{suffix}": facts(project.run.model())}
    (folder / EXPECTED).write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    keep(FORMATS / f"v{VERSION}")
