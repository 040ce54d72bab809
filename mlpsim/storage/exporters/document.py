"""Turns a model into the named values that `.npz` and JSON share. See docs/reference/files.md."""

from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.prediction.model import Model
from mlpsim.storage import Document
from mlpsim.storage.provenance_document import provenance_document

FORMAT = "mlpsim model"
VERSION = 3
MASKS = ("exists", "learns")  # of a layer's weights, with the bias as the last column


def description(model: Model) -> Document:
    """Return everything about the model except its arrays of numbers."""
    coding = model.coding
    return {
        "mlpsim_version": VERSION,
        "input_names": model.input_names,
        "image_size": model.image_size,
        "target": coding.target,
        "classes": coding.classes,
        "output_names": coding.output_names,
        "target_values": (coding.low, coding.high),
        "output_mean": coding.mean,
        "output_spread": coding.spread,
        "graded": coding.graded,
        "reading": {
            "settings": model.reading,
            "columns": [asdict(column) for column in model.schema],
            "header": model.header,
            "numbered": model.numbered,
            "precision": model.scaling.mean.dtype.name,
        },
    }


def model_document(model: Model) -> Document:
    scaling = model.scaling
    return {
        **description(model),
        "provenance": provenance_document(model.provenance),
        "input_fill": scaling.fill,
        "input_mean": scaling.mean,
        "input_spread": scaling.spread,
        "input_axes": scaling.axes,
        "layers": [
            {
                "activation": layer.activation,
                "first_source": int(layer.first_source),
                "weights": layer.weights[:, :-1],
                "biases": layer.weights[:, -1],
                **{name: _mask(getattr(layer, name)) for name in MASKS},
            }
            for layer in model.network.layers
        ],
    }


def _mask(mask: NDArray[np.bool_] | None) -> NDArray[np.uint8] | None:
    return None if mask is None or mask.all() else mask.astype(np.uint8)
