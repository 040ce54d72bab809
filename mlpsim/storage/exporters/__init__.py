"""Writes a trained model as a file for other programs. Each format has a module here."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import Model
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.exporters.csv_weights import write_csv_weights
from mlpsim.storage.exporters.json_text import write_json
from mlpsim.storage.exporters.npz import write_npz
from mlpsim.storage.exporters.onnx_graph import write_onnx
from mlpsim.storage.exporters.python_source import write_python


class Format(NamedTuple):
    title: str
    write: Callable[[Model, BinaryIO], None]


FORMATS = {
    ".npz": Format("NumPy arrays", write_npz),
    ".csv": Format("CSV table", write_csv_weights),
    ".json": Format("JSON", write_json),
    ".onnx": Format("ONNX", write_onnx),
    ".py": Format("Python with NumPy", write_python),
}


def export_model(model: Model, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name {path.name} must end in one of {', '.join(FORMATS)}, which picks the format."
        )
    if not all(np.isfinite(weights).all() for weights in model.network.weights):
        raise InputError("Some weights have overflowed. Train again with a lower rate before exporting.")
    check_writable(path)
    with replacing(path) as stream:
        FORMATS[path.suffix.lower()].write(model, stream)
