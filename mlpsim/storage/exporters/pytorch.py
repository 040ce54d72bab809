"""Writes a model as `.safetensors`, under the names that PyTorch gives the layers of an `nn.Sequential`.

That network has a `Linear` and then an activation for each layer, so the weights are `0.weight`, `2.weight`
and so on. The other tensors and the description have the names of the `.npz` export.
"""

import json
from typing import BinaryIO

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import Model
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.storage.exporters.document import MASKS, model_document

DESCRIPTION_KEY = "mlpsim"  # in the file's metadata
TORCH_ACTIVATIONS = (
    "relu",
    "leaky-relu",
    "tanh",
    "sigmoid",
    "linear",
    "softmax",
)  # torch.nn has a module for each
SCALING_TENSORS = ("input_fill", "input_mean", "input_spread", "input_axes", "output_mean", "output_spread")


def write_safetensors(model: Model, stream: BinaryIO) -> None:
    from safetensors.numpy import save

    _check_is_sequential(model)
    description = model_document(model)
    layers = description.pop("layers")
    tensors = {name: description.pop(name) for name in SCALING_TENSORS}
    for index, layer in enumerate(layers):
        tensors[f"{2 * index}.weight"] = layer["weights"].astype(np.float32)
        tensors[f"{2 * index}.bias"] = layer["biases"].astype(np.float32)
        tensors |= {f"{mask}_{index + 1}": layer[mask] for mask in MASKS}
    description["activations"] = [layer["activation"] for layer in layers]
    arrays = {name: np.ascontiguousarray(values) for name, values in tensors.items() if values is not None}
    stream.write(save(arrays, {DESCRIPTION_KEY: json.dumps(description)}))


def _check_is_sequential(model: Model) -> None:
    advice = "Export it as .onnx or .py instead."
    if not model.network.is_layered:
        raise InputError(
            f"This network has links that skip a layer, which an nn.Sequential cannot hold. {advice}"
        )
    for layer in model.network.layers:
        if layer.activation not in TORCH_ACTIVATIONS:
            raise InputError(
                f"PyTorch has no module for {ACTIVATIONS[layer.activation].label} units. {advice}"
            )
