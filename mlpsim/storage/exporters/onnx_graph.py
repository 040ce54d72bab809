"""Writes a model as an ONNX graph that does its own scaling."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlpsim.data.scaling import Scaling
from mlpsim.experiment.prediction.model import Model
from mlpsim.storage.exporters.document import description

# Old enough for the runtimes that people have installed.
OPSET = 13
IR_VERSION = 7
_FLOAT, _DOUBLE = 1, 11  # as in onnx.TensorProto
_OPERATORS = {
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "relu": "Relu",
    "leaky-relu": "LeakyRelu",  # whose usual slope is ours
    "softmax": "Softmax",
    "winner": "Hardmax",
}


class _Block(NamedTuple):
    """A tensor, and where its columns stand among the inputs followed by all units."""

    name: str
    place: slice


class _Graph:
    """Nodes and constants as plain values, so that onnx is imported only to write them."""

    def __init__(self) -> None:
        self.nodes: list[tuple[str, Sequence[str], str, dict[str, int]]] = []
        self.constants: dict[str, np.ndarray] = {}

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: int) -> str:
        name = name or f"{operator.lower()}_{len(self.nodes) + 1}"
        self.nodes.append((operator, inputs, name, attributes))
        return name

    def constant(self, name: str, values: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        self.constants[name] = np.asarray(values, dtype)
        return name

    def index(self, number: int) -> str:
        return self.constant(f"index_{number}", [number], np.int64)


def write_onnx(model: Model, stream: BinaryIO) -> None:
    from onnx import helper, numpy_helper

    def rows(name: str, width: int, double: bool) -> list[Any]:
        return [helper.make_tensor_value_info(name, _DOUBLE if double else _FLOAT, ["batch", width])]

    graph = _graph_of(model)
    proto = helper.make_model(
        helper.make_graph(
            [helper.make_node(kind, ins, [name], name, **more) for kind, ins, name, more in graph.nodes],
            "mlpsim",
            rows("inputs", len(model.input_names), model.scaling.mean.dtype == np.float64),
            rows("outputs", len(model.coding.output_names), _needs_double_outputs(model)),
            [numpy_helper.from_array(values, name) for name, values in graph.constants.items()],
        ),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="mlpsim",
        producer_version=version("mlpsim"),
    )
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in description(model).items()})
    stream.write(proto.SerializeToString())


def _graph_of(model: Model) -> _Graph:
    graph, network, coding = _Graph(), model.network, model.coding
    blocks = [_Block(_scaled(graph, model.scaling), slice(0, network.inputs))]
    for number, (layer, place) in enumerate(network.placed_layers(), start=1):
        weights = graph.constant(f"weights_{number}", layer.weights[:, :-1])
        biases = graph.constant(f"biases_{number}", layer.weights[:, -1])
        net = graph.node("Gemm", _sources(graph, blocks, layer.sources), weights, biases, transB=1)
        blocks.append(_Block(_activated(graph, layer.activation, net), place))
    outputs = blocks[-1].name
    if not coding.classes:
        dtype: DTypeLike = np.float32
        if _needs_double_outputs(model):
            outputs, dtype = graph.node("Cast", outputs, to=_DOUBLE), np.float64
        outputs = graph.node("Mul", outputs, graph.constant("output_spread", coding.spread, dtype))
        outputs = graph.node("Add", outputs, graph.constant("output_mean", coding.mean, dtype))
    graph.node("Identity", outputs, name="outputs")
    return graph


def _needs_double_outputs(model: Model) -> bool:
    """Return whether a target's mean is so far from zero that float32 would round its variation away."""
    return bool((np.abs(model.coding.mean) > 1e4 * np.array(model.coding.spread)).any())


def _scaled(graph: _Graph, scaling: Scaling) -> str:
    values, dtype = "inputs", scaling.mean.dtype
    if scaling.fill is not None:
        fill = graph.constant("input_fill", scaling.fill, dtype)
        values = graph.node("Where", graph.node("IsNaN", values), fill, values)
    if not scaling.is_identity:
        values = graph.node("Sub", values, graph.constant("input_mean", scaling.mean, dtype))
        values = graph.node("Div", values, graph.constant("input_spread", scaling.spread, dtype))
    if dtype == np.float64:
        values = graph.node("Cast", values, to=_FLOAT)
    if scaling.axes is not None:
        values = graph.node("MatMul", values, graph.constant("input_axes", scaling.axes))
    return values


def _sources(graph: _Graph, blocks: Sequence[_Block], wanted: slice) -> str:
    """Return the tensor that a layer reads. In a layered network that is simply the last block."""
    read = [b for b in blocks if b.place.start < wanted.stop and wanted.start < b.place.stop] or blocks[:1]
    values = read[0].name if len(read) == 1 else graph.node("Concat", *(b.name for b in read), axis=1)
    first, last = read[0].place.start, read[-1].place.stop
    if (first, last) == (wanted.start, wanted.stop):
        return values
    start, stop = graph.index(wanted.start - first), graph.index(wanted.stop - first)
    return graph.node("Slice", values, start, stop, graph.index(1))


def _activated(graph: _Graph, activation: str, net: str) -> str:
    if activation == "linear":
        return net
    if activation == "gaussian":
        square = graph.node("Mul", net, net)
        return graph.node("Exp", graph.node("Mul", square, graph.constant("minus_half", -0.5)))
    if activation == "threshold":
        zero, one = graph.constant("zero", 0), graph.constant("one", 1)
        return graph.node("Where", graph.node("Less", net, zero), zero, one)
    return graph.node(_OPERATORS[activation], net)
