"""Writes a model as named NumPy arrays, and reads those arrays as a document again."""

import io
import json
import zipfile
from itertools import accumulate
from typing import BinaryIO

import numpy as np

from mlpsim.experiment.prediction.model import Model
from mlpsim.storage import Document
from mlpsim.storage.exporters.document import MASKS, model_document

VERSION_MEMBER = "mlpsim_version.npy"  # the first member, and what tells a model from a data set
_JSON_TEXTS = ("reading", "provenance")


def write_npz(model: Model, stream: BinaryIO) -> None:
    arrays = model_document(model)
    layers = arrays.pop("layers")
    arrays["classes"] = np.array(arrays["classes"], str)
    arrays |= {name: json.dumps(arrays[name]) for name in _JSON_TEXTS}
    arrays["activations"] = [layer["activation"] for layer in layers]
    arrays["first_sources"] = [layer["first_source"] for layer in layers]
    for number, layer in enumerate(layers, start=1):
        arrays[f"weights_{number}"], arrays[f"biases_{number}"] = layer["weights"], layer["biases"]
        arrays |= {f"{mask}_{number}": layer[mask] for mask in MASKS}
    np.savez_compressed(stream, **{name: array for name, array in arrays.items() if array is not None})


def npz_document(zipped: zipfile.ZipFile) -> Document:
    arrays = {name.removesuffix(".npy"): read_array(zipped, name) for name in zipped.namelist()}
    document: Document = {name: a.tolist() if a.ndim < 2 else a for name, a in arrays.items()}
    activations = document["activations"]
    weights = [document[f"weights_{index + 1}"] for index in range(len(activations))]
    if document["mlpsim_version"] == 1:  # which knew layered networks only, and no tables
        document["first_sources"] = [0, *accumulate(matrix.shape[1] for matrix in weights[:-1])]
        document["reading"] = '{"settings": {}, "columns": [], "header": true, "numbered": false}'
    layers = zip(activations, document["first_sources"], weights, strict=True)
    document["layers"] = [
        {"activation": name, "first_source": first, "weights": matrix, "biases": document[f"biases_{number}"]}
        | {mask: document.get(f"{mask}_{number}") for mask in MASKS}
        for number, (name, first, matrix) in enumerate(layers, start=1)
    ]
    return document | {name: json.loads(document[name]) for name in _JSON_TEXTS if name in document}


def read_array(zipped: zipfile.ZipFile, name: str) -> np.ndarray:
    # Read whole, so that its checksum is tested before NumPy parses it.
    return np.lib.format.read_array(io.BytesIO(zipped.read(name)), allow_pickle=False)
