"""What the views say about an example or a unit under the pointer."""

from mlpsim.data.dataset import SPLITS
from mlpsim.data.problem import UNUSED
from mlpsim.experiment.workspace import Unit
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.network.activations import ACTIVATIONS

SPLIT_NAMES = {"train": "training", "validation": "validation", "test": "test"}


def split_of(frame: Frame, row: int) -> str:
    place = frame.problem.split[row]
    return "unused" if place == UNUSED else SPLIT_NAMES[SPLITS[place]]


def about_example(frame: Frame, row: int) -> str:
    problem, dataset, split = frame.problem, frame.problem.dataset, split_of(frame, row)
    lines = [f"{'' if dataset.image_size else 'example '}{dataset.names[row]} ({split})"]
    if not dataset.image_size:
        values = [
            f"{n} = {number(v)}" for n, v in zip(dataset.columns[:9], dataset.inputs[row], strict=False)
        ]
        lines.append(", ".join(values[:8]) + ", …" * (len(values) > 8))
    if split != "unused":
        lines.append(f"{problem.coding.target}: {problem.coding.describe(problem.truth[row])}")
    if split == "test":
        lines.append("sealed: not shown to the network")
    else:
        answer = frame.reading.model.predict(dataset.inputs[row])[0]
        lines.append(f"answer: {answer if isinstance(answer, str) else number(answer, 4)}")
    return "\n".join(lines)


def about_unit(frame: Frame, unit: Unit) -> str:
    layer = frame.reading.network.layers[unit.layer]
    name = frame.reading.model.unit_names(unit.layer)[unit.number]
    value, bias = frame.values[unit.layer + 1][unit.number], layer.weights[unit.number, -1]
    return f"{name} ({ACTIVATIONS[layer.activation].label}): output {number(value)}, bias {number(bias)}"
