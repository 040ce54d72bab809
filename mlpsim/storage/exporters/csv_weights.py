"""Writes a model as a table with one number a row, in the order in which they are applied."""

from collections.abc import Iterator
from typing import BinaryIO

from mlpsim.experiment.prediction.model import Model
from mlpsim.storage.spreadsheet import write_csv_bytes


def write_csv_weights(model: Model, stream: BinaryIO) -> None:
    write_csv_bytes(stream, _rows(model))


def _rows(model: Model) -> Iterator[tuple[object, ...]]:
    yield "kind", "layer", "unit", "activation", "source", "value"
    scaling, coding = model.scaling, model.coding
    if scaling.fill is not None:
        for name, value in zip(model.input_names, scaling.fill.tolist(), strict=True):
            yield "fill", "input", name, "", "", value
    if not scaling.is_identity:
        for kind, values in (("mean", scaling.mean), ("spread", scaling.spread)):
            for name, value in zip(model.input_names, values.tolist(), strict=True):
                yield kind, "input", name, "", "", value
    if scaling.axes is not None:
        for component, axis in zip(model.scaled_names, scaling.axes.T.tolist(), strict=True):
            for name, value in zip(model.input_names, axis, strict=True):
                yield "axis", "input", component, "", name, value
    for index, layer in enumerate(model.network.layers):
        sources = model.source_names(index)
        for unit, (*weights, bias) in zip(model.unit_names(index), layer.weights.tolist(), strict=True):
            yield "bias", index + 1, unit, layer.activation, "", bias
            for source, weight in zip(sources, weights, strict=True):
                yield "weight", index + 1, unit, layer.activation, source, weight
    if not coding.classes:
        for name, spread, mean in zip(coding.output_names, coding.spread, coding.mean, strict=True):
            yield "spread", "output", name, "", "", spread
            yield "mean", "output", name, "", "", mean
