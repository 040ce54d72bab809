"""Opens a trained network without its data: `.npz`, JSON, `.safetensors` and facetrain's `.net`."""

import json
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from mlpsim.data.coding import Coding
from mlpsim.data.readers import cmu
from mlpsim.data.scaling import Floats, Scaling
from mlpsim.data.tables.columns import Column
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import IMAGE_KEYS, TABLE_KEYS, Model
from mlpsim.experiment.prediction.provenance import Provenance
from mlpsim.experiment.settings import Experiment
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.network import Layer, Network
from mlpsim.network.registering import unknown_units
from mlpsim.network.settings import MOST_WEIGHTS
from mlpsim.storage import Document, pytorch_file
from mlpsim.storage.exporters.document import FORMAT, MASKS, VERSION
from mlpsim.storage.exporters.npz import VERSION_MEMBER, npz_document, read_array
from mlpsim.storage.opening import DAMAGE, explaining_failure
from mlpsim.storage.provenance_document import provenance_from

SUFFIXES = (".npz", ".json", pytorch_file.SUFFIX, ".net")
MOST_BYTES = 2**30
_JSON_SIGNATURE, _SEARCHED_BYTES = re.compile(rb'"mlpsim model"|"mlpsim_version"'), 2**22
_NET_HEADER = struct.Struct("<3i")
_FACE_SIZES = [(cmu.FULL_SIZE[0] // n, cmu.FULL_SIZE[1] // n) for n in (1, 2, 4)]


def is_model(path: str | Path) -> bool:
    """Return whether the file is a model, even a damaged one, so that `open_model` can say what is wrong."""
    path = Path(path)
    try:
        if path.suffix.lower() not in SUFFIXES or not path.is_file():
            return False
        if path.suffix.lower() in (".net", pytorch_file.SUFFIX):
            return True
        if path.suffix.lower() == ".json":
            with path.open("rb") as stream:
                return _JSON_SIGNATURE.search(stream.read(_SEARCHED_BYTES)) is not None
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                return VERSION_MEMBER in zipped.namelist()
        with path.open("rb") as stream:  # a zip that is cut short still names its first member
            return VERSION_MEMBER.encode() in stream.read(100)
    except (OSError, *DAMAGE):
        return False


def open_model(path: Path, activations: pytorch_file.Activations | None = None) -> Model:
    """Return the model in a file. Only one from PyTorch needs `activations`."""
    readers: dict[str, Callable[[Path], Model]] = {
        ".npz": _read_npz,
        ".json": _read_json,
        ".net": _read_net,
        pytorch_file.SUFFIX: partial(_read_safetensors, activations=activations),
    }
    with _opening(path):
        if path.suffix.lower() not in readers:
            raise InputError(f"a model's name ends in one of {', '.join(SUFFIXES)}")
        with np.errstate(over="ignore", invalid="ignore"):  # `_floats` refuses what results
            return readers[path.suffix.lower()](path)


def sizes_without_activations(path: Path) -> list[int] | None:
    """Return the sizes of the layers if the file lacks their activations, as one from PyTorch does."""
    if path.suffix.lower() != pytorch_file.SUFFIX:
        return None
    with _opening(path):
        header = pytorch_file.read_header(path)
    return None if header.description else header.sizes


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    writers = {".net": "CMU's facetrain", pytorch_file.SUFFIX: "PyTorch or mlpsim"}
    with explaining_failure(path, f"a model from {writers.get(path.suffix.lower(), 'mlpsim')}"):
        _check_bytes(path.stat().st_size)
        yield


def _read_safetensors(path: Path, activations: pytorch_file.Activations | None) -> Model:
    document = pytorch_file.read_document(path, activations)
    _check_version(document["mlpsim_version"])
    return _model_from(document)


def _read_npz(path: Path) -> Model:
    with zipfile.ZipFile(path) as zipped:
        if VERSION_MEMBER not in zipped.namelist():
            raise InputError("it holds arrays, but not a model from mlpsim")
        _check_bytes(sum(entry.file_size for entry in zipped.infolist()))
        _check_version(int(read_array(zipped, VERSION_MEMBER)))
        return _model_from(npz_document(zipped))


def _read_json(path: Path) -> Model:
    document = json.loads(path.read_bytes())
    if document["format"] != FORMAT:
        raise ValueError("another program's JSON")
    _check_version(document["mlpsim_version"])
    return _model_from(document)


def _read_net(path: Path) -> Model:
    """Read three sizes and two matrices with a column a unit. Row 0 is the bias; column 0 is unused."""
    content = path.read_bytes()
    inputs, hidden, outputs = _NET_HEADER.unpack_from(content)
    numbers = np.frombuffer(content, "<f8", offset=_NET_HEADER.size)
    cut = (inputs + 1) * (hidden + 1)
    if min(inputs, hidden, outputs) < 1 or len(numbers) != cut + (hidden + 1) * (outputs + 1):
        raise ValueError("the sizes do not match the length")
    matrices = numbers[:cut].reshape(inputs + 1, -1), numbers[cut:].reshape(hidden + 1, -1)
    network = Network.layered([_floats(np.roll(m[:, 1:].T, -1, axis=1)) for m in matrices], ["sigmoid"] * 2)
    _check_network(network)
    classes = tuple(map(str, range(1, outputs + 1))) if outputs > 1 else ("0", "1")
    return Model(
        Scaling(np.zeros(inputs, np.float32), np.ones(inputs, np.float32)),
        network,
        Coding("output", classes, *ACTIVATIONS["sigmoid"].targets, output_per_class=outputs == 2),
        [f"input {i + 1}" for i in range(inputs)],
        next((size for size in _FACE_SIZES if size[0] * size[1] == inputs), None),
        settings={"pixels": "stored"},
        numbered=True,
    )


def _model_from(document: Document) -> Model:
    names, reading = _checked(list[str], document["input_names"]), document["reading"]
    scaling = _scaling_from(document, len(names))
    inputs = len(names) if scaling.axes is None else scaling.axes.shape[1]
    network = Network(inputs, tuple(map(_layer_from, document["layers"])))
    _check_network(network)
    size = _checked(tuple[int, int] | None, document.get("image_size"))
    schema = _checked(tuple[Column, ...], reading["columns"])
    settings = {key: value for key, value in reading["settings"].items() if key in IMAGE_KEYS + TABLE_KEYS}
    _floats([(*column.span, column.typical) for column in schema])
    valid = Experiment().updated(settings)
    fits = (
        (size is None or (min(size) > 0 and size[0] * size[1] * valid.channels == len(names)))
        and (not schema or sum(column.width for column in schema) == len(names))
        and all(c.length > 0 and c.span[0] < c.span[1] and c.typical >= 0 for c in schema)
        and not any(c.width for c in schema if c.kind in ("target", "ignored"))
    )
    if not fits:
        raise ValueError("the inputs do not fit their description")
    recorded = document["provenance"] if document["mlpsim_version"] >= 3 else None
    return Model(
        scaling,
        network,
        _coding_from(document, network.sizes[-1]),
        names,
        size,
        schema,
        header=_checked(bool, reading["header"]),
        settings={key: getattr(valid, key) for key in settings},
        numbered=_checked(bool, reading["numbered"]),
        provenance=provenance_from(recorded, size) or Provenance(),
    )


def _scaling_from(document: Document, inputs: int) -> Scaling:
    precision = _checked(Literal["float32", "float64"], document["reading"].get("precision", "float32"))
    mean, spread = (_floats(document[key], precision) for key in ("input_mean", "input_spread"))
    axes = None if document.get("input_axes") is None else _floats(document["input_axes"])
    fill = None if document.get("input_fill") is None else _floats(document["input_fill"], precision)
    rows_fit = all(row is None or row.shape == (inputs,) for row in (mean, spread, fill))
    if not (rows_fit and (spread > 0).all() and (axes is None or (axes.ndim, len(axes)) == (2, inputs))):
        raise ValueError("the scaling does not fit the inputs")
    return Scaling(mean, spread, axes, fill)


def _layer_from(document: Document) -> Layer:
    weights = np.hstack([_floats(document["weights"]), _floats(document["biases"])[:, None]])
    activation = _checked(str, document["activation"])
    if activation not in ACTIVATIONS:
        raise unknown_units(activation)
    exists, learns = (_mask(document.get(name), weights.shape) for name in MASKS)
    if exists is not None:
        if weights[~exists].any():
            raise InputError("it is damaged: a weight that is marked as removed is not zero")
        learns = exists if learns is None else learns & exists  # the kernels look only at this one
    return Layer(weights, activation, _checked(int, document["first_source"]), learns, exists)


def _mask(values: Any, shape: tuple[int, ...]) -> NDArray[np.bool_] | None:
    if values is None:
        return None
    mask = np.asarray(values)
    if mask.shape != shape or not np.isin(mask, (0, 1)).all():
        raise ValueError("a mask does not fit its weights")
    return np.ascontiguousarray(mask, np.bool_)


def _coding_from(document: Document, outputs: int) -> Coding:
    classes, names = (_checked(tuple[str, ...], document[key]) for key in ("classes", "output_names"))
    mean, spread = (_checked(tuple[float, ...], document[key]) for key in ("output_mean", "output_spread"))
    low, high = _checked(tuple[float, float], document["target_values"])
    coding = Coding(
        _checked(str, document["target"]),
        classes,
        low,
        high,
        output_per_class=len(classes) == outputs == 2,
        mean=mean,
        spread=spread,
        numbers=names if outputs > 1 and not classes else (),
        graded=_checked(bool, document.get("graded", False)),
    )
    _floats([low, high, *mean, *spread])
    fits = (
        len(coding.output_names) == outputs
        and len(set(classes)) == len(classes) != 1
        and len(mean) == len(spread) == (1 if classes else outputs)
        and (not classes or (mean, spread) == ((0,), (1,)))
        and min(spread) > 0
    )
    if not fits:
        raise ValueError("the names do not fit the outputs")
    return coding


def _checked(kind: Any, value: object) -> Any:
    return TypeAdapter(kind).validate_python(value)


def _floats(values: Any, precision: str = "float32") -> Floats:
    array = np.ascontiguousarray(values, precision)
    if not (np.abs(array) <= np.finfo(np.float32).max).all():
        raise InputError("it is damaged: some of its numbers are missing or infinite")
    return array


def _check_network(network: Network) -> None:
    if network.weight_count > MOST_WEIGHTS:
        raise InputError(f"it has {network.weight_count:,} weights, and the limit is {MOST_WEIGHTS:,}")
    if not network.layers or not all(
        layer.weights.ndim == 2 and 0 <= layer.first_source <= layer.sources.stop <= units.start < units.stop
        for layer, units in network.placed_layers()
    ):
        raise ValueError("a layer reads values that do not come before it")


def _check_version(version: int) -> None:
    if _checked(int, version) < 1:
        raise ValueError("no version has that number")
    if version > VERSION:
        raise InputError("it was exported by a newer mlpsim. Update mlpsim to open it")


def _check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise InputError(f"it holds more than the limit of {MOST_BYTES >> 30} GB")
