"""Reads a `.safetensors` file as a model's document: mlpsim's own export, or a dense network from PyTorch."""

import json
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise, permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import natural_order
from mlpsim.data.tables.columns import first_few
from mlpsim.errors import InputError
from mlpsim.network.settings import MOST_LAYERS, MOST_UNITS, MOST_WEIGHTS, NetworkSettings
from mlpsim.storage import Document
from mlpsim.storage.exporters.document import MASKS, VERSION
from mlpsim.storage.exporters.pytorch import DESCRIPTION_KEY, SCALING_TENSORS

SUFFIX = ".safetensors"
Activations = str | Sequence[str]

_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "U8": "u1"}
_MASK_NAME = re.compile(rf"({'|'.join(MASKS)})_\d+")
_SKIP_NAME = re.compile(r"skip|shortcut|bypass|residual|res_?block", re.IGNORECASE)
_MOST_KINDS_OF_NAMES = 6  # each order of them is tried


class NetworkHeader(NamedTuple):
    """This is what a file says of its network before any weight is read."""

    layers: list[str]  # what the names of each layer's tensors begin with, from the inputs on
    sizes: list[int]  # the number of inputs, and then of the units in each layer
    description: Document | None  # only mlpsim's own export has one


def read_header(path: Path) -> NetworkHeader:
    """Return the file's layers, or raise InputError if it is no plain dense network within the limits."""
    from safetensors import SafetensorError, safe_open

    path.open("rb").close()  # this error names its cause
    try:
        with safe_open(path, "numpy") as opened:  # type: ignore[no-untyped-call,unused-ignore]
            names = opened.keys()
            shapes = {name: tuple(opened.get_slice(name).get_shape()) for name in names}
            description = (opened.metadata() or {}).get(DESCRIPTION_KEY)
    except SafetensorError as error:
        raise ValueError("not the safetensors format") from error
    matrices = _dense_matrices(shapes)
    layers = _in_order(matrices)
    sizes = [matrices[layers[0]][1], *(matrices[layer][0] for layer in layers)]
    _check_limits(sizes)
    return NetworkHeader(layers, sizes, json.loads(description) if description else None)


def read_document(path: Path, activations: Activations | None) -> Document:
    """Return the model's document. A file from PyTorch needs the `activations`, which it does not hold."""
    header = read_header(path)
    if header.description is None:
        description = _description_of_plain_network(header.sizes, activations)
        _check_room_for_activations(header.layers, description["activations"])
    elif activations is not None:
        raise InputError("it names its own activations, so leave them out")
    else:
        description = header.description
    tensors = _read_tensors(path)
    document = description | {name: tensors[name] for name in SCALING_TENSORS if name in tensors}
    if header.description is None:
        document |= _scaling_for_each_value(document, header.sizes)
    for name in ("output_mean", "output_spread"):
        document[name] = document[name].tolist()
    first_sources = [0, *accumulate(header.sizes[:-2])]
    placed = zip(header.layers, description["activations"], first_sources, header.sizes[1:], strict=True)
    document["layers"] = [
        {
            "activation": activation,
            "first_source": first_source,
            "weights": tensors[f"{layer}weight"],
            "biases": tensors.get(f"{layer}bias", np.zeros(units)),
            **{mask: tensors.get(f"{mask}_{number}") for mask in MASKS},
        }
        for number, (layer, activation, first_source, units) in enumerate(placed, start=1)
    ]
    return document


def _dense_matrices(shapes: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    """Return the shape of each layer's weights, by the beginning of their name. Refuse any other tensor."""
    matrices: dict[str, tuple[int, ...]] = {
        name.removesuffix("weight"): shape
        for name, shape in shapes.items()
        if name.rpartition(".")[2] == "weight" and len(shape) == 2 and min(shape) > 0
    }
    expected = {f"{layer}weight": shape for layer, shape in matrices.items()}
    expected |= {f"{layer}bias": shape[:1] for layer, shape in matrices.items()}
    others = [
        name
        for name, shape in shapes.items()
        if shape != expected.get(name) and name not in SCALING_TENSORS and not _MASK_NAME.fullmatch(name)
    ]
    if others or not matrices:
        held = first_few([name[:60] for name in sorted(others, key=natural_order)]) or "no weights"
        raise InputError(
            f"it holds {held}, and mlpsim opens only networks made of Linear layers, without convolutions "
            "or normalization"
        )
    for layer in sorted(matrices):
        if _SKIP_NAME.search(layer):
            raise InputError(
                f"the name of its layer {layer.rstrip('.')[:60]} points to a skip connection. mlpsim "
                "opens only networks in which each layer reads the one before. If this is one, rename the "
                "layer"
            )
    if len(matrices) > MOST_LAYERS + 1:
        raise InputError(f"it has {len(matrices):,} layers, and the limit is {MOST_LAYERS + 1}")
    return matrices


def _in_order(matrices: dict[str, tuple[int, ...]]) -> list[str]:
    """Return the layers in the one order in which each reads the units of the one before.

    The file does not keep their order. Names that differ only in their numbers go by those.
    """
    series: dict[str, list[str]] = {}
    for layer in sorted(matrices, key=natural_order):
        series.setdefault(re.sub(r"\d+", "0", layer), []).append(layer)
    orders = []
    if len(series) <= _MOST_KINDS_OF_NAMES:
        orders = [[layer for each in order for layer in each] for order in permutations(series.values())]
    fitting = [order for order in orders if all(matrices[a][0] == matrices[b][1] for a, b in pairwise(order))]
    if len(fitting) == 1:
        return fitting[0]
    names = first_few([layer.rstrip(".")[:60] for each in series.values() for layer in each], 6)
    if orders and not fitting:
        raise InputError(f"its layers ({names}) do not form a chain in which each reads the one before")
    raise InputError(f"the order of its layers ({names}) is unclear. Number them, as nn.Sequential does")


def _check_room_for_activations(layers: list[str], activations: list[str]) -> None:
    """Refuse an activation between two layers that are next to each other in an nn.Sequential."""
    places = [layer.rstrip(".") for layer in layers]
    if not all(place.isdecimal() for place in places):
        return
    for number, (place, following) in enumerate(pairwise(places), start=1):
        if int(following) == int(place) + 1 and activations[number - 1] != "linear":
            raise InputError(
                f"its nn.Sequential has nothing between the modules {place} and {following}, so hidden layer "
                f"{number} has no activation. Give that layer the activation linear"
            )


def _check_limits(sizes: list[int]) -> None:
    weights = sum((sources + 1) * units for sources, units in pairwise(sizes))
    if weights > MOST_WEIGHTS:
        raise InputError(f"it has {weights:,} weights, and the limit is {MOST_WEIGHTS:,}")
    if max(sizes[1:]) > MOST_UNITS:
        raise InputError(f"it has a layer of {max(sizes[1:]):,} units, and the limit is {MOST_UNITS:,}")


def _read_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Return the arrays. The library's own loader for NumPy would refuse bfloat16."""
    from safetensors import deserialize

    tensors = {}
    for name, tensor in deserialize(path.read_bytes()):  # type: ignore[no-untyped-call,unused-ignore]
        if tensor["dtype"] not in _DTYPES or (tensor["dtype"] == "U8" and not _MASK_NAME.fullmatch(name)):
            raise InputError(
                f"{name} holds numbers of the type {tensor['dtype']}. Save the weights as floats"
            )
        array = np.frombuffer(tensor["data"], _DTYPES[tensor["dtype"]]).reshape(tensor["shape"])
        if tensor["dtype"] == "BF16":  # which is the upper half of a float32
            array = (array.astype(np.uint32) << 16).view(np.float32)
        tensors[name] = array
    return tensors


def _description_of_plain_network(sizes: list[int], activations: Activations | None) -> Document:
    """Return what mlpsim's export would say of it. Linear outputs are numbers, and others are classes."""
    names, outputs = _activation_of_each_layer(sizes, activations), sizes[-1]
    classes = [] if names[-1] == "linear" else [str(number) for number in range(max(outputs, 2))]
    return {
        "mlpsim_version": VERSION,
        "activations": names,
        "input_names": [f"input {number + 1}" for number in range(sizes[0])],
        "target": "output",
        "classes": classes,
        "output_names": [f"output {number + 1}" for number in range(outputs)],
        "target_values": (-1, 1) if names[-1] == "tanh" else (0, 1),
        "reading": {"settings": {}, "columns": [], "header": True, "numbered": bool(classes)},
        "provenance": None,
    }


def _activation_of_each_layer(sizes: list[int], activations: Activations | None) -> list[str]:
    layers = len(sizes) - 1
    example = "relu,softmax" if layers > 1 else "softmax"
    how = (
        f"Give one for each layer, or one for the hidden layers and one for the outputs, as in --activations "
        f"{example} (activations='{example}' in Python). Outputs are softmax or sigmoid for classes, and "
        "linear for numbers"
    )
    if activations is None:
        shape = "-".join(map(str, sizes))
        raise InputError(f"it holds the weights of a {shape} network, but not its activations. {how}")
    names = re.findall(r"[^\s,;]+", activations) if isinstance(activations, str) else list(activations)
    if len(names) != layers and not (len(names) == 2 < layers):
        raise InputError(
            f"it has {layers} layers of weights, and the list of activations has {len(names)}. {how}"
        )
    settings = NetworkSettings().updated(
        {"hidden": sizes[1:-1], "activation": names[:-1] or ["linear"], "output_activation": names[-1]}
    )
    if settings.output_activation == "softmax" and sizes[-1] == 1:
        raise InputError("it has one output, of which softmax is always 1. Choose sigmoid for two classes")
    return settings.activations


def _scaling_for_each_value(document: Document, sizes: list[int]) -> Document:
    """Return the means and spreads, where the file may give one number for all, or none for no scaling."""
    counts = {"input": sizes[0], "output": 1 if document["classes"] else sizes[-1]}
    scaling = {}
    for side, count in counts.items():
        for name, neutral in ((f"{side}_mean", 0.0), (f"{side}_spread", 1.0)):
            values = np.ravel(document.get(name, neutral))
            if len(values) not in (1, count):
                raise InputError(f"its {name} has {len(values):,} numbers, and needs 1 or {count:,}")
            scaling[name] = np.broadcast_to(values, count)
    return scaling
