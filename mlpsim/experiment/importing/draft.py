"""Holds what the user has chosen in the import dialog so far, and works out what would come of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset, Report
from mlpsim.data.loading import load
from mlpsim.data.readers.tables import table_from_text
from mlpsim.data.settings import TYPED, DataSettings
from mlpsim.data.tables.columns import Column, Kind
from mlpsim.data.tables.examples import dataset_of_table
from mlpsim.data.tables.table import Table
from mlpsim.data.tables.typed import MOST_CELLS, Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.examples.edits import with_painted_examples
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import chosen_settings, problem_on, run_on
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
_SUITING_THE_TASK = ("output_activation", "error", "targets")
_PASTED = "Pasted table"
_FEW_ROWS = 30
_FOR_FEW_ROWS = {"split": "100/0/0", "hidden": 4, "first_weights": "uniform", "momentum": 0.8, "epochs": 2000}


@dataclass(frozen=True, eq=False)
class Draft:
    """Data that is being imported. It comes from `sheet` if edited, `text` if pasted, or else the source."""

    chosen: Mapping[str, Any] = field(default_factory=dict)
    sheet: Sheet | None = None
    text: str | None = None
    read: Dataset | None = None  # kept until a setting needs the files again
    base: Run | None = None  # the open run, if it is its data that is reviewed
    cropped: Dataset | None = None  # the last reading with faces, which need not be sought again

    @classmethod
    def typed(cls, sheet: Sheet | None = None, text: str | None = None) -> "Draft":
        return cls({"source": TYPED}, sheet, text)

    @classmethod
    def of(cls, run: Run) -> "Draft":
        """Return a draft for reviewing the data that is open. The learning settings are kept."""
        dataset, own = run.problem.dataset, _data_settings(run.experiment)
        if _is_puzzle(dataset):  # once edited it is a table, for which other settings are usual
            return cls(dict(run.experiment), read=dataset, base=run)
        return cls({**own, **chosen_settings(run)}, read=dataset, base=run)

    @property
    def title(self) -> str:
        if known := self.sheet or self.read:
            return known.title
        return _PASTED if self.text is not None else Path(self.chosen["source"]).name

    @property
    def is_typed(self) -> bool:
        """Whether the cells are all there is, with no file or pasted text behind them."""
        return self.chosen["source"] == TYPED and self.text is None

    @property
    def settings(self) -> Experiment:
        return Experiment().updated(self.chosen)

    def changed(self, changes: Mapping[str, Any]) -> "Draft":
        """Return the draft with other settings, or raise InputError for a bad value."""
        before = self.settings
        different = before.updated(changes).differences(before)
        chosen, read = {**self.chosen, **changes}, self.read
        if before.effect_of(different) == Effect.READ:
            read = None
        if different.keys() & {"separator", "header", "encoding", "sheet"}:  # the columns get other names
            chosen = {key: value for key, value in chosen.items() if key not in _NAMING_COLUMNS}
        if "target" in different:
            chosen |= {"versus": None, "task": None}
        cropped = self.read if self.read and self.read.crops else self.cropped
        return replace(self, chosen=chosen, read=read, cropped=cropped)

    def edited(self, old: Sheet, new: Sheet) -> "Draft":
        """Return the draft as a typed table. What was chosen for a column follows it to its new name."""
        controls, settings = Experiment.controls(), self.settings
        chosen = {key: value for key, value in self.chosen.items() if controls[key].effect != Effect.READ}
        if self.base and self.read and _is_puzzle(self.read) and len(self.base.problem.coding.classes) > 2:
            chosen["task"] = "classification"  # an encoder's many numbered patterns would pass for numbers
        if old.names != new.names:
            removed = len(new.names) < len(old.names)
            now = dict(zip(new.names if removed else old.names, new.names, strict=False))
            for key in (*ROLES.values(), "group_by"):
                if not _means_all(key, settings):
                    listed = _listed_columns(key, settings, old.names)
                    chosen[key] = [now[name] for name in listed if name in now]
            if settings.target and not chosen["target"]:
                chosen |= {"versus": None, "task": None}
        return Draft({**chosen, "source": TYPED}, new, base=self.base)

    def with_target_kept(self, columns: Sequence[Column]) -> "Draft":
        """Return the draft with a guessed target made a choice, so that other changes cannot move it."""
        guessed = [column.name for column in columns if column.kind == "target"]
        return self if self.settings.target else replace(self, chosen={**self.chosen, "target": guessed})

    def with_role(self, columns: Sequence[Column], place: int, role: str) -> "Draft":
        """Return the draft with a column given one of ROLES, or the role "another target"."""
        draft, names = self.with_target_kept(columns), [column.name for column in columns]
        settings, name = draft.settings, names[place]
        lists = {key: _listed_columns(key, settings, names) for key in ROLES.values()}
        lists = {key: [other for other in listed if other != name] for key, listed in lists.items()}
        lists["target"] = [] if role == "target" else lists["target"]
        lists[ROLES[role.removeprefix("another ")]].append(name)
        if not lists["target"]:  # a guess would pick the same column again
            lists["target"] = [c.name for c in columns if c.name != name and c.kind != "ignored"][-1:]
        return draft.changed(lists)


@dataclass(frozen=True, eq=False)
class Preview:
    """What a draft gives, as far as that went: a table may be readable but have no learnable target."""

    draft: Draft
    dataset: Dataset | None = None
    run: Run | None = None
    trouble: str = ""
    sheet: Sheet | None = None  # the cells, if they can be edited

    @property
    def keeps_the_run(self) -> bool:
        return self.run is not None and self.run is self.draft.base

    @property
    def columns(self) -> tuple[Column, ...]:
        """What each column is used as. Without a run, only the target and those left out are known."""
        dataset, sheet = self.dataset, self.sheet
        if self.run and dataset and dataset.schema:
            return dataset.schema
        table = sheet or (dataset.table if dataset else None)
        if table is None or not table.names:
            return ()
        names, settings = table.names, self.draft.settings
        try:
            targets, ignored = (_listed_columns(key, settings, names) for key in ("target", "ignore"))
        except InputError:
            return ()
        kinds: dict[str, Kind] = dict.fromkeys(ignored, "ignored")
        for name in targets or names[-1:]:
            kinds[name] = "target"
        return tuple(Column(name, kinds.get(name, "number")) for name in names)


def preview(draft: Draft, report: Report) -> Preview:
    dataset = None
    try:
        dataset = _read(draft, report)
        run = _run(draft, dataset)
    except InputError as error:
        return Preview(replace(draft, read=dataset), dataset, None, str(error), _sheet(draft, dataset))
    return Preview(replace(draft, read=dataset), run.problem.dataset, run, "", _sheet(draft, dataset))


def _read(draft: Draft, report: Report) -> Dataset:
    if draft.read:
        return draft.read
    if draft.sheet:
        edited = dataset_of_table(draft.sheet.table())
        if draft.base:  # the file that the table was first read from stays protected
            return replace(edited, files=draft.base.problem.dataset.files)
        return edited
    if draft.text is not None:
        return dataset_of_table(table_from_text(draft.text, _PASTED, draft.settings))
    dataset = load(draft.settings, report, earlier=draft.cropped)
    return with_painted_examples(dataset, draft.base.problem.dataset) if draft.base else dataset


def _run(draft: Draft, dataset: Dataset) -> Run:
    base, chosen = draft.base, draft.chosen
    if base is None:
        few = chosen["source"] == TYPED and len(dataset) < _FEW_ROWS
        return run_on(dataset, {**(_FOR_FEW_ROWS if few else {}), **chosen})
    experiment, problem = problem_on(dataset, chosen)
    if problem.coding.task != base.problem.coding.task:
        return run_on(dataset, {key: value for key, value in chosen.items() if key not in _SUITING_THE_TASK})
    experiment = experiment.updated({"target": problem.coding.target})
    same = not draft.sheet and experiment == base.experiment.updated({"target": base.problem.coding.target})
    return base if same else Run.start(experiment, problem)


def _sheet(draft: Draft, dataset: Dataset | None) -> Sheet | None:
    if draft.sheet or dataset is None:
        return draft.sheet
    if _is_puzzle(dataset):
        return Sheet.of_examples(dataset)
    table = dataset.table
    # A sheet is one table, and would mix the rows of a test file into training.
    if table and dataset.given_split is None and len(table) * len(table.names) <= MOST_CELLS:
        return Sheet.of(table)
    return None


def _is_puzzle(dataset: Dataset) -> bool:
    return dataset.synthetic and not dataset.image_size


def _means_all(key: str, settings: Experiment) -> bool:
    return key == "categorical" and settings.all_categorical


def _listed_columns(key: str, settings: Experiment, names: Sequence[str]) -> list[str]:
    """Return the names of the columns that a setting lists."""
    table = Table("the table", list(names), [], np.zeros(0, np.int64))
    places = range(len(names)) if _means_all(key, settings) else table.places(getattr(settings, key))
    return [names[place] for place in places]


def _data_settings(experiment: Experiment) -> dict[str, Any]:
    """Return the data settings that differ from the defaults, except the scaling, which follows the data."""
    different = experiment.differences(Experiment()) | {"source": experiment.source}
    kept = DataSettings.controls().keys() - {"scale"} | {"method"}  # which decides what else is usual
    return {key: value for key, value in different.items() if key in kept}
