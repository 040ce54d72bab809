"""Writes a trained model as a file for other programs. Each format has a module here."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import Model
from mlpsim.network.registering import is_registered
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.exporters.csv_weights import write_csv_weights
from mlpsim.storage.exporters.json_text import write_json
from mlpsim.storage.exporters.npz import write_npz
from mlpsim.storage.exporters.onnx_graph import write_onnx
from mlpsim.storage.exporters.python_source import write_python
from mlpsim.storage.exporters.pytorch import write_safetensors


class Format(NamedTuple):
    title: str
    write: Callable[[Model, BinaryIO], None]
    only_names_activations: bool = False  # it need not compute them, so it can hold a script's own


FORMATS = {
    ".npz": Format("NumPy arrays", write_npz, only_names_activations=True),
    ".csv": Format("CSV table", write_csv_weights, only_names_activations=True),
    ".json": Format("JSON", write_json, only_names_activations=True),
    ".onnx": Format("ONNX", write_onnx),
    ".py": Format("Python with NumPy", write_python),
    ".safetensors": Format("PyTorch weights", write_safetensors),
}


def export_model(model: Model, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name {path.name} must end in one of {', '.join(FORMATS)}, which picks the format."
        )
    if not all(np.isfinite(weights).all() for weights in model.network.weights):
        raise InputError("Some weights have overflowed. Train again with a lower rate before exporting.")
    for layer in model.network.layers:
        if is_registered(layer.activation) and not FORMATS[path.suffix.lower()].only_names_activations:
            raise InputError(
                f"A {path.suffix.lower()} file cannot hold your own activation '{layer.activation}'. "
                "Export the weights as .npz, .json or .csv, which store its name."
            )
    check_writable(path)
    with replacing(path) as stream:
        FORMATS[path.suffix.lower()].write(model, stream)
