"""A model as named NumPy arrays. docs/files.md lists them."""

from typing import Any, BinaryIO

import numpy as np

from mlpsim.experiment.model import Model

VERSION = 1


def write_npz(model: Model, stream: BinaryIO) -> None:
    coding, scaling, layers = model.coding, model.scaling, model.network.layers
    arrays: dict[str, Any] = {
        "mlpsim_version": VERSION,
        "input_names": model.input_names,
        "input_mean": scaling.mean,
        "input_spread": scaling.spread,
        "input_axes": scaling.axes,
        "image_size": model.image_size,
        "activations": [layer.activation for layer in layers],
        "target": coding.target,
        "classes": np.array(coding.classes, str),
        "target_values": (coding.low, coding.high),
        "output_names": coding.output_names,
        "output_mean": coding.mean,
        "output_spread": coding.spread,
    }
    for number, layer in enumerate(layers, start=1):
        arrays[f"weights_{number}"], arrays[f"biases_{number}"] = layer.weights[:, :-1], layer.weights[:, -1]
    np.savez_compressed(stream, **{name: array for name, array in arrays.items() if array is not None})
