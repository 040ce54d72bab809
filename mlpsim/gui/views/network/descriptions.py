"""What the views say about an example or a unit under the pointer."""

from numpy.typing import ArrayLike

from mlpsim.data.dataset import PARTS
from mlpsim.data.tables.examples import row_name
from mlpsim.experiment.autoencoder.codes import reconstructed, rmse
from mlpsim.experiment.backprop_steps.names import unit_names
from mlpsim.experiment.selection import Unit
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.examples.fields import input_fields, target_text
from mlpsim.network.activations import ACTIVATIONS

SPLIT_NAMES = {"train": "training", "validation": "validation", "test": "test", "selection": "selection"}
_MOST_FIELDS = 12


def split_of(frame: Frame, row: int) -> str:
    place = frame.problem.split[row]
    return "unused" if place < 0 else SPLIT_NAMES[PARTS[place]]


def answer_to(frame: Frame, inputs: ArrayLike) -> str:
    outputs, coding = frame.evaluation.model.outputs(inputs), frame.problem.coding
    answers = frame.evaluation.class_scores.answers_to(outputs) if coding.classes else outputs
    return target_text(frame.problem, answers[0])


def about_example(frame: Frame, row: int) -> str:
    problem, dataset, split = frame.problem, frame.problem.dataset, split_of(frame, row)
    name = dataset.names[row]
    if dataset.table:
        name = row_name(dataset, row)
    elif not dataset.image_size:
        name = f"example {name}"
    lines = [f"{name} ({split})"]
    if not dataset.image_size:
        fields = input_fields(problem)
        values = [f"{field.name} = {field.text(row)[:24]}" for field in fields[:_MOST_FIELDS]]
        lines.append(", ".join([*values, "…"] if len(fields) > _MOST_FIELDS else values))
    if split == "test" and frame.evaluation.split != "test":
        lines.append("sealed: not shown to the network")
    elif problem.coding.reconstructs:
        miss = rmse(dataset.inputs[row], reconstructed(frame.evaluation, dataset.inputs[row]))
        lines.append(f"reconstructed with an RMSE of {number(miss)}")
    else:
        lines.append(f"said: {answer_to(frame, dataset.inputs[row])}")
    if split != "unused" and not problem.coding.reconstructs:
        lines.append(f"true: {target_text(problem, problem.truth[row], exact=True)}")
    if problem.has_wrong_label[row]:
        lines.append(f"trained with the wrong label: {target_text(problem, problem.labels[row])}")
    return "\n".join(lines)


def about_unit(frame: Frame, unit: Unit) -> str:
    layer = frame.evaluation.network.layers[unit.layer]
    name = unit_names(frame.evaluation.model, unit.layer)[unit.number]
    value, bias = frame.values[unit.layer + 1][unit.number], layer.weights[unit.number, -1]
    output = f"{number(value)} for the altered picture" if frame.probe else number(value)
    return f"{name} ({ACTIVATIONS[layer.activation].label}): output {output}, bias {number(bias)}"
