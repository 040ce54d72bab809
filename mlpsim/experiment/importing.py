"""Data on its way in: what the user has chosen so far, and what would come of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset, Report
from mlpsim.data.loading import load
from mlpsim.data.readers.tables import table_from_text
from mlpsim.data.settings import TYPED, DataSettings
from mlpsim.data.table import Table
from mlpsim.data.tabular import holding
from mlpsim.data.typed import MOST_CELLS, Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import run_on
from mlpsim.settings import Effect

# What the user can make of a column, and the setting that lists such columns.
ROLES = {
    "target": "target",
    "number": "numeric",
    "category": "categorical",
    "use": "use",
    "ignored": "ignore",
}
_NAMING_COLUMNS = (*ROLES.values(), "versus", "group_by")
_FEW_ROWS = 30
_FOR_FEW_ROWS = {"split": "100/0/0", "hidden": 4, "first_weights": "uniform", "momentum": 0.8, "epochs": 2000}


@dataclass(frozen=True, eq=False)
class Draft:
    """The examples come from `sheet` if it is edited, else from `text` if pasted, else from the source."""

    chosen: Mapping[str, Any] = field(default_factory=dict)
    sheet: Sheet | None = None
    text: str | None = None
    read: Dataset | None = None  # kept until a setting needs the files again

    @classmethod
    def typed(cls, sheet: Sheet | None = None, text: str | None = None) -> "Draft":
        return cls({"source": TYPED}, sheet, text)

    @classmethod
    def of(cls, run: Run) -> "Draft":
        """For another look at the data that is open. The learning settings are kept."""
        dataset, usual = run.problem.dataset, run_on(run.problem.dataset, _about_data(run.experiment))
        chosen = {**_about_data(run.experiment), **run.experiment.differences(usual.experiment)}
        if dataset.synthetic and not dataset.image_size:
            return cls(chosen).edited(Sheet.of_examples(dataset))
        if dataset.table and run.experiment.source == TYPED and is_editable(dataset.table):
            return cls(chosen, Sheet.of(dataset.table))
        return cls(chosen, read=dataset)

    @property
    def settings(self) -> Experiment:
        return Experiment().updated(self.chosen)

    def changed(self, changes: Mapping[str, Any]) -> "Draft":
        """Raises InputError for a bad value."""
        before = self.settings
        different = before.updated(changes).differences(before)
        chosen, read = {**self.chosen, **changes}, self.read
        if before.effect_of(different) == Effect.READ:
            read = None
        if different.keys() & {"separator", "header", "encoding", "sheet"}:  # the columns get other names
            chosen = {key: value for key, value in chosen.items() if key not in _NAMING_COLUMNS}
        if "target" in different:
            chosen |= {"versus": None, "task": None}
        return replace(self, chosen=chosen, read=read)

    def edited(self, sheet: Sheet, renamed: Mapping[str, str | None] | None = None) -> "Draft":
        """It no longer comes from a file. `renamed` gives columns' new names, or None for one removed."""
        controls = Experiment.controls()
        chosen = {key: value for key, value in self.chosen.items() if controls[key].effect != Effect.READ}
        if renamed and (old := self._table_of_names()) is not None:
            for key in (*ROLES.values(), "group_by"):
                if str(chosen.get(key)).lower() != "all":
                    names = [old.names[place] for place in old.places(getattr(self.settings, key))]
                    chosen[key] = [new for name in names if (new := renamed.get(name, name))]
        return Draft({**chosen, "source": TYPED}, sheet)

    def with_role(self, run: Run | None, place: int, role: str) -> "Draft":
        """`role` is one of ROLES, or "another target". A target that was only a guess is now chosen."""
        table = self._table_of_names()
        assert table is not None
        settings, name = self.settings, table.names[place]
        lists = {}
        for key in ROLES.values():
            given = getattr(run.experiment if run and key == "target" else settings, key)
            every = key == "categorical" and str(given).lower() == "all"
            names = table.names if every else [table.names[i] for i in table.places(given)]
            lists[key] = [other for other in names if other != name]
        lists["target"] = [] if role == "target" else lists["target"]
        lists[ROLES[role.removeprefix("another ")]].append(name)
        return self.changed(lists)

    def _table_of_names(self) -> Table | None:
        if self.sheet:
            return Table(self.sheet.title, list(self.sheet.names), [], np.zeros(0, np.int64))
        return self.read.table if self.read else None


@dataclass(frozen=True, eq=False)
class Preview:
    """As far as it got: a table may be readable, and still have no target that can be learned."""

    draft: Draft
    dataset: Dataset | None
    run: Run | None
    trouble: str = ""


def preview(draft: Draft, report: Report) -> Preview:
    dataset = None
    try:
        dataset = _read(draft, report)
        few = draft.chosen["source"] == TYPED and len(dataset) < _FEW_ROWS
        run = run_on(dataset, {**(_FOR_FEW_ROWS if few else {}), **draft.chosen})
    except InputError as error:
        return Preview(replace(draft, read=dataset), dataset, None, str(error))
    return Preview(replace(draft, read=dataset), run.problem.dataset, run)


def is_editable(table: Table) -> bool:
    return len(table) * len(table.names) <= MOST_CELLS


def _read(draft: Draft, report: Report) -> Dataset:
    if draft.sheet:
        return holding(draft.sheet.table())
    if draft.read:
        return draft.read
    if draft.text is not None:
        return holding(table_from_text(draft.text, "Pasted table", draft.settings))
    return load(draft.settings, report)


def _about_data(experiment: Experiment) -> dict[str, Any]:
    """Scaling is left to follow the data, unless the user has chosen it."""
    different = experiment.differences(Experiment()) | {"source": experiment.source}
    return {
        key: value for key, value in different.items() if key in DataSettings.controls() and key != "scale"
    }
