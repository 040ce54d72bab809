"""The type of every value in a project's document. `validated` holds a document to it on opening.

Settings are checked by their own declarations, and `documents` checks that the parts fit together.
"""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    InstanceOf,
    StrictBool,
    StrictStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from mlpsim.data.settings import LONGEST_SIDE
from mlpsim.data.spelling import Spelling
from mlpsim.data.tables.columns import LARGEST_NUMBER, Kind
from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.registering import unknown_units
from mlpsim.storage import Document


def _array(kinds: str, *dimensions: int) -> AfterValidator:
    """Return a check that an array is of one of these NumPy kinds and numbers of dimensions."""

    def check(array: np.ndarray) -> np.ndarray:
        if array.dtype.kind not in kinds or (dimensions and array.ndim not in dimensions):
            raise ValueError("the array is of another type or shape")
        return array

    return AfterValidator(check)


def _one_of(names: Any) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError("the name is unknown")
        return name

    return AfterValidator(check)


AnyArray = InstanceOf[np.ndarray]
Numbers = Annotated[AnyArray, _array("fiub")]
Vector = Annotated[AnyArray, _array("f", 1)]
Matrix = Annotated[AnyArray, _array("f", 2)]
Mask = Annotated[AnyArray, _array("b", 2)]
Integers = Annotated[AnyArray, _array("i", 1)]
Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
Number = Annotated[float, Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Amount = Annotated[Number, Field(ge=0)]
Finite = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Side = Annotated[Count, Field(ge=1, le=LONGEST_SIDE**2)]
Texts = list[StrictStr]
Skipped = list[tuple[StrictStr, StrictStr]]
Box = tuple[Number, Number, Annotated[Number, Field(gt=0)], Number]
Settings = dict[str, Any]


class StoredPart(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class StoredTable(StoredPart):
    title: StrictStr
    names: Texts
    cells: list[Annotated[AnyArray, _array("fU", 1)]]
    lines: Integers
    header: StrictBool
    form: dict[str, StrictStr]
    categorical: Texts
    skipped: Skipped
    notes: Texts
    numeric: Texts
    roles: dict[str, Literal["target", "ignored"]]
    units: dict[str, StrictStr]


class StoredColumn(StoredPart):
    name: StrictStr
    kind: Kind
    values: tuple[StrictStr, ...]
    length: Annotated[Count, Field(ge=1)]
    span: tuple[Number, Number]
    why: StrictStr
    spelling: Spelling
    missing: tuple[StrictStr, ...]
    real_marks: tuple[StrictStr, ...]
    limits: StrictBool
    unit: StrictStr
    typical: Annotated[Finite, Field(ge=0)]


class StoredCrop(StoredPart):
    photo: StrictStr
    faces: list[Box]
    fixed: Box | None
    read_as: StrictStr
    thumbnail: Count


class StoredDataFile(StoredPart):
    path: StrictStr
    fingerprint: Annotated[int, Field(strict=True, ge=0)] | None


class StoredDataFiles(StoredPart):
    named: list[StoredDataFile]
    pictures: Integers


class StoredData(StoredPart):
    title: StrictStr
    inputs: Matrix
    names: Annotated[AnyArray, _array("U", 1)]
    labels: list[tuple[StrictStr, Annotated[AnyArray, _array("fiubU", 1, 2)]]]
    columns: Texts
    image_size: tuple[Side, Side] | None
    given_split: Integers | None
    skipped: Skipped
    synthetic: StrictBool
    graded: tuple[StrictStr, Annotated[Count, Field(ge=2, le=1000)]] | None
    table: StoredTable | None
    columns_read: list[StoredColumn] = Field(alias="schema")  # BaseModel has a `schema` of its own
    notes: Texts
    categorical: tuple[StrictStr, ...]
    draws_validation: StrictBool
    crops: list[StoredCrop]
    thumbnails: Annotated[AnyArray, _array("u", 1)]
    files: StoredDataFiles


class StoredScaling(StoredPart):
    mean: Vector
    spread: Vector
    axes: Matrix | None
    fill: Vector | None


class StoredCoding(StoredPart):
    target: StrictStr
    classes: tuple[StrictStr, ...]
    low: Number
    high: Number
    output_per_class: StrictBool
    mean: Annotated[tuple[Finite, ...], Field(min_length=1)]
    spread: Annotated[tuple[Annotated[Finite, Field(gt=0, lt=1e100)], ...], Field(min_length=1)]
    numbers: tuple[StrictStr, ...]
    graded: StrictBool


class StoredProblem(StoredPart):
    split: Integers
    truth: Annotated[AnyArray, _array("fi", 1, 2)]
    scaling: StoredScaling
    coding: StoredCoding
    label_shifts: Integers | None = None


class StoredLayer(StoredPart):
    weights: Matrix
    activation: Annotated[StrictStr, _one_of(ACTIVATIONS)]
    first_source: Count
    learns: Mask | None
    exists: Mask | None


class StoredNetwork(StoredPart):
    inputs: Count
    layers: Annotated[list[StoredLayer], Field(min_length=1)]

    @model_validator(mode="after")
    def _reads_only_earlier_units(self) -> "StoredNetwork":
        earlier = self.inputs
        for layer in self.layers:
            units, columns = layer.weights.shape
            masks = [mask for mask in (layer.learns, layer.exists) if mask is not None]
            if layer.first_source + columns - 1 > earlier or any(m.shape != (units, columns) for m in masks):
                raise ValueError("a layer does not fit the network")
            earlier += units
        return self


class StoredCheckpoint(StoredPart):
    epoch: Count
    network: StoredNetwork
    scores: Vector


class StoredRound(StoredPart):
    epoch: Count
    winner: Annotated[int, Field(strict=True, ge=-1, lt=2**31)]
    error: Annotated[Finite, Field(ge=0)]
    margin: Annotated[Finite, Field(ge=0)]
    scores: Vector
    inputs: Integers
    weights: Numbers


class StoredRace(StoredPart):
    age: Count
    tried: Integers
    weights: Matrix
    slopes: Matrix
    sizes: Matrix
    best: Matrix
    errors: Vector


# What the methods keep in a state's memory, by the last word of the key. All other keys hold arrays.
_MEMORY: dict[str, TypeAdapter[Any]] = {
    "rate": TypeAdapter(Amount),
    "decay": TypeAdapter(Amount),
    "cooled": TypeAdapter(Amount),
    "work": TypeAdapter(Amount),
    "worst": TypeAdapter(Annotated[Finite, Field(ge=0)]),
    "epoch": TypeAdapter(Count),
    "place": TypeAdapter(Count),
    "first": TypeAdapter(Count),
    "closed": TypeAdapter(Annotated[Count, Field(le=1)]),
    "phase": TypeAdapter(StrictStr),
    "rounds": TypeAdapter(Annotated[list[StoredRound], Field(min_length=1)]),
    "race": TypeAdapter(Matrix | StoredRace | None),  # a cascade's, or that of C2FS
}
_MEMORY_ARRAY: TypeAdapter[Any] = TypeAdapter(Numbers)


def _checked_memory(memory: Document) -> Document:
    return {
        key: _MEMORY.get(key.rpartition("_")[2], _MEMORY_ARRAY).validate_python(value)
        for key, value in memory.items()
    }


class StoredState(StoredPart):
    network: StoredNetwork
    last_steps: list[Matrix]
    position: Count
    latest: StoredCheckpoint
    best: StoredCheckpoint
    diverged: StrictBool
    memory: Annotated[Document, AfterValidator(_checked_memory)]

    @model_validator(mode="after")
    def _has_one_number_of_inputs(self) -> "StoredState":
        if not self.network.inputs == self.latest.network.inputs == self.best.network.inputs:
            raise ValueError("the networks have different inputs")
        return self


class StoredHistory(StoredPart):
    epochs: Integers
    scores: Matrix
    losses: Matrix | None = None

    @model_validator(mode="after")
    def _has_a_point(self) -> "StoredHistory":
        if not len(self.epochs):
            raise ValueError("a history has at least one epoch")
        return self


class StoredChange(StoredPart):
    epoch: Count
    position: Count
    key: Annotated[StrictStr, _one_of(Experiment.controls())]
    old: Any
    new: Any

    @model_validator(mode="after")
    def _has_values_of_its_setting(self) -> "StoredChange":
        self.old, self.new = (
            getattr(Experiment().updated({self.key: value}), self.key) for value in (self.old, self.new)
        )
        return self


class StoredIntervention(StoredPart):
    epoch: Count
    position: Count
    text: StrictStr


class StoredRestorePoint(StoredPart):
    state: StoredState
    settings: Settings
    forced: StrictBool
    leads_on: StrictBool


class StoredGhost(StoredPart):
    settings: Settings
    history: StoredHistory


class StoredTraining(StoredPart):
    """What the open run and an earlier one both hold."""

    settings: Settings
    history: StoredHistory
    changes: list[StoredChange]
    marks: list[StoredIntervention]
    seconds: Amount
    inherited: Document | None  # `provenance_from` checks it, as it does in a model file


class StoredRunRecord(StoredTraining):
    number: Count
    examples: Annotated[Count, Field(ge=1)]
    name: StrictStr
    pinned: StrictBool
    deleted: StrictBool
    state: StoredState | None
    split_checksum: Annotated[int, Field(strict=True, ge=0)] | None


class StoredStudy(StoredPart):
    settings: Settings
    vary: list[tuple[StrictStr, Texts]]
    folds: Count
    seeds: Count
    notes: Texts
    cells: Annotated[AnyArray, _array("i", 2)]
    scores: Matrix
    stop_reasons: Texts
    seconds: Vector
    epochs: Integers
    curves: Matrix
    blocks: list[Count | None]
    deviations: Matrix
    positive: StrictStr = ""
    positives: Texts = []
    class_scores: Matrix | None = None

    @model_validator(mode="after")
    def _has_a_row_for_each_block(self) -> "StoredStudy":
        if sum(count or 0 for count in self.blocks) != len(self.deviations):
            raise ValueError("the blocks do not add up to the deviations")
        return self


class StoredNotebook(StoredPart):
    runs: list[StoredRunRecord]
    studies: list[StoredStudy]


class StoredRun(StoredTraining):
    """A run that can go on."""

    problem: StoredProblem
    state: StoredState
    anchors: Annotated[list[StoredRestorePoint], Field(min_length=1)]


class StoredPartner(StoredRun):
    side: Annotated[Count, Field(le=1)]
    data: StoredData | None  # None if it has the open run's


class StoredProject(StoredRun):
    model_config = ConfigDict(extra="ignore")  # the format's name and version, and the autosave's own keys

    data: StoredData
    partner: StoredPartner | None = None
    ghost: StoredGhost | None
    test_looks: Count
    notebook: StoredNotebook


def validated(document: Document) -> Document:
    """Return the document with each value in its declared type, or raise InputError and name the fault."""
    try:
        return _plain(StoredProject.model_validate(document))  # type: ignore[no-any-return]
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"][-1:] == ("activation",) and isinstance(fault["input"], str):
            raise unknown_units(fault["input"][:40]) from None
        where = ".".join(map(str, fault["loc"]))
        reason = f"{where} is missing or has a value that it cannot have"
        raise InputError(f"it is damaged, since {reason}") from None


def _plain(value: Any) -> Any:
    """Return the models as dicts. Unlike `model_dump`, this leaves arrays as they are."""
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        return {field.alias or key: _plain(getattr(value, key)) for key, field in fields.items()}
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list) else value
