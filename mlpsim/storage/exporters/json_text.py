"""Writes a model as JSON, with a line for each unit's weights."""

import json
from typing import BinaryIO

import numpy as np

from mlpsim.experiment.prediction.model import Model
from mlpsim.storage.exporters.document import FORMAT, model_document


def write_json(model: Model, stream: BinaryIO) -> None:
    text = _text({"format": FORMAT, **model_document(model)}) + "\n"
    stream.write(text.encode("utf-8", "backslashreplace"))  # a folder's name need not be valid text


def _text(value: object, indent: str = "") -> str:
    """Return the value as JSON. `json.dumps` would give each number a line, and a float32 17 digits."""
    inner = indent + "  "
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return f"[{', '.join(map(str, value))}]"
    if isinstance(value, dict) and value:
        lines = [f"{inner}{json.dumps(key)}: {_text(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, np.ndarray) or (isinstance(value, list) and value and isinstance(value[0], dict)):
        return "[\n" + ",\n".join(inner + _text(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
